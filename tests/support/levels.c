// Helpers for the tests of level files.
#include "tests/support/levels.h"

void write_tmx(int cols, int rows, const char *body) {
    write_file("map.tmx",
               g_strdup_printf("<?xml version=\"1.0\"?>\n<map orientation=\"orthogonal\" width=\"%d\" "
                               "height=\"%d\" tilewidth=\"8\" tileheight=\"8\">\n%s</map>\n",
                               cols, rows, body));
}

char *format_tmx_layer(const char *name, const char *attributes, const char *children, const char *cells) {
    return g_strdup_printf("<layer name=\"%s\" %s>%s<data encoding=\"csv\">%s</data></layer>\n", name,
                           attributes, children, cells);
}

void write_json(const char *name, const char *text) {
    write_file(name, g_strdelimit(g_strdup(text), "'", '"'));
}

static cc_level *try_read_level(const char *name, const char *legend, GError **error) {
    const cc_level_options options = {.command_line = cc_ini_parse(legend ? legend : "", "legend", nullptr)};
    cr_assert_not_null(options.command_line);
    const char *path = g_canonicalize_filename(name, get_test_directory());
    GPtrArray *levels = cc_levels_new();
    return cc_levels_read(path, &options, levels, error) ? cc_levels_steal_single(levels, path, error)
                                                         : nullptr;
}

cc_level *read_level(const char *name, const char *legend) {
    GError *error = nullptr;
    cc_level *level = try_read_level(name, legend, &error);
    cr_assert_not_null(level, "%s", error ? error->message : "");
    return level;
}

char *read_level_error(const char *name, const char *legend) {
    GError *error = nullptr;
    cr_assert_null(try_read_level(name, legend, &error), "%s was read", name);
    return error->message;
}

char *get_suggested_legend(const char *message) {
    assert_contains(message, "  [legend]\n");
    const char *start = strstr(message, "  [legend]\n") + strlen("  [legend]\n");
    return g_strndup(start, strstr(start, "\nTo leave") - start);
}

char *format_glyphs(const cc_level *level) {
    GString *text = g_string_new(nullptr);
    for (int i = 0; i < level->cols * level->rows; i++) {
        const uint32_t glyph = level->tiles[level->cells[i]].glyph;
        g_string_append_printf(text, "%s%c", i && i % level->cols == 0 ? " " : "", glyph < 128 ? glyph : '?');
    }
    return text->str;
}

int get_pixel_kinds(const cc_level *level, int x, int y) {
    return cc_tile_at(level, x / level->tile_w, y / level->tile_h)
        ->pixels[y % level->tile_h * level->tile_w + x % level->tile_w];
}

char *format_solid_bounds(const cc_level *level) {
    int left = INT_MAX, top = INT_MAX, right = 0, bottom = 0;
    for (int y = 0; y < cc_level_get_height_px(level); y++) {
        for (int x = 0; x < cc_level_get_width_px(level); x++) {
            if (!(get_pixel_kinds(level, x, y) & CC_SOLID))
                continue;
            left = MIN(left, x);
            top = MIN(top, y);
            right = MAX(right, x + 1);
            bottom = y + 1;
        }
    }
    return g_strdup_printf("%d,%d %d,%d", left, top, right, bottom);
}

char *join_notes(const cc_level *level) {
    return g_strjoinv("\n", (char **)cc_level_get_notes(level));
}
