// Compares the solid pixels of random Tiled maps with the picture that Tiled's own tmxrasterizer draws.
#include "sim/support/random.h"
#include "tests/support/fuzzing.h"
#include "tests/support/levels.h"

enum { SIDE_CELLS = 12, CELL_PX = 8, TILESET_COUNT = 2, TILES_PER_SET = 3, ANCHOR_PX = 40 };

static cc_random generator;

static int draw_between(int min, int max) {
    return cc_random_draw_between(&generator, min, max);
}

// Writes an XPM image in which `rects` ({x, y, w, h}) have `color` and the rest is transparent.
static void write_image(const char *name, int w, int h, const int (*rects)[4], int rect_count,
                        const char *color) {
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "/* XPM */\nstatic char *image[] = {\"%d %d 2 1\", \". c None\", \"x c %s\"", w, h,
                    color);
    for (int y = 0; y < h; y++) {
        g_string_append(text, ",\n\"");
        for (int x = 0; x < w; x++) {
            bool is_opaque = false;
            for (int i = 0; i < rect_count; i++)
                is_opaque |= x >= rects[i][0] && x < rects[i][0] + rects[i][2] && y >= rects[i][1] &&
                             y < rects[i][1] + rects[i][3];
            g_string_append_c(text, is_opaque ? 'x' : '.');
        }
        g_string_append_c(text, '"');
    }
    write_file(name, g_string_append(text, "};\n")->str);
}

typedef struct tile_size {
    int w, h;
} tile_size;

static tile_size tile_sizes[TILESET_COUNT * TILES_PER_SET];

// Each tile's image is opaque exactly where its collision shapes are. Every second shape is a template
// instance.
static void write_tileset(int index) {
    static const char *const alignments[] = {"unspecified", "topleft", "top",        "right",
                                             "center",      "bottom",  "bottomright"};
    GString *text = g_string_new(nullptr);
    g_string_printf(text,
                    "<tileset name='set%d' tilewidth='16' tileheight='16' columns='0' objectalignment='%s'>",
                    index, alignments[draw_between(0, 6)]);
    g_string_append_printf(text, "<tileoffset x='%d'", draw_between(-5, 5));
    g_string_append_printf(text, " y='%d'/>", draw_between(-5, 5));
    for (int id = 0; id < TILES_PER_SET; id++) {
        tile_size *size = &tile_sizes[index * TILES_PER_SET + id];
        size->w = 4 * draw_between(1, 4);
        size->h = 4 * draw_between(1, 4);
        int rects[2][4];
        for (int i = 0; i < 2; i++) {
            rects[i][0] = draw_between(0, size->w - 1);
            rects[i][1] = draw_between(0, size->h - 1);
            rects[i][2] = draw_between(1, size->w - rects[i][0]);
            rects[i][3] = draw_between(1, size->h - rects[i][1]);
        }
        char *stem = g_strdup_printf("tile%d-%d", index, id);
        write_image(JOIN("art/", stem, ".xpm"), size->w, size->h, rects, 2, "#FFFFFF");
        write_file(JOIN("art/", stem, ".tx"),
                   g_strdup_printf("<template><object width='%d' height='%d'/></template>", rects[1][2],
                                   rects[1][3]));
        g_string_append_printf(text,
                               "<tile id='%d'><image source='%s.xpm' width='%d' height='%d'/><objectgroup>"
                               "<object x='%d' y='%d' width='%d' height='%d'/><object template='%s.tx' "
                               "x='%d' y='%d'/></objectgroup></tile>",
                               id, stem, size->w, size->h, rects[0][0], rects[0][1], rects[0][2], rects[0][3],
                               stem, rects[1][0], rects[1][1]);
    }
    write_file(g_strdup_printf("art/set%d.tsx", index), g_string_append(text, "</tileset>")->str);
}

static void append_offset(GString *map) {
    g_string_append_printf(map, " offsetx='%d'", draw_between(0, 1) ? draw_between(-9, 9) : 0);
    g_string_append_printf(map, " offsety='%d'>", draw_between(0, 1) ? draw_between(-9, 9) : 0);
}

static void append_random_cells(GString *map, int count) {
    for (int i = 0; i < count; i++) {
        const uint32_t gid = draw_between(0, 7) ? 0 : draw_between(1, TILESET_COUNT * TILES_PER_SET);
        g_string_append_printf(map, "%s%u", i ? "," : "", gid ? gid | (uint32_t)draw_between(0, 7) << 29 : 0);
    }
}

