// The room of a proof: a size and a tile set, which together define the set of maps to check.
#pragma once

#include "oracles/pose.h"
#include "search/prove/mdd.h"
#include "sim/rule/rule.h"
#include "sim/support/random.h"

typedef struct cc_cell {
    int32_t col, row;
} cc_cell;

typedef struct cc_room {
    cc_level *level; // one concrete map of the room
    uint32_t tile_count;
    uint16_t ids[CC_MAX_PROOF_TILES]; // tile ids in `level`; the first is air
    cc_tile_mask inside, border;      // tiles allowed in interior and border cells
} cc_room;

/// Returns a room over the contract's tiles, with `level` set as by cc_room_reset_cells.
cc_room *cc_room_new(const cc_rule *rule, int32_t cols, int32_t rows, GError **error);
void cc_room_free(cc_room *room);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_room, cc_room_free)

static inline const cc_tile *cc_room_get_tile(const cc_room *room, uint32_t tile) {
    return &room->level->tiles[room->ids[tile]];
}

static inline uint32_t cc_get_first_tile(cc_tile_mask tiles) {
    return (uint32_t)__builtin_ctz(tiles);
}

static inline uint32_t cc_pick_random_tile(cc_random *random, cc_tile_mask tiles) {
    for (uint32_t skip = cc_random_draw_below(random, (uint32_t)__builtin_popcount(tiles)); skip; skip--)
        tiles &= tiles - 1;
    return cc_get_first_tile(tiles);
}

/// Returns the tiles that the contract allows in cell (`col`, `row`).
cc_tile_mask cc_room_get_allowed_tiles(const cc_room *room, int32_t col, int32_t row);

/// Sets cell (`col`, `row`) of `room->level` to `tile`.
void cc_room_set_tile(cc_room *room, int32_t col, int32_t row, uint32_t tile);
/// Sets each cell of `room->level` to its first allowed tile: air, or a wall in a required frame.
void cc_room_reset_cells(cc_room *room);

/// Finds a start at which `rule` loads `room->level`, sets it in that level, and leaves the rule loaded.
/// Stores the body, relative to the start, in `*body`. Runs rule code, so call it in a worker.
[[nodiscard]] bool cc_room_find_start(cc_room *room, cc_rule *rule, cc_body_rect *body, GError **error);

/// Returns a new UTF-8 string with the glyph of each tile in `tiles`.
char *cc_room_format_glyphs(const cc_room *room, cc_tile_mask tiles);

/// Returns the cell that contains pixel (`x`, `y` - 1), clamped to the room.
cc_cell cc_room_get_foot_cell(const cc_room *room, int32_t x, int32_t y);
