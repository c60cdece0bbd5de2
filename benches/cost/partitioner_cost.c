// Measures a partitioner over an operation sequence, without oracles.
#include "benches/cost/partitioner_cost.h"

#include "benches/cost/cost_output.h"
#include "search/replay/operations/driver.h"
#include "sim/process/isolated.h"

#include <time.h>

// A call kind is an operation kind up to CC_PAIRS. A `check` operation consists of other calls, so its value
// is reused for `refresh`.
enum { REFRESH = CC_CHECK, CALL_KIND_COUNT };

constexpr uint32_t MIN_RUNS = 3;
constexpr int64_t TIMING_DURATION_NS = 50'000'000;

typedef struct call_totals {
    uint64_t call_count, cells_read, entries_walked, bounds_tests;
    uint32_t max_entries_walked; // maximum number of entries walked in a single call
    int64_t host_ns;             // host time, excluding the overhead of the driver and the clock
} call_totals;

typedef struct sequence_costs {
    bool is_complete; // the sequence ran to its end
    call_totals totals[CALL_KIND_COUNT];
    uint32_t *frame_costs; // number of entries walked in each frame; allocated in the arena
    uint32_t frame_count;
} sequence_costs;

typedef struct sequence_arguments {
    cc_rule *rule;
    const cc_sequence *sequence;
} sequence_arguments;

typedef struct partitioner_meter {
    cc_rule *rule;
    const cc_sequence *sequence;
    cc_driver *driver;
    sequence_costs *costs;
    bool is_counting;                    // true if this run counts work, false if it measures time
    uint32_t call;                       // the kind of the current or last call
    int64_t since_ns;                    // start time of the consecutive calls of kind `call`
    int64_t elapsed_ns[CALL_KIND_COUNT]; // elapsed time of each call kind in this run
    cc_effort effort;                    // work counters before the current call
} partitioner_meter;

// Returns the monotonic time. Reading the CPU-time clock would take far longer than a partitioner call.
// Taking the minimum over many runs excludes preemption.
static int64_t get_monotonic_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void accumulate_time(partitioner_meter *self) {
    const int64_t now = get_monotonic_ns();
    self->elapsed_ns[self->call] += now - self->since_ns;
    self->since_ns = now;
}

static void begin_call(partitioner_meter *self, uint32_t call) {
    if (call != self->call)
        accumulate_time(self);
    self->call = call;
    cc_watchdog_reset();
    if (self->is_counting && self->rule->partitioner->effort)
        self->rule->partitioner->effort(&self->effort);
}

static void end_call(partitioner_meter *self) {
    if (!self->is_counting)
        return;
    cc_effort after = {0};
    if (self->rule->partitioner->effort)
        self->rule->partitioner->effort(&after);
    call_totals *total = &self->costs->totals[self->call];
    const uint32_t walked = after.entries_walked - self->effort.entries_walked;
    total->call_count++;
    total->cells_read += after.cells_read - self->effort.cells_read;
    total->entries_walked += walked;
    total->bounds_tests += after.bounds_tests - self->effort.bounds_tests;
    total->max_entries_walked = MAX(total->max_entries_walked, walked);
    self->costs->frame_costs[self->costs->frame_count] += walked;
}

// Queries `box`, or all pairs if `box` is nullptr. A pending refresh is measured as a separate call.
static void run_query(partitioner_meter *self, const cc_bounds *box) {
    const cc_partitioner *partitioner = self->rule->partitioner;
    if (self->driver->changed && partitioner->refresh) {
        begin_call(self, REFRESH);
        cc_driver_refresh(self->driver);
        end_call(self);
    }
    if (box ? !partitioner->query : !partitioner->pairs)
        return;
    begin_call(self, box ? CC_QUERY : CC_PAIRS);
    if (box)
        partitioner->query(box, cc_ignore_result);
    else
        partitioner->pairs(cc_ignore_pair);
    end_call(self);
}

