// Runs an operation sequence on a partitioner.
#include "search/replay/operations/sequence_runner.h"

#include "oracles/filter_oracle.h"
#include "search/replay/operations/driver.h"
#include "sim/process/isolated.h"

#include <math.h>
#include <string.h>

constexpr int32_t MAX_HULL_QUERY_CELLS = 32; // maximum size of a queried hull, in cells per axis

// The result of `live` at one check.
typedef struct pool_sample {
    uint32_t operation_number, live;
    bool is_emptied;
} pool_sample;

// A step that the rule refused for lack of capacity.
typedef struct refused_step {
    uint32_t operation_number, step;
} refused_step;

struct cc_sequence_runner {
    cc_driver driver;
    cc_broadphase_oracle oracle;
    cc_rule *rule;
    const cc_sequence *sequence;
    cc_sequence_outcome *outcome;
    bool is_thorough, stops_at_deadline, is_emptied, is_second_pass;
    uint32_t operation_number; // 1-based number of the current operation; 0 before the first
    uint64_t result_hash;      // hash of the result counts, for the determinism check
    cc_id_set removed;         // ids removed since the last check
    cc_bounds hull;            // bounding box of every proxy so far
    GArray *samples, *refusals;
};

static const cc_failing_proxies no_proxies = {.a = CC_NO_PROXY, .b = CC_NO_PROXY};

static int32_t floor_to_px(double px) {
    return (int32_t)CLAMP(floor(px), INT32_MIN, INT32_MAX);
}

static void record_alarm(cc_sequence_outcome *outcome, const cc_alarm *alarm,
                         const cc_failing_proxies *failing) {
    const uint32_t group = cc_case_outcome_add_alarm(&outcome->common, alarm);
    if (outcome->common.groups.alarms[group].count == 1)
        outcome->failing[group] = *failing;
}

static void raise_alarm(void *runner, cc_alarm *alarm, const cc_failing_proxies *failing) {
    cc_sequence_runner *self = runner;
    if (self->rule->off & CC_BIT(alarm->property) || self->is_second_pass)
        return;
    alarm->frames = self->operation_number;
    const cc_reference_model *model = &self->driver.model;
    const bool is_present = cc_reference_model_contains(model, (uint32_t)failing->a);
    const cc_bounds *box = is_present ? &model->proxies[failing->a].bounds : &failing->query;
    alarm->x = floor_to_px(box->left);
    alarm->y = floor_to_px(box->top);
    if (self->is_emptied)
        g_strlcat(alarm->detail, ", once every proxy is removed", sizeof alarm->detail);
    record_alarm(self->outcome, alarm, failing);
}

static void record_faults(cc_sequence_runner *self) {
    for (; cc_rule_fault.violated; cc_rule_fault.violated &= cc_rule_fault.violated - 1) {
        cc_alarm alarm = cc_alarm_from_fault((cc_property)__builtin_ctz(cc_rule_fault.violated), 0);
        raise_alarm(self, &alarm, &no_proxies);
    }
}

static uint32_t hash_result(cc_sequence_runner *self, uint64_t value) {
    self->result_hash = (self->result_hash ^ value) * 0x9E3779B97F4A7C15u + 1;
    return (uint32_t)value;
}

static uint32_t run_query(cc_sequence_runner *self, cc_bounds box) {
    cc_driver_refresh(&self->driver);
    cc_broadphase_check_query(&self->oracle, box);
    return hash_result(self, self->oracle.reported);
}

static uint32_t list_pairs(cc_sequence_runner *self) {
    cc_driver_refresh(&self->driver);
    cc_broadphase_check_pairs(&self->oracle);
    return hash_result(self, self->oracle.reported);
}

// Queries the box of each present or just removed proxy, lists the pairs, and samples the pool.
static void run_check(cc_sequence_runner *self, uint32_t *metrics) {
    const cc_partitioner *partitioner = self->rule->partitioner;
    const cc_reference_model *model = &self->driver.model;
    for (uint32_t word = 0; word < model->word_count; word++)
        self->removed[word] |= model->present[word];
    for (uint32_t id = 0; partitioner->query && cc_id_set_next(self->removed, model->word_count, &id); id++)
        run_query(self, model->proxies[id].bounds);
    memset(self->removed, 0, model->word_count * sizeof *self->removed);
    if (partitioner->pairs)
        metrics[CC_METRIC_FOUND] = list_pairs(self);
    if (!partitioner->live)
        return;
    cc_driver_refresh(&self->driver);
    metrics[CC_METRIC_LIVE] = hash_result(self, partitioner->live());
    const pool_sample sample = {self->operation_number, metrics[CC_METRIC_LIVE], self->is_emptied};
    if (!self->is_second_pass && (partitioner->pool == CC_POOL_EXACT || !model->count))
        g_array_append_val(self->samples, sample);
}

