// Reads the current and the saved cells of a mutable level.
#include "oracles/live_map.h"

static const cc_tile *resolve_tile(const cc_level *level, int32_t col, int32_t row, uint32_t glyph) {
    const cc_tile *loaded = cc_tile_at(level, col, row);
    const int32_t id = glyph && glyph != loaded->glyph ? cc_level_find_glyph(level, glyph) : -1;
    return id < 0 ? loaded : &level->tiles[id];
}

const cc_tile *cc_live_map_get_tile(const cc_live_map *cells, int32_t col, int32_t row) {
    return resolve_tile(cells->level, col, row, cells->glyph_at ? cells->glyph_at(col, row) : 0);
}

void cc_live_map_save_cells(cc_live_map *cells, const cc_pixels *pixels, cc_rect box) {
    const cc_rect near = cc_rect_intersect(cc_rect_expand(box, cells->level->tile_w, cells->level->tile_h),
                                           (cc_rect){0, 0, pixels->width, pixels->height});
    cc_rect saved_cells = cc_rect_is_empty(near) ? (cc_rect){0} : cc_pixels_get_cell_range(pixels, near);
    saved_cells.right = MIN(saved_cells.right, saved_cells.left + CC_SAVED_SIDE_CELLS);
    saved_cells.top = MAX(saved_cells.top, saved_cells.bottom - CC_SAVED_SIDE_CELLS);
    cells->saved_cells = saved_cells;
    for (int32_t row = saved_cells.top; row < saved_cells.bottom; row++)
        for (int32_t col = saved_cells.left; col < saved_cells.right; col++)
            cells->glyphs[row - saved_cells.top][col - saved_cells.left] = cells->glyph_at(col, row);
}

bool cc_live_map_test_current(void *cells, int32_t col, int32_t row, cc_rect part, uint32_t kinds) {
    const cc_live_map *self = cells;
    return cc_tile_has_kind(self->level, cc_live_map_get_tile(self, col, row), part, kinds);
}

bool cc_live_map_test_saved(void *cells, int32_t col, int32_t row, cc_rect part, uint32_t kinds) {
    const cc_live_map *self = cells;
    const cc_rect saved_cells = self->saved_cells;
    if (col < saved_cells.left || col >= saved_cells.right || row < saved_cells.top ||
        row >= saved_cells.bottom)
        return cc_live_map_test_current(cells, col, row, part, kinds);
    const uint32_t glyph = self->glyphs[row - saved_cells.top][col - saved_cells.left];
    return cc_tile_has_kind(self->level, resolve_tile(self->level, col, row, glyph), part, kinds);
}
