// Detects a mover that fuzzing cannot exercise, because its runs end immediately or its body does not move.
#pragma once

#include "reports/model/check.h"
#include "sim/rule/rule.h"

/// Runs the mover `rule` on a fixed sample of generated cases, in a worker. Marks `check` inconclusive if the
/// sample shows that a campaign's pass would be vacuous.
[[nodiscard]] bool cc_check_mover_activity(cc_rule *rule, cc_check *check, GError **error);
