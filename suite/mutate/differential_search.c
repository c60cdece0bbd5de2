// Runs a survivor and the original rule on the same inputs, and compares their observable state.
#include "suite/mutate/differential_search.h"

#include "fuzz/generators/mover/mover_generator.h"
#include "oracles/query_oracle.h"
#include "search/explore/burst.h"
#include "search/replay/script_runner.h"
#include "search/replay/script_shrinker.h"
#include "sim/level/text_map.h"
#include "sim/process/workers.h"
#include "suite/mutate/test_runner.h"

#include <string.h>

// One case in SUITE_LEVEL_INTERVAL uses a level of the suite instead of a generated level.
constexpr uint32_t SUITE_LEVEL_INTERVAL = 16;
// The number of bursts in the random script for a level of the suite.
constexpr uint32_t BURST_COUNT = 6;

// For the initial state and each frame, every value that a script's expectations can name.
typedef struct trajectory {
    GArray *values; // array of int32_t, with `width` values for each frame
    uint32_t width;
    cc_case_outcome outcome;
} trajectory;

typedef struct rule_pair {
    const cc_mutation_context *context;
    cc_rule *original, *mutant;
    trajectory expected, actual;
} rule_pair;

static void record_frame(void *context, const cc_simulation *simulation, cc_properties) {
    trajectory *self = context;
    for (uint32_t subject = 0; subject < self->width; subject++) {
        const int32_t value = cc_simulation_get_value(simulation, (int32_t)subject);
        g_array_append_val(self->values, value);
    }
}

// Returns the number of frames before the first alarm, or -1 if not even the initial state is valid.
static int64_t record_trajectory(trajectory *self, cc_rule *rule, const cc_level *level,
                                 const cc_script *script) {
    const cc_script inputs_only = {script->buttons, script->frame_count, nullptr, 0};
    g_array_set_size(self->values, 0);
    if (!cc_script_run(&(cc_script_job){rule, level, &inputs_only, .skips_details = true,
                                        .on_frame = record_frame, .context = self},
                       &self->outcome, nullptr) ||
        *self->outcome.rejection)
        return -1;
    return self->outcome.groups.count ? (int64_t)self->outcome.groups.alarms[0].frames - 1
                                      : self->outcome.step_count;
}

// Returns the values of `frame`, or those of the last frame if `frame` is past the end of the run.
static const int32_t *get_frame_values(const trajectory *self, uint32_t frame) {
    const uint32_t last = self->values->len / self->width - 1;
    return &g_array_index(self->values, int32_t, (size_t)MIN(frame, last) * self->width);
}

static bool has_state_difference(const rule_pair *self, uint32_t frame) {
    return self->actual.values->len &&
           memcmp(get_frame_values(&self->expected, frame), get_frame_values(&self->actual, frame),
                  self->expected.width * sizeof(int32_t)) != 0;
}

static bool has_alarm_by_frame(const trajectory *self, uint32_t frame) {
    return self->outcome.groups.count && self->outcome.groups.alarms[0].frames <= frame;
}

// Returns whether the rules differ before the original's first alarm, and sets `frames` to the first frame on
// which they differ.
static bool find_first_difference(void *context, const cc_level *level, const cc_script *script,
                                  uint32_t *frames) {
    rule_pair *self = context;
    const int64_t valid_frames = record_trajectory(&self->expected, self->original, level, script);
    if (valid_frames < 1)
        return false;
    record_trajectory(&self->actual, self->mutant, level, script);
    for (uint32_t frame = 1; frame <= valid_frames; frame++) {
        if (has_state_difference(self, frame) || has_alarm_by_frame(&self->actual, frame)) {
            *frames = frame;
            return true;
        }
    }
    return false;
}

static void describe_difference(const rule_pair *self, uint32_t frame, cc_mutant_result *result) {
    g_autoptr(GString) remark = g_string_new(nullptr);
    g_string_printf(remark, "on frame %u", frame);
    if (has_alarm_by_frame(&self->actual, frame))
        g_string_append_printf(remark, " it violates %s",
                               cc_property_get_name(self->actual.outcome.groups.alarms[0].property));
    for (uint32_t subject = 0, difference_count = 0;
         !has_alarm_by_frame(&self->actual, frame) && subject < self->expected.width; subject++) {
        const int32_t expected = get_frame_values(&self->expected, frame)[subject];
        const int32_t actual = get_frame_values(&self->actual, frame)[subject];
        if (expected != actual)
            g_string_append_printf(remark, "%s %s is %d, not %d", difference_count++ ? ", and" : "",
                                   cc_expectation_get_subject_name((int32_t)subject, &self->original->names),
                                   actual, expected);
    }
    g_strlcpy(result->remark, remark->str, sizeof result->remark);
}

static bool write_suggested_file(const cc_mutation_context *context, const cc_mutant_result *result,
                                 const char *suffix, const char *text, GError **error) {
    g_autofree char *path = cc_mutation_get_suggestion_path(context, result, suffix);
    return cc_file_write_unsynced(path, text, -1, error);
}

