// The text that explains a verdict, for all the results and for each rule.
#pragma once

#include "reports/model/results.h"

/// Returns the verdict text of `results`, such as "2 new findings; 1 known finding". The text includes the
/// reasons of the first failed check and of the first inconclusive check.
[[nodiscard]] char *cc_format_verdict(const cc_results *results);

/// Maps each rule's name to the cc_format_verdict text for that rule alone, or to "clean". The map is empty
/// unless `results` has several rules.
[[nodiscard]] cc_string_map cc_format_rule_verdicts(const cc_results *results);
