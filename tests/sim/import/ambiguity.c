// Any data that may describe collision is either imported, or rejected with the legend lines that resolve the
// ambiguity.
#include "tests/support/levels.h"

#define TREE "<tile id='1'><objectgroup><object width='8' height='8'/></objectgroup></tile>"
#define OBJECT(attributes, children)                                                                         \
    "<objectgroup name='things'><object x='8' width='8' height='8' " attributes ">" children                 \
    "</object></objectgroup>"

// Writes a map with a wall in its first cell, and `layers`.
static void write_map(const char *tileset, const char *layers) {
    write_tmx(3, 1, JOIN(tileset, format_tmx_layer("Collisions", "", "", "1,0,0"), layers));
}

Test(ambiguity, a_border_layer_and_shaped_trees_beside_a_collision_layer_are_refused) {
    write_map(TILESET(TREE),
              JOIN(format_tmx_layer("Border", "", "", "0,1,0"), format_tmx_layer("Trees", "", "", "0,1,2")));
    const char *message = read_level_error("map.tmx", nullptr);
    assert_contains(message, "layer 'Border': 1 cell with a collision-like layer name");
    assert_contains(message, "layer 'Trees': 1 cell with collision shapes");
    assert_glyphs(read_level("map.tmx", g_strsplit(strstr(message, "include ="), "\n", 2)[0]), "WWW");
    assert_glyphs(read_level("map.tmx", strstr(message, "ignore =")), "W..");
    assert_glyphs(read_level("map.tmx", "ignore = *\ninclude = Trees"), "W.W");
    assert_glyphs(read_level("map.tmx", "layers = Collisions"), "W..");
    assert_contains(join_notes(read_level("map.tmx", "ignore = *")),
                    "collision shapes, which the legend ignores");
}

Test(ambiguity, contents_within_other_geometry_need_no_legend) {
    write_map(TILESET(TREE), format_tmx_layer("Trees", "", "", "2,1,0"));
    const cc_level *level = read_level("map.tmx", nullptr);
    assert_glyphs(level, "W..");
    assert_contains(join_notes(level),
                    "layer 'Trees' has 1 cell with collision shapes, all within other geometry");
}

Test(ambiguity, each_kind_of_evidence_is_refused_and_can_be_included) {
    const struct {
        const char *tileset, *layer, *evidence;
    } cases[] = {
        {"", OBJECT("name='SecretWall'", ""), "the name 'SecretWall'"},
        {"", OBJECT("type='moving_platform'", ""), "the class or property 'moving_platform'"},
        {"", OBJECT("", PROPERTY("collision_type", "full")), "the class or property 'collision_type'"},
        {"", OBJECT("", PROPERTY("walkable", "false")), "the class or property 'walkable'"},
        {TILESET(TREE), OBJECT("gid='2' y='8'", ""), "collision shapes"},
        {TILESET(TREE), format_tmx_layer("far", "parallaxx='0.5'", "", "0,2,0"), "collision shapes"},
        {"<tileset firstgid='5' name='collision tiles'/>", format_tmx_layer("meta", "", "", "0,5,0"),
         "'collision tiles'"},
        {"", format_tmx_layer("meta", "", PROPERTY("impassable", "true"), "0,1,0"),
         "the layer class or property 'impassable'"},
        {"", JOIN("<group name='Boundaries'>", format_tmx_layer("left", "", "", "0,1,0"), "</group>"),
         "layer name"},
        {"", format_tmx_layer("Walls", "", "", "0,1,0"), "layer name"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_map(cases[i].tileset, cases[i].layer);
        assert_contains(read_level_error("map.tmx", nullptr), cases[i].evidence);
        assert_glyphs(read_level("map.tmx", "include = *"), "WW.");
    }
}

Test(ambiguity, art_and_explicitly_passable_things_are_not_evidence) {
    const char *layers[] = {format_tmx_layer("Wall shadows", "", "", "0,1,0"),
                            format_tmx_layer("No collision", "", "", "0,1,0"),
                            format_tmx_layer("Ground", "", "", "0,1,0"),
                            format_tmx_layer("Border", "", PROPERTY("collides", "false"), "0,1,0"),
                            OBJECT("name='camera bounds'", ""),
                            OBJECT("name='wall'", PROPERTY("solid", "false")),
                            OBJECT("name='block'", PROPERTY("bodyType", "dynamic")),
                            "<imagelayer name='sky'/>"};
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        write_map("", layers[i]);
        assert_glyphs(read_level("map.tmx", nullptr), "W..");
    }
}

