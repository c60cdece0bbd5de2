// The oracles' view of a level. Its only query tests whether a rectangle contains a pixel of given kinds.
// Pixels are wall beyond a closed edge and air beyond an open edge; a wrapping edge continues on the opposite
// side.
#pragma once

#include "sim/level/level.h"

/// An integer rectangle. `right` and `bottom` are exclusive.
typedef struct cc_rect {
    int32_t left, top, right, bottom;
} cc_rect;

static inline cc_rect cc_rect_translate(cc_rect rect, int32_t dx, int32_t dy) {
    return (cc_rect){rect.left + dx, rect.top + dy, rect.right + dx, rect.bottom + dy};
}

static inline cc_rect cc_rect_expand(cc_rect rect, int32_t dx, int32_t dy) {
    return (cc_rect){rect.left - dx, rect.top - dy, rect.right + dx, rect.bottom + dy};
}

static inline cc_rect cc_rect_union(cc_rect a, cc_rect b) {
    return (cc_rect){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right), MAX(a.bottom, b.bottom)};
}

static inline cc_rect cc_rect_intersect(cc_rect a, cc_rect b) {
    return (cc_rect){MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right), MIN(a.bottom, b.bottom)};
}

static inline bool cc_rect_is_empty(cc_rect rect) {
    return rect.left >= rect.right || rect.top >= rect.bottom;
}

/// A moving solid, rounded to pixels.
typedef struct cc_moving_solid {
    cc_rect rect;
    uint32_t kind;
} cc_moving_solid;

/// Returns true if `part` of the cell (col, row) has a pixel of `kinds`. `part` is relative to the cell's top
/// left corner.
typedef bool (*cc_cell_predicate)(void *context, int32_t col, int32_t row, cc_rect part, uint32_t kinds);

typedef struct cc_pixels {
    const cc_level *level;
    int32_t width, height;
    uint64_t tile_w_reciprocal, tile_h_reciprocal; // reciprocals of the tile size, scaled by 2^32
    cc_edge edges[CC_SIDES];                       // edge type of each side; never CC_EDGE_UNSTATED
    cc_cell_predicate test_cell; // overrides the level for mutable or symbolic cells; or nullptr
    void *test_context;
    const cc_moving_solid *solids;
    int32_t solid_count;
} cc_pixels;

/// Initializes `pixels` for `level`. `default_edges` applies to each edge that `level` does not specify.
void cc_pixels_init(cc_pixels *pixels, const cc_level *level, const cc_edge default_edges[CC_SIDES]);

bool cc_pixels_has_kind(const cc_pixels *pixels, cc_rect rect, uint32_t kinds);

/// Returns true if `part` of `tile` has a pixel of `kinds`.
bool cc_tile_has_kind(const cc_level *level, const cc_tile *tile, cc_rect part, uint32_t kinds);

/// Returns the range of cells that `rect` overlaps. `rect` must be inside the level.
static inline cc_rect cc_pixels_get_cell_range(const cc_pixels *pixels, cc_rect rect) {
    return (cc_rect){(int32_t)((uint64_t)rect.left * pixels->tile_w_reciprocal >> 32),
                     (int32_t)((uint64_t)rect.top * pixels->tile_h_reciprocal >> 32),
                     (int32_t)((uint64_t)(rect.right - 1) * pixels->tile_w_reciprocal >> 32) + 1,
                     (int32_t)((uint64_t)(rect.bottom - 1) * pixels->tile_h_reciprocal >> 32) + 1};
}

static inline bool cc_pixels_contains_rect(const cc_pixels *pixels, cc_rect rect) {
    return rect.left >= 0 && rect.top >= 0 && rect.right <= pixels->width && rect.bottom <= pixels->height;
}

/// Returns a superset of the kinds in `rect`, without calling `test_cell`, so that callers can skip exact
/// queries.
static inline uint32_t cc_pixels_get_possible_kinds(const cc_pixels *pixels, cc_rect rect) {
    if (pixels->test_cell || pixels->solid_count || !cc_pixels_contains_rect(pixels, rect))
        return CC_ALL_KINDS;
    const cc_level *level = pixels->level;
    const cc_rect cells = cc_pixels_get_cell_range(pixels, rect);
    uint32_t kinds = 0;
    for (int32_t col = cells.left; col < cells.right; col++)
        for (int32_t row = cells.top; row < cells.bottom; row++)
            kinds |= cc_tile_at(level, col, row)->kinds;
    return kinds;
}
