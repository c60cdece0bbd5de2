// Samples a level's pixels onto a canvas.
#include "reports/views/level_picture.h"

#include "reports/views/canvas.h"

#include <string.h>

// Returns the pixel kinds on the diagonal of the `step`-pixel square at (`left`, `top`). The diagonal crosses
// every row and column, so thin lines are visible.
static uint8_t sample_square(const cc_level *level, int32_t left, int32_t top, int32_t step) {
    const cc_tile *tile = cc_tile_at(level, left / level->tile_w, top / level->tile_h);
    uint8_t kinds = tile->full;
    for (int32_t i = 0; kinds != tile->kinds && i < step; i++)
        kinds |= tile->pixels[(top + i) % level->tile_h * level->tile_w + (left + i) % level->tile_w];
    return kinds;
}

static void draw_cells(cc_canvas *canvas, const cc_level *level, int32_t step, int32_t zoom) {
    const int32_t w = cc_level_get_width_px(level) / step;
    for (int32_t y = 0; y < cc_level_get_height_px(level) / step; y++) {
        const uint16_t *row = level->cells + y * step / level->tile_h * level->cols;
        for (int32_t col = 0; col < level->cols; col++) {
            const int32_t end = row[col] ? MIN(((col + 1) * level->tile_w + step - 1) / step, w) : 0;
            for (int32_t x = (col * level->tile_w + step - 1) / step; x < end; x++) {
                const uint8_t kinds = sample_square(level, x * step, y * step, step);
                cc_canvas_fill_rect(canvas, (cc_rect){x * zoom, y * zoom, (x + 1) * zoom, (y + 1) * zoom},
                                    cc_get_pixel_color(kinds, x, y));
            }
        }
    }
}

bool cc_level_save_picture(const cc_level *level, const char *path, GError **error) {
    enum { MAX_PIXELS = 1 << 21, MAX_SIDE_PX = 1 << 15, TARGET_SIDE_PX = 1024, MAX_ZOOM = 8, MARKER_PX = 5 };
    const int32_t w = cc_level_get_width_px(level);
    const int32_t h = cc_level_get_height_px(level);
    const int32_t zoom = CLAMP(TARGET_SIDE_PX / MAX(w, h), 1, MAX_ZOOM);
    int32_t step = 1;
    while ((int64_t)(w / step) * (h / step) > MAX_PIXELS || MAX(w, h) / step > MAX_SIDE_PX)
        step *= 2;
    g_autoptr(cc_canvas) canvas =
        cc_canvas_new_sized(MAX(w / step, 1) * zoom, MAX(h / step, 1) * zoom, error);
    if (!canvas)
        return false;
    draw_cells(canvas, level, step, zoom);
    const int32_t x = level->start_x / step * zoom;
    const int32_t y = level->start_y / step * zoom;
    if (level->has_start)
        cc_canvas_draw_outline(canvas, (cc_rect){x - MARKER_PX, y - 3 * MARKER_PX, x + MARKER_PX, y}, 3,
                               CC_COLOR_BODY);
    return cc_canvas_save_png(canvas, path, error);
}

char *cc_level_make_picture_path(const cc_level *level, const char *output_directory,
                                 GHashTable *use_counts) {
    constexpr size_t MAX_STEM_BYTES = 200;
    g_autofree char *stem = g_path_get_basename(level->name);
    stem[strnlen(stem, MAX_STEM_BYTES)] = 0;
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-');
    const int use_count = GPOINTER_TO_INT(g_hash_table_lookup(use_counts, stem)) + 1;
    g_hash_table_insert(use_counts, g_strdup(stem), GINT_TO_POINTER(use_count));
    g_autofree char *file_name =
        use_count > 1 ? g_strdup_printf("%s.%d.png", stem, use_count) : g_strconcat(stem, ".png", nullptr);
    return g_build_filename(output_directory, "levels", file_name, nullptr);
}
