// Runs a list of pure queries on a mover.
#include "search/replay/queries/query_runner.h"

#include "oracles/step_oracle.h"
#include "search/replay/simulation.h"
#include "sim/process/isolated.h"

typedef struct query_runner {
    const cc_query_job *job;
    cc_case_outcome *outcome;
    cc_step_oracle oracle;
} query_runner;

static void record_alarm(const query_runner *self, cc_alarm alarm) {
    alarm.frames = self->outcome->step_count;
    if (!(self->job->rule->off & CC_BIT(alarm.property)))
        cc_case_outcome_add_alarm(self->outcome, &alarm);
}

static void record_faults(const query_runner *self) {
    for (cc_properties violated = cc_rule_fault.violated; violated;)
        record_alarm(self, cc_alarm_from_fault(cc_properties_pop(&violated), 0));
    cc_rule_fault.violated = 0;
}

static void run_queries(void *context) {
    query_runner *self = context;
    const cc_query_job *job = self->job;
    const char *rejection = cc_rule_load(job->rule, job->level);
    if (rejection) {
        cc_case_outcome_set_rejection(self->outcome, rejection);
        return;
    }
    cc_rule_fault.violated =
        0; // assertions in `load` concern the start position, which only script cases check
    while (self->outcome->step_count < job->count) {
        cc_alarm alarm;
        cc_watchdog_reset();
        if (!cc_query_check_result(job->rule->mover, &self->oracle.terrain.pixels,
                                   &job->queries[self->outcome->step_count++], &alarm))
            record_alarm(self, alarm);
        record_faults(self);
    }
}

void cc_queries_run(const cc_query_job *job, cc_case_outcome *outcome) {
    const cc_rule *rule = job->rule;
    query_runner self = {.job = job, .outcome = outcome};
    cc_case_outcome_reset(outcome);
    cc_rule_fault.violated = 0;
    cc_step_oracle_init(&self.oracle, job->level, &rule->contract, rule->off, rule->mover->glyph_at);
    cc_run_guarded(run_queries, &self);
    record_faults(&self);
    cc_step_oracle_clear(&self.oracle);
}

static bool run_in_worker(const void *job, void *outcome, cc_arena *, GError **) {
    cc_queries_run(job, outcome);
    return true;
}

bool cc_queries_run_isolated(const cc_query_job *job, cc_case_outcome *outcome, GError **error) {
    g_autofree char *termination = nullptr;
    if (!cc_run_isolated(
            &(cc_isolated_call){run_in_worker, job, outcome, sizeof *outcome, .termination = &termination},
            error))
        return false;
    if (termination) {
        const cc_alarm alarm = cc_case_outcome_make_termination_alarm(outcome, CC_DIED, termination);
        cc_case_outcome_add_alarm(outcome, &alarm);
    }
    return cc_case_outcome_check_accepted(outcome, job->rule, job->level, error);
}
