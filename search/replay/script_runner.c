// Runs one script on one level.
#include "search/replay/script_runner.h"

#include "oracles/error_distance.h"
#include "oracles/filter_oracle.h"
#include "sim/process/isolated.h"

#include <stdlib.h>
#include <string.h>

typedef struct script_runner {
    const cc_script_job *job;
    cc_case_outcome *outcome;
    cc_simulation simulation;
    uint32_t next_expectation;
    cc_snapshots *snapshots;
    uint32_t *body_hashes; // body hash of each frame, for the determinism check; or nullptr
    uint32_t body_hash_count;
    double start_x, start_y; // initial position of the body, for `tracks_motion`
    GError **error;
    bool failed;
} script_runner;

static void record_alarm(script_runner *self, cc_alarm *alarm) {
    cc_case_outcome *outcome = self->outcome;
    if (!self->job->skips_details)
        cc_alarm_set_exact_position(alarm, &self->simulation.body);
    if (alarm->frames >= outcome->step_count)
        outcome->last_violated |= CC_BIT(alarm->property);
    cc_case_outcome_add_alarm(outcome, alarm);
}

// A violation that continues from the previous frame keeps the signature of its first frame.
static void record_step(script_runner *self, cc_properties violated, cc_properties violated_before) {
    const cc_simulation *simulation = &self->simulation;
    while (violated) {
        const cc_property property = cc_properties_pop(&violated);
        const bool is_continuation =
            violated_before & CC_BIT(property) && !(cc_rule_fault.violated & CC_BIT(property));
        if (is_continuation && self->job->skips_details) {
            self->outcome->last_violated |= CC_BIT(property);
            continue;
        }
        cc_alarm alarm = cc_simulation_make_alarm(simulation, property);
        if (is_continuation)
            memcpy(alarm.signature, self->outcome->last[property].signature, sizeof alarm.signature);
        if (!self->job->skips_details)
            cc_alarm_measure_error(&alarm, &simulation->oracle.terrain, &simulation->body, simulation->pose);
        record_alarm(self, &alarm);
    }
}

// Checks all expectations that have the same frame as `next_expectation`, and advances past them.
static void check_expectation_line(script_runner *self) {
    const cc_script *script = self->job->script;
    const cc_simulation *simulation = &self->simulation;
    cc_alarm alarm = cc_alarm_make(CC_EXPECTATION, script->expectations[self->next_expectation].frame_count);
    for (; self->next_expectation < script->expectation_count; self->next_expectation++) {
        const cc_expectation *expected = &script->expectations[self->next_expectation];
        if (expected->frame_count != alarm.frames)
            break;
        const int32_t actual = cc_simulation_get_value(simulation, expected->subject);
        if (actual == expected->value)
            continue;
        const size_t used = strlen(alarm.detail);
        g_snprintf(alarm.detail + used, sizeof alarm.detail - used, "%s%s is %d, not %d",
                   used ? ", and " : "",
                   cc_expectation_get_subject_name(expected->subject, &simulation->rule->names), actual,
                   expected->value);
        if (expected->subject <= CC_EXPECT_Y)
            alarm.error_px = MAX(alarm.error_px, abs(actual - expected->value));
    }
    if (!*alarm.detail || simulation->rule->off & CC_BIT(CC_EXPECTATION))
        return;
    alarm.x = cc_simulation_get_value(simulation, CC_EXPECT_X);
    alarm.y = cc_simulation_get_value(simulation, CC_EXPECT_Y);
    g_snprintf(alarm.signature, sizeof alarm.signature, "frame-%u", alarm.frames);
    record_alarm(self, &alarm);
}

static void check_expectations(script_runner *self, uint32_t frames) {
    const cc_script *script = self->job->script;
    while (self->next_expectation < script->expectation_count &&
           script->expectations[self->next_expectation].frame_count <= frames)
        check_expectation_line(self);
}