static void apply_step(cc_sequence_runner *self, const cc_operation *operation, uint32_t step) {
    cc_driver *driver = &self->driver;
    const uint32_t id = cc_operation_get_id(operation, step);
    const uint64_t refusals = driver->refusals;
    if (operation->kind == CC_REMOVE && cc_reference_model_contains(&driver->model, id))
        cc_id_set_assign(self->removed, id, true);
    cc_driver_apply(driver, operation, step);
    if (driver->refusals != refusals && !self->is_second_pass)
        g_array_append_vals(self->refusals, &(refused_step){self->operation_number, step}, 1);
    if (operation->kind == CC_REMOVE)
        return;
    const cc_bounds *box = &driver->model.proxies[id].bounds;
    cc_bounds *hull = &self->hull;
    *hull = (cc_bounds){MIN(hull->left, box->left), MIN(hull->top, box->top), MAX(hull->right, box->right),
                        MAX(hull->bottom, box->bottom)};
}

static void check_expectations(cc_sequence_runner *self, const cc_operation *operation,
                               const uint32_t *metrics) {
    cc_alarm alarm = cc_alarm_make(CC_EXPECTATION, 0);
    for (cc_metric metric = 0; metric < CC_METRIC_COUNT; metric++) {
        const size_t used = strlen(alarm.detail);
        if (operation->expected_mask >> metric & 1 && metrics[metric] != operation->expected[metric])
            g_snprintf(alarm.detail + used, sizeof alarm.detail - used, "%s%s is %u, not %u",
                       used ? ", and " : "", cc_metric_names[metric], metrics[metric],
                       operation->expected[metric]);
    }
    cc_alarm_set_signature(&alarm, cc_operation_names[operation->kind]);
    if (*alarm.detail)
        raise_alarm(self, &alarm, &no_proxies);
}

static cc_effort get_effort(const cc_sequence_runner *self, const cc_operation *operation) {
    cc_effort effort = {0};
    if (operation->expected_mask >> CC_METRIC_CELLS_READ)
        self->rule->partitioner->effort(&effort);
    return effort;
}

static void run_operation(cc_sequence_runner *self, const cc_operation *operation) {
    uint32_t metrics[CC_METRIC_COUNT] = {0};
    const cc_effort before = get_effort(self, operation);
    for (uint32_t step = 0; cc_operation_has_id(operation->kind) && step < operation->count; step++)
        apply_step(self, operation, step);
    if (operation->kind == CC_QUERY)
        metrics[CC_METRIC_FOUND] = run_query(self, cc_operation_get_box(operation, 0));
    else if (operation->kind == CC_PAIRS)
        metrics[CC_METRIC_FOUND] = list_pairs(self);
    else if (operation->kind == CC_CHECK)
        run_check(self, metrics);
    record_faults(self);
    if (!operation->expected_mask)
        return;
    const cc_effort after = get_effort(self, operation);
    metrics[CC_METRIC_CELLS_READ] = after.cells_read - before.cells_read;
    metrics[CC_METRIC_ENTRIES_WALKED] = after.entries_walked - before.entries_walked;
    metrics[CC_METRIC_BOUNDS_TESTS] = after.bounds_tests - before.bounds_tests;
    check_expectations(self, operation, metrics);
}

// Removes all proxies and checks the index. A move can leave stale entries along its path, so the full hull
// is queried too if it is small.
static void check_empty_index(cc_sequence_runner *self) {
    static const cc_operation remove_all = {.kind = CC_REMOVE};
    const cc_bounds hull = self->hull;
    self->is_emptied = true;
    for (uint32_t id = 0; cc_reference_model_next(&self->driver.model, &id); id++)
        apply_step(self, &remove_all, id);
    if (self->rule->partitioner->query && hull.left <= hull.right &&
        hull.right - hull.left <= (float)(MAX_HULL_QUERY_CELLS * self->sequence->cell_w) &&
        hull.bottom - hull.top <= (float)(MAX_HULL_QUERY_CELLS * self->sequence->cell_h))
        run_query(self, hull);
    run_operation(self, &(cc_operation){.kind = CC_CHECK});
}

static bool should_stop(cc_sequence_runner *self) {
    return (self->is_thorough && cc_is_stop_requested()) ||
           (self->stops_at_deadline && cc_case_outcome_poll_deadline(&self->outcome->common));
}

