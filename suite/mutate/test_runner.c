// Runs each kind of test, and decides which alarms kill a mutant.
#include "suite/mutate/test_runner.h"

#include "search/explore/explore.h"
#include "search/replay/replay.h"
#include "search/replay/script_runner.h"
#include "sim/process/workers.h"
#include "suite/check/all_replayers.h"

#include <stdlib.h>
#include <string.h>

// A mutant may have unboundedly many states, so its exhaustive search stops at STATE_LIMIT_FACTOR times the
// original rule's state count, or at MIN_STATE_LIMIT if that is larger.
constexpr uint64_t STATE_LIMIT_FACTOR = 4;
constexpr uint64_t MIN_STATE_LIMIT = 20000;

typedef struct test_run {
    const cc_mutation_context *context;
    cc_test_target *target;
    const cc_suite_test *test;
    const cc_baseline *baseline; // nullptr while the baseline is computed
    const cc_mutant *mutant;     // nullptr while the baseline is computed
    cc_baseline *observed;       // the observed alarms; for a mutant, only the alarms that kill it
    cc_case_kind case_kind;      // kind of the input that raised the alarms in `observed`
} test_run;

static bool is_violated_by_frame(const cc_alarm_groups *groups, cc_property property, uint32_t frames) {
    for (const cc_alarm *group = groups->alarms; group < groups->alarms + groups->count; group++)
        if (group->property == property && group->frames <= frames)
            return true;
    return false;
}

// Each expectation of a script is a separate group, so an expectation that the original rule fails does not
// mask another expectation.
static bool is_new_alarm(const cc_alarm_groups *known, const cc_alarm *alarm) {
    return !cc_alarm_groups_find(known, alarm) &&
           (alarm->property == CC_EXPECTATION ||
            !is_violated_by_frame(known, alarm->property, alarm->frames));
}

static void add_alarms(test_run *self, const cc_alarm_groups *groups) {
    for (const cc_alarm *alarm = groups->alarms; alarm < groups->alarms + groups->count; alarm++)
        if (!self->baseline || is_new_alarm(&self->baseline->alarms, alarm))
            cc_alarm_groups_add(&self->observed->alarms, alarm);
}

static bool run_sequence_test(test_run *self, GError **error) {
    static cc_sequence_outcome outcome;
    cc_test_target *target = self->target;
    if (!target->runner)
        target->runner = cc_sequence_runner_new(target->rule, error);
    if (!target->runner)
        return false;
    cc_sequence_runner_run(target->runner, self->test->test_case->sequence, true, &outcome);
    self->observed->step_count = outcome.common.step_count;
    self->case_kind = CC_CASE_OPERATIONS;
    add_alarms(self, &outcome.common.groups);
    return true;
}

// Details are computed only for a named break, whose symptom reports its largest error.
static bool run_script_test(test_run *self, GError **error) {
    static cc_case_outcome outcome;
    const cc_suite_test *test = self->test;
    const bool skips_details = !self->mutant || self->mutant->source;
    if (!cc_script_run(&(cc_script_job){self->target->rule, test->test_case->level, test->test_case->script,
                                        .checks_determinism = true, .skips_details = skips_details},
                       &outcome, error))
        return false;
    self->observed->step_count = outcome.step_count;
    self->case_kind = CC_CASE_SCRIPT;
    add_alarms(self, &outcome.groups);
    return cc_case_outcome_check_accepted(&outcome, self->target->rule, test->test_case->level, error);
}

static void add_finding(test_run *self, const cc_finding *finding) {
    cc_alarm_groups_add(&self->observed->alarms, &finding->alarm);
    self->case_kind = finding->case_kind;
}

static bool start_search(const test_run *self, cc_run *run, GError **error) {
    const cc_suite_test *test = self->test;
    cc_rule *rule = self->target->rule;
    if (test->kind == CC_TEST_FINDING) {
        cc_finding *finding = cc_finding_read(test->path, error);
        return finding && cc_replay_stored_case(run, rule, finding, &(bool){false}, error);
    }
    const uint64_t state_count = self->baseline ? self->baseline->state_count : 0;
    const cc_explore_options options = {.skips_coverage = true,
                                        .exhaustive =
                                            state_count || test->suite->explore == CC_EXPLORE_EXHAUSTIVE,
                                        .stop_at_first = self->baseline && !self->baseline->alarms.count &&
                                                         !self->mutant->expected.property.is_set};
    run->budget.runs = !self->baseline || (test->run_count && !state_count)
                           ? test->run_count
                           : MAX(state_count * STATE_LIMIT_FACTOR, MIN_STATE_LIMIT);
    return cc_explore_level(run, rule, test->test_case->level, &options, error);
}

