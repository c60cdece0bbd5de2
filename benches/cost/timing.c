// Runs a script with step hooks that measure each frame, and times it on the host.
#include "benches/cost/timing.h"

#include "search/replay/script_runner.h"
#include "sim/machine/machine.h"

#include <time.h>

constexpr uint32_t FRAMES_PER_BATCH = 20'000;
constexpr uint32_t MAX_RUNS_PER_BATCH = 1000;
constexpr int64_t TIMING_DURATION_NS = 30'000'000;

typedef struct script_arguments {
    cc_rule *rule;
    const cc_level *level;
    const cc_script *script;
    const cc_cost_statistics *statistics; // accumulates the frame costs; may be nullptr
} script_arguments;

typedef struct frame_costs {
    uint32_t *values; // cost of each frame; allocated in the arena
    uint32_t count;
} frame_costs;

typedef struct script_measurement {
    const script_arguments *arguments;
    frame_costs *costs;  // receives the cost of each frame; may be nullptr
    cc_profile *profile; // receives the profile of the last frame; may be nullptr
} script_measurement;

static void on_before_step(void *context, const cc_simulation *simulation) {
    const script_measurement *self = context;
    if (self->profile && simulation->frames == self->arguments->script->frame_count)
        cc_profile_begin(self->profile, cc_rule_get_computer(simulation->rule));
    cc_cost_begin_step(simulation->rule);
}

static void on_after_step(void *context, const cc_simulation *simulation) {
    const script_measurement *self = context;
    const uint32_t cost = cc_cost_end_step(simulation->rule);
    if (self->arguments->statistics)
        cc_cost_statistics_add_frame(self->arguments->statistics, 0, simulation, simulation->buttons, cost);
    if (self->costs)
        self->costs->values[self->costs->count++] = cost;
}

// The outcome is discarded, because the caller checks the same frames in a separate replay or search.
static bool run_measurement(script_measurement *measurement, GError **error) {
    static const cc_step_hooks hooks = {.before_step = on_before_step, .after_step = on_after_step};
    const script_arguments *arguments = measurement->arguments;
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    return cc_script_run(&(cc_script_job){.rule = arguments->rule,
                                          .level = arguments->level,
                                          .script = arguments->script,
                                          .skips_details = true,
                                          .context = measurement,
                                          .step_hooks = &hooks},
                         outcome, error);
}

static bool measure_costs_in_worker(const void *context, void *result, cc_arena *arena, GError **error) {
    const script_arguments *arguments = context;
    frame_costs *costs = result;
    costs->values = cc_arena_allocate(arena, arguments->script->frame_count * sizeof *costs->values);
    return run_measurement(&(script_measurement){arguments, .costs = costs}, error);
}

GArray *cc_measure_script_costs(cc_rule *rule, const cc_level *level, const cc_script *script,
                                cc_cost_statistics *statistics, GError **error) {
    g_autoptr(cc_arena) arena = cc_arena_new(error);
    frame_costs costs = {};
    if (!arena || !cc_run_isolated(
                      &(cc_isolated_call){.job = measure_costs_in_worker,
                                          .arguments = &(script_arguments){rule, level, script, statistics},
                                          .result = &costs,
                                          .result_size = sizeof costs,
                                          .arena = arena},
                      error))
        return nullptr;
    return g_array_append_vals(g_array_new(false, false, sizeof(uint32_t)), costs.values, costs.count);
}

static bool profile_in_worker(const void *context, void *result, cc_arena *arena, GError **error) {
    const script_arguments *arguments = context;
    g_autofree cc_profile *profile = g_new0(cc_profile, 1);
    if (!run_measurement(&(script_measurement){arguments, .profile = profile}, error))
        return false;
    *(cc_profile_result *)result = cc_profile_end(profile, cc_rule_get_computer(arguments->rule), arena);
    return true;
}

bool cc_profile_last_frame(cc_rule *rule, const cc_level *level, const cc_script *script, cc_arena *arena,
                           cc_profile_result *result, GError **error) {
    return cc_run_isolated(
        &(cc_isolated_call){.job = profile_in_worker,
                            .arguments = &(script_arguments){rule, level, .script = script},
                            .result = result,
                            .result_size = sizeof *result,
                            .arena = arena},
        error);
}

// Reads the thread's CPU clock. The process's clock has only tick resolution while the watchdog's timer runs.
static int64_t get_cpu_time_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

// Calls `step` directly, since the script runner's oracles would be most of the measured time.
static int64_t time_batch(const script_arguments *arguments, const cc_snapshots *snapshots,
                          uint32_t run_count, uint32_t frame_count) {
    const int64_t start_ns = get_cpu_time_ns();
    for (uint32_t run = 0; run < run_count; run++) {
        cc_snapshot_rewind(snapshots);
        for (uint32_t frame = 0; frame < frame_count; frame++) {
            cc_watchdog_reset();
            arguments->rule->mover->step(arguments->script->buttons[frame]);
        }
    }
    return get_cpu_time_ns() - start_ns;
}

typedef struct host_timing {
    const script_arguments *arguments;
    double *nanoseconds;
} host_timing;

// Subtracts the time of a batch with no frames, which is the overhead of rewinding.
static void time_script(void *context) {
    const host_timing *self = context;
    const script_arguments *arguments = self->arguments;
    const uint32_t frame_count = arguments->script->frame_count;
    const uint32_t run_count = CLAMP(FRAMES_PER_BATCH / frame_count, 1, MAX_RUNS_PER_BATCH);
    g_autoptr(cc_snapshots) snapshots = cc_rule_load(arguments->rule, arguments->level)
                                            ? nullptr
                                            : cc_snapshots_new(&arguments->rule->instance.layout, nullptr);
    int64_t min_batch_ns = INT64_MAX;
    int64_t min_overhead_ns = INT64_MAX;
    for (const int64_t end_ns = get_cpu_time_ns() + TIMING_DURATION_NS;
         snapshots && get_cpu_time_ns() < end_ns;) {
        const int64_t batch_ns = time_batch(arguments, snapshots, run_count, frame_count);
        const int64_t overhead_ns = time_batch(arguments, snapshots, run_count, 0);
        min_batch_ns = MIN(min_batch_ns, batch_ns);
        min_overhead_ns = MIN(min_overhead_ns, overhead_ns);
    }
    *self->nanoseconds = (double)MAX(min_batch_ns - min_overhead_ns, 0) / run_count / frame_count;
}

static bool time_in_worker(const void *arguments, void *nanoseconds, cc_arena *, GError **) {
    cc_run_guarded(time_script, &(host_timing){arguments, nanoseconds});
    return true;
}

bool cc_measure_host_time(cc_rule *rule, const cc_level *level, const cc_script *script, double *nanoseconds,
                          GError **error) {
    g_assert(script->frame_count > 0);
    return cc_run_isolated(
        &(cc_isolated_call){.job = time_in_worker,
                            .arguments = &(script_arguments){rule, level, .script = script},
                            .result = nanoseconds,
                            .result_size = sizeof *nanoseconds},
        error);
}
