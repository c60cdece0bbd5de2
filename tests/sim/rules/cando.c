// Tests the rule `cando`: its controllers, its mutable level and its pair filter.
#include "tests/support/cli.h"

#define CORPUS "$SRC/corpus/cando/"

static void assert_script_passes(const char *map, const char *script) {
    write_file("it.map", map);
    write_file("it.joy", script);
    command_result result = run_shell("clipcheck replay cando it.map it.joy");
    assert_exit(result, 0);
}

Test(cando, reaches_the_exit_under_all_four_controllers) {
    command_result result = run_shell("set -o pipefail; clipcheck replay cando " CORPUS "orchard.map " CORPUS
                                      "orchard.joy --trace | cut -f5 | sort -u | xargs");
    assert_exit(result, 0);
    cr_assert_str_eq(result.out, "climb goal gravity state swim walk\n");
}

Test(cando, passes_a_complete_search_of_its_corpus_level) {
    command_result result = run_shell("clipcheck explore cando " CORPUS "orchard.map --exhaustive --jobs 1");
    assert_exit(result, 0);
}

Test(cando, exploration_opens_the_door_only_with_nine_apples) {
    command_result result =
        run_shell("sed 's/^Wo/W./' " CORPUS
                  "orchard.map > eight.map && clipcheck explore cando eight.map --jobs 1 --json");
    assert_exit(result, 1);
    cr_assert_eq(require_int(require_finding(result, "trapped"), "frames"), 0,
                 "the start itself cannot reach the exit");
    cr_assert_eq(require_int(result.json, "positions"), (108 - 11 + 1) * 4,
                 "the corridor up to the door, at the four heights of a jump in it");
}

Test(cando, trapped_finds_that_the_ninth_apple_can_be_lost) {
    command_result result =
        run_shell("clipcheck replay cando " CORPUS "lost-apple.map " CORPUS "lost-apple.joy --trace");
    assert_exit(result, 0);
    assert_contains(result.out, "\tgoal\n");
    result = run_shell("clipcheck explore cando " CORPUS "lost-apple.map --jobs 1 --json");
    assert_exit(result, 1);
    cr_assert_eq(json_array_size(require_array(result.json, "findings")), 1);
    cr_assert_gt(require_int(require_finding(result, "trapped"), "frames"), 0);
}

// On successive frames the body falls by 0, 1, 1, 2, 2, 3, 3 ... px.
// At x = 8 the slope's ground is on row 7 of the last tile.
Test(cando, from_3_px_above_a_slope_a_2_px_fall_continues_and_a_3_px_fall_lands) {
    assert_script_passes("start 8 18\n...\n...\n./.\n", "3 none y=20\n1 none y=22 grounded=0\n");
    assert_script_passes("start 8 14\n...\n...\n./.\n", "5 none y=20\n1 none y=23 grounded=1\n");
}

Test(cando, falls_no_faster_than_6_pixels_a_frame) {
    g_autoptr(GString) shaft = g_string_new("start 4 12\n");
    for (int32_t row = 0; row < 20; row++)
        g_string_append(shaft, ".\n");
    assert_script_passes(shaft->str, "12 none y=48\n10 none y=108\n");
}

Test(cando, slides_on_ice_and_stops_at_once_on_stone) {
    assert_script_passes(".....\n@....\nIIIII\n", "8 right x=12\n20 none x=19\n");
    assert_script_passes(".....\n@....\nWWWWW\n", "8 right x=12\n20 none x=12\n");
}

Test(cando, flows_move_the_body_and_opposite_flows_stop_it) {
    assert_script_passes(".....\n@....\n>>>><\n", "3 none x=7\n3 right x=13\n3 left x=13\n60 none x=31\n");
    assert_script_passes("start 4 16\n)))\n)))\n)))\n", "5 none x=9 y=16\n");
    assert_script_passes("start 4 16\nvvv\nvvv\nvvv\n", "5 none x=4 y=21\n");
}

Test(cando, currents_and_a_geyser_do_not_move_the_body_in_a_cycle) {
    command_result result = run_shell("clipcheck replay " CORPUS "whirlpool.finding");
    assert_exit(result, 0);
}

Test(cando, spikes_of_another_group_kill_by_a_lone_flag) {
    write_file("it.map", "...\n@.^\n");
    write_file("it.joy", "20 right\n");
    command_result result = run_shell("clipcheck replay cando it.map it.joy --trace");
    assert_exit(result, 0);
    cr_assert(g_str_has_suffix(result.out, "\t13\t16\t0\tdead\n"), "%s", result.out);
}

Test(cando, the_oracles_follow_cells_that_the_level_overwrites) {
    assert_script_passes("layer a collidable\n.W..\n@W..\nlayer Overwrite\n._.W\n._.W\n", "30 right x=20\n");
}

Test(cando, an_oracle_or_an_expectation_catches_each_break) {
    static const char *const expected_findings[][2] = {{"one-fall-flag", "jitter"},
                                                       {"landing-ignores-offset", "in-ground"},
                                                       {"shared-block-flags", "in-wall"},
                                                       {"geyser-as-flow", "expectation"},
                                                       {"group-rejects-all", "missed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected_findings); i++) {
        command_result result =
            run_shell("clipcheck replay cando " CORPUS "orchard.map " CORPUS "orchard.joy --json --break %s",
                      expected_findings[i][0]);
        assert_exit(result, 1);
        require_finding(result, expected_findings[i][1]);
    }
}

Test(cando, explore_checks_the_pair_filter) {
    command_result result =
        run_shell("clipcheck explore cando " CORPUS "geyser.map --break group-rejects-all --jobs 1 --json");
    assert_exit(result, 1);
    require_finding(result, "missed");
}

Test(cando, the_inspector_shows_permissions_and_the_opened_door) {
    command_result result =
        run_shell("clipcheck replay cando " CORPUS "orchard.map " CORPUS "orchard.joy --inspect 120");
    assert_exit(result, 0);
    assert_contains(result.out, "[WFK--]  * ----- *");
    result = run_shell("clipcheck replay cando " CORPUS "orchard.map " CORPUS "orchard.joy --inspect 330");
    assert_exit(result, 0);
    assert_contains(result.out, "[WFK--]");
    cr_assert_null(strstr(result.out, "* ----- *"));
}
