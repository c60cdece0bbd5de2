// Converts a level for the HTML report, and frees the report's data.
#include "reports/model/page.h"

cc_page_level cc_page_level_make(const cc_level *level) {
    cc_page_level page_level = {.cols = level->cols,
                                .rows = level->rows,
                                .tile_w = level->tile_w,
                                .tile_h = level->tile_h,
                                .start_x = level->start_x,
                                .start_y = level->start_y};
    for (const cc_tile *tile = level->tiles; tile < level->tiles + level->tile_count; tile++) {
        cc_list_append(&page_level.glyphs, tile->glyph);
        for (int32_t i = 0; i < level->tile_w * level->tile_h; i++)
            cc_list_append(&page_level.pixels, tile->pixels[i]);
    }
    page_level.cells.count = (size_t)level->cols * (size_t)level->rows;
    page_level.cells.items = g_new(int32_t, page_level.cells.count);
    for (size_t i = 0; i < page_level.cells.count; i++)
        page_level.cells.items[i] = level->cells[i];
    return page_level;
}

void cc_page_clear(cc_page *page) {
    cc_value_clear(&cc_page_schema, page);
}
