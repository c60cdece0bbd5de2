// The geometry that conventions and legends produce from an editor's layers, tiles and shapes.
#include "tests/support/levels.h"

#include "sim/support/random.h"

#include <math.h>

#define NUMBER(name, type, value)                                                                            \
    "<properties><property name='" name "' type='" type "' value='" value "'/></properties>"

Test(import, a_property_comes_before_a_name) {
    write_tmx(3, 1,
              JOIN(format_tmx_layer("Collision", "", "", "1,0,0"),
                   format_tmx_layer("art", "visible='0'", PROPERTY("Collidable", "true"), "0,1,0"),
                   format_tmx_layer("solid", "", PROPERTY("collidable", "false"), "0,0,1")));
    assert_contains(read_level_error("map.tmx", nullptr), "ignore = Collision ;");
    const cc_level *level = read_level("map.tmx", "ignore = Collision");
    assert_glyphs(level, ".W.");
    assert_contains(join_notes(level), "layer 'art' is geometry by its property collidable");
    assert_contains(join_notes(level), "layer 'solid' is left out by its property collidable");
    cr_assert(level->layer_count == 3 && !level->layers[0].collidable && level->layers[0].cells[0]);
}

Test(import, the_usual_names_match_in_any_case) {
    for (char **name = g_strsplit("COLLISIONS,Solid,platforms,Walls 2,Collision Layer", ",", -1); *name;
         name++) {
        write_tmx(
            2, 1,
            JOIN(format_tmx_layer("No collision", "", "", "1,0"), format_tmx_layer(*name, "", "", "0,1")));
        assert_glyphs(read_level("map.tmx", nullptr), ".W");
    }
}

Test(import, a_marked_object_adds_to_a_named_layer) {
    write_tmx(2, 1,
              JOIN(format_tmx_layer("walls", "", "", "1,0"),
                   "<objectgroup><object x='8' width='8' height='8'>", PROPERTY("solid", "true"),
                   "</object></objectgroup>"));
    assert_glyphs(read_level("map.tmx", nullptr), "WW");
}

Test(import, a_tile_property_counts_by_its_value) {
    write_tmx(4, 1,
              JOIN(TILESET("<tile id='0'>" PROPERTY("collides", "false") "</tile><tile id='1'>" PROPERTY(
                       "collides", "true") "</tile><tile id='2' type='one_way'/>"),
                   format_tmx_layer("Background", "", "", "2,0,0,0"),
                   format_tmx_layer("Ground", "", "", "1,2,2,3")));
    assert_contains(read_level_error("map.tmx", nullptr),
                    "layer 'Background': 1 cell with the property 'collides'");
    assert_glyphs(read_level("map.tmx", "ignore = Background"), ".WW=");
    assert_glyphs(read_level("map.tmx", "include = Background"), "WWW=");
}

Test(import, a_number_is_true_unless_it_is_0_in_xml_as_in_json) {
    write_tmx(3, 1,
              JOIN(TILESET("<tile id='0'>" NUMBER("solid", "int", "1") "</tile>"),
                   "<tileset firstgid='2'><tile id='0'>" NUMBER("solid", "int", "2") "</tile>",
                   "<tile id='1'>" NUMBER("solid", "float", "0.0") "</tile></tileset>",
                   format_tmx_layer("art", "", "", "1,2,3")));
    assert_glyphs(read_level("map.tmx", nullptr), "WW.");
}

Test(import, with_no_convention_the_layers_and_a_legend_are_shown) {
    write_tmx(3, 1, format_tmx_layer("Tile Layer 1", "", "", "0,4,7"));
    const char *message = read_level_error("map.tmx", nullptr);
    assert_contains(message, "layer 'Tile Layer 1' (index 0): 3 x 1 cells with values 0 (1), 4 (1), 7 (1)");
    assert_contains(message, "layers = Tile Layer 1");
    assert_glyphs(read_level("map.tmx", "layers = Tile Layer 1"), ".WW");
    assert_contains(read_level_error("map.tmx", "4 = solid"), "7 = KIND");
    assert_glyphs(read_level("map.tmx", "4 = solid\nother = air"), ".W.");
    assert_contains(read_level_error("map.tmx", "layers = Wals"), "no layer 'Wals'");
}

