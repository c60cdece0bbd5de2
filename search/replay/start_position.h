// Adjusts the start position of an imported level to a rule's body. Editors mark only an approximate
// position, and many levels mark none.
#pragma once

#include "sim/rule/rule.h"

/// Adjusts the start of `level` if it is approximate (see cc_provenance), and adds a note. A marked start is
/// moved by the minimum distance at which the body is unblocked and still overlaps the marker, so a marker
/// deep inside a wall remains a `bad-spawn`. Without a marker, the body starts at the left of the open region
/// with the most standing positions.
[[nodiscard]] bool cc_fit_start(const cc_rule *rule, cc_level *level, GError **error);