static void run_operation(partitioner_meter *self, const cc_operation *operation) {
    const cc_reference_model *model = &self->driver->model;
    for (uint32_t step = 0; cc_operation_has_id(operation->kind) && step < operation->count; step++) {
        const bool is_present = cc_reference_model_contains(model, cc_operation_get_id(operation, step));
        if (operation->kind == CC_REMOVE && !is_present)
            continue;
        begin_call(self, operation->kind == CC_REMOVE ? CC_REMOVE : is_present ? CC_MOVE : CC_INSERT);
        cc_driver_apply(self->driver, operation, step);
        end_call(self);
    }
    if (operation->kind == CC_QUERY) {
        const cc_bounds box = cc_operation_get_box(operation, 0);
        run_query(self, &box);
    }
    for (uint32_t id = 0; operation->kind == CC_CHECK && cc_reference_model_next(model, &id); id++)
        run_query(self, &model->proxies[id].bounds);
    if (operation->kind >= CC_PAIRS)
        run_query(self, nullptr);
}

static void run_sequence(partitioner_meter *self) {
    const cc_sequence *sequence = self->sequence;
    cc_driver_open(self->driver, self->rule, sequence);
    for (uint32_t call = 0; call < CALL_KIND_COUNT; call++)
        self->elapsed_ns[call] = 0;
    self->since_ns = get_monotonic_ns();
    for (uint32_t i = 0; i < sequence->count; i++) {
        run_operation(self, &sequence->operations[i]);
        if (self->is_counting && (sequence->operations[i].kind >= CC_PAIRS || i + 1 == sequence->count))
            self->costs->frame_count++;
    }
    accumulate_time(self);
    cc_driver_close(self->driver);
}

static void ignore_proxy(const cc_proxy *) {}
static void ignore_query(const cc_bounds *, cc_found) {}
static void ignore_pairs(cc_found_pair) {}
static void ignore_refresh(void) {}

// Runs the sequence on `rule`, and updates `min_ns`, the minimum elapsed time of each call kind.
static void time_sequence(partitioner_meter *self, cc_rule *rule, int64_t *min_ns) {
    self->rule = rule;
    run_sequence(self);
    for (uint32_t call = 0; call < CALL_KIND_COUNT; call++)
        min_ns[call] = MIN(min_ns[call], self->elapsed_ns[call]);
}

// The overhead of the driver and the clock is measured with a no-op partitioner, and subtracted.
static void measure_sequence(void *context) {
    partitioner_meter *self = context;
    cc_rule *rule = self->rule;
    const cc_partitioner no_op = {.touching = rule->partitioner->touching,
                                  .insert = ignore_proxy,
                                  .move = ignore_proxy,
                                  .remove = cc_ignore_result,
                                  .refresh = rule->partitioner->refresh ? ignore_refresh : nullptr,
                                  .query = rule->partitioner->query ? ignore_query : nullptr,
                                  .pairs = rule->partitioner->pairs ? ignore_pairs : nullptr};
    cc_rule no_op_rule = *rule; // a shallow copy, which owns nothing
    no_op_rule.partitioner = &no_op;
    self->is_counting = true;
    run_sequence(self);
    self->is_counting = false;

    int64_t min_ns[CALL_KIND_COUNT];
    int64_t min_overhead_ns[CALL_KIND_COUNT];
    for (uint32_t call = 0; call < CALL_KIND_COUNT; call++)
        min_ns[call] = min_overhead_ns[call] = INT64_MAX;
    const int64_t end_ns = get_monotonic_ns() + TIMING_DURATION_NS;
    for (uint32_t run = 0; run < MIN_RUNS || (get_monotonic_ns() < end_ns && !cc_is_stop_requested());
         run++) {
        time_sequence(self, rule, min_ns);
        time_sequence(self, &no_op_rule, min_overhead_ns);
    }
    self->rule = rule;
    for (uint32_t call = 0; call < CALL_KIND_COUNT; call++)
        self->costs->totals[call].host_ns = MAX(min_ns[call] - min_overhead_ns[call], 0);
}

