// The `explore` search: the exact search of one level, followed by the archive search if that does not
// finish.
#pragma once

#include "search/explore/search.h"
#include "search/replay/level_source.h"

typedef struct cc_explore_options {
    bool exhaustive; // only the exact search, with no default time limit; inconclusive unless it is complete
    bool archive_only;
    bool stop_at_first;
    bool skips_coverage; // for callers that use only the findings: does not measure or require coverage
    cc_optional_double
        min_reached_percent; // a sampled search that reaches a lower percentage is inconclusive; 50 if unset
    const cc_meter *meter;   // meter for the exact search; may be nullptr
    cc_script **peak;        // receives the script with the highest meter score; may be nullptr
} cc_explore_options;

/// Adds one check and its findings to `run->results`. Each property's shortest counterexample is its primary
/// finding.
[[nodiscard]] bool cc_explore_level(cc_run *run, cc_rule *rule, const cc_level *level,
                                    const cc_explore_options *options, GError **error);

/// Explores every level of `count` LEVEL arguments, and then checks the rule's cc_reach claims.
[[nodiscard]] bool cc_explore_levels(cc_run *run, cc_rule *rule, const char *const *arguments, uint32_t count,
                                     const cc_level_options *level_options, const cc_explore_options *options,
                                     GError **error);

/// Sets the headline of `results` to the totals and the lowest reached percentage of its checks, which must
/// all be explorations.
void cc_explore_set_headline(cc_results *results);

/// Sets `*is_trapped` to whether the state after `script` is trapped, by an exact search from that state.
/// Sets the frame count and the position of `alarm`.
[[nodiscard]] bool cc_reproduce_trapped(const cc_budget *budget, cc_rule *rule, const cc_level *level,
                                        const cc_script *script, cc_alarm *alarm, bool *is_trapped,
                                        GError **error);
