// The result of running one test case of any type.
#include "search/replay/outcome.h"

#include "sim/process/deadline.h"

constexpr int64_t GRACE_PERIOD_US = G_USEC_PER_SEC / 2;

bool cc_case_outcome_poll_deadline(cc_case_outcome *outcome) {
    if (!cc_deadline_has_passed())
        return false;
    if (!outcome->stop_time_us)
        outcome->stop_time_us = g_get_monotonic_time() + GRACE_PERIOD_US;
    outcome->is_timed_out = g_get_monotonic_time() >= outcome->stop_time_us;
    return outcome->is_timed_out;
}

uint32_t cc_case_outcome_add_alarm(cc_case_outcome *outcome, const cc_alarm *alarm) {
    g_assert(alarm->property < CC_PROPERTY_COUNT);
    outcome->violated |= CC_BIT(alarm->property);
    outcome->last[alarm->property] = *alarm;
    return cc_alarm_groups_add(&outcome->groups, alarm);
}

void cc_case_outcome_set_rejection(cc_case_outcome *outcome, const char *reason) {
    g_strlcpy(outcome->rejection, *reason ? reason : "it gave no reason", sizeof outcome->rejection);
}

bool cc_case_outcome_check_accepted(const cc_case_outcome *outcome, const cc_rule *rule,
                                    const cc_level *level, GError **error) {
    return !*outcome->rejection || cc_fail(error, "%s:1: %s declined this level: %s", level->name,
                                           rule->spec->name, outcome->rejection);
}

cc_alarm cc_case_outcome_make_termination_alarm(const cc_case_outcome *outcome, const char *signature,
                                                const char *description) {
    cc_alarm alarm = cc_alarm_make(CC_CRASH, outcome->step_count);
    cc_alarm_set_signature(&alarm, signature);
    g_strlcpy(alarm.detail, description, sizeof alarm.detail);
    return alarm;
}
