// The case type of a mover's pure queries: a level and a list of queries.
#include "search/replay/queries/query_list_case.h"

#include "search/replay/mover_evidence.h"
#include "search/replay/queries/query_runner.h"
#include "search/replay/queries/query_text.h"
#include "search/replay/shrink_budget.h"
#include "sim/level/text_map.h"

#include <string.h>

// MAX_SHRINK_WORK is a query count. A hang costs a full watchdog timeout, so it counts as HANG_WORK queries
// and only a few hangs are allowed.
constexpr uint64_t MAX_SHRINK_WORK = 100000;
constexpr uint64_t HANG_WORK = MAX_SHRINK_WORK / 4;

static bool parse_case(const cc_finding *finding, const cc_rule *rule, cc_test_case *test_case,
                       GError **error) {
    int32_t line = 0;
    const char *file = cc_finding_get_origin(finding, &finding->input, &line);
    test_case->level = cc_finding_parse_level(finding, rule, error);
    GArray *queries =
        test_case->level ? cc_queries_parse(finding->input.text, file, line, rule, error) : nullptr;
    if (!queries)
        return false;
    test_case->query_count = queries->len;
    test_case->queries = (void *)g_array_free(queries, false);
    return true;
}

static void format_case(const cc_test_case *test_case, const cc_rule *, cc_finding *finding) {
    g_autofree char *level_text = cc_text_map_format(test_case->level);
    g_autofree char *query_text = cc_queries_format(test_case->queries, test_case->query_count);
    cc_finding_set_case(finding, CC_CASE_QUERIES, level_text, query_text);
}

static bool run_case(const cc_test_case *test_case, cc_rule *rule, cc_case_run_options,
                     cc_case_result *result, GError **error) {
    const cc_query_job job = {rule, test_case->level, test_case->queries, test_case->query_count};
    return cc_queries_run_isolated(&job, &result->common, error);
}

// Tries removing each query, from the last to the first. The level is unchanged.
static bool shrink_case(const cc_test_case *test_case, cc_rule *rule, cc_alarm *alarm, cc_test_case *shrunk,
                        GError **) {
    cc_shrink_budget budget = {.max_work = MAX_SHRINK_WORK, .hang_work = HANG_WORK};
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    uint32_t count = test_case->query_count;
    cc_query *queries = g_memdup2(test_case->queries, count * sizeof *queries);
    for (uint32_t index = count; index-- > 0 && !cc_shrink_budget_is_exhausted(&budget);) {
        const cc_query removed = queries[index];
        const size_t tail_size = (count - index - 1) * sizeof *queries;
        memmove(&queries[index], &queries[index + 1], tail_size);
        cc_queries_run(&(cc_query_job){rule, test_case->level, queries, count - 1}, outcome);
        const cc_alarm *raised = cc_shrink_check_candidate(&budget, count, outcome, alarm);
        if (raised) {
            *alarm = *raised;
            count--;
        } else {
            memmove(&queries[index + 1], &queries[index], tail_size);
            queries[index] = removed;
        }
    }
    shrunk->level = cc_level_copy(test_case->level);
    shrunk->queries = queries;
    shrunk->query_count = count;
    return true;
}

// Returns the alarm of the last group with the property of `stored`. If the queries now violate only other
// properties, returns the alarm of the first group, so that the replay still fails.
static const cc_alarm *find_alarm(const cc_case_outcome *outcome, const cc_alarm *stored) {
    const cc_alarm_groups *groups = &outcome->groups;
    for (uint32_t i = groups->count; i-- > 0;)
        if (i == 0 || groups->alarms[i].property == stored->property)
            return &groups->alarms[i];
    return nullptr;
}

static bool collect_evidence(const cc_test_case *test_case, cc_rule *rule, const cc_case_result *,
                             cc_finding *finding, GError **) {
    const uint32_t query_number = finding->alarm.frames; // 0 if `load` failed
    g_assert(query_number <= test_case->query_count);
    if (query_number)
        cc_set_box_evidence(rule, cc_query_get_pixels(&test_case->queries[query_number - 1]), finding);
    return true;
}

const cc_case_type cc_query_list_case_type = {
    .parse = parse_case,
    .format = format_case,
    .run = run_case,
    .shrink = shrink_case,
    .find_alarm = find_alarm,
    .collect_evidence = collect_evidence,
};
