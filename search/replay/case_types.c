// The table of case types.
#include "search/replay/case_types.h"

#include "search/replay/operations/sequence_case.h"
#include "search/replay/queries/query_list_case.h"
#include "search/replay/script_case.h"

const cc_case_type *cc_get_case_type(cc_case_kind kind) {
    static const cc_case_type *const types[] = {
        [CC_CASE_SCRIPT] = &cc_script_case_type,
        [CC_CASE_OPERATIONS] = &cc_sequence_case_type,
        [CC_CASE_QUERIES] = &cc_query_list_case_type,
    };
    static_assert(G_N_ELEMENTS(types) == CC_CASE_KIND_COUNT);
    g_assert(kind < CC_CASE_KIND_COUNT);
    return types[kind];
}

cc_test_case *cc_test_case_parse(const cc_finding *finding, const cc_rule *rule, GError **error) {
    g_autoptr(cc_test_case) test_case = cc_test_case_new(finding->case_kind);
    return cc_get_case_type(finding->case_kind)->parse(finding, rule, test_case, error)
               ? g_steal_pointer(&test_case)
               : nullptr;
}

void cc_test_case_format(const cc_test_case *test_case, const cc_rule *rule, cc_finding *finding) {
    cc_get_case_type(test_case->kind)->format(test_case, rule, finding);
}

cc_test_case *cc_test_case_shrink(const cc_test_case *test_case, cc_rule *rule, cc_alarm *alarm,
                                  GError **error) {
    g_autoptr(cc_test_case) shrunk = cc_test_case_new(test_case->kind);
    const uint64_t alarm_count = alarm->count;
    const bool ok = cc_get_case_type(test_case->kind)->shrink(test_case, rule, alarm, shrunk, error);
    alarm->count = alarm_count;
    return ok ? g_steal_pointer(&shrunk) : nullptr;
}
