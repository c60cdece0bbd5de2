// Tiled's rules for resolving properties and for placing tiles and objects.
#include "tests/support/levels.h"

#define BOX(x) "x='" x "' width='8' height='8'"
#define SQUARE(side) "<objectgroup><object width='" side "' height='" side "'/></objectgroup>"

static void write_project(const char *name, const char *types) {
    write_json(name, JOIN("{'folders':['.'], 'propertyTypes':[", types, "]}"));
}

#define CRATE                                                                                                \
    "{'name':'Crate', 'type':'class', 'useAs':['tile', 'object'], 'members':[{'name':'solid', "              \
    "'type':'bool', 'value':true}]}"

Test(tiled, an_infinite_map_grows_to_include_objects_beyond_its_chunks) {
    write_file(
        "map.tmx",
        "<map tilewidth='8' tileheight='8' infinite='1'>"
        "<layer name='art'><data encoding='csv'><chunk width='2' height='2'>0,0,1,1</chunk></data></layer>"
        "<objectgroup name='collision'><object y='16' width='32' height='8'/><object " BOX(
            "-8") "/></objectgroup>"
                  "<objectgroup><object name='player' x='4' y='-8'/><object name='cloud' " BOX(
                      "999") "/></objectgroup></map>");
    const cc_level *level = read_level("map.tmx", nullptr);
    assert_glyphs(level, "..... W.... ..... .WWWW");
    cr_assert(level->start_x == 12 && level->start_y == 0);
    assert_contains(join_notes(level), "the editor calls -8,-8");
}

Test(tiled, geometry_beyond_a_finite_map_is_noted) {
    write_tmx(2, 1, "<objectgroup name='walls'><object x='8' width='8' height='8'/></objectgroup>");
    cr_assert_null(strstr(join_notes(read_level("map.tmx", nullptr)), "clipped"));
    write_tmx(2, 1, format_tmx_layer("walls", "offsetx='8'", "", "1,1"));
    assert_contains(join_notes(read_level("map.tmx", nullptr)), "beyond the map's edges, which is clipped");
}

Test(tiled, a_closed_polyline_is_an_outline) {
    write_tmx(5, 5,
              "<objectgroup name='collision'><object><polyline points='0,0 32,0 32,32 0,32 "
              "0,0'/></object></objectgroup>");
    const cc_level *level = read_level("map.tmx", nullptr);
    for (int i = 0; i < 33 * 33; i++)
        cr_assert_eq(get_pixel_kinds(level, i % 33, i / 33) != 0, i % 33 % 32 == 0 || i / 33 % 32 == 0,
                     "pixel %d", i);
}

Test(tiled, a_polyline_on_the_border_of_a_tile_stays_inside_it) {
    write_tmx(2, 2,
              JOIN(TILESET("<tile id='0'><objectgroup><object><polyline points='0,0 8,0 8,8 0,8 "
                           "0,0'/></object></objectgroup></tile>"),
                   format_tmx_layer("main", "", "", "1,0,0,0")));
    const cc_level *level = read_level("map.tmx", nullptr);
    assert_glyphs(level, "?. ..");
    for (int i = 0; i < 64; i++)
        cr_assert_eq(get_pixel_kinds(level, i % 8, i / 8) != 0, i % 8 % 7 == 0 || i / 8 % 7 == 0, "pixel %d",
                     i);
    assert_contains(join_notes(level), "closed polylines, which are outlines");
}

Test(tiled, a_class_in_the_project_supplies_default_properties) {
    write_project(
        "game.tiled-project", CRATE
        ", {'name':'Sign', 'type':'class', 'useAs':['object'], 'members':[{'name':'solid', 'value':true}]}");
    write_tmx(4, 1,
              JOIN(TILESET("<tile id='0' type='Crate'/><tile id='1' type='Crate'>" PROPERTY(
                       "solid", "false") "</tile><tile id='2' type='Sign'/>"),
                   format_tmx_layer("main", "", "", "1,2,3,0"),
                   "<objectgroup><object type='Sign' " BOX("24") "/></objectgroup>"));
    assert_exit(run_shell("mkdir -p maps/cave && mv map.tmx maps/cave"), 0);
    const cc_level *level = read_level("maps/cave/map.tmx", nullptr);
    assert_glyphs(level, "W..W");
    assert_contains(join_notes(level), "from the project game.tiled-project");
}