static uint32_t hash_body(const cc_body *body) {
    uint64_t words[4];
    memcpy(words, body, sizeof words); // x, y, w and h
    uint64_t hash = body->flags;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = (hash ^ words[i] ^ hash >> 29) * 0x9E3779B97F4A7C15u;
    return (uint32_t)(hash >> 32);
}

static void finish_frame(script_runner *self, cc_properties violated) {
    check_expectations(self, self->simulation.frames);
    const cc_body *body = &self->simulation.body;
    if (self->job->tracks_motion)
        self->outcome->has_moved |= body->x != self->start_x || body->y != self->start_y;
    if (self->body_hashes)
        self->body_hashes[self->body_hash_count++] = hash_body(body);
    if (self->job->on_frame)
        self->job->on_frame(self->job->context, &self->simulation, violated | self->outcome->last_violated);
}

static bool start_simulation(script_runner *self) {
    cc_simulation *simulation = &self->simulation;
    const char *rejection = cc_simulation_start(simulation);
    if (rejection) {
        cc_case_outcome_set_rejection(self->outcome, rejection);
        return false;
    }
    if (simulation->bad_spawn) {
        record_step(self, CC_BIT(CC_BAD_SPAWN), 0);
        if (self->job->on_frame && cc_step_oracle_is_foot_inside(&simulation->oracle, simulation->pose))
            self->job->on_frame(self->job->context, simulation, CC_BIT(CC_BAD_SPAWN));
        return false;
    }
    record_step(self, cc_rule_fault.violated, 0);
    cc_alarm alarm;
    if (!self->job->skips_details &&
        !cc_filter_check_masks(&simulation->rule->mover->filter, simulation->rule->off, &alarm))
        record_alarm(self, &alarm);
    if (self->body_hashes && !simulation->rule->is_sanitized) {
        self->snapshots = cc_snapshots_new(&simulation->rule->instance.layout, self->error);
        self->failed = !self->snapshots;
    }
    self->start_x = simulation->body.x;
    self->start_y = simulation->body.y;
    finish_frame(self, 0);
    return !self->failed;
}

static void run_first_pass(void *context) {
    script_runner *self = context;
    const cc_script *script = self->job->script;
    cc_simulation *simulation = &self->simulation;
    cc_case_outcome *outcome = self->outcome;
    if (!start_simulation(self))
        return;
    const cc_step_hooks *hooks = self->job->step_hooks;
    const bool has_frame_work = self->body_hashes || self->job->on_frame || script->expectation_count ||
                                self->job->tracks_motion || self->job->stops_at_deadline;
    while (simulation->frames < script->frame_count &&
           !cc_step_oracle_is_terminal(&simulation->oracle, simulation->pose)) {
        const cc_properties violated_before = outcome->last_violated;
        outcome->last_violated = 0;
        outcome->step_count++;
        const uint32_t buttons = script->buttons[simulation->frames];
        const cc_properties violated =
            hooks ? cc_simulation_step_with_hooks(simulation, buttons, hooks, self->job->context)
                  : cc_simulation_step(simulation, buttons);
        if (violated)
            record_step(self, violated, violated_before);
        if (!has_frame_work)
            continue;
        finish_frame(self, violated);
        if (self->job->stops_at_deadline && simulation->frames < script->frame_count &&
            cc_case_outcome_poll_deadline(outcome))
            return;
    }
    check_expectations(self,
                       UINT32_MAX); // after an early end, the remaining expectations check the final state
}