// Runs a test that reports its findings through cc_results: a stored finding or an exploration.
static bool run_search_test(test_run *self, GError **error) {
    g_autoptr(cc_results) results = cc_results_new(nullptr);
    cc_run run = self->context->worker_run;
    run.results = results;
    if (!start_search(self, &run, error))
        return false;
    const cc_check *check = cc_results_get_check(results, 0);
    self->observed->step_count = (uint64_t)MAX(check->frames.value, check->operations.value);
    self->observed->state_count = check->is_exhaustive.value ? (uint64_t)check->states.value : 0;
    for (uint32_t i = 0; i < results->findings->len; i++) {
        const cc_finding *finding = results->findings->pdata[i];
        if (!self->baseline || (!cc_alarm_groups_find(&self->baseline->alarms, &finding->alarm) &&
                                cc_mutation_is_new_finding(self->context, finding)))
            add_finding(self, finding);
    }
    return true;
}

// Returns a finding for `alarm`, or nullptr if the original rule violates the same property on `input`.
// Running the original in this process first rejects most such alarms without the cost of a replay.
static cc_finding *create_finding_if_new(const cc_mutation_context *context, const cc_test_target *mutant,
                                         const cc_fuzz_input *input, const cc_alarm *alarm, bool shrink) {
    const cc_alarm_groups *original_alarms =
        mutant->rule == context->schemata.rule
            ? cc_generator_set_run(context->original.generators, input).alarms
            : nullptr;
    if (original_alarms && is_violated_by_frame(original_alarms, alarm->property, alarm->frames))
        return nullptr;
    // Shrinking can turn the input into one that the original rule fails too, so the unshrunk input is tried
    // next.
    for (int32_t is_shrunk = shrink; is_shrunk >= 0; is_shrunk--) {
        g_autoptr(cc_finding) finding = cc_run_new_finding(context->check, context->original.rule, alarm);
        cc_generator_set_describe(mutant->generators, input, is_shrunk, finding);
        if (cc_mutation_is_new_finding(context, finding))
            return g_steal_pointer(&finding);
    }
    return nullptr;
}

cc_finding *cc_fuzz_mutant(const cc_mutation_context *context, const cc_test_target *mutant,
                           const cc_mutant_fuzz_options *options) {
    static cc_fuzz_input input;
    static cc_alarm alarms[CC_MAX_GROUPS];
    cc_random random = {options->seed};
    for (uint64_t run = 0; run < options->run_count && !cc_is_stop_requested(); run++) {
        cc_generator_set_generate(mutant->generators, &random, &input);
        const cc_alarm_groups *groups = cc_generator_set_run(mutant->generators, &input).alarms;
        uint32_t count = 0;
        for (uint32_t i = 0; groups && i < groups->count; i++)
            if ((!options->property.is_set || groups->alarms[i].property == options->property.value) &&
                (!options->ignored_groups ||
                 !cc_alarm_groups_find(options->ignored_groups, &groups->alarms[i])))
                alarms[count++] = groups->alarms[i];
        for (uint32_t i = 0; i < count; i++) {
            cc_finding *finding = create_finding_if_new(context, mutant, &input, &alarms[i], options->shrink);
            if (finding)
                return finding;
        }
    }
    return nullptr;
}

static void fuzz_baseline(test_run *self) {
    static cc_fuzz_input input;
    cc_random random = {self->context->worker_run.budget.seed};
    for (uint64_t run = 0; run < self->test->run_count && !cc_is_stop_requested(); run++) {
        cc_generator_set_generate(self->target->generators, &random, &input);
        const cc_fuzz_run_result result = cc_generator_set_run(self->target->generators, &input);
        self->observed->step_count += result.frames;
        for (uint32_t i = 0; result.alarms && i < result.alarms->count; i++)
            cc_alarm_groups_insert(&self->observed->alarms, &result.alarms->alarms[i]);
    }
}

static bool run_fuzz_test(test_run *self, GError **error) {
    if (!cc_test_target_get_generators(self->target, error))
        return false;
    if (!self->baseline) {
        fuzz_baseline(self);
        return true;
    }
    cc_mutant_fuzz_options options = {.seed = self->context->worker_run.budget.seed,
                                      .run_count = self->test->run_count,
                                      .ignored_groups = &self->baseline->alarms,
                                      .property = self->mutant->expected.property};
    g_autoptr(cc_finding) finding = cc_fuzz_mutant(self->context, self->target, &options);
    if (!finding && options.property.is_set) { // any other violation also kills the mutant
        options.property.is_set = false;
        finding = cc_fuzz_mutant(self->context, self->target, &options);
    }
    if (finding)
        add_finding(self, finding);
    return true;
}