Test(tiled, conflicting_projects_need_a_legend_line) {
    write_project("a.tiled-project", CRATE);
    write_project("b.tiled-project", "{'name':'Crate', 'type':'class', 'useAs':['tile']}");
    write_tmx(1, 1, JOIN(TILESET("<tile id='0' type='Crate'/>"), format_tmx_layer("main", "", "", "1")));
    assert_contains(read_level_error("map.tmx", nullptr), "'tiled-project = FILE'");
    assert_exit(run_shell("clipcheck level map.tmx --legend tiled-project=a.tiled-project --json"), 0);
}

Test(tiled, the_object_types_of_old_projects_supply_defaults) {
    write_json("game.tiled-project", "{'objectTypesFile':'types.xml'}");
    write_file("types.xml", "<objecttypes><objecttype name='Crate'><property name='solid' type='bool' "
                            "default='true'/></objecttype></objecttypes>");
    write_tmx(2, 1, "<objectgroup><object type='Crate' " BOX("8") "/></objectgroup>");
    assert_glyphs(read_level("map.tmx", nullptr), ".W");
}

Test(tiled, class_typed_enum_and_list_properties_are_resolved_in_both_formats) {
    write_project(
        "game.tiled-project",
        "{'name':'Physics', 'type':'class', 'members':[{'name':'solid', 'type':'bool', 'value':true}, "
        "{'name':'mass', 'type':'int', 'value':1}]},"
        "{'name':'Surface', 'type':'enum', 'storageType':'int', 'values':['None', 'Solid', 'OneWay']}");
    write_tmx(5, 1,
              JOIN(TILESET("<tile id='0'><properties><property name='body' type='class' "
                           "propertytype='Physics'/></properties></tile>"
                           "<tile id='1'><properties><property name='body' type='class' "
                           "propertytype='Physics'>" PROPERTY(
                               "solid",
                               "false") "</property></properties></tile>"
                                        "<tile id='2'><properties><property name='collision' type='int' "
                                        "propertytype='Surface' value='2'/></properties></tile>"
                                        "<tile id='3'><properties><property name='collision' type='int' "
                                        "propertytype='Surface' value='0'/></properties></tile>"
                                        "<tile id='4'><properties><property name='tags' type='list'><item "
                                        "value='red'/><item value='ladder'/></property></properties></tile>"),
                   format_tmx_layer("main", "", "", "1,2,3,4,5")));
    assert_glyphs(read_level("map.tmx", nullptr), "W.=.H");
    write_json(
        "map.tmj",
        "{'width':5, 'height':1, 'tilewidth':8, 'tileheight':8, 'layers':[{'data':[1, 2, 3, 4, 5]}], "
        "'tilesets':[{'tiles':["
        "{'id':0, 'properties':[{'name':'body', 'type':'class', 'propertytype':'Physics', "
        "'value':{'mass':2}}]},"
        "{'id':1, 'properties':[{'name':'body', 'type':'class', 'propertytype':'Physics', "
        "'value':{'solid':false}}]},"
        "{'id':2, 'properties':[{'name':'collision', 'type':'int', 'propertytype':'Surface', 'value':2}]},"
        "{'id':3, 'properties':[{'name':'collision', 'type':'int', 'propertytype':'Surface', 'value':0}]},"
        "{'id':4, 'properties':[{'name':'tags', 'type':'list', 'value':[{'value':'red'}, "
        "{'value':'ladder'}]}]}]}]}");
    assert_glyphs(read_level("map.tmj", nullptr), "W.=.H");
}

Test(tiled, a_class_that_contains_itself_terminates) {
    write_project("game.tiled-project",
                  "{'name':'A', 'type':'class', 'useAs':['tile'], 'members':[{'name':'solid', 'value':true},"
                  "{'name':'a', 'type':'class', 'propertyType':'A'}, {'name':'b', 'type':'class', "
                  "'propertyType':'A'}]}");
    write_tmx(1, 1, JOIN(TILESET("<tile id='0' type='A'/>"), format_tmx_layer("main", "", "", "1")));
    assert_glyphs(read_level("map.tmx", nullptr), "W");
}

Test(tiled, an_instance_overrides_the_properties_and_class_of_its_template_or_tile) {
    write_file("ledge.tx",
               "<template><object width='8' height='8'>" PROPERTY("one_way", "true") "</object></template>");
    write_file("spikes.tx", "<template><object type='spikes' width='8' height='8'/></template>");
    write_tmx(
        6, 1,
        TILESET("<tile id='0'>" PROPERTY(
            "one_way",
            "true") "</tile>") "<objectgroup name='collision'>"
                               "<object template='ledge.tx'/><object template='ledge.tx' x='8'>" PROPERTY(
                                   "one_way",
                                   "false") "</object>"
                                            "<object gid='1' x='16' y='8'/><object gid='1' x='24' "
                                            "y='8'>" PROPERTY("one_way",
                                                              "false") "</object>"
                                                                       "<object template='spikes.tx' "
                                                                       "x='32'/><object template='spikes.tx' "
                                                                       "type='crate' x='40'/></objectgroup>");
    assert_glyphs(read_level("map.tmx", nullptr), "=W=W^W");
}

