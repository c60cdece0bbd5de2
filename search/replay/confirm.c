// Confirms a finding by replaying it in a new process.
#include "search/replay/confirm.h"

#include "search/replay/case_types.h"
#include "sim/process/deadline.h"

static bool require_replayers(const cc_run *run, const cc_finding *finding, GError **error) {
    return run->replayers ||
           cc_fail(
               error,
               "this %s finding needs a search or a sanitized build; reproduce it with 'clipcheck replay'",
               cc_property_get_name(finding->alarm.property));
}

// Reproduces `trapped` and unreached claims by a search, because they quantify over every run from a state.
static bool reproduce_by_search(const cc_run *run, cc_rule *rule, const cc_test_case *test_case,
                                cc_finding *finding, bool *reproduced, GError **error) {
    const char *claim = finding->settings.unreached_claim;
    if (!test_case->script || (finding->alarm.property != CC_TRAPPED && !claim))
        return true;
    if (!require_replayers(run, finding, error))
        return false;
    return claim ? run->replayers->unreached(&run->budget, rule, test_case->level, claim, reproduced, error)
                 : run->replayers->trapped(&run->budget, rule, test_case->level, test_case->script,
                                           &finding->alarm, reproduced, error);
}

bool cc_finding_reproduce(const cc_run *run, cc_rule *rule, cc_finding *finding, bool *reproduced,
                          GError **error) {
    if (finding->settings.needs_sanitizers && !rule->is_sanitized)
        return require_replayers(run, finding, error) &&
               run->replayers->sanitized(rule, finding, reproduced, error);
    const cc_case_type *type = cc_get_case_type(finding->case_kind);
    g_autoptr(cc_test_case) test_case = cc_test_case_parse(finding, rule, error);
    g_autofree cc_case_result *result = g_new(cc_case_result, 1);
    if (!test_case || !type->run(test_case, rule,
                                 (cc_case_run_options){.checks_determinism =
                                                           finding->alarm.property == CC_NONDETERMINISTIC},
                                 result, error))
        return false;
    const cc_alarm *alarm = type->find_alarm(&result->common, &finding->alarm);
    *reproduced = alarm != nullptr;
    if (alarm) {
        const uint64_t alarm_count = finding->alarm.count; // keep the search's count, not this replay's
        finding->alarm = *alarm;
        finding->alarm.count = alarm_count;
    }
    return reproduce_by_search(run, rule, test_case, finding, reproduced, error) &&
           (!*reproduced || type->collect_evidence(test_case, rule, result, finding, error));
}

void cc_check_note_deadline(cc_check *check) {
    static const char note[] = "--time ran out, so findings may not be minimal, and further groups of a "
                               "violated property may be missing";
    if (!cc_deadline_has_passed())
        return;
    CC_FOR_EACH (existing, &check->notes)
        if (g_str_equal(*existing, note))
            return;
    cc_check_add_note(check, "%s", note);
}

bool cc_should_skip_confirmation(const cc_run *run, cc_check *check, const cc_alarm *alarm) {
    if (!cc_deadline_has_passed())
        return false;
    cc_check_note_deadline(check);
    for (size_t i = 0; i < run->results->findings->len; i++) {
        const cc_finding *reported = cc_results_get_finding(run->results, i);
        if (!reported->is_known && reported->alarm.property == alarm->property &&
            !g_strcmp0(reported->settings.name, check->rule) &&
            !g_strcmp0(reported->settings.level, check->level))
            return true;
    }
    return false;
}

bool cc_confirm_finding(cc_run *run, cc_check *check, cc_rule *rule, cc_finding *finding, GError **error) {
    g_autoptr(cc_finding) owned = finding;
    if (cc_should_skip_confirmation(run, check, &finding->alarm))
        return true;
    bool reproduced = false;
    if (!cc_finding_reproduce(run, rule, finding, &reproduced, error))
        return false;
    if (reproduced)
        return cc_results_add_finding(run->results, g_steal_pointer(&owned), error);
    cc_check_set_inconclusive(check, CC_REASON_NOT_REPRODUCED,
                              "the %s violation on frame %u did not reproduce in a new process",
                              cc_property_get_name(finding->alarm.property), finding->alarm.frames);
    return true;
}

bool cc_confirm_script_alarm(cc_run *run, cc_check *check, cc_rule *rule, const cc_level *level,
                             const cc_script *script, const cc_alarm *alarm, bool is_secondary,
                             GError **error) {
    cc_finding *finding = cc_run_new_finding(check, rule, alarm);
    finding->is_secondary = is_secondary;
    cc_finding_set_script(finding, rule, level, script);
    return cc_confirm_finding(run, check, rule, finding, error);
}
