// The case type of a partitioner's run: an operation sequence.
#include "search/replay/operations/sequence_case.h"

#include "reports/model/replay_details.h"
#include "search/replay/operations/partitioner_evidence.h"
#include "search/replay/operations/sequence_shrinker.h"
#include "search/replay/operations/sequence_text.h"

static void format_case(const cc_test_case *test_case, const cc_rule *, cc_finding *finding) {
    cc_sequence prefix = *test_case->sequence;
    prefix.count = MIN(prefix.count, finding->alarm.frames);
    g_autoptr(cc_sequence) stored = cc_sequence_copy(&prefix);
    for (uint32_t i = 0; i < stored->count; i++)
        if (finding->alarm.property != CC_EXPECTATION || i + 1 < stored->count)
            stored->operations[i].expected_mask = 0;
    g_autofree char *text = cc_sequence_format(stored);
    cc_finding_set_case(finding, CC_CASE_OPERATIONS, nullptr, text);
}

static bool parse_case(const cc_finding *finding, const cc_rule *rule, cc_test_case *test_case,
                       GError **error) {
    int32_t line = 0;
    const char *file = cc_finding_get_origin(finding, &finding->input, &line);
    test_case->sequence = cc_sequence_parse(finding->input.text, file, line, rule, error);
    return test_case->sequence != nullptr;
}

static bool run_case(const cc_test_case *test_case, cc_rule *rule, cc_case_run_options options,
                     cc_case_result *result, GError **error) {
    return cc_sequence_run_isolated(rule, test_case->sequence, options.stops_at_deadline, &result->sequence,
                                    error);
}

static bool shrink_case(const cc_test_case *test_case, cc_rule *rule, cc_alarm *alarm, cc_test_case *shrunk,
                        GError **error) {
    g_autoptr(cc_sequence_runner) runner = cc_sequence_runner_new(rule, error);
    if (runner)
        shrunk->sequence = cc_sequence_shrink(runner, rule, test_case->sequence, alarm);
    return runner != nullptr;
}

static const cc_alarm *find_alarm(const cc_case_outcome *outcome, const cc_alarm *stored) {
    const cc_alarm *alarm = cc_alarm_groups_find(&outcome->groups, stored);
    return alarm ? alarm : cc_alarm_groups_find_property(&outcome->groups, stored->property);
}

static bool collect_evidence(const cc_test_case *test_case, cc_rule *rule, const cc_case_result *result,
                             cc_finding *finding, GError **error) {
    const cc_alarm *alarm = find_alarm(&result->common, &finding->alarm);
    g_assert(alarm && alarm->frames <= test_case->sequence->count);
    cc_sequence prefix = *test_case->sequence;
    prefix.count = alarm->frames;
    return cc_collect_partitioner_evidence(
        rule, &prefix, &result->sequence.failing[alarm - result->common.groups.alarms], finding, error);
}

static void summarize_run(const cc_test_case *, const cc_case_result *result, cc_check *check) {
    const cc_sequence_outcome *outcome = &result->sequence;
    const cc_broadphase_counts *counts = &outcome->result_counts;
    g_assert(check->search == CC_SEARCH_REPLAY && !check->replay);
    check->operations = CC_OPTIONAL_INT(outcome->common.step_count);
    check->replay = g_new(cc_replay_details, 1);
    *check->replay = (cc_replay_details){.queries = CC_OPTIONAL_INT(counts->queries),
                                         .pair_lists = CC_OPTIONAL_INT(counts->pair_lists),
                                         .pool_checks = CC_OPTIONAL_INT(outcome->pool_checks),
                                         .overlaps = CC_OPTIONAL_INT(counts->expected),
                                         .extra_results = CC_OPTIONAL_INT(counts->extra)};
    cc_check_add_note(check, "the scan found %ju overlaps, and the rule over-reported %ju more",
                      (uintmax_t)counts->expected, (uintmax_t)counts->extra);
    if (outcome->refusals)
        cc_check_add_note(check, "the rule refused %ju inserts or moves for lack of capacity",
                          (uintmax_t)outcome->refusals);
    if (outcome->refusals && !counts->expected)
        cc_check_set_inconclusive(check, CC_REASON_NOTHING_CHECKED,
                                  "the rule refused proxies, and no overlap was checked");
}

const cc_case_type cc_sequence_case_type = {
    .parse = parse_case,
    .format = format_case,
    .run = run_case,
    .shrink = shrink_case,
    .find_alarm = find_alarm,
    .collect_evidence = collect_evidence,
    .summarize = summarize_run,
};
