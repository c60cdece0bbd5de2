// Measures a mover over a script or an exhaustive search, and finds its worst frame.
#include "benches/cost/mover_cost.h"

#include "benches/cost/cost_output.h"
#include "benches/cost/timing.h"
#include "search/explore/burst.h"
#include "search/explore/explore.h"
#include "search/replay/confirm.h"
#include "search/replay/replay.h"
#include "search/replay/script_runner.h"
#include "sim/machine/machine.h"
#include "sim/process/workers.h"
#include "sim/support/output_file.h"

constexpr double DEFAULT_TIME_S = 60;
constexpr uint32_t SAMPLED_BURSTS = 500; // number of random input bursts after an incomplete search

typedef struct cost_run {
    cc_run *run;
    cc_rule *rule;
    const cc_level *level;
    const cc_cost_options *options;
    cc_cost_statistics *statistics;
    cc_check *check;
    cc_script *worst_run; // a script whose last frame is the worst so far
    GArray *costs;        // array of uint32_t: the cost of each plotted frame
    uint32_t worst;
} cost_run;

static cc_check *get_last_check(const cost_run *self) {
    return cc_results_get_check(self->run->results, self->run->results->checks->len - 1);
}

static bool counts_cycles(const cost_run *self) {
    return cc_rule_has_capability(self->rule, CC_CAPABILITY_CYCLE_COUNT);
}

static bool is_z80(const cost_run *self) {
    return cc_is_z80(cc_rule_get_computer(self->rule)->system);
}

static void add_check(cost_run *self, cc_coverage coverage) {
    self->check = cc_cost_output_add_check(self->run->results, self->rule, self->level->name, coverage);
    self->check->script = g_strdup(self->options->script_name);
    self->check->cost->unit = g_strdup(!counts_cycles(self) ? "cells read"
                                       : is_z80(self)       ? "T-states"
                                                            : "cycles");
}

// Adds the frames of `script` to the statistics. If a frame has the highest cost so far, stores the script
// prefix that ends with that frame in `worst_run`.
static bool measure_script(cost_run *self, const cc_script *script, GError **error) {
    g_autoptr(GArray) costs =
        cc_measure_script_costs(self->rule, self->level, script, self->statistics, error);
    uint32_t frames = 0;
    for (uint32_t frame = 0; costs && frame < costs->len; frame++) {
        if (g_array_index(costs, uint32_t, frame) > self->worst || (!frame && !self->worst_run)) {
            self->worst = g_array_index(costs, uint32_t, frame);
            frames = frame + 1;
        }
    }
    if (frames) {
        cc_script_free(self->worst_run);
        self->worst_run = cc_script_new(script->buttons, frames);
        g_clear_pointer(&self->costs, g_array_unref);
        self->costs = g_array_set_size(g_array_ref(costs), self->options->script ? costs->len : frames);
    }
    return costs != nullptr;
}

static bool measure_given_script(cost_run *self, GError **error) {
    const cc_cost_options *options = self->options;
    if (!cc_replay_script(self->run, self->rule, self->level, options->script, options->script_name, error))
        return false;
    add_check(self, CC_COVERAGE_SCRIPT);
    return measure_script(self, options->script, error);
}

// The search does not continue from a frame with a mismatch, so its coverage is then incomplete.
static bool has_mismatch(const cc_results *results) {
    for (uint32_t i = 0; i < results->findings->len; i++)
        if (cc_results_get_finding(results, i)->alarm.property == CC_MISMATCH)
            return true;
    return false;
}

// Runs the oracles on a script whose frames no search has checked, and reports their alarms as findings.
static bool check_script(const cost_run *self, const cc_script *script, GError **error) {
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    if (!cc_script_run_isolated(&(cc_script_job){.rule = self->rule, .level = self->level, .script = script},
                                outcome, error))
        return false;
    cc_properties reported = 0;
    for (const cc_alarm *alarm = outcome->groups.alarms;
         alarm < outcome->groups.alarms + outcome->groups.count; alarm++) {
        if (!cc_confirm_script_alarm(self->run, self->check, self->rule, self->level, script, alarm,
                                     reported & CC_BIT(alarm->property), error))
            return false;
        reported |= CC_BIT(alarm->property);
    }
    return true;
}

// Without --budget or --exhaustive, a sampled worst frame is conclusive. Other inconclusive reasons are
// preserved.
static bool is_excused_by_sampling(cc_reason_kind kind) {
    return kind == CC_REASON_INCOMPLETE || kind == CC_REASON_UNSUPPORTED ||
           kind == CC_REASON_NONDETERMINISTIC;
}

static bool measure_reachable_frames(cost_run *self, GError **error) {
    const cc_cost_options *options = self->options;
    cc_run run = *self->run;
    if (run.budget.time_s <= 0 && !run.budget.runs && !options->exhaustive)
        run.budget.time_s = DEFAULT_TIME_S;
    const cc_explore_options explore_options = {
        .exhaustive = true, .meter = &self->statistics->meter, .peak = &self->worst_run};
    if (!cc_explore_level(&run, self->rule, self->level, &explore_options, error))
        return false;
    cc_check *search = get_last_check(self);
    const bool is_finished = search->is_exhaustive.value;
    if (!is_finished && self->worst_run && !options->exhaustive && !options->budget &&
        is_excused_by_sampling(search->inconclusive.kind))
        cc_reason_clear(&search->inconclusive);
    add_check(self, is_finished && !has_mismatch(run.results) ? CC_COVERAGE_COMPLETE : CC_COVERAGE_SAMPLED);
    if (!self->worst_run)
        return true;
    self->costs = cc_measure_script_costs(self->rule, self->level, self->worst_run, nullptr, error);
    if (!self->costs)
        return false;
    self->worst = self->costs->len ? g_array_index(self->costs, uint32_t, self->costs->len - 1) : 0;
    if (is_finished || cc_is_stop_requested())
        return true;
    cc_check_add_note(self->check, "not every frame was reached, so the true worst may be higher");
    g_autoptr(cc_script) bursts = cc_burst_generate_script(self->rule, run.budget.seed, SAMPLED_BURSTS);
    return check_script(self, bursts, error) && measure_script(self, bursts, error);
}