static bool measure_in_worker(const void *context, void *result, cc_arena *arena, GError **error) {
    const sequence_arguments *arguments = context;
    partitioner_meter meter = {.rule = arguments->rule,
                               .sequence = arguments->sequence,
                               .driver = cc_private_pages_new(sizeof(cc_driver), error),
                               .costs = result};
    if (!meter.driver)
        return false;
    meter.costs->frame_costs = cc_arena_allocate(arena, meter.sequence->count * sizeof(uint32_t));
    meter.costs->is_complete = meter.sequence->count && cc_run_guarded(measure_sequence, &meter);
    cc_pages_free(meter.driver, sizeof(cc_driver));
    return true;
}

static double compute_mean(uint64_t total, uint64_t count) {
    return cc_round_to_tenths((double)total / (double)count);
}

static cc_call_cost summarize_calls(uint32_t call, const call_totals *totals, bool has_work_counts) {
    cc_call_cost cost = {.name = g_strdup(call == REFRESH ? "refresh" : cc_operation_names[call]),
                         .call_count = totals->call_count,
                         .host_ns = compute_mean((uint64_t)totals->host_ns, totals->call_count)};
    if (has_work_counts) {
        cost.cells_read = CC_OPTIONAL_DOUBLE(compute_mean(totals->cells_read, totals->call_count));
        cost.entries_walked = CC_OPTIONAL_DOUBLE(compute_mean(totals->entries_walked, totals->call_count));
        cost.bounds_tests = CC_OPTIONAL_DOUBLE(compute_mean(totals->bounds_tests, totals->call_count));
        cost.max_entries_walked = CC_OPTIONAL_INT(totals->max_entries_walked);
    }
    return cost;
}

static void add_results(cc_check *check, const sequence_costs *costs, bool has_work_counts) {
    g_assert(costs->frame_count > 0);
    uint64_t total_ns = 0;
    for (uint32_t call = 0; call < CALL_KIND_COUNT; call++) {
        if (costs->totals[call].call_count) {
            total_ns += (uint64_t)costs->totals[call].host_ns;
            cc_list_append(&check->cost->calls, summarize_calls(call, &costs->totals[call], has_work_counts));
        }
    }
    cc_cost_output_add_call_table(check, has_work_counts);
    check->frames = CC_OPTIONAL_INT(costs->frame_count);
    check->cost->host_ns = CC_OPTIONAL_DOUBLE(compute_mean(total_ns, costs->frame_count));
    if (!has_work_counts)
        return;
    uint32_t best = UINT32_MAX;
    uint32_t worst = 0;
    for (uint32_t frame = 0; frame < costs->frame_count; frame++) {
        best = MIN(best, costs->frame_costs[frame]);
        worst = MAX(worst, costs->frame_costs[frame]);
    }
    check->cost->unit = g_strdup("entries walked");
    check->cost->best = CC_OPTIONAL_INT(best);
    check->cost->worst = CC_OPTIONAL_INT(worst);
    cc_cost_output_add_frame_plot(check, "Cost by frame", costs->frame_costs, costs->frame_count);
}

bool cc_measure_sequence_cost(cc_run *run, cc_rule *rule, const cc_sequence *sequence, const char *name,
                              GError **error) {
    g_autoptr(cc_arena) arena = cc_arena_new(error);
    sequence_costs costs = {};
    if (!arena || !cc_run_isolated(&(cc_isolated_call){.job = measure_in_worker,
                                                       .arguments = &(sequence_arguments){rule, sequence},
                                                       .result = &costs,
                                                       .result_size = sizeof costs,
                                                       .arena = arena},
                                   error))
        return false;
    const bool has_work_counts = rule->partitioner->effort;
    cc_check *check = cc_cost_output_add_check(run->results, rule, name, CC_COVERAGE_SCRIPT);
    if (costs.is_complete)
        add_results(check, &costs, has_work_counts);
    else
        cc_check_set_inconclusive(check, CC_REASON_NOTHING_CHECKED,
                                  "the sequence did not run to its end, so nothing was measured");
    cc_check_add_note(
        check, "%s",
        has_work_counts ? "these are work counts and host time, not cycles"
                        : "this is host time, not cycles; for work counts too, give the adapter an 'effort'");
    cc_cost_output_set_headline(&run->results->headline, check);
    return true;
}
