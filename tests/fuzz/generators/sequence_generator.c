// The generator, mutator and shrinker of operation sequences, without a fuzzing engine.
#include "fuzz/generators/partition/sequence_generator.h"
#include "fuzz/generators/partition/sequence_mutator.h"
#include "search/replay/operations/sequence_text.h"
#include "sim/process/isolated.h"
#include "tests/support/fuzzing.h"

#define BUCKETS CC_SOURCE_DIR "/tests/data/buckets/adapter.c"

Test(sequence_generator, every_sequence_survives_a_round_trip_through_text) {
    const cc_rule *rules[] = {open_rule("grid", nullptr), open_rule(BUCKETS, nullptr)};
    cc_operation operations[CC_MAX_GENERATED_OPERATIONS];
    cc_sequence generated = {.operations = operations};
    cc_random random = {get_test_seed()};
    for (uint32_t round = 0; round < 1200; round++) {
        const cc_rule *rule = rules[round / 600];
        (round % 4 ? cc_sequence_mutate : cc_sequence_generate)(&generated, rule, &random);
        g_autofree char *text = cc_sequence_format(&generated);
        GError *error = nullptr;
        g_autoptr(cc_sequence) parsed = cc_sequence_parse(text, "generated", 1, rule, &error);
        cr_assert(parsed, "%s in\n%s", error ? error->message : "", text);
        cr_assert_eq(parsed->count, generated.count);
        cr_assert(!generated.count ||
                      memcmp(parsed->operations, operations, generated.count * sizeof *operations) == 0,
                  "%s", text);
    }
}

typedef struct search_args {
    cc_rule *rule;
    uint32_t case_count;
    cc_properties properties; // property mask; the search stops at the first alarm of a property in the mask
} search_args;

typedef struct search_result {
    uint64_t operation_count; // number of operations checked before the search stopped
    cc_alarm alarm;           // the alarm of the shrunk case
    char *operations;         // the shrunk case, or nullptr if there was no alarm
} search_result;

// Runs generated and mutated cases. One case in 30 also has random bytes overwritten.
static bool search_in_worker(const void *arguments, void *output, cc_arena *arena, GError **error) {
    const search_args *args = arguments;
    search_result *result = output;
    const cc_generator *generator = &cc_sequence_generator_ops;
    void *self = generator->open(args->rule, error);
    uint8_t bytes[CC_MAX_CASE_BYTES];
    size_t size = 0;
    cc_random random = {get_test_seed()};
    for (uint32_t i = 0; self && i < args->case_count; i++) {
        size =
            i % 3 ? generator->mutate(self, &random, bytes, size) : generator->generate(self, &random, bytes);
        for (uint32_t remaining = i % 30 == 29 ? 20 : 0; remaining; remaining--) {
            const uint32_t index = cc_random_draw_below(&random, (uint32_t)size);
            bytes[index] = (uint8_t)cc_random_next(&random);
        }
        cc_fuzz_run_result run = {};
        generator->run(self, bytes, size, &run);
        result->operation_count += run.frames;
        for (uint32_t k = 0; run.alarms && k < run.alarms->count; k++) {
            if (!(args->properties & CC_BIT(run.alarms->alarms[k].property)))
                continue;
            cc_finding *finding = cc_finding_new(&run.alarms->alarms[k]);
            generator->describe(self, bytes, size, true, finding);
            result->alarm = finding->alarm;
            result->operations = cc_arena_copy_string(arena, finding->input.text);
            return true;
        }
    }
    return self != nullptr;
}

static search_result search_for_alarm(cc_rule *rule, uint32_t case_count, cc_properties properties) {
    search_result result;
    GError *error = nullptr;
    const cc_isolated_call call = {search_in_worker, &(search_args){rule, case_count, properties}, &result,
                                   sizeof result, cc_arena_new(nullptr)};
    cr_assert(cc_run_isolated(&call, &error), "%s", error ? error->message : "");
    return result;
}

Test(sequence_generator, planted_faults_are_found_and_shrink_to_a_few_operations) {
    static const struct {
        const char *rule, *break_name, *fault;
        cc_property property;
        uint32_t max_cases, max_operations;
    } faults[] = {
        {"grid", "no-unlink", "", CC_POOL_LEAK, 100, 2},
        {"grid", "no-min-cell", "", CC_DUPLICATE_PAIR, 100, 2},
        {BUCKETS, nullptr, "not-refiled", CC_MISSED, 100, 2},
        {BUCKETS, nullptr, "keeps-cells", CC_POOL_LEAK, 100, 2},
        {BUCKETS, nullptr, "not-removed", CC_STALE, 100, 2},
        {BUCKETS, nullptr, "refiled-by-corner", CC_MISSED, 10000, 3},
        {BUCKETS, nullptr, "short-span", CC_MISSED, 10000, 2},
        {BUCKETS, nullptr, "group-rejects-all", CC_MISSED, 1000, 2},
        {BUCKETS, nullptr, "drops-last", CC_MISSED, 10000, 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_setenv("FAULT", faults[i].fault, true);
        const search_result result = search_for_alarm(open_rule(faults[i].rule, faults[i].break_name),
                                                      faults[i].max_cases, CC_BIT(faults[i].property));
        cr_assert_not_null(result.operations, "fault %zu was not found", i);
        cr_assert_leq(result.alarm.frames, faults[i].max_operations, "fault %zu:\n%s", i, result.operations);
    }
}

Test(sequence_generator, correct_partitioners_raise_no_alarm) {
    static const char *const rules[][2] = {{"grid", nullptr},
                                           {"grid", "truncate"},
                                           {"bsp", nullptr},
                                           {BUCKETS, nullptr},
                                           {CC_SOURCE_DIR "/examples/chipmunk/tree.ini", nullptr},
                                           {CC_SOURCE_DIR "/examples/chipmunk/hash.ini", nullptr}};
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        const search_result result =
            search_for_alarm(open_rule(rules[i][0], rules[i][1]), 1500, ~(cc_properties)0);
        cr_assert_null(result.operations, "%s: %s\n%s", rules[i][0], result.alarm.signature,
                       result.operations);
        cr_assert_gt(result.operation_count, 5000, "%s", rules[i][0]);
    }
}