Test(ambiguity, a_class_that_names_a_kind_is_read_in_any_layer) {
    write_map(TILESET("<tile id='1' type='ladder'/>"),
              JOIN(OBJECT("type='wall'", ""), format_tmx_layer("art", "", "", "0,1,2")));
    assert_glyphs(read_level("map.tmx", nullptr), "WWH");
}

Test(ambiguity, a_collision_image_layer_must_be_ignored_explicitly) {
    write_map("", "<imagelayer name='collision mask'/>");
    assert_contains(read_level_error("map.tmx", nullptr), "ignore = collision mask");
    assert_glyphs(read_level("map.tmx", "ignore = collision mask"), "W..");
}

Test(ambiguity, behaviour_properties_are_not_evidence) {
    write_map("", OBJECT("type='slime'", PROPERTY("turnAtWalls", "true")));
    assert_glyphs(read_level("map.tmx", nullptr), "W..");
    write_map("", OBJECT("", PROPERTY("isInvisibleWall", "true")));
    assert_contains(read_level_error("map.tmx", nullptr), "'isInvisibleWall'");
}

Test(ambiguity, positive_damage_is_a_hazard_except_on_an_entity) {
    write_map("", OBJECT("type='bat'", PROPERTY("damage", "2")));
    assert_glyphs(read_level("map.tmx", nullptr), "W..");
    write_map("", OBJECT("", PROPERTY("damage", "2")));
    assert_glyphs(read_level("map.tmx", nullptr), "W^.");
}

Test(ambiguity, a_negation_is_a_whole_word) {
    write_tmx(3, 1,
              JOIN(format_tmx_layer("SnowCollision", "", "", "1,0,0"),
                   format_tmx_layer("NoCollision", "", "", "0,1,0"),
                   format_tmx_layer("VolcanoCollision", "", "", "0,0,1")));
    assert_glyphs(read_level("map.tmx", nullptr), "W.W");
}

Test(ambiguity, a_wall_named_start_is_geometry_and_a_solid_player_is_not) {
    write_map("", OBJECT("name='start' type='wall'", PROPERTY("solid", "true")));
    assert_glyphs(read_level("map.tmx", nullptr), "WW.");
    write_map("", OBJECT("name='player'", PROPERTY("solid", "true")));
    assert_glyphs(read_level("map.tmx", nullptr), "W..");
}

Test(ambiguity, any_word_of_a_layer_name_is_evidence) {
    const char *names[] = {"Walls Top",      "WallsFront", "Platforms A",     "platforms_moving",
                           "invisiblewalls", "Walls copy", "Water Collision", "Camera Collision"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        write_map("", format_tmx_layer(names[i], "", "", "0,1,0"));
        assert_contains(read_level_error("map.tmx", nullptr), JOIN("include = ", names[i]));
        assert_glyphs(read_level("map.tmx", JOIN("include = ", names[i])), "WW.");
    }
}

Test(ambiguity, ground_beside_platforms_is_refused_unless_it_fills_the_map) {
    const char *platforms = format_tmx_layer("Platforms", "", "", "1,0,0");
    write_tmx(3, 1, JOIN(format_tmx_layer("Ground", "", "", "0,1,0"), platforms));
    assert_contains(read_level_error("map.tmx", nullptr), "include = Ground");
    assert_glyphs(read_level("map.tmx", "include = Ground"), "WW.");
    write_tmx(3, 1, JOIN(format_tmx_layer("Ground", "", "", "1,1,1"), platforms));
    assert_glyphs(read_level("map.tmx", nullptr), "W..");
}

Test(ambiguity, a_layer_has_the_kind_that_its_name_states) {
    const char *cases[][2] = {{"Ladder Collision", "WH."},
                              {"Ladder Tiles", "WH."},
                              {"JumpThru Collision", "W=."},
                              {"spike_collisions", "W^."}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_map("", format_tmx_layer(cases[i][0], "", "", "0,1,0"));
        assert_glyphs(read_level("map.tmx", nullptr), cases[i][1]);
    }
}

Test(ambiguity, an_object_that_contradicts_its_collision_layer_is_not_a_wall) {
    write_map("", JOIN("<group name='Collisions'>", OBJECT("type='OneWayCollider'", ""), "</group>"));
    assert_glyphs(read_level("map.tmx", nullptr), "W=.");
    write_map("", JOIN("<group name='Collisions'>", OBJECT("name='ladder'", ""), "</group>"));
    assert_glyphs(read_level("map.tmx", nullptr), "WH.");
    write_map("", JOIN("<group name='Collisions'>", OBJECT("", PROPERTY("isSensor", "true")), "</group>"));
    assert_contains(read_level_error("map.tmx", nullptr), "the property 'isSensor'");
    assert_glyphs(read_level("map.tmx", "ignore = things"), "W..");
}
