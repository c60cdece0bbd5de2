// The tiles that generated levels may contain for one mover, classified by their collision pixels.
#pragma once

#include "oracles/pose.h"
#include "sim/rule/rule.h"

constexpr uint32_t CC_MAX_TILE_SET_SIZE = 256;

/// The maximum width and height of an ordinary case in cells, if the contract has no max-cols or max-rows.
constexpr int32_t CC_DEFAULT_MAX_SIDE = 64;

typedef enum cc_tile_class {
    CC_TILE_CLASS_BLOCK,    // fully solid
    CC_TILE_CLASS_SLOPE,    // partly solid
    CC_TILE_CLASS_PLATFORM, // one-way
    CC_TILE_CLASS_OTHER,    // ladders, hazards, goals, and air under another glyph
    CC_TILE_CLASS_COUNT
} cc_tile_class;

/// One entry of a tile set. A case refers to entries by index; index 0 is air.
typedef struct cc_tile_info {
    uint16_t tile;
    int32_t left_px, right_px; // the solid height of the first and last pixel column
} cc_tile_info;

/// How a rule spawns its body, as measured in an empty room.
typedef struct cc_spawn_traits {
    cc_body_rect body;  // the body's rectangle, relative to the start position
    bool snaps;         // the rule aligns the start position to a cell
    bool needs_support; // the rule cannot spawn the body in the air
} cc_spawn_traits;

/// The largest level that a case may have.
typedef struct cc_size_limits {
    int32_t cols, rows, cells;
} cc_size_limits;

/// The tiles and level size limits for one tile size.
typedef struct cc_tile_set {
    const cc_rule *rule;
    cc_level *level; // one layer of up to `large_limits.cells` cells; overwritten for each case
    int32_t min_cols, min_rows;
    cc_size_limits limits;       // size limits of ordinary cases, which must load quickly
    cc_size_limits large_limits; // size limits of cases with CC_MOVER_CASE_LARGE
    cc_tile_info tiles[CC_MAX_TILE_SET_SIZE];
    uint32_t tile_count;
    uint8_t by_class[CC_TILE_CLASS_COUNT][CC_MAX_TILE_SET_SIZE];
    uint32_t class_counts[CC_TILE_CLASS_COUNT];
    uint8_t wall; // the index of the border tile, or 0 if no tile is fully solid
    cc_spawn_traits spawn;
} cc_tile_set;

/// Initializes `tile_set` for one tile size, with a default body of one tile. The caller frees
/// `tile_set->level`, also after a failure.
[[nodiscard]] bool cc_tile_set_init(cc_tile_set *tile_set, const cc_rule *rule, int32_t tile_w,
                                    int32_t tile_h, GError **error);

/// Fills a border of `thickness` cells in the tile set's level with the wall tile.
void cc_tile_set_draw_border(const cc_tile_set *tile_set, int32_t thickness);
