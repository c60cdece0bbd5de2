// A campaign that exercises almost none of the rule's behavior is inconclusive.
#include "tests/support/fuzzing.h"

static void assert_inconclusive(command_result result, const char *expected_reason) {
    assert_exit(result, 3);
    assert_contains(require_string(json_array_get(require_array(result.json, "checks"), 0), "inconclusive"),
                    expected_reason);
}

Test(activity_probe, a_body_that_never_moves_is_inconclusive) {
    assert_inconclusive(fuzz_walker("-DBUTTONS=0", "--runs 100"), "no input changed the body's path");
}

Test(activity_probe, a_body_that_only_falls_is_inconclusive) {
    assert_inconclusive(fuzz_walker("-DBUTTONS=CC_DOWN", "--runs 100"), "no input changed the body's path");
}

Test(activity_probe, a_body_that_walks_by_itself_passes) {
    assert_exit(fuzz_walker("-DBUTTONS=CC_RIGHT", "--runs 100"), 0);
}

Test(activity_probe, a_body_that_ignores_input_for_two_seconds_passes) {
    assert_exit(fuzz_walker("'-DBUTTONS=frame < 120 ? 0 : buttons'", "--runs 100"), 0);
}

Test(activity_probe, runs_that_end_at_once_are_inconclusive) {
    assert_inconclusive(fuzz_walker("'-DIS_DEAD=frame == 1'", "--runs 100"), "ended within 2 frames");
    assert_inconclusive(fuzz_walker("'-DIS_DEAD=frame == 20'", "--runs 100"), "ended within 30 frames");
    assert_exit(fuzz_walker("'-DIS_DEAD=frame == 100'", "--runs 100"), 0);
}

Test(activity_probe, a_known_or_disabled_crash_in_every_run_is_inconclusive) {
    static const char crashes[] = "'-DBUTTONS=(__builtin_trap(), 0)'";
    assert_inconclusive(fuzz_walker(crashes, "--runs 100 --off crash"), "ended within 2 frames");
    write_file("clipcheck.ini",
               "[project]\nknown = known.txt\n[suite walker]\nrule = walker.ini\nfuzz-runs = 100\n");
    write_file("known.txt", "");
    assert_exit(run_shell("clipcheck check --jobs 1"), 1);
    run_shell("clipcheck check --jobs 1 --accept");
    assert_inconclusive(run_shell("clipcheck check --jobs 1 --json"), "ended within 2 frames");
}
