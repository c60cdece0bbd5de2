// Rectangle queries on a level's pixels.
#include "oracles/pixels.h"

void cc_pixels_init(cc_pixels *pixels, const cc_level *level, const cc_edge default_edges[CC_SIDES]) {
    g_assert(level->cells);
    // The reciprocals divide exactly only while coordinate * cell size is below 2^32.
    g_assert(level->cols <= CC_MAX_LEVEL_SIDE && level->rows <= CC_MAX_LEVEL_SIDE);
    g_assert(level->tile_w >= 1 && level->tile_w <= CC_MAX_TILE_SIDE && level->tile_h >= 1 &&
             level->tile_h <= CC_MAX_TILE_SIDE);
    *pixels = (cc_pixels){.level = level,
                          .width = cc_level_get_width_px(level),
                          .height = cc_level_get_height_px(level),
                          .tile_w_reciprocal = (UINT64_C(1) << 32) / (uint64_t)level->tile_w + 1,
                          .tile_h_reciprocal = (UINT64_C(1) << 32) / (uint64_t)level->tile_h + 1};
    for (int32_t side = 0; side < CC_SIDES; side++) {
        const cc_edge edge = level->edges[side] ? level->edges[side] : default_edges[side];
        pixels->edges[side] = edge ? edge : CC_EDGE_CLOSED;
    }
}

bool cc_tile_has_kind(const cc_level *level, const cc_tile *tile, cc_rect part, uint32_t kinds) {
    if (!(tile->kinds & kinds) || tile->full & kinds)
        return tile->full & kinds;
    for (int32_t y = part.top; y < part.bottom; y++)
        for (int32_t x = part.left; x < part.right; x++)
            if (tile->pixels[y * level->tile_w + x] & kinds)
                return true;
    return false;
}

static bool has_kind_inside(const cc_pixels *pixels, cc_rect rect, uint32_t kinds) {
    const cc_level *level = pixels->level;
    const cc_rect cells = cc_pixels_get_cell_range(pixels, rect);
    const cc_rect cell_rect = {0, 0, level->tile_w, level->tile_h};
    for (int32_t row = cells.top; row < cells.bottom; row++) {
        for (int32_t col = cells.left; col < cells.right; col++) {
            const cc_tile *tile = cc_tile_at(level, col, row);
            if (!(tile->kinds & kinds) && !pixels->test_cell)
                continue;
            const cc_rect part = cc_rect_intersect(
                cell_rect, cc_rect_translate(rect, -col * cell_rect.right, -row * cell_rect.bottom));
            if (pixels->test_cell ? pixels->test_cell(pixels->test_context, col, row, part, kinds)
                                  : cc_tile_has_kind(level, tile, part, kinds))
                return true;
        }
    }
    return false;
}

// Normalizes a span on a wrapping axis: `*from` becomes less than `size`, and the length at most `size`.
static void wrap_span(int32_t *from, int32_t *to, int32_t size) {
    const int32_t length = MIN(*to - *from, size);
    *from = (*from % size + size) % size;
    *to = *from + length;
}

static bool has_kind_across_edges(const cc_pixels *pixels, cc_rect rect, uint32_t kinds) {
    const cc_edge *edges = pixels->edges;
    if (kinds & CC_WALL && ((rect.left < 0 && edges[CC_SIDE_LEFT] == CC_EDGE_CLOSED) ||
                            (rect.top < 0 && edges[CC_SIDE_TOP] == CC_EDGE_CLOSED) ||
                            (rect.right > pixels->width && edges[CC_SIDE_RIGHT] == CC_EDGE_CLOSED) ||
                            (rect.bottom > pixels->height && edges[CC_SIDE_BOTTOM] == CC_EDGE_CLOSED)))
        return true;
    const int32_t wraps_x = edges[CC_SIDE_LEFT] == CC_EDGE_WRAP;
    const int32_t wraps_y = edges[CC_SIDE_TOP] == CC_EDGE_WRAP;
    if (wraps_x)
        wrap_span(&rect.left, &rect.right, pixels->width);
    if (wraps_y)
        wrap_span(&rect.top, &rect.bottom, pixels->height);
    for (int32_t wrap_y = 0; wrap_y <= wraps_y; wrap_y++) {
        for (int32_t wrap_x = 0; wrap_x <= wraps_x; wrap_x++) {
            const cc_rect part =
                cc_rect_intersect(cc_rect_translate(rect, -wrap_x * pixels->width, -wrap_y * pixels->height),
                                  (cc_rect){0, 0, pixels->width, pixels->height});
            if (!cc_rect_is_empty(part) && has_kind_inside(pixels, part, kinds))
                return true;
        }
    }
    return false;
}

bool cc_pixels_has_kind(const cc_pixels *pixels, cc_rect rect, uint32_t kinds) {
    if (cc_rect_is_empty(rect))
        return false;
    for (int32_t i = 0; i < pixels->solid_count; i++)
        if (pixels->solids[i].kind & kinds &&
            !cc_rect_is_empty(cc_rect_intersect(rect, pixels->solids[i].rect)))
            return true;
    return cc_pixels_contains_rect(pixels, rect) ? has_kind_inside(pixels, rect, kinds)
                                                 : has_kind_across_edges(pixels, rect, kinds);
}