static void run_pass(void *context) {
    cc_sequence_runner *self = context;
    const cc_sequence *sequence = self->sequence;
    self->result_hash = self->operation_number = 0;
    self->is_emptied = false;
    self->hull = cc_scan_empty_box;
    memset(self->removed, 0, sizeof self->removed);
    cc_driver_open(&self->driver, self->rule, sequence);
    cc_alarm alarm;
    if (self->is_thorough &&
        !cc_filter_check_masks(&self->rule->partitioner->filter, self->rule->off, &alarm))
        raise_alarm(self, &alarm, &no_proxies);
    while (self->operation_number < sequence->count) {
        self->outcome->common.step_count = MAX(self->outcome->common.step_count, self->operation_number + 1);
        run_operation(self, &sequence->operations[self->operation_number++]);
        if (should_stop(self))
            return;
    }
    if (!sequence->count || sequence->operations[sequence->count - 1].kind != CC_CHECK)
        run_operation(self, &(cc_operation){.kind = CC_CHECK});
    check_empty_index(self);
    cc_driver_close(&self->driver);
    record_faults(self);
}

// Returns the pool count of a new instance with the model's proxies. Some indexes insert lazily, so a count
// that differs from `live` is read again after a query.
static uint32_t count_rebuilt_pool(cc_driver *driver, uint32_t live) {
    const cc_partitioner *partitioner = driver->rule->partitioner;
    cc_driver_rebuild(driver);
    cc_driver_refresh(driver);
    uint32_t expected = partitioner->live();
    if (expected != live) {
        uint32_t id = 0;
        if (partitioner->query && cc_reference_model_next(&driver->model, &id))
            partitioner->query(&driver->proxies[id].bounds, cc_ignore_result);
        if (partitioner->pairs)
            partitioner->pairs(cc_ignore_pair);
        expected = partitioner->live();
    }
    cc_driver_close(driver);
    return expected;
}

static void compare_pool(cc_sequence_runner *self, const pool_sample *sample) {
    const cc_pool_count pool = {sample->operation_number, sample->live,
                                count_rebuilt_pool(&self->driver, sample->live)};
    if (self->driver.refusals) // the new instance has different proxies, so the counts are not comparable
        return;
    self->outcome->pools[self->outcome->pool_checks++ % CC_POOL_HISTORY] = pool;
    // A leak that was already reported is not reported again for the empty index.
    if (pool.live == pool.expected ||
        (sample->is_emptied && self->outcome->common.violated & CC_BIT(CC_POOL_LEAK)))
        return;
    cc_alarm alarm = cc_alarm_make(CC_POOL_LEAK, 0);
    cc_alarm_set_signature(&alarm, pool.live > pool.expected ? "too-many" : "too-few");
    g_snprintf(alarm.detail, sizeof alarm.detail, "live entries %u, expected %u as in a new instance",
               pool.live, pool.expected);
    const cc_operation *last =
        self->operation_number ? &self->sequence->operations[self->operation_number - 1] : nullptr;
    cc_failing_proxies failing = no_proxies;
    failing.a = last && cc_operation_has_id(last->kind) ? last->id : CC_NO_PROXY;
    raise_alarm(self, &alarm, &failing);
}

// Compares each pool sample with a new instance. The sequence is replayed on the reference model alone,
// because a rule has only one instance at a time.
static void compare_pools(void *context) {
    cc_sequence_runner *self = context;
    cc_reference_model *model = &self->driver.model;
    const refused_step *refusals = (const refused_step *)self->refusals->data;
    uint32_t refused = 0;
    cc_reference_model_clear(model, model->touching);
    self->operation_number = 0;
    for (uint32_t i = 0; i < self->samples->len && !should_stop(self); i++) {
        const pool_sample *sample = &g_array_index(self->samples, pool_sample, i);
        while (self->operation_number < sample->operation_number) {
            const cc_operation *operation = &self->sequence->operations[self->operation_number++];
            cc_watchdog_reset();
            for (uint32_t step = 0; cc_operation_has_id(operation->kind) && step < operation->count; step++) {
                cc_reference_model_apply(model, operation, step);
                if (refused < self->refusals->len &&
                    refusals[refused].operation_number == self->operation_number &&
                    refusals[refused].step == step) {
                    cc_reference_model_remove(model, cc_operation_get_id(operation, step));
                    refused++;
                }
            }
        }
        self->is_emptied = sample->is_emptied;
        if (sample->is_emptied)
            cc_reference_model_clear(model, model->touching);
        compare_pool(self, sample);
    }
}

