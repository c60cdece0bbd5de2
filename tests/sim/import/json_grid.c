// Grids anywhere in a JSON file, selected by the legend's `grid`.
#include "tests/support/levels.h"

#define GAME                                                                                                 \
    "{'maps':[{'name':'art', 'data':[[7, 7], [7, 7]]}, {'name':'collision', 'data':[[0, 1], [1, 1]]}]}"

Test(json_grid, an_unknown_file_lists_its_grids_as_legend_lines) {
    write_json("a.json", GAME);
    const char *message = read_level_error("a.json", nullptr);
    assert_contains(message, "grid = maps[name=art].data ; 2 x 2 cells");
    assert_glyphs(read_level("a.json", strstr(message, "grid = maps[name=collision]")), ".W WW");
    assert_contains(read_level_error("a.json", "grid = maps[2].data"),
                    "the path selects nothing. The file has:");
}

Test(json_grid, the_usual_path_syntaxes_are_equivalent) {
    write_json("a.json", GAME);
    const char *paths[] = {"maps[1].data", "maps.1.data", "/maps/1/data", "$.maps[1]['data']",
                           "maps[name = Collision].data"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_glyphs(read_level("a.json", JOIN("grid = ", paths[i])), ".W WW");
}

Test(json_grid, a_wildcard_gives_a_level_for_each_match) {
    write_json("a.json", GAME);
    assert_glyphs(read_level("a.json#collision", "grid = maps[*].data"), ".W WW");
    assert_contains(read_level_error("a.json", "grid = maps[*].data\n7 = solid\n1 = solid"),
                    "names 2 levels");
}

Test(json_grid, a_grid_may_be_flat_or_made_of_strings_or_booleans) {
    write_json("a.json", "{'width':2, 'cells':[0, 1, 1, 1], 'other':{'flat':[false, true, true, true], "
                         "'text':['01', '11'], 'art':['.#', '##']}}");
    assert_glyphs(read_level("a.json", "grid = cells"), ".W WW");
    assert_contains(read_level_error("a.json", "grid = other.flat"), "'width = COLUMNS'");
    assert_glyphs(read_level("a.json", "grid = other.flat\nwidth = 2"), ".W WW");
    assert_glyphs(read_level("a.json", "grid = other.text"), ".W WW");
    assert_contains(read_level_error("a.json", "grid = other.art"), "35 = KIND ; #");
    assert_glyphs(read_level("a.json", "grid = other.art\n35 = solid\n46 = air"), ".W WW");
    write_json("a.json", "[[0, 1], [1, 1]]");
    assert_glyphs(read_level("a.json", "grid = $"), ".W WW");
}

Test(json_grid, the_cell_size_comes_from_the_legend_or_from_beside_the_grid) {
    write_json("a.json", "{'tilesize':16, 'data':[[0, 1]]}");
    cr_assert_eq(read_level("a.json", "grid = data")->tile_w, 16);
    cr_assert_eq(read_level("a.json", "grid = data\ntile = 4")->tile_w, 4);
}

Test(json_grid, a_ragged_or_fractional_grid_is_refused) {
    write_json("a.json", "{'ragged':[[0, 1], [1]], 'fraction':[[0, 1.5]], 'flat':[0, 1, 1]}");
    assert_contains(read_level_error("a.json", "grid = ragged"), "row 2 has 1 cells and row 1 has 2");
    assert_contains(read_level_error("a.json", "grid = fraction"), "row 1, column 2 is not a 32-bit integer");
    assert_contains(read_level_error("a.json", "grid = flat\nwidth = 2"), "do not divide into rows of 2");
}

Test(json_grid, a_directory_yields_the_files_that_have_grids) {
    write_json("levels/a.json", GAME);
    write_json("levels/font.json", "{'height':8}");
    assert_contains(read_level_error("levels", nullptr), "no level file");
    assert_glyphs(read_level("levels", "grid = maps[1].data"), ".W WW");
}

Test(json_grid, values_of_one_character_are_case_sensitive) {
    write_json("a.json", "{'rows':['0wW']}");
    assert_glyphs(read_level("a.json", "grid = rows\nW = solid\nw = ladder"), ".HW");
    assert_contains(read_level_error("a.json", "grid = rows\nW = solid"), "= KIND ; w");
}