static bool suggest_test(rule_pair *self, const cc_level *found_level, const cc_script *found_script,
                         cc_mutant_result *result, GError **error) {
    uint32_t frames = 0;
    if (!find_first_difference(self, found_level, found_script, &frames))
        return true;
    g_autoptr(cc_level) level = nullptr;
    g_autoptr(cc_script) script = nullptr;
    cc_script_shrink(&(cc_script_shrink_job){self->original, found_level, found_script,
                                             .still_fails = find_first_difference, .context = self},
                     &level, &script);
    if (!find_first_difference(self, level, script, &frames))
        return true;
    g_autofree cc_expectation *expected = g_new(cc_expectation, self->expected.width);
    for (uint32_t subject = 0; subject < self->expected.width; subject++)
        expected[subject] =
            (cc_expectation){frames, (int32_t)subject, get_frame_values(&self->expected, frames)[subject]};
    g_autofree char *level_text = cc_text_map_format(level);
    g_autofree char *script_text =
        cc_script_format(&(cc_script){script->buttons, frames, expected, self->expected.width}, frames,
                         &self->original->names);
    if (!write_suggested_file(self->context, result, ".map", level_text, error) ||
        !write_suggested_file(self->context, result, ".joy", script_text, error))
        return false;
    describe_difference(self, frames, result);
    return true;
}

static rule_pair *create_rule_pair(const cc_mutation_context *context, cc_rule *mutant) {
    rule_pair *self = g_new0(rule_pair, 1);
    self->original = context->original.rule;
    self->mutant = mutant;
    self->context = context;
    self->expected.width = self->actual.width =
        CC_EXPECT_COUNTER + g_strv_length(self->original->names.counters);
    self->expected.values = g_array_new(false, false, sizeof(int32_t));
    self->actual.values = g_array_new(false, false, sizeof(int32_t));
    return self;
}

static void free_rule_pair(rule_pair *self) {
    g_array_unref(self->expected.values);
    g_array_unref(self->actual.values);
    g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rule_pair, free_rule_pair)

bool cc_find_difference_on_script(const cc_mutation_context *context, cc_rule *mutant, const cc_level *level,
                                  const cc_script *script, cc_mutant_result *result, GError **error) {
    g_autoptr(rule_pair) self = create_rule_pair(context, mutant);
    return suggest_test(self, level, script, result, error);
}

static bool compare_mover_runs(const cc_mutation_context *context, cc_rule *mutant, uint64_t case_count,
                               cc_mutant_result *result, GError **error) {
    static uint8_t bytes[CC_MAX_CASE_BYTES];
    g_autoptr(rule_pair) self = create_rule_pair(context, mutant);
    g_autoptr(GPtrArray) levels = g_ptr_array_new();
    for (uint32_t i = 0; i < context->tests->len && !*result->remark; i++) {
        const cc_suite_test *test = cc_mutation_get_test(context, i);
        if (test->test_case->script &&
            !suggest_test(self, test->test_case->level, test->test_case->script, result, error))
            return false;
        if (test->test_case->level)
            g_ptr_array_add(levels, (void *)test->test_case->level);
    }
    cc_random random = {~context->worker_run.budget.seed};
    for (uint64_t i = 0; i < case_count && !*result->remark && !cc_is_stop_requested(); i++) {
        const bool use_suite_level = levels->len && (!context->generator || i % SUITE_LEVEL_INTERVAL == 0);
        g_autoptr(cc_script) burst =
            use_suite_level ? cc_burst_generate_script(self->original, cc_random_next(&random), BURST_COUNT)
                            : nullptr;
        cc_decoded_case generated = {
            .level = use_suite_level ? levels->pdata[cc_random_draw_below(&random, levels->len)] : nullptr,
            .script = burst};
        if (!use_suite_level && context->generator)
            generated = cc_mover_generator_decode(
                context->generator, bytes, cc_mover_generator_generate(context->generator, &random, bytes));
        if (generated.level && !suggest_test(self, generated.level, generated.script, result, error))
            return false;
    }
    return true;
}

// Operations and queries cannot state expectations, so only an oracle's finding shows a difference.
static bool compare_query_results(const cc_mutation_context *context, cc_test_target *mutant,
                                  uint64_t case_count, cc_mutant_result *result, GError **error) {
    if (!context->original.generators || !cc_test_target_get_generators(mutant, nullptr))
        return true;
    g_autoptr(cc_finding) finding = cc_fuzz_mutant(
        context, mutant,
        &(cc_mutant_fuzz_options){
            .seed = ~context->worker_run.budget.seed, .run_count = case_count, .shrink = true});
    if (!finding)
        return true;
    g_autofree char *text = cc_finding_format(finding);
    if (!write_suggested_file(context, result, ".finding", text, error))
        return false;
    g_snprintf(result->remark, sizeof result->remark, "it violates %s",
               cc_property_get_name(finding->alarm.property));
    return true;
}

bool cc_find_difference(const cc_mutation_context *context, cc_test_target *mutant, uint64_t case_count,
                        cc_mutant_result *result, GError **error) {
    const cc_mover *mover = context->original.rule->mover;
    if (mover && !compare_mover_runs(context, mutant->rule, case_count, result, error))
        return false;
    return *result->remark || (mover && !cc_mover_has_queries(mover)) ||
           compare_query_results(context, mutant, case_count, result, error);
}
