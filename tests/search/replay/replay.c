// The replay of a mover's script and of stored findings.
#include "tests/support/cli.h"

#define REPLAY "clipcheck replay rule.c corridor.map dip.joy"

// Writes a rule with an 8 by 8 body, a corridor 8 pixels high, and `script`. `left` moves the body down by
// 1/32 of a pixel, and `right` runs `on_right`.
static void write_corridor_case(const char *on_right, const char *script) {
    g_autofree char *rule = g_strdup_printf(
        "#include \"clipcheck.h\"\n"
        "static double x, y;\n"
        "static const char *load(const cc_level *l) { x = l->start_x - 4, y = l->start_y - 8; return 0; }\n"
        "static void step(cc_u32 held) { if (held & 1) y += 1.0 / 32; if (held & 2) { %s } }\n"
        "static void observe(cc_body *b) { b->x = x, b->y = y, b->w = b->h = 8; }\n"
        "const cc_mover clipcheck_mover = {.buttons = \"left right\", .load = load, .step = step,\n"
        "                                  .observe = observe};\n",
        on_right);
    write_file("rule.c", rule);
    write_file("corridor.map", "WWWWWWW\n"
                               "W..@..W\n"
                               "WWWWWWW\n");
    write_file("dip.joy", script);
}

Test(replay, a_message_keeps_fractions_and_json_keeps_integers) {
    write_corridor_case("", "1 left\n");
    const char *expected = "the feet went 0.03125 px into a wall at (28, 16.03125)";
    command_result result = run_shell(REPLAY " --json");
    assert_exit(result, 1);
    const json_t *finding = require_finding(result, "in-wall");
    assert_contains(require_string(finding, "sentence"), expected);
    cr_assert_eq(require_int(finding, "error_px"), 1);
    cr_assert_eq(require_int(finding, "y"), 17);

    command_result report = run_shell("clipcheck report clipcheck-out");
    assert_exit(report, 1);
    assert_contains(report.out, expected);
    command_result stored = run_shell("clipcheck replay %s", require_string(finding, "file"));
    assert_exit(stored, 1);
    assert_contains(stored.out, expected);
}

Test(replay, a_search_reports_fractions_too) {
    write_corridor_case("", "");
    command_result result = run_shell("clipcheck explore rule.c corridor.map --json");
    assert_exit(result, 1);
    assert_contains(require_string(require_finding(result, "in-wall"), "sentence"), "0.03125 px");
}

Test(replay, a_trace_has_fractions_only_on_request) {
    write_corridor_case("x += 0.25;", "1 left\n1 right\n");
    command_result rounded = run_shell(REPLAY " --trace");
    assert_exit(rounded, 1);
    cr_assert_str_eq(rounded.out, "frame\tx\ty\tgrounded\tstate\n"
                                  "0\t28\t17\t0\t-\n"
                                  "1\t28\t17\t0\t-\n");
    command_result exact = run_shell(REPLAY " --trace --fractions");
    assert_exit(exact, 1);
    cr_assert_str_eq(exact.out, "frame\tx\ty\tgrounded\tstate\n"
                                "0\t28\t16.03125\t0\t-\n"
                                "1\t28.25\t16.03125\t0\t-\n");
    command_result without_trace = run_shell(REPLAY " --fractions");
    assert_exit(without_trace, 2);
    assert_contains(without_trace.err, "requires --trace");
}

Test(replay, a_finding_that_no_longer_reproduces_reports_other_violations_of_its_case) {
    write_corridor_case("", "");
    write_file("old.finding", "clipcheck finding 1\nproperty jitter\nrule rule.c\n"
                              "[level]\nWWW\nW@W\nWWW\n[script]\n1 left\n");
    command_result result = run_shell("clipcheck replay old.finding --json");
    assert_exit(result, 1);
    cr_assert_eq(json_array_size(require_array(result.json, "findings")), 1);
    require_finding(result, "in-wall");
    assert_contains(result.out, "its jitter violation does not reproduce");
}
