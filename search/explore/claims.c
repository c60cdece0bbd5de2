// Reports and reproduces the reachability claims that no run satisfied.
#include "search/explore/claims.h"

#include "search/explore/search.h"
#include "search/replay/confirm.h"
#include "sim/process/deadline.h"

#include <string.h>

bool cc_has_claims(const cc_rule *rule) {
    return rule->claim_count && !(rule->off & CC_BIT(CC_ASSERTION));
}

// Returns the index of the first cc_reach call with the text `claim`; several calls may have the same text.
// Returns -1 if there is no such call or any of them was reached.
static int32_t find_unreached_claim(const cc_rule *rule, const char *claim) {
    const cc_link *link = rule->instance.link;
    int32_t first = -1;
    for (int32_t i = (int32_t)rule->claim_count - 1; i >= 0; i--) {
        if (!g_str_equal(link->claims[i], claim))
            continue;
        if (link->reached[i])
            return -1;
        first = i;
    }
    return first;
}

static bool are_all_checks_exhaustive(const cc_results *results, size_t first_check) {
    for (size_t i = first_check; i < results->checks->len; i++)
        if (!cc_results_get_check(results, i)->is_exhaustive.value)
            return false;
    return true;
}

static bool report_unreached_claim(cc_run *run, cc_check *check, cc_rule *rule, const cc_level *level,
                                   const char *claim, GError **error) {
    cc_alarm alarm = cc_alarm_make(CC_ASSERTION, 0);
    g_snprintf(alarm.detail, sizeof alarm.detail, "no input reaches this: %s", claim);
    cc_alarm_set_claim_signature(&alarm, claim);
    alarm.x = level->start_x;
    alarm.y = level->start_y;
    cc_finding *finding = cc_run_new_finding(check, rule, &alarm);
    finding->settings.unreached_claim = g_strdup(claim);
    cc_finding_set_script(finding, rule, level, &(cc_script){});
    return cc_confirm_finding(run, check, rule, finding, error);
}

bool cc_check_claims(cc_run *run, cc_rule *rule, size_t first_check, const cc_level *level, GError **error) {
    if (!cc_has_claims(rule))
        return true;
    g_assert(first_check < run->results->checks->len);
    const bool is_exhaustive = are_all_checks_exhaustive(run->results, first_check);
    cc_check *check = cc_results_get_check(run->results, run->results->checks->len - 1);
    for (uint32_t i = 0; i < rule->claim_count; i++) {
        const char *claim = rule->instance.link->claims[i];
        if (find_unreached_claim(rule, claim) != (int32_t)i)
            continue;
        if (is_exhaustive && !report_unreached_claim(run, check, rule, level, claim, error))
            return false;
        if (!is_exhaustive && !cc_check_is_inconclusive(check))
            cc_check_set_inconclusive(check, CC_REASON_INCOMPLETE, "no sampled run reaches this: %s", claim);
    }
    return true;
}

bool cc_reproduce_unreached(const cc_budget *budget, cc_rule *rule, const cc_level *level, const char *claim,
                            bool *is_unreached, GError **error) {
    uint8_t *reached = rule->instance.link->reached;
    g_autofree uint8_t *previously_reached = g_memdup2(reached, rule->claim_count);
    memset(reached, 0, rule->claim_count);
    g_auto(cc_search_result) result = {};
    cc_search search = cc_search_from_budget(budget, rule, level);
    cc_search_set_limits(&search, cc_deadline_is_set() ? budget->time_s : 0, 0);
    const bool ok = cc_run_exact_search(&search, &result, error);
    *is_unreached = find_unreached_claim(rule, claim) >= 0;
    for (uint32_t i = 0; i < rule->claim_count; i++)
        reached[i] |= previously_reached[i];
    return ok && (!*is_unreached || cc_search_result_require_complete(&result, level, error));
}