Test(import, a_named_layer_that_includes_its_floor_needs_a_kind_for_each_tile) {
    write_tmx(3, 3, format_tmx_layer("walls", "", "", "2,2,2, 2,1,2, 2,2,2"));
    assert_contains(read_level_error("map.tmx", nullptr), "1 = KIND ; 1 cell");
    assert_glyphs(read_level("map.tmx", "1 = air\n2 = solid"), "WWW W.W WWW");
    write_tmx(4, 3,
              JOIN(format_tmx_layer("walls", "", "", "2,2,2,0, 2,1,2,0, 2,2,2,0"),
                   "<objectgroup><object name='player' x='12' y='12'/></objectgroup>"));
    assert_contains(read_level_error("map.tmx", nullptr), "1 = air ; 1 cell; the start is in it");
}

Test(import, a_level_that_reads_as_empty_is_refused) {
    write_tmx(2, 1,
              JOIN(format_tmx_layer("art", "", "", "1,1"), format_tmx_layer("collision", "", "", "0,0")));
    command_result result = run_shell("clipcheck explore box map.tmx --start 4,8");
    assert_exit(result, 2);
    assert_contains(result.err, "reads as empty");
    write_tmx(2, 1, "<objectgroup name='walls'><object x='100' width='8' height='8'/></objectgroup>");
    assert_contains(read_level_error("map.tmx", nullptr), "reads as empty");
}

Test(import, shapes_become_the_standard_glyphs_and_flip_with_their_cells) {
    write_tmx(8, 1,
              JOIN(TILESET("<tile id='0'>" POLYGON("0,8 8,0 8,8") "</tile><tile id='1'>" POLYGON(
                       "0,8 8,4 8,8") "</tile><tile id='2'>" POLYGON("0,4 8,0 8,8 0,8") "</tile>"),
                   format_tmx_layer("walls", "", "", "1,2147483649,2,3,2147483651,2147483650,2684354561,4")));
    assert_glyphs(read_level("map.tmx", nullptr), "/\\abcd\\W");
}

Test(import, the_diagonal_flip_comes_first) {
    write_tmx(1, 1,
              JOIN(TILESET("<tile id='0'><objectgroup><object width='3' height='1'/></objectgroup></tile>"),
                   format_tmx_layer("walls", "", "", "2684354561")));
    const cc_level *level = read_level("map.tmx", nullptr);
    for (int i = 0; i < 64; i++)
        cr_assert_eq(get_pixel_kinds(level, i % 8, i / 8) != 0, i % 8 == 7 && i / 8 < 3, "pixel %d", i);
}

Test(import, a_tall_tile_stands_on_its_cell_and_offsets_add_up) {
    write_tmx(
        3, 3,
        JOIN("<tileset firstgid='1' tilewidth='8' tileheight='16'><tileoffset x='1' y='0'/><tile id='0'>"
             "<objectgroup><object width='8' height='16'/></objectgroup></tile></tileset>"
             "<group name='walls' offsetx='3' offsety='8'>",
             format_tmx_layer("a", "offsetx='4'", "", "0,0,0,1,0,0,0,0,0"), "</group>"));
    assert_glyphs(read_level("map.tmx", nullptr), "... .W. .W.");
}

Test(import, objects_are_geometry_and_a_platform_is_one_way) {
    write_tmx(4, 2,
              "<tileset firstgid='1' tilewidth='8' tileheight='8'/><objectgroup name='collision'>"
              "<object x='8' y='0' width='8' height='8' rotation='90'/>"
              "<object type='platform' x='8' y='0'><polyline points='0,0 8,0'/></object>"
              "<object type='platform' x='16' y='0' width='8' height='12'/>"
              "<object gid='1' x='24' y='16' width='8' height='8'/>"
              "<object name='Spawn Point' x='8' y='8' width='8' height='8'/></objectgroup>");
    const cc_level *level = read_level("map.tmx", nullptr);
    assert_glyphs(level, "W==. ...W");
    cr_assert(level->start_x == 12 && level->start_y == 16);
}

Test(import, ground_and_not_wall_adjoins_the_top_of_a_slope) {
    write_tmx(4, 1,
              JOIN(TILESET("<tile id='0'>" POLYGON("0,8 8,0 8,8") "</tile>"),
                   format_tmx_layer("walls", "", "", "2,1,2,2")));
    assert_glyphs(read_level("map.tmx", nullptr), "W/#W");
}

// Returns the minimum signed distance from (x, y) to the edges of a triangle, which is positive inside it.
static double measure_depth_inside(int corners[3][2], double x, double y) {
    const double orientation = (corners[1][0] - corners[0][0]) * (corners[2][1] - corners[0][1]) -
                               (corners[1][1] - corners[0][1]) * (corners[2][0] - corners[0][0]);
    double min_depth = 1e9;
    for (int i = 0; i < 3; i++) {
        const double dx = corners[(i + 1) % 3][0] - corners[i][0];
        const double dy = corners[(i + 1) % 3][1] - corners[i][1];
        const double side = (dx * (y - corners[i][1]) - dy * (x - corners[i][0])) / (fabs(dx) + fabs(dy));
        min_depth = MIN(min_depth, orientation > 0 ? side : -side);
    }
    return orientation == 0 ? 0 : min_depth;
}

