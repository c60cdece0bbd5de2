// Resolves a LEVEL argument for a rule: a level file, or levels that the rule exports from its own data
// (`rule:NAME`, or `rule:*` for all).
#pragma once

#include "sim/import/level_reader.h"
#include "sim/rule/rule.h"

/// Appends the levels of `argument` to `levels`, using the rule's legend and adjusting each start position to
/// its body. `rule` may be nullptr.
[[nodiscard]] bool cc_rule_read_levels(const cc_rule *rule, const char *argument,
                                       const cc_level_options *options, GPtrArray *levels, GError **error);

/// Like cc_rule_read_levels, but fails unless `argument` names exactly one level.
cc_level *cc_rule_read_level(const cc_rule *rule, const char *argument, const cc_level_options *options,
                             GError **error);