Test(tiled, an_instance_overrides_the_shape_and_size_of_its_template) {
    write_file("ramp.tx", "<template><object x='99'><polygon points='0,8 8,0 8,8'/></object></template>");
    write_file("box.tx", "<template><object width='8' height='8'/></template>");
    write_tmx(6, 1,
              "<objectgroup name='collision'><object template='ramp.tx'/>"
              "<object template='ramp.tx' x='8'><polyline points='0,0 8,0'/></object>"
              "<object template='box.tx' x='16' width='0' height='0'/><object template='box.tx' x='32' "
              "width='16' height='8'/></objectgroup>");
    assert_glyphs(read_level("map.tmx", nullptr), "/?W.WW");
}

Test(tiled, a_tiles_collision_shape_may_be_a_template_beside_its_tileset) {
    write_file("art/ramp.tx", "<template><object><polygon points='0,8 8,0 8,8'/></object></template>");
    write_file("art/cave.tsx", "<tileset tilewidth='8' tileheight='8'><tile id='0'><objectgroup><object "
                               "template='ramp.tx'/></objectgroup></tile></tileset>");
    write_tmx(2, 1,
              JOIN("<tileset firstgid='1' source='art/cave.tsx'/>", format_tmx_layer("main", "", "", "0,1")));
    assert_glyphs(read_level("map.tmx", nullptr), "./");
}

Test(tiled, the_fill_mode_centres_a_tile_object_and_keeps_its_aspect_ratio) {
    const char *body =
        "<tileset firstgid='1' tilewidth='8' tileheight='8' fillmode='%s'><tile id='0'>" SQUARE(
            "8") "</tile></tileset>"
                 "<objectgroup name='collision'><object gid='1' x='32' y='24' width='48' "
                 "height='16'/></objectgroup>";
    write_tmx(12, 6, g_strdup_printf(body, "stretch"));
    assert_equal_text(format_solid_bounds(read_level("map.tmx", nullptr)), "32,8 80,24");
    write_tmx(12, 6, g_strdup_printf(body, "preserve-aspect-fit"));
    assert_equal_text(format_solid_bounds(read_level("map.tmx", nullptr)), "48,8 64,24");
}

Test(tiled, the_tile_offset_scales_with_a_tile_that_is_drawn_at_grid_size) {
    write_tmx(1, 6,
              JOIN("<tileset firstgid='1' tilewidth='32' tileheight='32' tilerendersize='grid'><tileoffset "
                   "y='-32'/><tile id='0'>" SQUARE("32") "</tile></tileset>",
                   format_tmx_layer("main", "", "", "0,0,0,0,0,1")));
    assert_glyphs(read_level("map.tmx", nullptr), ". . . . W .");
}

Test(tiled, an_oversized_tile_without_shapes_fills_only_its_cell_with_a_note) {
    write_tmx(1, 2,
              JOIN("<tileset firstgid='1' tilewidth='8' tileheight='16'/>",
                   format_tmx_layer("walls", "", "", "0,1")));
    const cc_level *level = read_level("map.tmx", nullptr);
    assert_glyphs(level, ". W");
    assert_contains(join_notes(level), "1 cell whose image does not match the cell");
}

Test(tiled, the_legends_tile_size_rescales_cells_shapes_offsets_and_objects) {
    write_tmx(4, 1,
              JOIN(TILESET("<tile id='0'>" POLYGON("0,8 8,0 8,8") "</tile>"),
                   format_tmx_layer("walls", "offsetx='8'", "", "1,0,0,0"),
                   "<objectgroup name='solid'><object " BOX("24") "/><object name='player' " BOX(
                       "0") "/></objectgroup>"));
    const cc_level *level = read_level("map.tmx", "tile = 16 16");
    assert_glyphs(level, "./.W");
    cr_assert(level->tile_w == 16 && level->tile_h == 16 && level->start_x == 8 && level->start_y == 16);
}

Test(tiled, tile_shapes_inherit_the_properties_of_their_group) {
    write_tmx(2, 1,
              JOIN(TILESET("<tile id='1'><objectgroup>" PROPERTY(
                       "one_way", "true") "<object width='8' height='8'/></objectgroup></tile>"),
                   format_tmx_layer("Collisions", "", "", "1,2")));
    assert_glyphs(read_level("map.tmx", nullptr), "W=");
}
