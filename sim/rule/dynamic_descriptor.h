// Supports a C++ adapter whose descriptor is initialized by a static constructor, and not by constants.
#pragma once

#include "sim/rule/rule.h"

/// If the descriptor of `rule` is initialized at run time, runs the constructors in a worker and replaces
/// `rule->mover` or `rule->partitioner` with a copy of the result, which the instance owns.
[[nodiscard]] bool cc_rule_evaluate_descriptor(cc_rule *rule, GError **error);
