// --time bounds a whole command, including work that would otherwise take minutes.
#include "sim/process/deadline.h"

#include "tests/support/cli.h"

// The 40 s timeout is far above --time plus a cold build on a loaded machine, and far below the unbounded
// duration.
#define BOUNDED "timeout -s KILL 40 clipcheck "

// A walker that spins for `step_iterations` on each step, and enters the right wall by `bug_px`. Its state
// includes a hash of its inputs, so no exact search finishes.
static void write_walker(int32_t step_iterations, int32_t bug_px) {
    g_autofree char *source = g_strdup_printf(
        "#include \"clipcheck.h\"\n"
        "static int x, y, right_wall;\n"
        "static unsigned history;\n"
        "static const char *load(const cc_level *level) {\n"
        "    x = level->start_x - 4, y = level->start_y - 8, right_wall = (level->cols - 1) * 8;\n"
        "    return 0;\n"
        "}\n"
        "static void step(cc_u32 held) {\n"
        "    const int next = x + (int)(held >> 1 & 1) - (int)(held & 1);\n"
        "    for (volatile int i = 0; i < %d; i++) {}\n"
        "    history = history * 5 + held + 1;\n"
        "    if (next >= 8 && next + 8 <= right_wall + %d)\n"
        "        x = next;\n"
        "}\n"
        "static void observe(cc_body *b) { b->x = x, b->y = y, b->w = b->h = 8, b->label = history ? 0 : "
        "\"\"; }\n"
        "const cc_mover clipcheck_mover = {.buttons = \"left right\", .load = load, .step = step,\n"
        "                                  .observe = observe};\n",
        step_iterations, bug_px);
    write_file("walker.c", source);
    write_file("corridor.map", "WWWWWWW\nW.@...W\nWWWWWWW\n");
}

Test(deadline, slices_nest_and_leave_unused_time_to_later_parts) {
    cr_assert_not(cc_deadline_has_passed());
    cc_deadline_start(8000);
    {
        g_auto(cc_time_slice) half = cc_time_slice_begin(2);
        g_auto(cc_time_slice) eighth = cc_time_slice_begin(4);
        cr_assert_float_eq(cc_deadline_get_remaining_s(), 1000, 60);
        cc_deadline_postpone(500 * (int64_t)G_USEC_PER_SEC);
        cr_assert_float_eq(cc_deadline_get_remaining_s(), 1500, 60);
    }
    cr_assert_float_eq(cc_deadline_get_remaining_s(), 8500, 60);
}

Test(deadline, shrinking_stops_and_the_finding_is_still_reported) {
    write_walker(0, 1);
    // The script ends before the wall. Holding its last input reaches the wall after a detour to the left.
    write_file("wall.finding", "clipcheck finding 1\nproperty in-wall\nrule walker.c\n"
                               "[level]\nW.@...W\n[script]\n5 left\n1 right\n");
    command_result unlimited = run_shell("clipcheck replay wall.finding --json");
    assert_exit(unlimited, 1);
    cr_assert_eq(require_int(require_finding(unlimited, "in-wall"), "frames"), 25);
    command_result limited = run_shell("clipcheck replay wall.finding --time 0.000001 --json");
    assert_exit(limited, 1);
    cr_assert_eq(require_int(require_finding(limited, "in-wall"), "frames"), 35);
    assert_contains(limited.out, "--time ran out, so findings may not be minimal");
}

Test(deadline, a_long_script_is_inconclusive) {
    write_walker(100000, 0);
    write_file("long.joy", "2000000 right\n");
    command_result result = run_shell(BOUNDED "replay walker.c corridor.map long.joy --time 0.2");
    assert_exit(result, 3);
    assert_contains(result.out, "--time ran out before the replay finished");
}

Test(deadline, a_long_sequence_is_inconclusive) {
    assert_exit(run_shell("{ echo 'insert 0-999 0 0 8 8'; yes check | head -n 100000; } > long.ops"), 0);
    command_result result = run_shell(BOUNDED "replay grid long.ops --time 0.2");
    assert_exit(result, 3);
    assert_contains(result.out, "--time ran out before the replay finished");
}

Test(deadline, the_levels_of_a_command_share_the_time) {
    write_walker(1, 0);
    assert_exit(run_shell("for i in $(seq 30); do cp corridor.map $i.map; done; rm corridor.map"), 0);
    write_file("clipcheck.ini", "[suite walker]\nrule = walker.c\nlevels = *.map\nexplore = exhaustive\n");
    const char *const commands[] = {"explore walker.c *.map --exhaustive", "check"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        command_result result = run_shell(BOUNDED "%s --time 2 --jobs 1 --json", commands[i]);
        assert_exit(result, 3);
        cr_assert_eq(json_array_size(require_array(result.json, "checks")), 30);
    }
}
