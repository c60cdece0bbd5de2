// The result of running one test case of any type.
#pragma once

#include "oracles/alarm.h"
#include "sim/rule/rule.h"

/// A step is a frame, an operation or a query. Contains no pointers, so it can be stored in shared memory.
typedef struct cc_case_outcome {
    char rejection[CC_DETAIL_SIZE]; // the rule's reason for rejecting the level, or empty
    uint32_t step_count;            // number of steps started; below the case's total after an early end
    cc_properties violated;         // mask of the properties that any step violated
    cc_properties last_violated;    // properties that the last step violated; maintained only for scripts
    bool has_moved;                 // the body left its start position; maintained only with `tracks_motion`
    bool is_timed_out;              // the deadline stopped the run early
    int64_t stop_time_us; // monotonic time at which to stop; 0 until a poll finds the deadline passed
    cc_alarm last[CC_PROPERTY_COUNT]; // the latest alarm of each property in `violated`
    cc_alarm_groups groups;
} cc_case_outcome;

/// Resets `outcome`. The alarm arrays are not zeroed, because a fuzzer calls this for every case.
static inline void cc_case_outcome_reset(cc_case_outcome *outcome) {
    *outcome->rejection = 0;
    outcome->stop_time_us = 0;
    outcome->has_moved = outcome->is_timed_out = false;
    outcome->step_count = outcome->violated = outcome->last_violated = outcome->groups.count = 0;
}

/// Returns whether the run of `outcome` must stop. Call after each step of a run that stops at the deadline.
/// A grace period of 0.5 s allows a case of typical length to complete even if it starts late.
bool cc_case_outcome_poll_deadline(cc_case_outcome *outcome);

/// Records `alarm` in `outcome`. Returns the index of the alarm's group.
uint32_t cc_case_outcome_add_alarm(cc_case_outcome *outcome, const cc_alarm *alarm);

/// Records that `load` rejected the level with `reason`, which may be empty.
void cc_case_outcome_set_rejection(cc_case_outcome *outcome, const char *reason);

/// Sets `error` and returns false if `rule` rejected `level` in the run that produced `outcome`.
[[nodiscard]] bool cc_case_outcome_check_accepted(const cc_case_outcome *outcome, const cc_rule *rule,
                                                  const cc_level *level, GError **error);

/// Returns the `crash` alarm for a worker that terminated abnormally during the last step of `outcome`.
cc_alarm cc_case_outcome_make_termination_alarm(const cc_case_outcome *outcome, const char *signature,
                                                const char *description);
