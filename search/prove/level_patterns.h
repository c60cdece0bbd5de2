// Checks levels against the tile patterns on which a rule is known to fail.
#pragma once

#include "reports/model/level_report.h"
#include "search/replay/run.h"

/// Fills the zeroed `report` with an entry for each of `levels`, in order. If the patterns of `rule` are not
/// cached, runs a proof within the budget of `run`, and another proof for the size of each level without a
/// match.
[[nodiscard]] bool cc_match_level_patterns(const cc_run *run, cc_rule *rule, const GPtrArray *levels,
                                           cc_level_pattern_report *report, GError **error);
