// Summarizes the findings and the checks that decide a verdict.
#include "reports/views/verdict_text.h"

#include "reports/model/mutation.h"
#include "reports/views/format.h"

typedef struct verdict_summary {
    int64_t new_count, known_count, survivor_count;
    const char *failed_reason, *inconclusive_reason; // the first message of each kind, or nullptr
    cc_optional_int reached_percent;                 // minimum `reached_percent` of the incomplete checks
    int64_t sampled_count;                           // number of incomplete checks with a `reached_percent`
} verdict_summary;

// A check with no rule, such as a missing shard, applies to every rule.
static bool matches_rule(const char *name, const char *rule_filter) {
    return !rule_filter || !name || g_str_equal(name, rule_filter);
}

// Returns a summary of `results`. If `rule_filter` is not nullptr, includes only that rule's findings and
// checks.
static verdict_summary summarize_results(const cc_results *results, const char *rule_filter) {
    verdict_summary summary = {.inconclusive_reason = results->checks->len ? nullptr : "nothing was checked"};
    for (size_t i = 0; i < results->findings->len; i++) {
        const cc_finding *finding = cc_results_get_finding(results, i);
        if (!matches_rule(finding->settings.name, rule_filter))
            continue;
        summary.known_count += finding->is_known;
        summary.new_count += !finding->is_known;
    }
    for (size_t i = 0; i < results->checks->len; i++) {
        const cc_check *check = cc_results_get_check(results, i);
        if (!matches_rule(check->rule, rule_filter))
            continue;
        if (check->mutation)
            summary.survivor_count += check->mutation->totals.status_counts[CC_MUTANT_SURVIVED];
        if (check->reached_percent.is_set && check->coverage != CC_COVERAGE_COMPLETE &&
            (!summary.sampled_count++ || check->reached_percent.value < summary.reached_percent.value))
            summary.reached_percent = check->reached_percent;
        if (!summary.failed_reason)
            summary.failed_reason = check->failed.message;
        if (!summary.inconclusive_reason)
            summary.inconclusive_reason = check->inconclusive.message;
    }
    return summary;
}

static GString *begin_clause(GString *out) {
    return g_string_append(out, out->len ? "; " : "");
}

// Returns `summary` as text, or `clean_text` if `summary` is empty.
static char *format_summary(verdict_summary summary, const char *clean_text) {
    GString *out = g_string_new(summary.failed_reason);
    if (summary.new_count)
        cc_append_count(begin_clause(out), summary.new_count,
                        summary.known_count ? "new finding" : "finding");
    if (summary.inconclusive_reason)
        g_string_append(begin_clause(out), summary.inconclusive_reason);
    if (summary.known_count) {
        g_string_append(out, out->len ? "; " : "nothing new was found; ");
        cc_append_count(out, summary.known_count, "known finding");
    }
    if (summary.survivor_count) {
        cc_append_count(begin_clause(out), summary.survivor_count, "mutant");
        g_string_append(out, " survived");
    }
    g_string_append(out, out->len ? "" : clean_text);
    if (summary.sampled_count && !summary.new_count && !summary.failed_reason && !summary.inconclusive_reason)
        g_string_append_printf(out, "; sampling reached %s%jd%% of the standing positions%s",
                               summary.sampled_count > 1 ? "at least " : "",
                               (intmax_t)summary.reached_percent.value,
                               summary.sampled_count > 1 ? " of each level" : "");
    return g_string_free(out, false);
}

char *cc_format_verdict(const cc_results *results) {
    return format_summary(summarize_results(results, nullptr), "nothing was found");
}

cc_string_map cc_format_rule_verdicts(const cc_results *results) {
    cc_string_map verdicts = {};
    for (size_t i = 0; i < results->checks->len; i++) {
        const char *rule = cc_results_get_check(results, i)->rule;
        if (!rule || cc_string_map_get(&verdicts, rule))
            continue;
        g_autofree char *text = format_summary(summarize_results(results, rule), "clean");
        cc_string_map_set(&verdicts, rule, text);
    }
    if (verdicts.count == 1)
        cc_string_map_clear(&verdicts);
    return verdicts;
}