static void append_tile_layer(GString *map, bool is_infinite) {
    g_string_append_printf(map, "<layer name='tiles' width='%d' height='%d'", SIDE_CELLS, SIDE_CELLS);
    append_offset(map);
    g_string_append(map, "<data encoding='csv'>");
    for (int i = 0; is_infinite && i < 4; i++) {
        if (i < 3 && draw_between(0, 1))
            continue;
        g_string_append_printf(map, "<chunk x='%d' y='%d' width='16' height='16'>", i % 2 * 16 - 16,
                               i / 2 * 16 - 16);
        append_random_cells(map, 16 * 16);
        g_string_append(map, "</chunk>");
    }
    append_random_cells(map, is_infinite ? 0 : SIDE_CELLS * SIDE_CELLS);
    g_string_append(map, "</data></layer>");
}

// Returns the size and rotation attributes of an object with `tile`. The scale is an integer, to keep edges
// exact.
static char *draw_tile_attributes(int tile) {
    const int w = tile_sizes[tile].w * draw_between(1, 3);
    const int h = tile_sizes[tile].h * draw_between(1, 3);
    return g_strdup_printf(" width='%d' height='%d' rotation='%d'", w, h, 90 * draw_between(-1, 2));
}

// Appends to `map` the opening of an <object> tag, with a random position at least `margin_px` from the map's
// edges.
static void append_position(GString *map, int margin_px) {
    g_string_append_printf(map, "<object x='%d'", draw_between(margin_px, SIDE_CELLS * CELL_PX - margin_px));
    g_string_append_printf(map, " y='%d'", draw_between(margin_px, SIDE_CELLS * CELL_PX - margin_px));
}

// Appends a tile object to `map`. The object is defined inline, by a template, or by a template that the
// instance overrides.
static void append_tile_object(GString *map, int index) {
    const int form = draw_between(0, 2);
    int tile = draw_between(0, TILESET_COUNT * TILES_PER_SET - 1);
    append_position(map, 0);
    if (form > 0) {
        const uint32_t gid = (tile % TILES_PER_SET + 1) | (uint32_t)draw_between(0, 3) << 30;
        write_file(
            g_strdup_printf("templates/%d.tx", index),
            g_strdup_printf(
                "<template><tileset firstgid='1' source='../art/set%d.tsx'/><object gid='%u'%s/></template>",
                tile / TILES_PER_SET, gid, draw_tile_attributes(tile)));
        g_string_append_printf(map, " template='templates/%d.tx'", index);
        tile = draw_between(0, TILESET_COUNT * TILES_PER_SET - 1);
    }
    if (form != 1) {
        const uint32_t gid = (tile + 1) | (uint32_t)draw_between(0, 3) << 30;
        g_string_append_printf(map, " gid='%u'%s", gid, draw_tile_attributes(tile));
    }
    g_string_append(map, "/>");
}

// Returns the attributes and children of a rectangle, an ellipse or a triangle.
static char *draw_shape(void) {
    const int w = draw_between(24, 48);
    const int h = draw_between(24, 48);
    const char *shapes[] = {"", "<ellipse/>", g_strdup_printf("<polygon points='0,0 %d,-7 9,%d'/>", w, h)};
    const char *shape = shapes[draw_between(0, 2)];
    return g_strdup_printf(" width='%d' height='%d' rotation='%d'>%s</object>", w, h, draw_between(0, 359),
                           shape);
}

static void append_shape_object(GString *map, int index) {
    const int form = draw_between(0, 2);
    append_position(map, 36); // keeps the shape partly in the map at any offset
    if (form > 0) {
        write_file(g_strdup_printf("templates/%d.tx", index),
                   JOIN("<template><object", draw_shape(), "</template>"));
        g_string_append_printf(map, " template='templates/%d.tx'", index);
    }
    g_string_append(map, form == 1 ? "/>" : draw_shape());
}

// A red pixel and the player's start both mark the map position (ANCHOR_PX, ANCHOR_PX), to align picture and
// level.
static void write_random_map(bool is_infinite, bool has_shapes) {
    GString *map = g_string_new(nullptr);
    g_string_printf(
        map,
        "<map orientation='orthogonal' width='%d' height='%d' tilewidth='%d' tileheight='%d' infinite='%d'>",
        SIDE_CELLS, SIDE_CELLS, CELL_PX, CELL_PX, is_infinite);
    for (int i = 0; i < TILESET_COUNT; i++) {
        write_tileset(i);
        g_string_append_printf(map, "<tileset firstgid='%d' source='art/set%d.tsx'/>", 1 + i * TILES_PER_SET,
                               i);
    }
    write_image("anchor.xpm", 1, 1, (const int[][4]){{0, 0, 1, 1}}, 1, "#FF0000");
    g_string_append(map, "<tileset firstgid='99' name='anchor' tilewidth='1' tileheight='1' columns='0' "
                         "objectalignment='topleft'>"
                         "<tile id='0'><image source='anchor.xpm' width='1' "
                         "height='1'/></tile></tileset><group name='collision'");
    append_offset(map);
    for (int i = has_shapes ? 0 : draw_between(1, 2); i > 0; i--)
        append_tile_layer(map, is_infinite);
    g_string_append(map, "<objectgroup name='objects'");
    append_offset(map);
    for (int i = 0; i < (has_shapes ? 1 : 6); i++) // one shape's black shadow would overlap another shape
        (has_shapes ? append_shape_object : append_tile_object)(map, i);
    g_string_append_printf(map,
                           "</objectgroup></group><objectgroup><object gid='99' name='player' x='%d' y='%d' "
                           "width='1' height='1'/></objectgroup></map>",
                           ANCHOR_PX, ANCHOR_PX);
    write_file("map.tmx", map->str);
}

