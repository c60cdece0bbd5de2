// A bounded search of one level for a violation of one property.
#include "search/explore/property_search.h"

#include "search/explore/search.h"
#include "sim/process/deadline.h"

#include <math.h>
#include <string.h>

// MAX_EXACT_STEPS and MAX_BURSTS make the result the same on every machine. MAX_SEARCH_TIME_S applies only to
// slow rules.
constexpr uint64_t MAX_EXACT_STEPS = 1 << 18;
constexpr uint64_t MAX_BURSTS = 20000;
constexpr double MAX_SEARCH_TIME_S = 2;
constexpr double DEADLINE_SHARE = 0.25; // fraction of the remaining time for each of the two searches

// Moves a counterexample of the property of `stored` from `found` to `result`, preferably of the same group.
static void select_counterexample(cc_search_result *found, const cc_alarm *stored,
                                  cc_property_search_result *result) {
    cc_counterexample *selected = nullptr;
    for (uint32_t i = 0; found->counterexamples && i < found->counterexamples->len; i++) {
        cc_counterexample *candidate = &g_array_index(found->counterexamples, cc_counterexample, i);
        if (candidate->alarm.property == stored->property &&
            (!selected || cc_alarm_is_same_group(&candidate->alarm, stored)))
            selected = candidate;
    }
    if (selected) {
        result->alarm = selected->alarm;
        result->script = g_steal_pointer(&selected->script);
    }
}

static bool run_searches(cc_search *search, const cc_alarm *stored, cc_property_search_result *result,
                         GError **error) {
    const double share_s = DEADLINE_SHARE * cc_deadline_get_remaining_s();
    const double time_s = fmin(share_s, MAX_SEARCH_TIME_S);
    const bool is_trapped = stored->property == CC_TRAPPED;
    if (is_trapped)
        cc_search_set_limits(search, cc_deadline_is_set() ? 2 * share_s : 0, 0);
    else
        cc_search_set_limits(search, time_s, MAX(MAX_EXACT_STEPS >> search->rule->button_count, 1));
    g_auto(cc_search_result) exact = {};
    if (!cc_run_exact_search(search, &exact, error))
        return false;
    select_counterexample(&exact, stored, result);
    result->is_complete = cc_search_result_is_complete(&exact);
    result->is_conclusive = result->is_complete;
    if (result->script || result->is_complete || is_trapped)
        return true;
    cc_search_set_limits(search, time_s, MAX_BURSTS);
    g_auto(cc_search_result) archive = {};
    if (!cc_run_archive_search(search, &archive, error))
        return false;
    select_counterexample(&archive, stored, result);
    const bool is_cut_by_deadline = archive.stop_reason == CC_STOP_TIMEOUT && time_s < MAX_SEARCH_TIME_S;
    result->is_conclusive =
        archive.frames && !is_cut_by_deadline && archive.stop_reason != CC_STOP_WORKER_DIED;
    return true;
}

bool cc_search_for_property(const cc_budget *budget, cc_rule *rule, const cc_level *level,
                            const cc_alarm *stored, cc_property_search_result *result, GError **error) {
    // A finding's level is not one of the project's, so this search must not satisfy any cc_reach claim.
    uint8_t *reached = rule->claim_count ? rule->instance.link->reached : nullptr;
    g_autofree uint8_t *previously_reached = g_memdup2(reached, rule->claim_count);
    cc_search search = cc_search_from_budget(budget, rule, level);
    search.jobs = stored->property == CC_TRAPPED ? budget->jobs : 1;
    *result = (cc_property_search_result){};
    const bool ok = run_searches(&search, stored, result, error);
    if (reached)
        memcpy(reached, previously_reached, rule->claim_count);
    return ok;
}
