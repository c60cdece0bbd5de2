// Loads the original rule, and computes the baselines that mutants are compared with.
#include "suite/mutate/baseline.h"

#include "sim/loader/loader.h"
#include "sim/process/pool.h"
#include "sim/rule/undefined_symbols.h"
#include "suite/mutate/activity.h"
#include "suite/mutate/differential_search.h"
#include "suite/mutate/test_runner.h"

#include <string.h>

// The `step_count` of a test that the control build could not run.
constexpr uint64_t FAILED_STEP_COUNT = UINT64_MAX;

// The baselines of the original rule are followed by those of the control build.
static size_t get_baselines_size(const cc_mutation_context *context) {
    return (size_t)context->tests->len * 2 * sizeof(cc_baseline);
}

static size_t get_total_coverage_size(const cc_mutation_context *context) {
    return (context->tests->len + 1) * cc_mutation_get_coverage_size(context);
}

static bool open_original(cc_mutation_context *context, const char *argument, cc_properties off,
                          GError **error) {
    static const char *const flags[] = {CC_INIT_LOCALS_FLAG, nullptr};
    const cc_rule_options options = {.variant.flags = flags, .off = off};
    const cc_rule *rule = context->original.rule = cc_rule_open(argument, &options, error);
    if (!rule)
        return false;
    if (!cc_rule_has_capability(rule, CC_CAPABILITY_SOURCE))
        return cc_fail(error, "mutate requires a rule that is built from source, but %s is a binary",
                       argument);

    context->build =
        (cc_build){.spec = rule->spec, .variant = options.variant, .traced = rule->instance.map.is_traced};
    return true;
}

bool cc_mutation_context_init(cc_mutation_context *context, const cc_run *run, const char *rule,
                              const cc_project *project, cc_properties off, GError **error) {
    const cc_budget *budget = &run->budget;
    context->worker_run = (cc_run){.budget = {.seed = budget->seed,
                                              .jobs = 1,
                                              .memory_mb = MAX(budget->memory_mb / budget->jobs, 1),
                                              .shards = 1},
                                   .replayers = run->replayers};
    if (!open_original(context, rule, off, error))
        return false;
    context->tests = cc_test_suite_read(project, context->original.rule, budget->runs, error);
    if (!context->tests)
        return false;
    context->off = context->off_in_any_suite = context->original.rule->off;
    for (uint32_t i = 0; i < context->tests->len; i++)
        context->off_in_any_suite |= cc_mutation_get_test(context, i)->suite->off;
    context->baselines = cc_shared_pages_new(get_baselines_size(context), error);
    return context->baselines && (context->suggestion_directory = cc_temp_directory_new(error));
}

void cc_mutation_context_clear(cc_mutation_context *context) {
    if (context->tests) {
        cc_pages_free(context->baselines, get_baselines_size(context));
        cc_pages_free(context->coverage, get_total_coverage_size(context));
        g_array_unref(context->tests);
    }
    cc_temp_directory_remove(context->suggestion_directory);
    cc_mover_generator_free(context->generator);
    cc_generator_set_close(context->schemata_generators);
    cc_generator_set_close(context->original.generators);
    cc_schemata_clear(&context->schemata);
    cc_rule_free(context->original.rule);
    cc_undefined_symbols_set_policy(CC_UNDEFINED_SYMBOL_IS_ERROR);
}

typedef struct worker_args {
    cc_mutation_context *context;
    cc_test_target control; // the control build: unmutated code that is built as the mutants will be
    uint64_t survivor_case_count;
} worker_args;

// Runs the differential search on unmutated code, to record what it covers.
static bool record_search_coverage(worker_args *args, GError **error) {
    cc_mutation_context *context = args->context;
    args->control.rule->off = context->original.rule->off = context->off_in_any_suite;
    cc_mutant_result result = {.index = UINT32_MAX};
    if (!cc_find_difference(context, &args->control, args->survivor_case_count, &result, error))
        return false;
    if (*result.remark) // the search stopped early, so any mutant may be covered
        memset(cc_mutation_get_coverage(context, context->tests->len)->flags, 0,
               context->schemata.flag_count);
    return true;
}