static bool write_worst_script(const cost_run *self, GError **error) {
    cc_cost_details *cost = self->check->cost;
    g_autofree char *script_text =
        cc_script_format(self->worst_run, self->worst_run->frame_count, &self->rule->names);
    g_autofree char *text =
        g_strdup_printf("; Its last frame costs %u %s.\n%s", self->worst, cost->unit, script_text);
    cost->worst_frame = CC_OPTIONAL_INT(self->worst_run->frame_count);
    cost->worst_script =
        g_build_filename(self->run->results->output_directory, CC_WORST_SCRIPT_FILE, nullptr);
    return cc_output_write(cost->worst_script, text, -1, error);
}

static bool add_cycle_results(const cost_run *self, GError **error) {
    g_autoptr(cc_arena) arena = cc_arena_new(error);
    cc_profile_result profile = {};
    if (!arena || !cc_profile_last_frame(self->rule, self->level, self->worst_run, arena, &profile, error))
        return false;
    cc_cost_output_add_routines(self->check, profile.routines, profile.routine_count);
    cc_cost_output_add_raster(self->check, is_z80(self));
    const uint32_t budget = self->options->budget;
    if (budget)
        self->check->cost->budget = CC_OPTIONAL_INT(budget);
    if (budget && self->worst > budget)
        cc_check_set_failed(self->check, CC_REASON_OVER_BUDGET,
                            "the worst frame takes %u %s, over the budget of %u", self->worst,
                            self->check->cost->unit, budget);
    return true;
}

static bool add_host_time(const cost_run *self, GError **error) {
    const cc_script *source = self->options->script ? self->options->script : self->worst_run;
    g_autoptr(cc_script) completed_frames = cc_script_new(source->buttons, self->costs->len);
    double nanoseconds = 0;
    if (!cc_measure_host_time(self->rule, self->level, completed_frames, &nanoseconds, error))
        return false;
    self->check->cost->host_ns = CC_OPTIONAL_DOUBLE(cc_round_to_tenths(nanoseconds));
    cc_check_add_note(self->check, "these are work counts and host time, not cycles; --cpu gives cycles");
    return true;
}

static bool add_results(cost_run *self, GError **error) {
    if (!self->worst_run || !self->costs->len) {
        cc_check_set_inconclusive(self->check, CC_REASON_NOTHING_CHECKED,
                                  "no frame completed, so nothing was measured");
        return true;
    }
    if (!counts_cycles(self) && !cc_stored_map_has_observable_reads(&self->rule->instance.map)) {
        cc_check_add_note(self->check,
                          "no cells were counted: the adapter calls neither cc_store_map nor cc_read");
        return add_host_time(self, error);
    }
    cc_cost_output_add_frame_plot(self->check,
                                  self->options->script ? "Cost by frame" : "Cost by frame, up to the worst",
                                  &g_array_index(self->costs, uint32_t, 0), self->costs->len);
    cc_cost_output_add_statistics(self->check, self->statistics);
    const int64_t searched_worst = self->check->cost->worst.value;
    if (searched_worst != self->worst)
        cc_check_set_inconclusive(self->check, CC_REASON_NOT_REPRODUCED,
                                  "the worst frame cost %jd %s in the search, but %u when it was replayed",
                                  (intmax_t)searched_worst, self->check->cost->unit, self->worst);
    else if (counts_cycles(self) && !self->worst)
        cc_check_set_inconclusive(self->check, CC_REASON_NOTHING_CHECKED,
                                  "no frame reached the code that 'count' names");
    return write_worst_script(self, error) &&
           (counts_cycles(self) ? add_cycle_results : add_host_time)(self, error);
}

bool cc_measure_mover_cost(cc_run *run, cc_rule *rule, const cc_level *level, const cc_cost_options *options,
                           GError **error) {
    if (!cc_rule_check_level(rule, level, error))
        return false;
    if (options->budget && !cc_rule_has_capability(rule, CC_CAPABILITY_CYCLE_COUNT))
        return cc_fail(error, "--budget is in cycles, so it requires --cpu or a binary");
    g_autoptr(cc_cost_statistics) statistics =
        cc_cost_statistics_new(rule, level, options->script ? 1 : run->budget.jobs, error);
    cost_run self = {run, rule, level, options, .statistics = statistics};
    const bool ok = statistics &&
                    (options->script ? measure_given_script : measure_reachable_frames)(&self, error) &&
                    add_results(&self, error);
    if (ok)
        cc_cost_output_set_headline(&run->results->headline, self.check);
    cc_script_free(self.worst_run);
    g_clear_pointer(&self.costs, g_array_unref);
    return ok;
}
