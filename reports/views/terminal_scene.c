// Draws the cells around a mover's failure as rows of glyphs.
#include "reports/views/terminal_scene.h"

constexpr int32_t MARGIN_COLS = 3;
constexpr int32_t MARGIN_ROWS = 1;
constexpr int32_t MAX_BODY_CELLS =
    10; // a body larger than MAX_BODY_CELLS is cropped to the cells around its foot
constexpr char OUTSIDE_GLYPH = '~';

static cc_rect get_covered_cells(const cc_level *level, cc_rect rect) {
    return (cc_rect){cc_pixel_to_cell(rect.left, level->tile_w), cc_pixel_to_cell(rect.top, level->tile_h),
                     cc_pixel_to_cell(rect.right - 1, level->tile_w) + 1,
                     cc_pixel_to_cell(rect.bottom - 1, level->tile_h) + 1};
}

static bool contains_cell(cc_rect cells, int32_t col, int32_t row) {
    return col >= cells.left && col < cells.right && row >= cells.top && row < cells.bottom;
}

static bool is_offending_cell(const cc_scene *scene, int32_t col, int32_t row) {
    for (const cc_annotation *mark = scene->marks; mark < scene->marks + scene->mark_count; mark++)
        if (cc_mark_matches(scene, mark, CC_MARK_OFFENDING, scene->frame_count - 1) &&
            contains_cell(get_covered_cells(scene->level, mark->rect), col, row))
            return true;
    return false;
}

// Returns the glyph of cell (`col`, `row`). For a tile with no ASCII glyph, returns the glyph of its kind, or
// % if the tile is partly solid.
static char get_cell_glyph(const cc_scene *scene, int32_t col, int32_t row) {
    if (!contains_cell((cc_rect){0, 0, scene->level->cols, scene->level->rows}, col, row))
        return OUTSIDE_GLYPH;
    const cc_tile *tile = cc_scene_get_tile(scene, scene->frame_count - 1, col, row);
    if (tile->glyph < 127)
        return (char)tile->glyph;
    if (tile->kinds & CC_SOLID)
        return tile->full & CC_WALL ? 'W' : tile->full & CC_GROUND ? '#' : '%';
    return tile->kinds ? "#W=H^G"[__builtin_ctz(tile->kinds)] : '.';
}

void cc_terminal_write_scene(cc_console *console, const cc_scene *scene) {
    const cc_frame *last = cc_scene_get_last_frame(scene);
    const cc_rect foot = get_covered_cells(
        scene->level, (cc_rect){last->foot_x, last->box.bottom - 1, last->foot_x + 1, last->box.bottom});
    const cc_rect body = cc_rect_intersect(get_covered_cells(scene->level, last->box),
                                           cc_rect_expand(foot, MAX_BODY_CELLS / 2, MAX_BODY_CELLS));
    const cc_rect window = cc_rect_intersect(
        cc_rect_expand(body, MARGIN_COLS, MARGIN_ROWS),
        cc_rect_union(body, (cc_rect){-1, -1, scene->level->cols + 1, scene->level->rows + 1}));
    cc_console_write(console, CC_STYLE_DIM, "%10s", "");
    for (int32_t col = window.left; col < window.right; col += 2)
        cc_console_write(console, CC_STYLE_DIM, " %-5d", col);
    cc_console_end_line(console);
    bool has_offending_cell = false;
    for (int32_t row = window.top; row < window.bottom; row++) {
        cc_console_write(console, CC_STYLE_DIM, "%8d  ", row);
        for (int32_t col = window.left; col < window.right; col++) {
            const bool is_offending = is_offending_cell(scene, col, row);
            const char *brackets = is_offending ? "><" : contains_cell(body, col, row) ? "[]" : "  ";
            cc_console_write(console,
                             is_offending       ? CC_STYLE_ERROR
                             : *brackets == '[' ? CC_STYLE_BOLD
                                                : CC_STYLE_PLAIN,
                             "%c%c%c", brackets[0], get_cell_glyph(scene, col, row), brackets[1]);
            has_offending_cell |= is_offending;
        }
        cc_console_end_line(console);
    }
    const bool is_query = scene->finding->case_kind == CC_CASE_QUERIES;
    const bool has_outside_cell = window.left < 0 || window.top < 0 || window.right > scene->level->cols ||
                                  window.bottom > scene->level->rows;
    cc_console_write_line(console, CC_STYLE_DIM, "%10s[ ] the %s%s%s", "", is_query ? "query" : "body",
                          has_offending_cell ? "   > < where it fails" : "",
                          has_outside_cell ? "   ~ outside the level" : "");
}
