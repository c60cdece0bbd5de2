// Measures a mover's body by loading a level and observing it once.
#pragma once

#include "oracles/pose.h"
#include "sim/rule/rule.h"

typedef struct cc_body_probe {
    bool is_observed;             // `load` accepted the level and `observe` gave a valid box
    char failure[CC_DETAIL_SIZE]; // error message if `is_observed` is false; the members below are then 0
    bool is_grounded;             // the rule reports the body as grounded
    bool is_bad_spawn;            // the start violates `bad-spawn`, and that property is enabled
    cc_body_rect rect;            // body rectangle, relative to the level's start position
} cc_body_probe;

/// Probes `rule` on `level`, which its contract must accept. Must run in a worker. A fault in the rule is not
/// an error, and remains in cc_rule_fault.
cc_body_probe cc_probe_body(cc_rule *rule, const cc_level *level);

/// Calls cc_probe_body in a new worker.
[[nodiscard]] bool cc_probe_body_isolated(cc_rule *rule, const cc_level *level, cc_body_probe *probe,
                                          GError **error);
