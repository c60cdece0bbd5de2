// Level editor files in commands: start positions, directories, project legends, pictures and exported Tiled
// maps.
#include "tests/support/levels.h"

#define ROOM "1,1,1,1,1\n1,0,0,0,1\n1,0,0,0,1\n1,0,0,0,1\n1,0,0,0,1\n1,1,1,1,1\n"
#define ONE_JOB " --jobs 1"

static void write_room(const char *start) {
    write_tmx(5, 6,
              g_strdup_printf("%s<objectgroup>%s</objectgroup>",
                              format_tmx_layer("walls", "", "", g_strdelimit(g_strdup(ROOM), "\n", ',')),
                              start));
}

Test(level, a_start_is_fitted_to_the_body_but_a_buried_one_is_a_bad_spawn) {
    write_room("<object name='spawn' x='9' y='12'><point/></object>");
    command_result result = run_shell("clipcheck explore slope map.tmx" ONE_JOB);
    assert_exit(result, 0);
    assert_contains(result.out, "layer 'walls' is geometry by its name");
    assert_contains(result.out, "the foot was moved from 9,12 to 10,29");
    write_room("<object name='spawn' x='16' y='40' width='8' height='8'/>");
    require_finding(run_shell("clipcheck explore slope map.tmx --json" ONE_JOB), "bad-spawn");
}

Test(level, a_given_start_is_never_moved) {
    write_room("");
    require_finding(run_shell("clipcheck explore slope map.tmx --start 9,40 --json" ONE_JOB), "bad-spawn");
    assert_exit(run_shell("clipcheck explore slope map.tmx --legend start=9,40" ONE_JOB), 1);
}

Test(level, with_no_start_the_body_stands_in_the_largest_region) {
    write_file("map.csv", "0,1,0,0,0\n0,1,0,0,0\n0,1,0,0,0\n1,1,1,1,1\n");
    command_result result = run_shell("clipcheck explore slope map.csv" ONE_JOB);
    assert_exit(result, 0);
    assert_contains(result.out, "it marks no start, so the foot was put at 20,24");
}

static size_t count_items(command_result result, const char *list) {
    assert_exit(result, 0);
    return json_array_size(require_array(result.json, list));
}

Test(level, directories_globs_and_worlds_run_together) {
    write_file("maps/a.csv", ROOM);
    write_file("maps/deep/b.csv", g_strdelimit(g_strdup(ROOM), "1", '7'));
    write_file("maps/tiles.json", "{\"type\": \"tileset\"}");
    assert_exit(run_shell("cp $SRC/tests/data/readers/level/{worlds.ldtk,*.ldtkl,*.tsx} maps"), 0);
    write_file("clipcheck.ini", "[suite all]\nrule = box\nlevels = maps\n"
                                "[legend a/pattern/so/long/that/inih/would/cut/it/short/*.csv]\nskip = yes\n"
                                "[legend maps/deep]\n7 = solid\n[legend worlds.ldtk#*/Far]\nskip = yes\n");
    cr_assert_eq(count_items(run_shell("clipcheck level maps --json"), "levels"), 3);
    cr_assert_eq(count_items(run_shell("clipcheck level maps/* --json"), "levels"), 3);
    cr_assert_eq(count_items(run_shell("clipcheck level 'maps/*.csv' --json"), "levels"), 1);
    for (char **command = g_strsplit("explore box maps,explore box maps/*,check", ",", -1); *command;
         command++) {
        cr_assert_eq(count_items(run_shell("clipcheck %s --off trapped --json" ONE_JOB, *command), "checks"),
                     3, "%s", *command);
    }
    const command_result result = run_shell("mkdir none; clipcheck explore box none");
    assert_exit(result, 2);
    assert_contains(result.err, "no level file");
}

Test(level, a_directory_yields_every_file_that_is_a_level_whatever_its_extension) {
    write_file("maps/a.tsv", "0\t1\n1\t1\n");
    write_file("maps/b.txt", "; the cave\nstart 4 8\n..#\n###\n");
    write_file("maps/c", "0,1\n1,1\n");
    write_json(
        "maps/d.room",
        "{'width':1, 'height':1, 'tilewidth':8, 'tileheight':8, 'layers':[{'name':'walls', 'data':[1]}]}");
    write_file("maps/b.txt~", "..#\n###\n");
    write_file("maps/notes.txt", "Levels\n======\nThe cave is first.\n");
    write_file("maps/times.tsv", "level\tseconds\ncave\t12\n");
    cr_assert_eq(count_items(run_shell("clipcheck level maps --json"), "levels"), 4);
    write_file("maps/b.txt", "..#\n####\n");
    assert_exit(run_shell("clipcheck level maps --json"), 2);
}