typedef struct rendering {
    int w, h;
    const uint8_t *rgb; // black where nothing is drawn
    int anchor_x, anchor_y;
} rendering;

// tmxrasterizer 1.8 does not load templates, so Tiled expands them first.
static rendering render_map(void) {
    assert_exit(
        run_shell("export HOME=$PWD QT_QPA_PLATFORM=offscreen; tiled --export-map tmx --detach-templates "
                  "map.tmx expanded.tmx && tmxrasterizer --no-smoothing expanded.tmx map.ppm"),
        0);
    char *text = cc_file_read(g_build_filename(get_test_directory(), "map.ppm", nullptr), nullptr, nullptr);
    rendering image = {.anchor_x = -1};
    image.w = (int)strtol(text + strlen("P6"), &text, 10);
    image.h = (int)strtol(text, &text, 10);
    image.rgb = (const uint8_t *)text + strlen("\n255\n");
    for (int i = 0; i < image.w * image.h; i++) {
        if (image.rgb[3 * i] == 255 && image.rgb[3 * i + 1] == 0) {
            image.anchor_x = i % image.w;
            image.anchor_y = i / image.w;
        }
    }
    cr_assert_geq(image.anchor_x, 0);
    return image;
}

static bool is_inside(const cc_level *level, int x, int y) {
    return x >= 0 && y >= 0 && x < cc_level_get_width_px(level) && y < cc_level_get_height_px(level);
}

static bool is_solid(const cc_level *level, int x, int y) {
    return is_inside(level, x, y) && get_pixel_kinds(level, x, y) & CC_SOLID;
}

static bool is_near_boundary(const cc_level *level, int x, int y, int radius) {
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            if (!is_inside(level, x + dx, y + dy) || is_solid(level, x + dx, y + dy) != is_solid(level, x, y))
                return true;
    return false;
}

// Compares every pixel that is not within `margin_px` of a boundary, and returns the number of solid ones.
static int compare_random_map(int round, bool is_infinite, int margin_px) {
    write_random_map(is_infinite, margin_px > 0);
    const cc_level *level = read_level("map.tmx", nullptr);
    const rendering image = render_map();
    int solid_count = 0;
    for (int i = 0; i < image.w * image.h; i++) {
        const int x = i % image.w - image.anchor_x + level->start_x;
        const int y = i / image.w - image.anchor_y + level->start_y - 1;
        if (i == image.anchor_y * image.w + image.anchor_x || (!is_infinite && !is_inside(level, x, y)) ||
            (margin_px && is_near_boundary(level, x, y, margin_px)))
            continue;
        const bool is_drawn = image.rgb[3 * i + 1] != 0;
        if (is_solid(level, x, y) != is_drawn)
            cr_assert_fail("round %d: pixel %d,%d is %s in Tiled only\n%s", round, x, y,
                           is_drawn ? "solid" : "air", read_file("map.tmx"));
        solid_count += is_drawn;
    }
    return solid_count;
}

static void set_up_rendering(void) {
    if (!g_find_program_in_path("tmxrasterizer"))
        cr_skip_test("tmxrasterizer is not installed");
    generator = (cc_random){get_test_seed()};
}

Test(tiled_rendering, tiles_and_tile_objects_match_in_every_pixel) {
    set_up_rendering();
    int solid_count = 0;
    for (int round = 0; round < 16; round++)
        solid_count += compare_random_map(round, round % 2, 0);
    cr_assert_gt(solid_count, 10000);
}

// Tiled draws these shapes with an outline, a shadow and a dot on the first point, so their edge pixels
// differ.
Test(tiled_rendering, rotated_shapes_match_except_under_their_outlines) {
    set_up_rendering();
    int solid_count = 0;
    for (int round = 0; round < 12; round++)
        solid_count += compare_random_map(round, false, 5);
    cr_assert_gt(solid_count, 0);
}
