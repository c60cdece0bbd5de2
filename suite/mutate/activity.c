// Runs the original rule on a test's inputs, and monitors the values that a script can assert.
#include "suite/mutate/activity.h"

#include "oracles/query_oracle.h"
#include "search/explore/burst.h"
#include "search/replay/script_runner.h"

// A fuzz test or an exploration is sampled with SAMPLE_COUNT random scripts of BURST_COUNT bursts each.
constexpr uint32_t SAMPLE_COUNT = 256;
constexpr uint32_t BURST_COUNT = 6;

typedef struct activity_monitor {
    GArray *initial_values; // initial int32_t value of each expectation subject
    uint32_t subject_count;
    uint32_t frame;
    uint32_t first_change_frame; // first frame in which a value differs from its initial value, or 0
} activity_monitor;

static void compare_frame(void *context, const cc_simulation *simulation, cc_properties) {
    activity_monitor *self = context;
    for (uint32_t subject = 0; subject < self->subject_count && !self->first_change_frame; subject++) {
        const int32_t value = cc_simulation_get_value(simulation, (int32_t)subject);
        if (!self->frame)
            g_array_append_val(self->initial_values, value);
        else if (value != g_array_index(self->initial_values, int32_t, subject))
            self->first_change_frame = self->frame;
    }
    self->frame++;
}

static bool has_activity(cc_rule *rule, const cc_level *level, const cc_script *script) {
    static cc_case_outcome outcome;
    g_autoptr(GArray) initial_values = g_array_new(false, false, sizeof(int32_t));
    activity_monitor monitor = {.initial_values = initial_values,
                                .subject_count = CC_EXPECT_COUNTER + g_strv_length(rule->names.counters)};
    const cc_script_job job = {
        rule, level, script, .skips_details = true, .on_frame = compare_frame, .context = &monitor};
    if (!cc_script_run(&job, &outcome, nullptr) || !monitor.first_change_frame)
        return false;
    return monitor.first_change_frame < outcome.step_count || outcome.step_count == script->frame_count;
}

bool cc_test_has_activity(const cc_mutation_context *context, const cc_suite_test *test) {
    static uint8_t bytes[CC_MAX_CASE_BYTES];
    cc_rule *rule = context->original.rule;
    const cc_test_case *test_case = test->test_case;
    if (test->kind == CC_TEST_SCRIPT)
        return has_activity(rule, test_case->level, test_case->script);
    if (!rule->mover || test->kind == CC_TEST_FINDING ||
        (test->kind == CC_TEST_FUZZ && cc_mover_has_queries(rule->mover)))
        return true;
    cc_random random = {context->worker_run.budget.seed};
    bool is_active = false;
    for (uint32_t i = 0; i < SAMPLE_COUNT && !is_active; i++) {
        if (test->kind == CC_TEST_EXPLORE) {
            g_autoptr(cc_script) script =
                cc_burst_generate_script(rule, cc_random_next(&random), BURST_COUNT);
            is_active = has_activity(rule, test_case->level, script);
        } else {
            const size_t size = cc_mover_generator_generate(context->generator, &random, bytes);
            const cc_decoded_case generated = cc_mover_generator_decode(context->generator, bytes, size);
            is_active = generated.level && has_activity(rule, generated.level, generated.script);
        }
    }
    return is_active;
}
