// The table of case types, and the operations that dispatch through it.
#pragma once

#include "search/replay/test_case.h"

const cc_case_type *cc_get_case_type(cc_case_kind kind);

/// Returns the case that `finding` stores, validated against `rule`.
[[nodiscard]] cc_test_case *cc_test_case_parse(const cc_finding *finding, const cc_rule *rule,
                                               GError **error);

/// Stores `test_case` in `finding`, up to the step of the finding's alarm.
void cc_test_case_format(const cc_test_case *test_case, const cc_rule *rule, cc_finding *finding);

/// Returns the simplest case found that raises an alarm in the group of `*alarm`. May update the step and the
/// detail in `*alarm`, but keeps its count. Must run in a worker.
[[nodiscard]] cc_test_case *cc_test_case_shrink(const cc_test_case *test_case, cc_rule *rule, cc_alarm *alarm,
                                                GError **error);
