// Tests every case type through the shared case type table: parse, shrink, format, and reproduce with
// evidence.
#include "search/replay/case_types.h"

#include "search/replay/confirm.h"
#include "sim/process/isolated.h"
#include "tests/support/cli.h"

typedef struct shrink_args {
    cc_rule *rule;
    cc_finding *finding;
} shrink_args;

static bool shrink_in_worker(const void *arguments, void *result, cc_arena *arena, GError **error) {
    const shrink_args *args = arguments;
    g_autoptr(cc_test_case) test_case = cc_test_case_parse(args->finding, args->rule, error);
    g_autoptr(cc_test_case) shrunk =
        test_case ? cc_test_case_shrink(test_case, args->rule, &args->finding->alarm, error) : nullptr;
    if (!shrunk)
        return false;
    cc_test_case_format(shrunk, args->rule, args->finding);
    g_autofree char *text = cc_finding_format(args->finding);
    *(const char **)result = cc_arena_copy_string(arena, text);
    return true;
}

static cc_finding *require_reproduced(cc_rule *rule, const char *text) {
    cc_finding *finding = cc_finding_parse(text, "test.finding", nullptr);
    cr_assert_not_null(finding, "%s", text);
    bool reproduced = false;
    GError *error = nullptr;
    cr_assert(cc_finding_reproduce(&(cc_run){}, rule, finding, &reproduced, &error), "%s", error->message);
    cr_assert(reproduced, "%s", text);
    return finding;
}

// Reproduces a finding of `property` with `sections`, shrinks it, and reproduces and returns the result.
static cc_finding *shrink_finding(cc_rule *rule, const char *property, const char *sections) {
    g_autofree char *text =
        g_strdup_printf("clipcheck finding 1\nproperty %s\nrule any\n%s", property, sections);
    g_autoptr(cc_finding) original = require_reproduced(rule, text);
    g_autoptr(cc_arena) arena = cc_arena_new(nullptr);
    const char *shrunk_text = nullptr;
    cr_assert(cc_run_isolated(&(cc_isolated_call){shrink_in_worker, &(shrink_args){rule, original},
                                                  &shrunk_text, sizeof shrunk_text, .arena = arena},
                              nullptr));
    cc_finding *shrunk = require_reproduced(rule, shrunk_text);
    cr_assert(cc_alarm_is_same_group(&shrunk->alarm, &original->alarm));
    return shrunk;
}

// A mover that sinks when `down` is pressed. Its `solid_at` always returns 0, and kills the worker at a
// negative x.
static cc_rule *open_faulty_mover(void) {
    write_file(
        "rule.c",
        "#include \"clipcheck.h\"\n"
        "#include <signal.h>\n"
        "static int x, y;\n"
        "static const char *load(const cc_level *l) { x = l->start_x - 2, y = l->start_y - 4; return 0; }\n"
        "static void step(cc_u32 held) { y += held & 1; }\n"
        "static void observe(cc_body *b) { b->x = x, b->y = y, b->w = b->h = 4; }\n"
        "static cc_i32 solid_at(float x, float y) { return x < 0 && raise(SIGKILL); }\n"
        "const cc_mover clipcheck_mover = {.buttons = \"down fire\", .load = load, .step = step,\n"
        "                                  .observe = observe, .queries = {.solid_at = solid_at}};\n");
    g_autofree char *path = g_build_filename(get_test_directory(), "rule.c", nullptr);
    return open_rule(path, nullptr);
}

#define LEVEL "[level]\n...\n.@.\nWWW\n"

Test(case_types, a_script_shrinks_to_its_failing_frame) {
    g_autoptr(cc_rule) rule = open_faulty_mover();
    g_autoptr(cc_finding) finding = shrink_finding(rule, "in-wall", LEVEL "[script]\n9 fire\n1 down+fire\n");
    cr_assert_eq(finding->case_kind, CC_CASE_SCRIPT);
    cr_assert_str_eq(g_strstrip(finding->input.text), "1 down");
    cr_assert_eq(finding->mover_evidence->frames.count, 2);
}

Test(case_types, queries_shrink_to_the_failing_one) {
    g_autoptr(cc_rule) rule = open_faulty_mover();
    g_autoptr(cc_finding) finding =
        shrink_finding(rule, "wrong-answer", LEVEL "[queries]\nsolid_at 1 1\nsolid_at 4 20\nsolid_at 2 2\n");
    cr_assert_eq(finding->case_kind, CC_CASE_QUERIES);
    cr_assert_str_eq(g_strstrip(finding->input.text), "solid_at 4 20");
    cr_assert_eq(finding->mover_evidence->frames.items[0].box.top, 20);
}

Test(case_types, operations_shrink_to_the_failing_pair) {
    g_autoptr(cc_rule) rule = open_rule("grid", "no-unlink");
    g_autoptr(cc_finding) finding = shrink_finding(
        rule, "pool-leak", "[operations]\ninsert 0-5 0 0 8 8 by 40 0\npairs\nmove 3 500 0 8 8\ncheck\n");
    cr_assert_eq(finding->case_kind, CC_CASE_OPERATIONS);
    cr_assert_eq(finding->partitioner_evidence->operations.count, 2);
    cr_assert_eq(finding->partitioner_evidence->boxes.count, 1);
}

Test(case_types, a_query_that_terminates_its_worker_is_a_crash) {
    g_autoptr(cc_rule) rule = open_faulty_mover();
    g_autoptr(cc_finding) finding =
        require_reproduced(rule, "clipcheck finding 1\nproperty crash\nrule any\n" LEVEL
                                 "[queries]\nsolid_at 1 1\nsolid_at -1 1\n");
    cr_assert_str_eq(finding->alarm.signature, CC_DIED);
    cr_assert_eq(finding->alarm.frames, 2);
}

Test(case_types, a_missing_replayer_is_an_error_and_not_a_pass) {
    g_autoptr(cc_rule) rule = open_faulty_mover();
    g_autoptr(cc_finding) finding =
        cc_finding_parse("clipcheck finding 1\nproperty trapped\nrule any\n" LEVEL "[script]\n1 none\n",
                         "test.finding", nullptr);
    bool reproduced = false;
    g_autoptr(GError) error = nullptr;
    cr_assert_not(cc_finding_reproduce(&(cc_run){}, rule, finding, &reproduced, &error));
    assert_contains(error->message, "needs a search");
}
