// A rule's crashes, hangs, invalid reads and failed claims become findings.
#include "tests/support/walker_rule.h"

Test(faults, a_large_search_finds_a_fault_whose_result_no_step_uses) {
    write_rule("static int count; int *null_pointer;",
               "count += held == CC_UP && count < 50000; int seen = 0; if (count == 40000 && held & CC_FIRE) "
               "seen = *null_pointer;"
               "if (held & CC_DOWN) x += seen;",
               "");
    assert_replayable(explore_rule("--off trapped --exhaustive"), "crash", 40001, "SIGSEGV");
}

Test(faults, a_crash_is_a_finding_and_the_search_continues) {
    write_rule("", WALK "if (x == 20 && held & CC_FIRE) *(volatile int *)0 = 1;", "");
    command_result result = explore_rule("");
    assert_replayable(result, "crash", 8, "SIGSEGV");
    cr_assert_eq(require_int(result.json, "positions"), 61);
    cr_assert(json_is_false(json_object_get(result.json, "exhaustive")));
}

Test(faults, exit_assert_and_a_stack_overflow_are_crashes) {
    write_rule("#include <assert.h>\n#include <stdlib.h>\n"
               "static int recurse_forever(volatile char *p) { volatile char pad[999] = {*p}; return "
               "recurse_forever(pad) + pad[1]; }",
               WALK "if (x == 14) exit(0); assert(x != 10); if (held == CC_UP) x += recurse_forever(\"\");",
               "");
    command_result result = explore_rule("");
    assert_exit(result, 1);
    assert_contains(result.out, "it called exit(0)");
    assert_contains(result.out, "assert(x != 10) failed");
    assert_contains(result.out, "SIGSEGV");
}

Test(faults, a_rule_that_kills_its_process_is_a_crash) {
    write_rule("#include <signal.h>", WALK "if (x == 15) raise(SIGKILL);", "");
    assert_replayable(explore_rule(""), "crash", 3, "Killed");
}

Test(faults, killing_the_process_during_the_jitter_check_is_a_crash) {
    write_rule("#include <signal.h>", WALK "if (x == 10) raise(SIGKILL);", "");
    assert_replayable(explore_rule(""), "crash", 2, "Killed");
}

Test(faults, a_hang_is_a_finding) {
    write_rule("", WALK "while (x == 15) {}", "");
    command_result result = run_shell("clipcheck replay rule.c corridor.map go.joy --json");
    cr_assert_eq(require_int(require_finding(result, "hang"), "frames"), 3);
}

Test(faults, too_many_solids_or_too_large_a_box_is_never_a_pass) {
    write_rule("", WALK, "");
    run_shell("sed -i 's/b->y = 12;/& b->solid_count = x == 20 ? 17 : 0;/' rule.c");
    assert_replayable(explore_rule(""), "crash", 8, "solid_count to 17; the maximum is 16");
    run_shell("sed -i 's/b->h = 4;/b->h = 4097;/' rule.c");
    const command_result result = explore_rule("");
    assert_exit(result, 2);
    assert_contains(result.err, "4,096 pixels");
}

Test(faults, a_read_in_the_gap_between_a_maps_rows_is_a_bad_read) {
    for (int index = 25; index <= 26; index++) { // the last cell of the second row, and one past it
        write_rule("static short map[64]; static cc_u32 encode(const cc_tile *t) { return 0; }",
                   g_strdup_printf(WALK "x += map[%d + x / 1000];", index), "");
        run_shell("sed -i 's/x = level->start_x;/& cc_store_map(level, "
                  "\\&(cc_map){map, sizeof map, 2, .row_stride = 16, .encode = encode});/' rule.c");
        const command_result result = explore_rule("--off trapped");
        if (index == 25)
            assert_exit(result, 0);
        else
            assert_replayable(result, "bad-read", 1, "column 10 of row 1");
    }
}

Test(faults, reads_outside_a_declared_map_or_an_array_are_bad_reads) {
    const char *globals = "static cc_u8 *map; static cc_u32 encode(const cc_tile *t) { return t->kinds; }";
    const char *declare =
        "sed -i 's/x = level->start_x;/& map = cc_store_map(level, \\&(cc_map){.encode = encode});/' rule.c";
    write_rule(globals, WALK "if (map[x / 8 + 10]) x = 0;", "");
    run_shell("%s", declare);
    assert_exit(explore_rule(""), 0);
    write_rule(globals, WALK "if (map[x - 11] == 9) x = 0;", "");
    run_shell("%s", declare);
    assert_replayable(explore_rule(""), "bad-read", 2, "column 9 of row -1");
    write_rule("int grid[4][16];", WALK "x += grid[1][x];", "");
    assert_replayable(run_shell("clipcheck replay rule.c corridor.map go.joy --json"), "bad-read", 4,
                      "index 16 of 'int[16]'");
}

Test(faults, a_false_cc_always_is_an_assertion) {
    write_rule("", WALK "cc_always(x != 15, \"x is not 15\"); cc_always(x > 0, \"x is positive\");", "");
    command_result result = explore_rule("");
    assert_replayable(result, "assertion", 3, "x is not 15");
    cr_assert_null(strstr(result.out, "positive"));
}

Test(faults, an_unreached_cc_reach_is_an_assertion) {
    write_rule("", WALK "cc_reach(x == 70, \"the far end\");", "");
    assert_exit(explore_rule(""), 0);
    write_rule("", WALK "if (x > 70) cc_reach(1, \"past the end\");", "");
    assert_replayable(explore_rule(""), "assertion", 0, "past the end");
    assert_exit(explore_rule("--archive --runs 50"), 3);
}