// The items are each test on the original rule, each test on the control build, and the differential search.
static bool run_baseline_item(void *user_data, uint32_t item, GError **error) {
    worker_args *args = user_data;
    cc_mutation_context *context = args->context;
    const uint32_t test_count = context->tests->len;
    if (item < test_count) {
        cc_undefined_symbols_set_policy(CC_UNDEFINED_SYMBOL_IS_ERROR);
        cc_baseline *baseline = &context->baselines[item];
        if (!cc_run_baseline_test(context, &context->original, item, baseline, error))
            return false;
        baseline->has_activity = cc_test_has_activity(context, cc_mutation_get_test(context, item));
        return true;
    }
    if (context->schemata.rule)
        cc_schemata_record_coverage(&context->schemata, cc_mutation_get_coverage(context, item - test_count));
    if (item == 2 * test_count)
        return record_search_coverage(args, error);
    if (!cc_run_baseline_test(context, &args->control, item - test_count, &context->baselines[item], nullptr))
        context->baselines[item].step_count = FAILED_STEP_COUNT;
    return true;
}

static bool are_baselines_equal(const cc_baseline *a, const cc_baseline *b) {
    bool is_equal = a->step_count == b->step_count && a->alarms.count == b->alarms.count;
    for (uint32_t i = 0; is_equal && i < a->alarms.count; i++)
        is_equal = a->alarms.alarms[i].property == b->alarms.alarms[i].property &&
                   a->alarms.alarms[i].frames == b->alarms.alarms[i].frames;
    return is_equal;
}

// A rule that cannot be fuzzed can still run scripts, so a missing generator is an error only if a suite has
// a fuzz test.
static bool open_generators(cc_mutation_context *context, uint64_t survivor_case_count, GError **error) {
    bool has_fuzz_test = false;
    for (uint32_t i = 0; i < context->tests->len; i++)
        has_fuzz_test |= cc_mutation_get_test(context, i)->kind == CC_TEST_FUZZ;
    if (!has_fuzz_test && !survivor_case_count)
        return true;
    if (!cc_test_target_get_generators(&context->original, has_fuzz_test ? error : nullptr))
        return !has_fuzz_test;
    return !context->original.rule->mover ||
           (context->generator = cc_mover_generator_new(context->original.rule, error));
}

// Returns the control build. It has no `rule` if it cannot be loaded. `unoptimized` receives a rule to free.
static cc_test_target open_control_build(cc_mutation_context *context, cc_rule **unoptimized) {
    if (!context->schemata.rule)
        return (cc_test_target){.rule = *unoptimized =
                                    cc_mutation_compile_mutant(context, nullptr, false, nullptr)};
    if (context->original.generators)
        context->schemata_generators = cc_generator_set_open(context->schemata.rule, nullptr);
    if (context->original.generators && !context->schemata_generators)
        return (cc_test_target){};
    return (cc_test_target){.rule = context->schemata.rule, .generators = context->schemata_generators};
}

bool cc_mutation_run_baseline(cc_mutation_context *context, const cc_baseline_options *options,
                              GError **error) {
    const uint32_t test_count = context->tests->len;
    context->coverage = cc_shared_pages_new(get_total_coverage_size(context), error);
    if (!context->coverage || !open_generators(context, options->survivor_case_count, error))
        return false;
    // A mutant may call an undefined function that the original rule never calls.
    cc_undefined_symbols_set_policy(CC_UNDEFINED_SYMBOL_IS_CRASH);
    g_autoptr(cc_rule) unoptimized = nullptr;
    worker_args args = {.context = context, .survivor_case_count = options->survivor_case_count};
    if (options->has_automatic_mutants)
        args.control = open_control_build(context, &unoptimized);
    const bool records_search = context->schemata.rule && options->survivor_case_count;
    const cc_pool_job job = {.item_count = args.control.rule ? 2 * test_count + records_search : test_count,
                             .worker_count = options->worker_count,
                             .run_item = run_baseline_item,
                             .context = &args};
    if (!cc_pool_run(&job, error))
        return false;
    context->requires_optimization = options->has_automatic_mutants && !args.control.rule;
    for (uint32_t i = 0; args.control.rule && i < test_count; i++)
        context->requires_optimization |=
            !are_baselines_equal(&context->baselines[i], &context->baselines[test_count + i]);
    return true;
}
