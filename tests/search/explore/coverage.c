// Explorations that exercise almost none of the rule's behavior are inconclusive.
#include "tests/support/cli.h"

// Explores a rule whose step is `step_code`, on a floor of 38 cells. The code may set x, y and flags.
static command_result explore_step(const char *step_code, const char *options) {
    write_file("rule.c", g_strdup_printf("#include \"clipcheck.h\"\n"
                                         "static int x, y, flags, frame;\n"
                                         "static const char *load(const cc_level *level) { x = "
                                         "level->start_x - 4; y = level->start_y - 8; return 0; }\n"
                                         "static void walk(cc_u32 buttons) { x += (buttons >> 1 & 1 && x < "
                                         "304) - (buttons & 1 && x > 8); }\n"
                                         "static void step(cc_u32 buttons) { %s }\n"
                                         "static void observe(cc_body *body) { *body = (cc_body){.x = x, .y "
                                         "= y, .w = 8, .h = 8, .flags = flags}; }\n"
                                         "const cc_mover clipcheck_mover = {.buttons = \"left right\", .load "
                                         "= load, .step = step, .observe = observe};\n",
                                         step_code));
    write_file("hall.map", "W.@....................................W\n"
                           "W......................................W\n"
                           "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW\n");
    return run_shell("clipcheck explore rule.c hall.map --jobs 1 %s", options);
}

static void assert_inconclusive(const char *step_code, const char *options, const char *expected_reason) {
    const command_result result = explore_step(step_code, options);
    assert_exit(result, 3);
    assert_contains(result.out, expected_reason);
}

#define FALL "y += y < 8; "

Test(coverage, a_body_that_walks_the_level_passes) {
    const command_result result = explore_step(FALL "walk(buttons);", "--exhaustive --json");
    assert_exit(result, 0);
    cr_assert_eq(require_int(result.json, "reached_percent"), 100);
}

Test(coverage, a_hazard_area_does_not_make_a_complete_search_inconclusive) {
    const command_result result =
        explore_step(FALL "walk(buttons); flags = x > 20 ? CC_DEAD : 0;", "--exhaustive --json");
    assert_exit(result, 0);
    cr_assert_lt(require_int(result.json, "reached_percent"), 50);
}

Test(coverage, every_run_ending_early_is_inconclusive) {
    assert_inconclusive(FALL "walk(buttons); flags = CC_DEAD;", "--exhaustive",
                        "every sampled run ends by frame 1;");
    assert_inconclusive(FALL "walk(buttons); flags = ++frame == 5 ? CC_EXITED : 0;", "", "ends by frame 5;");
    assert_inconclusive(FALL "walk(buttons); flags = ++frame == 60 ? CC_DEAD : 0;", "", "ends by frame 60;");
    assert_inconclusive(FALL "walk(buttons); flags = CC_DEAD;", "--archive --runs 50", "ends by frame 1;");
}

Test(coverage, a_body_that_no_input_moves_is_inconclusive) {
    assert_inconclusive("", "--off trapped", "no input moves the body");
    assert_inconclusive(FALL, "--off trapped", "no input moves the body");
    assert_inconclusive(FALL "frame++;", "--runs 200 --min-reached 0", "no input moves the body");
}

Test(coverage, a_disabled_crash_that_cuts_the_search_off_is_inconclusive) {
    assert_inconclusive(FALL "walk(buttons); if (x == 40) __builtin_trap();", "--off crash",
                        "sampling reached");
}