// A leak eventually exhausts the pool, so a later `crash` or `bad-read` is marked as an after-effect.
static void mark_after_effects(cc_sequence_outcome *outcome) {
    cc_alarm_groups *groups = &outcome->common.groups;
    const cc_alarm *leak = cc_alarm_groups_find_property(groups, CC_POOL_LEAK);
    for (cc_alarm *alarm = groups->alarms; leak && alarm < groups->alarms + groups->count; alarm++)
        if ((alarm->property == CC_CRASH || alarm->property == CC_BAD_READ) && alarm->frames > leak->frames)
            g_strlcpy(alarm->signature, CC_AFTER_EFFECT, sizeof alarm->signature);
}

static void check_determinism(cc_sequence_runner *self) {
    const uint64_t result_hash = self->result_hash;
    self->is_second_pass = true;
    const bool finished = cc_run_guarded(run_pass, self);
    self->is_second_pass = self->is_emptied = false;
    cc_rule_fault.violated = 0;
    if ((finished && self->result_hash == result_hash) || cc_is_stop_requested() ||
        self->outcome->common.is_timed_out)
        return;
    cc_alarm alarm = cc_alarm_make(CC_NONDETERMINISTIC, 0);
    g_strlcpy(alarm.detail,
              "a second run gave different result counts, so some state outlives an instance: rand, "
              "the clock, a library's memory or an uninitialised local",
              sizeof alarm.detail);
    self->operation_number = self->sequence->count;
    raise_alarm(self, &alarm, &no_proxies);
}

void cc_sequence_runner_run(cc_sequence_runner *runner, const cc_sequence *sequence, bool is_thorough,
                            cc_sequence_outcome *outcome) {
    g_assert(runner->rule->partitioner);
    runner->sequence = sequence;
    runner->is_thorough = is_thorough;
    runner->outcome = outcome;
    runner->oracle.counts = (cc_broadphase_counts){0};
    g_array_set_size(runner->samples, 0);
    g_array_set_size(runner->refusals, 0);
    cc_case_outcome_reset(&outcome->common);
    outcome->pool_checks = 0;
    cc_rule_fault.violated = 0;
    const bool finished = cc_run_guarded(run_pass, runner);
    record_faults(runner);
    outcome->result_counts = runner->oracle.counts;
    outcome->refusals = runner->refusals->len;
    if (finished && is_thorough && !outcome->common.is_timed_out &&
        !(runner->rule->off & CC_BIT(CC_NONDETERMINISTIC)))
        check_determinism(runner);
    if (!(runner->rule->off & CC_BIT(CC_POOL_LEAK)) && !cc_run_guarded(compare_pools, runner))
        record_faults(runner);
    mark_after_effects(outcome);
}

cc_sequence_runner *cc_sequence_runner_new(cc_rule *rule, GError **error) {
    cc_sequence_runner *runner = cc_private_pages_new(sizeof *runner, error);
    if (!runner)
        return nullptr;
    runner->rule = rule;
    runner->oracle.model = &runner->driver.model;
    runner->oracle.partitioner = rule->partitioner;
    runner->oracle.raise = raise_alarm;
    runner->oracle.context = runner;
    runner->samples = g_array_new(false, false, sizeof(pool_sample));
    runner->refusals = g_array_new(false, false, sizeof(refused_step));
    return runner;
}

void cc_sequence_runner_free(cc_sequence_runner *runner) {
    if (!runner)
        return;
    g_array_unref(runner->samples);
    g_array_unref(runner->refusals);
    cc_pages_free(runner, sizeof *runner);
}

typedef struct worker_args {
    cc_rule *rule;
    const cc_sequence *sequence;
    bool stops_at_deadline;
} worker_args;

static bool run_in_worker(const void *context, void *outcome, cc_arena *, GError **error) {
    const worker_args *args = context;
    g_autoptr(cc_sequence_runner) runner = cc_sequence_runner_new(args->rule, error);
    if (!runner)
        return false;
    runner->stops_at_deadline = args->stops_at_deadline;
    cc_sequence_runner_run(runner, args->sequence, true, outcome);
    return true;
}

bool cc_sequence_run_isolated(cc_rule *rule, const cc_sequence *sequence, bool stops_at_deadline,
                              cc_sequence_outcome *outcome, GError **error) {
    g_autofree char *termination = nullptr;
    if (!cc_run_isolated(&(cc_isolated_call){run_in_worker, &(worker_args){rule, sequence, stops_at_deadline},
                                             outcome, sizeof *outcome, .termination = &termination},
                         error))
        return false;
    if (termination) {
        const cc_alarm alarm = cc_case_outcome_make_termination_alarm(&outcome->common, "any", termination);
        record_alarm(outcome, &alarm, &no_proxies);
    }
    return true;
}
