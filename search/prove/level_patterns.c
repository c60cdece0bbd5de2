// Matches a rule's pattern catalog in each level, and collects the evidence for the verdict.
#include "search/prove/level_patterns.h"

#include "search/prove/pattern_cache.h"
#include "search/prove/pattern_match.h"

constexpr size_t MAX_LISTED_MATCHES = 100000;

static bool has_other_edges(const cc_contract *contract, const cc_level *level) {
    for (int32_t side = 0; side < CC_SIDES; side++)
        if (level->edges[side] && level->edges[side] != MAX(contract->edges[side], CC_EDGE_CLOSED))
            return true;
    return false;
}

static bool match_catalog(const cc_pattern_catalog *catalog, const cc_rule *rule, const cc_level *level,
                          cc_pattern_matches *matches, GError **error) {
    if (cc_match_patterns(catalog, level, MAX_LISTED_MATCHES, matches, error))
        return true;
    g_prefix_error(error, "%s:1: the patterns of %s do not apply to this level: ", level->name,
                   rule->spec->name);
    return false;
}

// Adds the matches in `level` to `report`. A match in the `base` catalog is sufficient for a failure. Only
// the catalog for the size of `level` can prove the absence of faults.
static bool match_level(const cc_run *run, const cc_pattern_catalog *base, cc_rule *rule,
                        const cc_level *level, cc_level_pattern_report *report, GError **error) {
    cc_pattern_matches matches;
    if (!match_catalog(base, rule, level, &matches, error))
        return false;
    g_autoptr(cc_pattern_catalog) sized = nullptr;
    if (!matches.total_count) {
        g_clear_pointer(&matches.list.items, g_free);
        sized = cc_pattern_cache_get_for_level(run, rule, base, level, error);
        if (!sized || (sized->glyphs && !match_catalog(sized, rule, level, &matches, error)))
            return false;
    }
    const char *incomplete_reason = (sized ? sized : base)->incomplete_reason;
    if (incomplete_reason)
        cc_replace_string(&report->inconclusive_reason, g_strdup(incomplete_reason));
    if (has_other_edges(&rule->contract, level))
        cc_replace_string(&report->inconclusive_reason,
                          g_strdup_printf("%s has other edges than the rule's contract", level->name));
    report->match_count += matches.total_count;
    cc_list_append(&report->levels, (cc_level_matches){g_strdup(level->name), matches});
    return true;
}

bool cc_match_level_patterns(const cc_run *run, cc_rule *rule, const GPtrArray *levels,
                             cc_level_pattern_report *report, GError **error) {
    g_autoptr(cc_pattern_catalog) catalog = cc_pattern_cache_get(run, rule, error);
    if (!catalog)
        return false;
    g_assert(catalog->glyphs || catalog->incomplete_reason);
    if (!levels->len || !catalog->glyphs)
        report->inconclusive_reason =
            g_strdup(levels->len ? catalog->incomplete_reason : "none of the arguments is a level");
    for (uint32_t i = 0; catalog->glyphs && i < levels->len; i++)
        if (!match_level(run, catalog, rule, levels->pdata[i], report, error))
            return false;
    report->verdict = cc_compute_verdict(
        &(cc_verdict_evidence){.check_count = 1,
                               .inconclusive_check_count = report->inconclusive_reason != nullptr,
                               .new_finding_count = report->match_count});
    return true;
}
