// Determines a mover's behaviour by pressing its buttons in an empty room. The room depends only on the
// contract, so the results are the same for every command, process and level.
#pragma once

#include "sim/rule/rule.h"

/// Finds the direction buttons of `rule`, and calls cc_rule_set_directions. The names in cc_mover.buttons
/// determine the directions unless the probe observes different ones.
void cc_rule_identify_directions(cc_rule *rule);

/// Returns the enabled properties that cannot be checked with the adapter of `rule`: `phantom-block` if the
/// adapter reports no refused move, `off-surface` if it reports no grounded body, and `jitter` if a direction
/// is unknown. Unless earlier runs reported both a refused move and a grounded body, first moves the body
/// into the room's walls.
[[nodiscard]] cc_properties cc_rule_find_uncheckable_properties(const cc_rule *rule);
