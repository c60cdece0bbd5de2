// `calibrate`, on an engine that sinks into the floor on the frame on which it lands.
#include "tests/support/cli.h"

// Runs `calibrate` with `options`. `rest_y` is the row to which the engine resets the foot. The floor is at y
// = 40.
static command_result calibrate_sinker(int rest_y, const char *options) {
    assert_exit(run_shell("cp $SRC/tests/data/search/sinker.c ."), 0);
    write_file("rule.ini", g_strdup_printf("[rule]\nadapter = sinker.c\nflags = -DREST_Y=%d\n", rest_y));
    write_file("pit.map", "...\n"
                          "...\n"
                          "...\n"
                          "...\n"
                          ".@.\n"
                          "###\n");
    return run_shell("clipcheck calibrate rule.ini pit.map --runs 500 %s", options);
}

Test(calibrate, proposes_the_depth_and_duration_of_a_transient_overlap) {
    const command_result result = calibrate_sinker(40, "--json");
    assert_exit(result, 0);
    const json_t *contract = require_object(result.json, "contract");
    cr_assert_eq(require_int(contract, "overlap-bottom"), 3);
    cr_assert_eq(require_int(contract, "overlap-frames"), 1);
    cr_assert_eq(require_int(contract, "overlap-top"), 0);
    cr_assert_eq(json_object_size(require_object(result.json, "passing")), 1);
    cr_assert_eq(json_object_size(require_object(result.json, "resting")), 0);
}

Test(calibrate, the_printed_contract_makes_the_engine_pass) {
    const command_result result = calibrate_sinker(40, "");
    assert_exit(result, 0);
    assert_contains(result.out, "[contract]\n");
    assert_exit(run_shell("clipcheck explore rule.ini pit.map"), 1);
    const char *section = g_strsplit(strstr(result.out, "[contract]\n"), "\n\n", 2)[0];
    write_file("rule.ini", g_strconcat(read_file("rule.ini"), section, "\n", nullptr));
    assert_exit(run_shell("clipcheck explore rule.ini pit.map"), 0);
}

Test(calibrate, does_not_tolerate_a_resting_overlap) {
    const command_result result = calibrate_sinker(42, "--json");
    assert_exit(result, 1);
    require_finding(result, "in-wall");
    cr_assert_eq(require_int(require_object(require_object(result.json, "resting"), "bottom"), "deepest_px"),
                 2);
}

Test(calibrate, each_proposed_tolerance_has_a_run_that_needs_it) {
    const command_result result = calibrate_sinker(40, "--json");
    assert_exit(result, 0);
    const json_t *examples = require_array(result.json, "examples");
    cr_assert_eq(json_array_size(examples), 2);
    cr_assert_str_eq(require_string(json_array_get(examples, 0), "name"), "overlap-bottom");
    cr_assert_str_eq(require_string(json_array_get(examples, 1), "name"), "overlap-frames");
    const char *command = require_string(json_array_get(examples, 0), "command");
    const command_result replayed = run_shell("%s --json --out replayed", command);
    assert_exit(replayed, 1);
    cr_assert_eq(require_int(require_finding(replayed, "in-wall"), "error_px"), 3);
    assert_contains(calibrate_sinker(40, "").out, command);
}

// The head is pushed 6 px into the ceiling, and slides out at 1 px per frame. Under the ceiling's corner the
// overlap is a constant 1 px from the side, which the tolerance that is proposed for the top also allows.
Test(calibrate, fails_on_a_resting_overlap_that_the_proposal_allows) {
    write_file("ledge.map", "WWWWWWWW\n"
                            "W......W\n"
                            "W..WW..W\n"
                            "W......W\n"
                            "W......W\n"
                            "W......W\n"
                            "W@.....W\n"
                            "WWWWWWWW\n");
    const command_result result = run_shell(
        "clipcheck calibrate $SRC/tests/data/search/head_bumper.c ledge.map --runs 3000 --jobs 1 --json");
    assert_exit(result, 1);
    cr_assert_eq(require_int(require_object(result.json, "contract"), "overlap-top"), 6);
    const json_t *checks = require_array(result.json, "checks");
    assert_contains(require_string(json_array_get(checks, 1), "failed"), "rests 1 px inside a solid");
    assert_exit(run_shell("%s", require_string(require_finding(result, "in-wall"), "command")), 1);
}
