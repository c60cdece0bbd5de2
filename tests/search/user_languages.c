// `explore`, `prove` and `calibrate` on a C++ rule, and on a rule with an undefined function.
#include "tests/support/cli.h"

// Writes rule.ini for `source`, a file in tests/data/search, and room.map.
static void set_up_rule(const char *source, const char *flags) {
    assert_exit(run_shell("cp $SRC/tests/data/search/%s .", source), 0);
    write_file("rule.ini", g_strdup_printf("[rule]\nadapter = %s\nflags = %s\n", source, flags));
    write_file("room.map", "tile 4 4\n"
                           "WWWWW\n"
                           "W.@.W\n"
                           "W...W\n"
                           "WWWWW\n");
}

Test(user_languages, a_correct_cxx_rule_is_explored_completely_and_proved) {
    set_up_rule("crate.cpp", "-DPUSH_FRAMES=0");
    const command_result explored = run_shell("clipcheck explore rule.ini room.map --exhaustive --json");
    assert_exit(explored, 0);
    cr_assert_eq(require_int(explored.json, "positions"),
                 1 + 3 + 5 + 7 + 9); // positions per row, during a fall of 4 px
    const command_result proved = run_shell("clipcheck prove rule.ini --size 4x4");
    assert_exit(proved, 0);
    assert_contains(proved.out, "proved: crash");
}

Test(user_languages, a_fault_that_depends_on_state_behind_new_is_found) {
    set_up_rule("crate.cpp", "-DPUSH_FRAMES=12");
    const command_result explored = run_shell("clipcheck explore rule.ini room.map --exhaustive --json");
    assert_exit(explored, 1);
    cr_assert_eq(require_int(require_finding(explored, "in-wall"), "frames"), 4 + 12); // 4 px to the wall
    const command_result proved = run_shell("clipcheck prove rule.ini --size 3x2 --json");
    assert_exit(proved, 1);
    cr_assert_eq(require_int(require_finding(proved, "in-wall"), "frames"),
                 12); // the body starts at the wall
}

Test(user_languages, a_cxx_rule_is_calibrated) {
    set_up_rule("crate.cpp", "-DLANDING_PX=1");
    const command_result result = run_shell("clipcheck calibrate rule.ini room.map --runs 500 --json");
    assert_exit(result, 0);
    cr_assert_eq(require_int(require_object(result.json, "contract"), "overlap-bottom"), 1);
    cr_assert_eq(require_int(require_object(result.json, "contract"), "overlap-frames"), 1);
}

static const char *const searches[] = {"explore rule.ini room.map",
                                       "explore rule.ini room.map --archive --runs 50",
                                       "calibrate rule.ini room.map --runs 50", "prove rule.ini --size 2x2"};

Test(user_languages, an_undefined_function_that_no_step_calls_needs_no_stub) {
    set_up_rule("undefined_sdk.c", "-DUNCHANGED");
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++)
        assert_exit(run_shell("clipcheck %s", searches[i]), 0);
}

Test(user_languages, an_undefined_function_that_a_step_calls_is_an_error_and_not_a_finding) {
    set_up_rule("undefined_sdk.c", "-DDRAW_IN_STEP");
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        const command_result result = run_shell("clipcheck %s --jobs 2", searches[i]);
        assert_exit(result, 2);
        assert_contains(result.err, "sdk_draw_sprite");
    }
}
