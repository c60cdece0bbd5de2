// The verdict computed from a set of results.
#include "reports/model/results.h"

#include <criterion/criterion.h>

static cc_finding *add_finding(cc_results *results) {
    const cc_alarm alarm = cc_alarm_make(CC_IN_WALL, 1);
    cc_finding *finding = cc_finding_new(&alarm);
    finding->settings = (cc_finding_settings){.rule = g_strdup("slope"), .name = g_strdup("slope")};
    cr_assert(cc_results_add_finding(results, finding, nullptr));
    return finding;
}

Test(verdict, a_pass_needs_a_check) {
    g_autoptr(cc_results) results = cc_results_new(nullptr);
    cr_assert_eq(cc_results_get_verdict(results), CC_INCONCLUSIVE);
    cc_results_add_check(results, CC_SEARCH_EXPLORE, "slope", "hills.map");
    cr_assert_eq(cc_results_get_verdict(results), CC_PASS);
}

Test(verdict, one_inconclusive_check_prevents_a_pass_but_not_a_failure) {
    g_autoptr(cc_results) results = cc_results_new(nullptr);
    cc_check *cost = cc_results_add_check(results, CC_SEARCH_COST, "slope", "hills.map");
    cc_check *explore = cc_results_add_check(results, CC_SEARCH_EXPLORE, "slope", "hills.map");
    cc_check_set_inconclusive(explore, CC_REASON_INCOMPLETE, "--time ran out");
    cr_assert_eq(cc_results_get_verdict(results), CC_INCONCLUSIVE);
    cc_check_set_failed(cost, CC_REASON_OVER_BUDGET, "the worst frame is over --budget");
    cr_assert_eq(cc_results_get_verdict(results), CC_FAIL);
}

Test(verdict, only_a_new_finding_fails) {
    g_autoptr(cc_results) results = cc_results_new(nullptr);
    cc_results_add_check(results, CC_SEARCH_EXPLORE, "slope", "hills.map");
    cc_finding *finding = add_finding(results);
    cr_assert_eq(cc_results_get_verdict(results), CC_FAIL);
    finding->is_known = true;
    cr_assert_eq(cc_results_get_verdict(results), CC_PASS);
}