Test(level, a_problem_in_a_suite_does_not_stop_a_command_that_only_needs_the_legend) {
    write_file("room.csv", "0,7\n");
    write_file("clipcheck.ini",
               "[suite all]\nrule = box\nlevels = *.csv\nscripts = missing.joy\n[legend]\n7 = solid\n");
    assert_exit(run_shell("clipcheck level room.csv --json"), 0);
    assert_exit(run_shell("clipcheck check"), 2);
}

Test(level, a_level_without_solids_does_not_stop_the_others) {
    write_tmx(5, 6,
              format_tmx_layer("walls", "", "",
                               "0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0"));
    write_file("room.csv", ROOM);
    write_file("clipcheck.ini", "[suite all]\nrule = box\nlevels = map.tmx room.csv\n");
    const command_result result = run_shell("clipcheck check --json" ONE_JOB);
    cr_assert_eq(count_items(result, "checks"), 2);
    assert_contains(result.out, "the level has no solids");
    assert_exit(run_shell("clipcheck explore box map.tmx"), 2);
}

Test(level, a_level_whose_solids_are_unknown_is_inconclusive_and_the_others_are_checked) {
    write_tmx(2, 1, format_tmx_layer("art", "", "", "1,2"));
    write_file("room.csv", ROOM);
    write_file("clipcheck.ini", "[suite all]\nrule = box\nlevels = map.tmx room.csv\n");
    const command_result result = run_shell("clipcheck check --json" ONE_JOB);
    assert_exit(result, 3);
    const json_t *checks = require_array(result.json, "checks");
    assert_contains(require_string(json_array_get(checks, 0), "inconclusive"),
                    "nothing says what is solid in");
    cr_assert_str_eq(require_string(json_array_get(checks, 1), "coverage"), "complete");
}

Test(level, level_prints_a_summary_and_draws_a_picture) {
    write_room("<object type='player' x='16' y='32' width='8' height='8'/>");
    command_result result =
        run_shell("clipcheck level map.tmx && head -c 4 clipcheck-out/levels/map-tmx.png | tail -c 3");
    assert_exit(result, 0);
    assert_contains(result.out, "map.tmx: Tiled map, 5 x 6 cells of 8 x 8 pixels");
    assert_contains(result.out, "  W...W\n  W.@.W\n  WWWWW\nPNG");
}

Test(level, level_knows_the_glyphs_of_the_projects_rule) {
    write_file("map.csv", "0,5,1\n");
    write_file("clipcheck.ini", "[suite a]\nrule = cando\nlevels = map.csv\n[legend]\n1 = solid\n5 = D\n");
    const command_result result = run_shell("clipcheck level map.csv");
    assert_exit(result, 0);
    assert_contains(result.out, "  .DW\n");
}

Test(level, a_finding_becomes_a_map_that_tiled_opens_and_that_reads_back) {
    write_file("a.map", "start 12 32\nglyph x ground 00:3c:7e:00:00:81:81:ff ladder\n"
                        "......\n...W..\n......\n......\n##x=/^\n");
    write_file("a.joy", "3 right x=0\n");
    assert_exit(run_shell("clipcheck replay box a.map a.joy --tmx 'a&b.tmx'"), 1);
    assert_contains(read_file("a&b.tmx"), "<polyline points=\"12,32 12,32 13,32 14,32 15,32\"/>");
    assert_exit(run_shell("clipcheck report; ls clipcheck-out/pictures/*.tmx"), 0);
    if (!g_find_program_in_path("tiled"))
        cr_skip_test("tiled is not installed");
    assert_exit(run_shell("HOME=$PWD QT_QPA_PLATFORM=offscreen tiled --export-map json 'a&b.tmx' b.tmj"), 0);
    assert_contains(read_file("b.tmj"), "polyline");
    const cc_level *before = read_level("a.map", nullptr);
    const cc_level *after = read_level("b.tmj", nullptr);
    cr_assert(after->start_x == 12 && after->start_y == 32);
    for (int i = 0; i < 48 * 40; i++)
        cr_assert_eq(get_pixel_kinds(before, i % 48, i / 48), get_pixel_kinds(after, i % 48, i / 48),
                     "pixel %d", i);
}

Test(level, box_explores_the_public_platformers) {
    if (!g_getenv("CLIPCHECK_PUBLIC_DATA"))
        cr_skip_test("CLIPCHECK_PUBLIC_DATA is not set");
    write_file("clipcheck.ini", "[legend phaser]\nignore = Background, Foreground\n");
    command_result result =
        run_shell("d=$CLIPCHECK_PUBLIC_DATA/levels; t=$d/tiled; clipcheck explore box $t/melonjs/platformer "
                  "$t/nez/Platformer $t/phaser $t/flame-platformer $d/ldtk/samples/Typical* --runs 20000 "
                  "--min-reached 0" ONE_JOB " | grep -c '^explore box on'; exit $PIPESTATUS");
    assert_exit(result, 0);
    cr_assert_str_eq(result.out, "9\n");
}