static bool run_test(test_run *self, uint32_t index, GError **error) {
    self->test = cc_mutation_get_test(self->context, index);
    self->observed->alarms.count = 0;
    self->target->rule->off = self->context->original.rule->off = self->context->off | self->test->suite->off;
    if (self->test->kind == CC_TEST_SCRIPT)
        return run_script_test(self, error);
    if (self->test->kind == CC_TEST_SEQUENCE)
        return run_sequence_test(self, error);
    return self->test->kind == CC_TEST_FUZZ ? run_fuzz_test(self, error) : run_search_test(self, error);
}

bool cc_run_baseline_test(const cc_mutation_context *context, cc_test_target *target, uint32_t test_index,
                          cc_baseline *baseline, GError **error) {
    return run_test(&(test_run){.context = context, .target = target, .observed = baseline}, test_index,
                    error);
}

// Orders failed expectations by frame, and other alarms by decreasing error.
static int compare_alarm_priority(const void *first, const void *second) {
    const cc_alarm *a = first;
    const cc_alarm *b = second;
    return a->property != CC_EXPECTATION && a->error_px != b->error_px ? b->error_px - a->error_px
           : a->frames != b->frames                                    ? (int)(a->frames - b->frames)
                                                                       : strcmp(a->signature, b->signature);
}

// Records in `result` the alarms of the expected property, or else of the most severe violated property.
// Returns whether the remaining tests can be skipped.
static bool record_kill(const test_run *self, cc_mutant_result *result) {
    cc_alarm_groups *alarms = &self->observed->alarms;
    const cc_optional_property expected = self->mutant->expected.property;
    const bool has_expected = expected.is_set && cc_alarm_groups_find_property(alarms, expected.value);
    cc_property property = has_expected ? expected.value : CC_PROPERTY_COUNT;
    for (uint32_t i = 0; !has_expected && i < alarms->count; i++)
        property = MIN(property, alarms->alarms[i].property);
    if (result->alarm_count && !has_expected)
        return false;
    qsort(alarms->alarms, alarms->count, sizeof *alarms->alarms, compare_alarm_priority);
    const uint32_t max_count = property == CC_EXPECTATION && !self->mutant->source ? CC_MAX_KILL_ALARMS : 1;
    result->alarm_count = 0;
    for (uint32_t i = 0; i < alarms->count && result->alarm_count < max_count; i++)
        if (alarms->alarms[i].property == property)
            result->alarms[result->alarm_count++] = alarms->alarms[i];
    result->case_kind = self->case_kind;
    result->test_index = (int32_t)(self->test - cc_mutation_get_test(self->context, 0));
    return has_expected || !expected.is_set;
}

static cc_mutant_status get_mutant_status(const cc_mutant_result *result) {
    if (result->alarm_count)
        return cc_get_kill_status(&result->alarms[0]);
    return *result->remark ? CC_MUTANT_INVALID : CC_MUTANT_SURVIVED;
}

bool cc_run_mutant_tests(const cc_mutation_context *context, const cc_mutant *mutant,
                         cc_mutant_result *result, GError **error) {
    static cc_baseline observed;
    g_autoptr(GError) failure = nullptr;
    cc_test_target target;
    cc_test_target original = context->original;
    test_run self = {.context = context, .target = &target, .mutant = mutant, .observed = &observed};
    bool is_finished = !cc_mutation_activate_mutant(context, mutant, &target, &failure);
    if (is_finished && !cc_mutation_check_compiler(context, mutant, error))
        return false;
    for (uint32_t i = 0; !is_finished && i < context->tests->len && !cc_is_stop_requested(); i++) {
        if (cc_mutant_is_in_schemata(mutant) &&
            !cc_coverage_includes_mutant(cc_mutation_get_coverage(context, i), mutant))
            continue;
        if (cc_mutant_is_in_schemata(mutant))
            cc_schemata_limit_iterations(&context->schemata, cc_mutation_get_coverage(context, i));
        result->is_covered = true;
        result->test_index = result->alarm_count ? result->test_index : (int32_t)i;
        self.baseline = &context->baselines[i];
        const bool is_completed = run_test(&self, i, failure ? nullptr : &failure);
        is_finished = observed.alarms.count && record_kill(&self, result);
        // If the original rule cannot run the test either, the error is not caused by the mutant.
        if (!is_completed && !is_finished && !cc_run_baseline_test(context, &original, i, &observed, error))
            return false;
    }
    if (failure && !result->alarm_count)
        g_strlcpy(result->remark, failure->message, sizeof result->remark);
    result->status = cc_is_stop_requested() && !(is_finished && result->alarm_count)
                         ? CC_MUTANT_UNTRIED
                         : get_mutant_status(result);
    return true;
}
