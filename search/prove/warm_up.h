// Random runs before a proof, for rules whose snapshots omit the bytes that are not known to be live.
#pragma once

#include "sim/rule/rule.h"

/// Marks most of the live bytes of `rule` by running it in random rooms of `cols` by `rows` cells. The
/// proof's search restarts whenever it finds an unmarked live byte. Does nothing for a rule without liveness
/// pruning.
[[nodiscard]] bool cc_warm_up_liveness(cc_rule *rule, int32_t cols, int32_t rows, GError **error);
