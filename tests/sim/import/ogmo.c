// Levels of Ogmo Editor 3.
#include "tests/support/levels.h"

#define LAYER(name, contents)                                                                                \
    "{'name':'" name                                                                                         \
    "', '_eid':'1', 'gridCellWidth':8, 'gridCellHeight':8, 'gridCellsX':3, 'gridCellsY':2, " contents "}"

static void write_level(const char *layers) {
    write_json("levels/a.json",
               JOIN("{'ogmoVersion':'3.4.0', 'width':24, 'height':16, 'layers':[", layers, "]}"));
}

Test(ogmo, every_array_and_export_mode_gives_the_same_level) {
    const char *layers[] = {
        LAYER("solids", "'grid':['0', '0', '1', '1', '1', '1']"),
        LAYER("solids", "'grid2D':[['0', '0', '1'], ['1', '1', '1']]"),
        LAYER("solids", "'data':[-1, -1, 0, 4, 5, 6]"),
        LAYER("solids", "'data2D':[[-1, -1, 0], [4, 5, 6]]"),
        LAYER("solids", "'dataCoords':[[-1], [-1], [0, 0], [0, 1], [1, 1], [2, 1]]"),
        LAYER("solids", "'dataCoords2D':[[[-1], [-1], [0, 0]], [[0, 1], [1, 1], [2, 1]]]")};
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        write_level(layers[i]);
        assert_glyphs(read_level("levels", nullptr), "..W WWW");
    }
}

Test(ogmo, the_only_grid_layer_is_read_by_its_characters) {
    write_level(LAYER("art", "'data':[1, 1, 1, 1, 1, 1]") ", " LAYER(
        "meta", "'grid':['0', 'p', '0', '1', '1', '1']"));
    assert_contains(read_level_error("levels", nullptr), "112 = KIND ; p");
    assert_glyphs(read_level("levels", "1 = solid\np = one-way"), ".=. WWW");
}

Test(ogmo, tile_flags_flip_a_legends_glyph) {
    write_level(LAYER("walls", "'data':[2, 2, -1, -1, -1, 0], 'tileFlags':[0, 4, 0, 0, 0, 0]"));
    assert_glyphs(read_level("levels", "2 = /"), "/\\. ..W");
}

Test(ogmo, the_project_gives_an_entitys_size_and_origin) {
    write_level(LAYER("solids", "'grid':['0', '0', '0', '1', '1', '1']") ", " LAYER(
        "actors", "'entities':[{'name':'player', '_eid':'7', 'x':10, 'y':2}]"));
    const cc_level *level = read_level("levels", nullptr);
    cr_assert(level->start_x == 14 && level->start_y == 10);
    write_json("game.ogmo",
               "{'levelPaths':['levels'], 'layers':[{'exportID':'1'}], 'entities':[{'exportID':'7', "
               "'size':{'x':4, 'y':12}, 'origin':{'x':2, 'y':6}}]}");
    level = read_level(".", nullptr);
    cr_assert(level->start_x == 10 && level->start_y == 8);
}

Test(ogmo, the_short_rows_that_resizing_leaves_are_empty_at_their_ends) {
    write_level(LAYER("solids", "'grid2D':[['1'], ['1', '1', '1']]"));
    assert_glyphs(read_level("levels", nullptr), "W.. WWW");
}

Test(ogmo, a_layer_with_too_few_cells_is_refused) {
    write_level(LAYER("solids", "'grid':['0', '0', '1']"));
    assert_contains(read_level_error("levels", nullptr), "layer 'solids': the data is truncated");
}