static void run_second_pass(void *context) {
    script_runner *self = context;
    cc_simulation *simulation = &self->simulation;
    simulation->frames = 0;
    if (self->snapshots)
        cc_snapshot_rewind(self->snapshots);
    else
        cc_rule_load(simulation->rule, self->job->level);
    cc_stored_map_set_observer(&simulation->rule->instance.map, nullptr, nullptr);
    for (;; simulation->frames++) {
        cc_rule_observe(simulation->rule, &simulation->body);
        cc_pose_from_body(&simulation->body, simulation->pose);
        if (hash_body(&simulation->body) != self->body_hashes[simulation->frames])
            cc_fault_abort(CC_NONDETERMINISTIC, "body-differs", "the body differs in the second run");
        if (simulation->frames + 1 == self->body_hash_count)
            return;
        cc_watchdog_reset();
        if (self->job->stops_at_deadline && cc_case_outcome_poll_deadline(self->outcome))
            return;
        simulation->rule->mover->step(self->job->script->buttons[simulation->frames]);
    }
}

static void check_determinism(script_runner *self) {
    if (self->snapshots && !cc_snapshots_check_constants(self->snapshots, self->error)) {
        g_prefix_error(self->error, "%s: ", self->simulation.rule->spec->argument);
        self->failed = true;
    } else if (!(self->simulation.rule->off & CC_BIT(CC_NONDETERMINISTIC)) &&
               !cc_run_guarded(run_second_pass, self)) {
        cc_alarm alarm = cc_alarm_make(CC_NONDETERMINISTIC, self->simulation.frames);
        g_strlcpy(
            alarm.detail,
            "a second run from the same snapshot diverged, so some state is outside the snapshot: rand, "
            "the clock, a library's memory or an uninitialised local",
            sizeof alarm.detail);
        alarm.x = cc_simulation_get_value(&self->simulation, CC_EXPECT_X);
        alarm.y = cc_simulation_get_value(&self->simulation, CC_EXPECT_Y);
        record_alarm(self, &alarm);
    }
}

bool cc_script_run(const cc_script_job *job, cc_case_outcome *outcome, GError **error) {
    script_runner self; // not zeroed: the struct is large, and a fuzzer runs a million scripts a second
    self.job = job;
    self.outcome = outcome;
    self.error = error;
    self.next_expectation = self.body_hash_count = 0;
    self.failed = false;
    self.snapshots = nullptr;
    self.body_hashes =
        job->checks_determinism ? g_new(uint32_t, (size_t)job->script->frame_count + 1) : nullptr;
    self.simulation.body.x = self.simulation.body.y = self.simulation.body.w = self.simulation.body.h =
        0; // the box is zero until the body is observed
    cc_case_outcome_reset(outcome);
    cc_simulation_init(&self.simulation, job->rule, job->level);
    if (!cc_run_guarded(run_first_pass, &self)) {
        cc_alarm fault = cc_simulation_make_fault_alarm(&self.simulation);
        if (!(job->rule->off & CC_BIT(fault.property)))
            record_alarm(&self, &fault);
    } else if (self.body_hash_count && !self.failed && !outcome->is_timed_out) {
        check_determinism(&self);
    }
    cc_simulation_clear(&self.simulation);
    cc_snapshots_free(self.snapshots);
    g_free(self.body_hashes);
    return !self.failed;
}

static bool run_in_worker(const void *job, void *outcome, cc_arena *, GError **error) {
    return cc_script_run(job, outcome, error);
}

bool cc_script_run_isolated(const cc_script_job *job, cc_case_outcome *outcome, GError **error) {
    g_autofree char *termination = nullptr;
    if (!cc_run_isolated(&(cc_isolated_call){.job = run_in_worker,
                                             .arguments = job,
                                             .result = outcome,
                                             .result_size = sizeof *outcome,
                                             .termination = &termination},
                         error))
        return false;
    if (termination) {
        const cc_alarm alarm = cc_case_outcome_make_termination_alarm(outcome, CC_DIED, termination);
        outcome->last_violated |= CC_BIT(CC_CRASH);
        cc_case_outcome_add_alarm(outcome, &alarm);
    }
    return cc_rule_check_integrity(job->rule, error) &&
           cc_case_outcome_check_accepted(outcome, job->rule, job->level, error);
}
