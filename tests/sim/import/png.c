// PNG images with one pixel per cell.
#include "tests/support/levels.h"

#include <zlib.h>

enum { GRAY = 0, RGB = 2, PALETTE = 3, RGBA = 6 };

static void append_chunk(GString *png, const char *type, const void *data, size_t size) {
    g_string_append_len(png, (const char *)&(uint32_t){GUINT32_TO_BE(size)}, 4);
    g_string_append_len(g_string_append(png, type), data, (gssize)size);
    const uint32_t crc = crc32(0, (const Bytef *)png->str + png->len - size - 4, size + 4);
    g_string_append_len(png, (const char *)&(uint32_t){GUINT32_TO_BE(crc)}, 4);
}

// Writes a PNG of one row with `size` bytes of `pixels`, and returns its size. The palette is transparent,
// white and red. In an RGB image, ff00fe is transparent.
static size_t write_png(const char *name, uint32_t width, uint8_t color_type, const char *pixels,
                        size_t size) {
    GString *png = g_string_new("\x89PNG\r\n\x1A\n");
    append_chunk(png, "IHDR",
                 (uint8_t[]){width >> 24, width >> 16, width >> 8, width, 0, 0, 0, 1, 8, color_type, 0, 0, 0},
                 13);
    append_chunk(png, "gAMA", "\0\1\x86\xA0", 4); // a gamma of 1.0, which must not change the stored colours
    if (color_type == PALETTE) {
        append_chunk(png, "PLTE", "\0\0\0\xFF\xFF\xFF\xFF\0\0", 9);
        append_chunk(png, "tRNS", "\0", 1);
    }
    if (color_type == RGB)
        append_chunk(png, "tRNS", "\0\xFF\0\0\0\xFE", 6);
    const GString *row = g_string_prepend_c(g_string_new_len(pixels, (gssize)size), 0);
    Bytef compressed[128];
    uLongf compressed_size = sizeof compressed;
    cr_assert_eq(compress(compressed, &compressed_size, (const Bytef *)row->str, row->len), Z_OK);
    append_chunk(png, "IDAT", compressed, compressed_size);
    append_chunk(png, "IEND", "", 0);
    cr_assert(cc_file_write_unsynced(g_build_filename(get_test_directory(), name, nullptr), png->str,
                                     (gssize)png->len, nullptr));
    return png->len;
}

Test(png, the_legend_maps_colours_in_every_colour_type) {
    write_png("a.png", 3, RGB, "\0\0\0\x8F\x97\x4A\xFF\0\0", 9);
    assert_contains(read_level_error("a.png", nullptr), "color 8f974a = KIND ; 1 cell");
    const cc_level *level =
        read_level("a.png", "color 000000 = air\ncolour #8F974A = solid\ncolor 0xff0000 = start\ntile = 16");
    assert_glyphs(level, ".W.");
    cr_assert(level->start_x == 40 && level->start_y == 16);
    write_png("a.png", 3, PALETTE, "\0\1\2", 3);
    assert_glyphs(read_level("a.png", "color ffffff = solid\ncolor ff0000 = /"), ".W/");
    write_png("a.png", 2, GRAY, "\0\x80", 2);
    assert_glyphs(read_level("a.png", "color 808080 = solid\nother = air"), ".W");
    assert_contains(read_level_error("a.png", "color fff = solid"), "six hex digits");
}

Test(png, one_colour_on_transparency_needs_no_legend_but_black_and_white_do) {
    write_png("a.png", 3, RGBA, "\1\2\3\0\0\0\0\xFF\4\5\6\0", 12);
    assert_glyphs(read_level("a.png", nullptr), ".W.");
    write_png("a.png", 2, GRAY, "\0\xFF", 2);
    assert_contains(read_level_error("a.png", nullptr), "000000, ffffff");
}

Test(png, an_image_in_a_directory_is_a_level_only_if_its_legend_has_colours) {
    write_png("content/map/a.png", 2, PALETTE, "\0\1", 2);
    write_png("content/tiles.png", 3, PALETTE, "\0\1\2", 3);
    write_file("clipcheck.ini",
               "[suite all]\nrule = box\nlevels = content\n[legend map/*.png]\ncolor ffffff = solid\n");
    const command_result result = run_shell("clipcheck level content --json");
    assert_exit(result, 0);
    const json_t *levels = require_array(result.json, "levels");
    cr_assert_eq(json_array_size(levels), 1);
    cr_assert_str_eq(require_string(json_array_get(levels, 0), "level"), "content/map/a.png");
}

Test(png, an_oversized_or_truncated_image_is_refused) {
    write_png("a.png", 1u << 30, GRAY, "", 0);
    assert_contains(read_level_error("a.png", nullptr), "over the limit");
    const size_t size = write_png("a.png", 2, PALETTE, "\0\1", 2);
    const command_result result = run_shell("truncate -s %zu a.png && clipcheck level a.png", size - 20);
    assert_exit(result, 2);
    assert_equal_text(result.err, "clipcheck: a.png: the PNG image is truncated or corrupt\n");
}

Test(png, the_trns_colour_of_an_rgb_image_is_air) {
    write_png("a.png", 2, RGB, "\xFF\0\xFE\0\0\0", 6);
    assert_glyphs(read_level("a.png", nullptr), ".W");
}
