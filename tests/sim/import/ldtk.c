// LDtk's value groups, enum tags and entities.
#include "tests/support/levels.h"

#define GRID(cells)                                                                                          \
    "{'__identifier':'Terrain', '__type':'IntGrid', 'layerDefUid':1, '__cWid':4, '__cHei':1, "               \
    "'__gridSize':8, 'intGridCsv':[" cells "]}"
#define TILES(name, tiles)                                                                                   \
    "{'__identifier':'" name "', '__type':'Tiles', '__gridSize':8, '__tilesetDefUid':9, 'gridTiles':[" tiles \
    "]}"
#define ENTITY(attributes)                                                                                   \
    "{'__identifier':'Entities', '__type':'Entities', 'entityInstances':[{'px':[8, 0], 'width':8, "          \
    "'height':8, " attributes "}]}"
#define LEVEL(name, layers) "{'identifier':'" name "', 'pxWid':32, 'pxHei':8, 'layerInstances':[" layers "]}"

static void write_project(const char *levels) {
    write_json("game.ldtk", JOIN("{'defs':{'layers':[{'uid':1, 'intGridValuesGroups':[{'uid':1, "
                                 "'identifier':'walls'}, {'uid':2, 'identifier':'liquids'}],"
                                 "'intGridValues':[{'value':1, 'identifier':'dirt', 'groupUid':1}, "
                                 "{'value':2, 'identifier':'ladder', 'groupUid':1},"
                                 "{'value':3, 'identifier':'water', 'groupUid':2}]}],"
                                 "'tilesets':[{'uid':9, 'enumTags':[{'enumValueId':'Solid', 'tileIds':[3, "
                                 "4]}, {'enumValueId':'OneWay', 'tileIds':[4]},"
                                 "{'enumValueId':'Ramp', 'tileIds':[5]}]}]}, 'levels':[",
                                 levels, "]}"));
}

Test(ldtk, a_value_takes_the_kind_of_its_group_unless_its_own_name_has_one) {
    write_project(LEVEL("A", GRID("1, 2, 0, 0")));
    assert_glyphs(read_level("game.ldtk", nullptr), "WH..");
    write_project(LEVEL("A", GRID("1, 2, 3, 0")));
    assert_contains(read_level_error("game.ldtk", nullptr), "3 = KIND ; water");
    assert_glyphs(read_level("game.ldtk", "liquids = hazard"), "WH^.");
}

Test(ldtk, tiles_are_geometry_by_their_enum_tags) {
    write_project(
        LEVEL("A", TILES("Crates", "{'px':[8, 0], 't':3}, {'px':[8, 0], 't':7}, {'px':[16, 0], 't':4}, "
                                   "{'px':[24, 0], 't':5, 'f':1}") ", " GRID("1, 0, 0, 0")));
    const cc_level *level = read_level("game.ldtk", nullptr);
    assert_glyphs(level, "WW=.");
    assert_contains(join_notes(level),
                    "layer 'Crates' is geometry by the classes or tags of its contents: 2 tiles");
    assert_glyphs(read_level("game.ldtk", "Ramp = /"), "WW=\\");
}

Test(ldtk, generated_tiles_count_only_if_they_are_tagged) {
    write_project(
        LEVEL("A", "{'__identifier':'Walls', '__type':'AutoLayer', '__gridSize':8, '__tilesetDefUid':9,"
                   "'autoLayerTiles':[{'px':[8, 0], 't':7}, {'px':[16, 0], 't':3}]}, " GRID("1, 0, 0, 0")));
    assert_glyphs(read_level("game.ldtk", nullptr), "W.W.");
}

Test(ldtk, a_collision_like_tile_layer_or_entity_needs_a_legend_line) {
    write_project(LEVEL("A", TILES("Walls", "{'px':[8, 0], 't':7}") ", " GRID("1, 0, 0, 0")));
    assert_contains(read_level_error("game.ldtk", nullptr), "include = Walls ;");
    assert_glyphs(read_level("game.ldtk", "include = Walls"), "WW..");
    write_project(LEVEL("A", ENTITY("'__identifier':'Block'") ", " GRID("1, 0, 0, 0")));
    assert_contains(read_level_error("game.ldtk", nullptr), "1 object with the class or property 'Block'");
    assert_glyphs(read_level("game.ldtk", "Block = air"), "W...");
}

Test(ldtk, an_entity_is_geometry_by_its_fields_and_tags) {
    write_project(LEVEL("A", ENTITY("'__identifier':'Crate', 'fieldInstances':[{'__identifier':'solid', "
                                    "'__value':true}]") ", " GRID("1, 0, 0, 0")));
    assert_glyphs(read_level("game.ldtk", nullptr), "WW..");
    write_project(
        LEVEL("A", ENTITY("'__identifier':'Vine', '__tags':['climbable']") ", " GRID("1, 0, 0, 0")));
    assert_glyphs(read_level("game.ldtk", nullptr), "WH..");
}

Test(ldtk, an_empty_level_does_not_stop_the_rest_of_the_project) {
    write_project(LEVEL("Title", GRID("0, 0, 0, 0")) ", " LEVEL("Cave", GRID("1, 0, 0, 1")));
    const command_result result = run_shell("clipcheck level game.ldtk --json");
    assert_exit(result, 0);
    cr_assert_eq(json_array_size(require_array(result.json, "levels")), 2);
    assert_contains(result.out, "the level has no solids");
    assert_contains(read_level_error("game.ldtk#Title", nullptr), "reads as empty");
}

Test(ldtk, the_editors_platformer_sample_needs_no_legend) {
    if (!g_getenv("CLIPCHECK_PUBLIC_DATA"))
        cr_skip_test("CLIPCHECK_PUBLIC_DATA is not set");
    const command_result result =
        run_shell("clipcheck level "
                  "$CLIPCHECK_PUBLIC_DATA/levels/ldtk/samples/Typical_2D_platformer_example.ldtk --json");
    assert_exit(result, 0);
    assert_contains(result.out, "2 is ladder");
    assert_contains(result.out, "3 is solid");
}
