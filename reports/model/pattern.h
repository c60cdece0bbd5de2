// Tile patterns: the arrangements of tiles around the body on which a proof found that a fault occurs.
#pragma once

#include "oracles/alarm.h"
#include "oracles/pixels.h"
#include "reports/model/schema.h"
#include "reports/model/values.h"

constexpr int32_t CC_ANY_EDGE_DISTANCE = -1;
constexpr int32_t CC_MAX_PATTERN_OFFSET = 128; // upper bound on cell offsets and edge distances

/// A constraint on one cell. Offsets are relative to the cell of the foot before the failing step.
typedef struct cc_pattern_cell {
    int32_t col, row;
    char *glyphs; // the tiles that the cell may hold
} cc_pattern_cell;

typedef struct cc_pattern {
    /// By cc_side: the required number of cells between the foot's cell and that edge of the level, or
    /// CC_ANY_EDGE_DISTANCE.
    int32_t edge_distances[CC_SIDES];
    CC_LIST(cc_pattern_cell) cells;
} cc_pattern;

typedef CC_LIST(cc_pattern) cc_pattern_list;

/// Patterns that together match every map on which one alarm group occurs, the most general first.
typedef struct cc_fault_patterns {
    cc_property property;
    char signature[CC_SIGNATURE_SIZE];
    cc_pattern_list patterns;
} cc_fault_patterns;

/// The patterns of all of a rule's faults, and the levels to which they apply.
typedef struct cc_pattern_catalog {
    int32_t cols, rows;  // the proof's room size; no match implies no fault only at this size
    uint64_t step_count; // number of steps in the proof
    int32_t tile_w, tile_h;
    char *glyphs; // the proof's tile set; nullptr if the proof was inconclusive, which disables
                  // matching
    char *legend; // the rule's legend; may be nullptr
    bool is_framed;
    CC_LIST(cc_fault_patterns) faults;
    char *incomplete_reason; // why a level with no match may still have a fault; or nullptr
} cc_pattern_catalog;

/// A cell of a level where a pattern of one fault matches, with the foot in that cell.
typedef struct cc_pattern_match {
    int32_t col, row;
    cc_property property;
    char signature[CC_SIGNATURE_SIZE];
} cc_pattern_match;

typedef struct cc_pattern_matches {
    CC_LIST(cc_pattern_match) list; // matches in row-major order; may be truncated
    uint64_t total_count;
} cc_pattern_matches;

/// A pattern laid out as a grid of labels, such as ".=", "not W", "?" (any tile) and "edge".
typedef struct cc_pattern_figure {
    char *title;
    CC_LIST(cc_string_list) rows;
    struct cc_figure_position {
        int32_t col, row;
    } foot; // position of the foot's cell, as indices into `rows`
} cc_pattern_figure;

extern const cc_schema cc_pattern_schema, cc_fault_patterns_schema, cc_pattern_catalog_schema,
    cc_pattern_match_schema, cc_pattern_figure_schema;

void cc_pattern_catalog_free(cc_pattern_catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_pattern_catalog, cc_pattern_catalog_free)

/// Returns the bounds of the foot's cell, the constrained cells, and one cell beyond each constrained edge.
cc_rect cc_pattern_get_extent(const cc_pattern *pattern);

/// Lays out `pattern`, whose tile set is `all_glyphs`. Copies `title`.
[[nodiscard]] cc_pattern_figure cc_pattern_make_figure(const cc_pattern *pattern, const char *all_glyphs,
                                                       const char *title);