Test(import, a_random_triangle_covers_the_pixels_that_it_reaches_and_no_others) {
    cc_random random = {3};
    for (int round = 0; round < 100; round++) {
        int at[3][2];
        for (int i = 0; i < 6; i++)
            at[i / 2][i % 2] = cc_random_draw_between(&random, -8, 40);
        write_tmx(
            5, 4,
            g_strdup_printf("<objectgroup name='walls'><object x='39' width='1' height='1'/><object><polygon "
                            "points='%d,%d %d,%d %d,%d'/></object></objectgroup>",
                            at[0][0], at[0][1], at[1][0], at[1][1], at[2][0], at[2][1]));
        const cc_level *level = read_level("map.tmx", nullptr);
        for (int i = 0; i < 32 * 32; i++) {
            const int row = i / 32;
            const double depth = measure_depth_inside(at, i % 32 + 0.5, row + 0.5);
            if (depth > 0 || depth <= -0.5)
                cr_assert_eq(get_pixel_kinds(level, i % 32, row) != 0, depth > 0, "round %d, pixel %d", round,
                             i);
        }
    }
}

Test(import, a_legend_names_ranges_tilesets_classes_glyphs_and_shapes) {
    write_tmx(8, 1,
              JOIN(TILESET("<tile id='5' class='Thorn_Bush'/>"),
                   format_tmx_layer("collision", "", "", "1,2,3,4,2147483652,5,6,7")));
    assert_glyphs(read_level("map.tmx", "1-2 = #\n2 = air\ncave 2#2 = one-way\n4 = ground a\n"
                                        "glyph = x wall\n5 = x\nthorn bush = hazard"),
                  "#.=adx^W");
    assert_contains(read_level_error("map.tmx", "\n1 = wal"), "legend:2: 'wal' is not a kind");
    assert_contains(read_level_error("map.tmx", "1 = Z"), "unknown glyph 'Z'");
}

Test(import, a_legend_can_name_the_rules_own_glyphs) {
    write_file("map.csv", "0,2,3,1\n");
    const cc_level_options options = {.rule_legend = "glyph o air\nglyph D wall\n",
                                      .rule_glyphs = ".#oD",
                                      .command_line =
                                          cc_ini_parse("1 = solid\n2 = o\n3 = D", "legend", nullptr)};
    GPtrArray *levels = cc_levels_new();
    cr_assert(cc_levels_read(g_build_filename(get_test_directory(), "map.csv", nullptr), &options, levels,
                             nullptr));
    assert_glyphs(levels->pdata[0], ".oD#");
}

Test(import, a_legend_key_that_does_not_apply_to_the_format_is_an_error) {
    write_tmx(1, 1, format_tmx_layer("walls", "", "", "1"));
    write_file("map.csv", "0,1\n");
    write_file("room.map", ".#\n");
    assert_contains(read_level_error("map.tmx", "width = 4"),
                    "legend:1: the legend key 'width' does not apply");
    assert_contains(read_level_error("map.tmx", "color ffffff = solid"), "map.tmx (Tiled map)");
    assert_contains(read_level_error("map.csv", "layers = walls"), "'layers' does not apply");
    assert_contains(read_level_error("map.csv", "widht = 4"), "'widht' does not apply");
    assert_contains(read_level_error("room.map", "tile = 16"), "'tile' does not apply");

    // The section for all levels may contain keys that apply to only some formats, unless the keys are
    // settings.
    write_file("clipcheck.ini", "[legend]\nspikes = hazard\ntile = 16\n");
    assert_exit(run_shell("clipcheck level map.tmx map.csv room.map --json"), 0);
    write_file("clipcheck.ini", "[legend]\nwidth = 2\n");
    assert_exit(run_shell("clipcheck level map.csv room.map --json"), 0);
    assert_exit(run_shell("clipcheck level map.tmx --json"), 2);
}

Test(import, a_legend_can_map_a_value_to_the_start) {
    write_file("map.csv", "0,0,9\n1,1,1\n");
    const cc_level *level = read_level("map.csv", "1 = solid\n9 = start");
    assert_glyphs(level, "... WWW");
    cr_assert(level->has_start && level->start_x == 20 && level->start_y == 8);
}
