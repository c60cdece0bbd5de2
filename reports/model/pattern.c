// Computes the extent of a tile pattern, and lays it out as a figure.
#include "reports/model/pattern.h"

#include <string.h>

void cc_pattern_catalog_free(cc_pattern_catalog *catalog) {
    cc_value_free(&cc_pattern_catalog_schema, catalog);
}

cc_rect cc_pattern_get_extent(const cc_pattern *pattern) {
    static_assert(CC_ANY_EDGE_DISTANCE == -1, "an unconstrained edge must add no cells");
    const int32_t *distances = pattern->edge_distances;
    cc_rect extent = {-(distances[CC_SIDE_LEFT] + 1), -(distances[CC_SIDE_TOP] + 1),
                      distances[CC_SIDE_RIGHT] + 2, distances[CC_SIDE_BOTTOM] + 2};
    CC_FOR_EACH (cell, &pattern->cells)
        extent = cc_rect_union(extent, (cc_rect){cell->col, cell->row, cell->col + 1, cell->row + 1});
    return extent;
}

static bool is_outside_level(const cc_pattern *pattern, int32_t col, int32_t row) {
    const int32_t offsets[CC_SIDES] = {-col, col, -row, row};
    for (int32_t side = 0; side < CC_SIDES; side++)
        if (pattern->edge_distances[side] != CC_ANY_EDGE_DISTANCE &&
            offsets[side] > pattern->edge_distances[side])
            return true;
    return false;
}

// Returns `glyphs`, or "not " followed by the rest of `all_glyphs` if that is shorter.
static char *format_glyph_set(const char *glyphs, const char *all_glyphs) {
    GString *label = g_string_new("not ");
    for (const char *glyph = all_glyphs; *glyph; glyph = g_utf8_next_char(glyph))
        if (!g_utf8_strchr(glyphs, -1, g_utf8_get_char(glyph)))
            g_string_append_unichar(label, g_utf8_get_char(glyph));
    if (label->len >= strlen(glyphs))
        g_string_assign(label, glyphs);
    return g_string_free(label, false);
}

static char *format_cell(const cc_pattern *pattern, int32_t col, int32_t row, const char *all_glyphs) {
    if (is_outside_level(pattern, col, row))
        return g_strdup("edge");
    CC_FOR_EACH (cell, &pattern->cells)
        if (cell->col == col && cell->row == row)
            return format_glyph_set(cell->glyphs, all_glyphs);
    return g_strdup("?");
}

cc_pattern_figure cc_pattern_make_figure(const cc_pattern *pattern, const char *all_glyphs,
                                         const char *title) {
    const cc_rect extent = cc_pattern_get_extent(pattern);
    cc_pattern_figure figure = {.title = g_strdup(title), .foot = {-extent.left, -extent.top}};
    for (int32_t row = extent.top; row < extent.bottom; row++) {
        cc_string_list labels = {};
        for (int32_t col = extent.left; col < extent.right; col++)
            cc_list_append(&labels, format_cell(pattern, col, row, all_glyphs));
        cc_list_append(&figure.rows, labels);
    }
    return figure;
}
