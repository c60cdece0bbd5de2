// Checks of a mover's pure queries and pair filter, on cases from the query generator.
#include "tests/support/cli.h"

#include "fuzz/generators/query/query_generator.h"
#include "sim/process/isolated.h"
#include "tests/support/fuzzing.h"

// A search for an injected fault stops at the first alarm, which usually takes under 100 cases.
constexpr uint32_t MAX_CASES = 5000;
constexpr uint32_t PASSING_CASES = 1500;

typedef struct search_args {
    cc_rule *rule;
    uint32_t max_cases;
} search_args;

typedef struct search_result {
    uint64_t query_count;
    const char *finding_text; // shrunk finding of the first alarm, or nullptr
} search_result;

static bool search_in_worker(const void *arguments, void *output, cc_arena *arena, GError **error) {
    const search_args *args = arguments;
    search_result *result = output;
    const cc_generator *generator = &cc_query_generator_ops;
    void *self = generator->open(args->rule, error);
    cc_random random = {get_test_seed()};
    uint8_t bytes[CC_MAX_CASE_BYTES];
    for (size_t i = 0, size = 0; i < args->max_cases && !result->finding_text; i++) {
        size =
            i % 4 ? generator->mutate(self, &random, bytes, size) : generator->generate(self, &random, bytes);
        cc_fuzz_run_result run = {};
        generator->run(self, bytes, size, &run);
        result->query_count += run.frames;
        if (!run.alarms || !run.alarms->count)
            continue;
        g_autoptr(cc_finding) finding = cc_finding_new(run.alarms->alarms);
        finding->settings.rule = g_strdup(args->rule->spec->argument);
        generator->describe(self, bytes, size, true, finding);
        g_autofree char *text = cc_finding_format(finding);
        result->finding_text = cc_arena_copy_string(arena, text);
    }
    generator->close(self);
    return true;
}

static search_result search_rule(const char *argument, uint32_t max_cases) {
    g_autoptr(cc_rule) rule = open_rule(argument, nullptr);
    g_autoptr(cc_arena) arena = cc_arena_new(nullptr);
    search_result result;
    cr_assert(cc_run_isolated(&(cc_isolated_call){search_in_worker, &(search_args){rule, max_cases}, &result,
                                                  sizeof result, .arena = arena},
                              nullptr));
    result.finding_text = g_strdup(result.finding_text);
    return result;
}

// Applies `sed_script` to a copy of the shipped `rule`, and searches the copy. Returns the finding, after
// asserting that it fails on the copy, passes on the original, and has one query.
static json_t *find_injected_fault(const char *rule, const char *sed_script) {
    write_file("edit.sed", sed_script);
    assert_exit(run_shell("cp -r $SRC/sim/rules/%s copy && sed -i -f edit.sed copy/*.c", rule), 0);
    g_autofree char *path = g_build_filename(get_test_directory(), "copy/rule.ini", nullptr);
    const char *text = search_rule(path, MAX_CASES).finding_text;
    cr_assert_not_null(text, "nothing was found for %s", sed_script);
    write_file("case.finding", text);
    assert_exit(run_shell("clipcheck replay case.finding --rule %s", rule), 0);
    command_result result = run_shell("clipcheck replay case.finding --json");
    assert_exit(result, 1);
    json_t *finding = json_array_get(require_array(result.json, "findings"), 0);
    cr_assert_eq(require_int(finding, "frames"), 1);
    return finding;
}

Test(queries, the_shipped_rules_pass) {
    static const char *const rules[] = {"box", "cando"};
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        const search_result result = search_rule(rules[i], PASSING_CASES);
        cr_assert_null(result.finding_text, "%s", result.finding_text);
        cr_assert_gt(result.query_count, 20 * PASSING_CASES);
    }
}

Test(queries, an_epsilon_of_a_thousandth_fails_only_beyond_32768) {
    const json_t *finding = find_injected_fault(
        "box", "s/return floor_to_pixel(edge) - .*/return floor_to_pixel(edge - 0.001f);/\n"
               "s/fraction_bits = 20/fraction_bits = 8/\n");
    cr_assert_str_eq(require_string(finding, "property"), "wrong-answer");
    cr_assert_gt(MAX(llabs(require_int(finding, "x")), llabs(require_int(finding, "y"))), 32768 - 512);
}

Test(queries, truncation_in_place_of_floor_is_found) {
    const json_t *finding = find_injected_fault("box", "s/return (float)truncated > .*/return truncated;/");
    cr_assert_str_eq(require_string(finding, "property"), "wrong-answer");
}

Test(queries, a_rule_that_reads_only_the_first_layer_misses_a_solid) {
    const json_t *finding =
        find_injected_fault("box", "s/if (box_layer_is_geometry(layer) &&/& layer == world->layers \\&\\&/");
    cr_assert_str_eq(require_string(finding, "property"), "wrong-answer");
    cr_assert_eq(g_strv_length(g_strsplit(read_file("case.finding"), "\nlayer ", -1)), 3,
                 "the fault requires two layers");
}

Test(queries, a_query_that_stops_at_the_first_solid_misses_the_rest) {
    const json_t *finding =
        find_injected_fault("box", "/^static int forward_shape/,/^}/s/return 0/return 1/");
    cr_assert_str_eq(require_string(finding, "signature"), "query-box-misses-a-solid-pixel");
}

Test(queries, a_settle_that_stops_early_is_found) {
    const json_t *finding =
        find_injected_fault("box", "s/tiles <= BOX_SETTLE_TILES/tiles < BOX_SETTLE_TILES/");
    cr_assert_str_eq(require_string(finding, "signature"), "settle-gives-up-below-a-free-place");
}

Test(queries, a_filter_that_compares_part_of_the_group_is_found) {
    const json_t *finding = find_injected_fault("cando", "s/& CANDO_GROUP_BITS/\\& 0x7000/");
    assert_contains(require_string(finding, "detail"), "the filter accepts");
}

Test(queries, an_invalid_line_is_an_error_with_its_number) {
    static const char *const lines[][2] = {{"box_blocked 1 2 3", "expected solid_at X Y"},
                                           {"settle 0 0 nan 1", "expected solid_at X Y"},
                                           {"query_box 0 0 513 1", "up to 512 pixels"},
                                           {"collide 0 0 0 0 1 0 0 0", "box has no collide"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        write_file(
            "bad.finding",
            g_strconcat("clipcheck finding 1\nproperty wrong-answer\nrule box\n[level]\n@\n[queries]\n",
                        lines[i][0], "\n", nullptr));
        command_result result = run_shell("clipcheck replay bad.finding");
        assert_exit(result, 2);
        assert_contains(result.err, "bad.finding:7: ");
        assert_contains(result.err, lines[i][1]);
    }
}
