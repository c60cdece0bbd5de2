// The legend lines that an error suggests: a kind or a layer only if the file's data indicates one, and
// otherwise a placeholder.
#include "tests/support/levels.h"

#define PLAYER                                                                                               \
    "<objectgroup name='actors'><object name='player' x='16' y='16' width='8' height='8'/></objectgroup>"
#define RING "1,1,1,1,1, 1,0,0,0,1, 1,0,0,0,1, 1,0,0,0,1, 1,1,1,1,1"
#define FLOOR "2,2,2,2,2, 2,2,2,2,2, 2,2,2,2,2, 2,2,2,2,2, 2,2,2,2,2"

static char *get_suggestion(const char *name, const char *legend) {
    return get_suggested_legend(read_level_error(name, legend));
}

Test(suggestion, a_value_without_evidence_gets_a_placeholder_that_is_not_accepted) {
    write_file("map.csv", "0,2,3\n");
    const char *lines = get_suggestion("map.csv", nullptr);
    assert_equal_text(lines, "  2 = KIND ; 1 cell\n  3 = KIND ; 1 cell");
    assert_contains(read_level_error("map.csv", lines), "'KIND' is not a kind");
}

Test(suggestion, the_value_that_encloses_the_start_is_the_wall_and_the_floor_is_not) {
    write_file("map.csv", "7,7,7,7,7\n7,4,4,4,7\n7,4,9,4,7\n7,4,4,4,7\n7,7,7,7,7\n");
    assert_equal_text(get_suggestion("map.csv", "9 = start"),
                      "  4 = KIND ; 8 cells\n  7 = solid ; 16 cells; it encloses the start");
}

Test(suggestion, names_are_evidence_and_water_is_never_solid) {
    write_json(
        "map.json",
        "{'rows':[['water', 'water', 'water', 'water', 'water'], ['water', 'sky', 'sky', 'sky', 'water'],"
        "['water', 'sky', 'hero', 'sky', 'water'], ['water', 'sky', 'sky', 'stone wall', 'water'],"
        "['water', 'water', 'water', 'water', 'water']]}");
    const char *lines = get_suggestion("map.json", "grid = rows\nhero = start");
    assert_contains(lines, "= KIND ; water");
    assert_contains(lines, "= air ; sky");
    assert_contains(lines, "= solid ; stone wall");
}

Test(suggestion, the_layer_that_encloses_the_start_is_suggested) {
    write_tmx(5, 5,
              JOIN(format_tmx_layer("One", "", "", FLOOR), format_tmx_layer("Two", "", "", RING),
                   format_tmx_layer("Three", "", "", FLOOR), PLAYER));
    const char *lines = get_suggestion("map.tmx", nullptr);
    assert_equal_text(lines, "  layers = Two ; the only layer that encloses the start");
    assert_glyphs(read_level("map.tmx", lines), "WWWWW W...W W...W W...W WWWWW");
}

Test(suggestion, without_evidence_the_layers_are_listed_as_choices) {
    write_tmx(5, 5, JOIN(format_tmx_layer("One", "", "", FLOOR), format_tmx_layer("Two", "", "", RING)));
    assert_equal_text(get_suggestion("map.tmx", nullptr), "  layers = NAME ; one or more of: One, Two");
}

Test(suggestion, a_layer_of_isolated_sprites_is_never_suggested) {
    write_tmx(
        3, 2,
        JOIN(format_tmx_layer("One", "", "", "1,1,1,2,2,2"), format_tmx_layer("Two", "", "", "0,9,0,0,0,0")));
    assert_equal_text(get_suggestion("map.tmx", nullptr),
                      "  layers = One ; the only layer with adjacent filled cells\n  1 = KIND ; 3 cells\n  2 "
                      "= KIND ; 3 cells");
}

Test(suggestion, water_that_encloses_the_start_is_not_suggested_as_solid) {
    write_tmx(5, 5,
              JOIN(format_tmx_layer("Water", "", "", RING), format_tmx_layer("Two", "", "", FLOOR), PLAYER));
    assert_contains(get_suggestion("map.tmx", nullptr), "layers = NAME");
    write_tmx(5, 5,
              JOIN(TILESET("<tile id='0' type='water'/>"), format_tmx_layer("Map", "", "", RING), PLAYER));
    assert_contains(get_suggestion("map.tmx", nullptr), "1 = KIND ; water");
}
