// Tests that direction buttons are identified by pressing them, and that every command lists the same
// properties as not checked.
#include "tests/support/cli.h"

#include "sim/loader/loader.h"

// Copies `directory` of the checkout into the test's directory, and applies the sed `script` to its adapter.
static void copy_rule(const char *directory, const char *script) {
    assert_exit(
        run_shell("cp -r $SRC/%s/. . && sed -i '%s' adapter.c && ! cmp -s adapter.c $SRC/%s/adapter.c",
                  directory, script, directory),
        0);
}

static const cc_rule *open_copied_rule(const char *name) {
    return open_rule(g_build_filename(get_test_directory(), name, nullptr), nullptr);
}

Test(probe, jitter_is_found_and_replayed_whatever_the_buttons_are_called) {
    copy_rule("examples/hopper", "s/left right down a/west east south a/");
    const char *explore = "clipcheck explore hopper.ini garden.map --archive --runs 5000 --jobs 1 --json %s";
    const command_result broken = run_shell(explore, "--break slope-wall-jitter");
    assert_exit(broken, 1);
    assert_exit(run_shell("%s", require_string(require_finding(broken, "jitter"), "command")), 1);
    assert_exit(run_shell(explore, ""), 0);
}

Test(probe, the_fuzzer_uses_the_identified_directions) {
    copy_rule("examples/hopper", "s/left right down a/b0 b1 b2 b3/");
    const command_result result =
        run_shell("clipcheck fuzz hopper.ini --break slope-wall-jitter --runs 5000 --jobs 1 --json");
    assert_exit(result, 1);
    require_finding(result, "jitter");
}

Test(probe, a_jump_and_a_run_button_are_not_steady_but_a_crouch_is) {
    copy_rule("examples/drifter", "s/left right up down jump run/b0 b1 b2 b3 b4 b5/");
    const cc_rule *rule = open_copied_rule("player.ini");
    cr_assert_eq(rule->directions.left, 1 << 0);
    cr_assert_eq(rule->directions.right, 1 << 1);
    cr_assert_eq(rule->directions.down, 1 << 3);
    cr_assert_eq(rule->steady_buttons, 1 << 0 | 1 << 1 | 1 << 3);
}

// With the default names, the jump button is named `right`, and the two direction buttons `up` and `down`.
Test(probe, behavior_overrides_names_that_are_in_the_wrong_order) {
    copy_rule("examples/hopper", "/\\.buttons/d");
    cr_assert_eq(open_copied_rule("hopper.ini")->steady_buttons, 1 << 0 | 1 << 1);
}

Test(probe, a_jump_button_is_not_steady_even_if_it_is_named_down) {
    copy_rule("examples/hopper", "s/left right down a/left right a down/");
    cr_assert_eq(open_copied_rule("hopper.ini")->steady_buttons, 1 << 0 | 1 << 1);
}

Test(probe, a_top_down_mover_has_four_directions) {
    copy_rule("sim/rules/zx-cell", "s/up down left right/q a o p/");
    const cc_rule *rule = open_copied_rule("rule.ini");
    cr_assert_arr_eq(&rule->directions, &((cc_directions){.up = 1, .down = 2, .left = 4, .right = 8}),
                     sizeof(cc_directions));
}

// The third button acts as left or right, whichever was pressed last.
Test(probe, a_dash_is_not_a_direction) {
    copy_rule("examples/hopper",
              "s/left right down a/b0 b1 dash b3/;"
              "s/player_update((uint8_t)buttons);/static int facing = J_RIGHT; if (buttons \\& 3) facing = "
              "buttons \\& 3; player_update(buttons \\& 4 ? facing : buttons);/");
    cr_assert_eq(open_copied_rule("hopper.ini")->steady_buttons, 1 << 0 | 1 << 1);
}

// Runs each command that checks a mover, and returns how many list `property` as not checked.
static int32_t count_commands_that_list(const char *property) {
    static const char *const commands[] = {"replay rule.ini room.map walk.joy", "explore rule.ini room.map",
                                           "calibrate rule.ini room.map --runs 200",
                                           "fuzz rule.ini --runs 200", "mutate rule.ini --named"};
    write_file("room.map", "WWWWWWWW\nW......W\nW......W\nW......W\nW..@...W\nWWWWWWWW\n");
    write_file("walk.joy", "3 b3\n");
    write_file("clipcheck.ini",
               "[suite room]\nrule = rule.ini\nlevels = room.map\nscripts = walk.joy\nfuzz-runs = 500\n");
    int32_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const command_result result = run_shell("clipcheck %s --jobs 1 --json", commands[i]);
        cr_assert_not_null(result.json, "%s: %s", commands[i], result.err);
        const json_t *unchecked =
            require_array(json_array_get(require_array(result.json, "checks"), 0), "unjudged");
        for (size_t k = 0; k < json_array_size(unchecked); k++)
            count += g_str_equal(json_string_value(json_array_get(unchecked, k)), property);
    }
    return count;
}

#define NAME_BUTTONS "s/\\.load =/.buttons = \"b0 b1 b2 b3 b4\", &/;"

Test(probe, every_command_lists_a_flag_that_the_adapter_does_not_report) {
    copy_rule("sim/rules/slope", NAME_BUTTONS "/refused_x/d");
    cr_assert_eq(count_commands_that_list("phantom-block"), 5);
}

Test(probe, no_command_lists_a_flag_that_only_its_own_runs_did_not_show) {
    copy_rule("sim/rules/slope", NAME_BUTTONS);
    cr_assert_eq(count_commands_that_list("phantom-block"), 0);
}

// A direction works only together with b0, so no single button moves the body.
Test(probe, every_command_lists_jitter_if_no_direction_is_identified) {
    copy_rule("sim/rules/slope",
              NAME_BUTTONS "s/slope_update(.*/slope_update(buttons \\& 1 ? buttons : 0);/");
    cr_assert_eq(count_commands_that_list("jitter"), 5);
    assert_exit(run_shell("printf '[contract]\\nsteady = b0 b2 b3\\n' >> rule.ini"), 0);
    const command_result result = run_shell("clipcheck explore rule.ini room.map --jobs 1");
    assert_exit(result, 0);
    cr_assert_null(strstr(result.out, "jitter"), "%s", result.out);
}
