// Checks a stored finding as a regression test. A passing script does not prove that the bug is fixed: after
// a change of speed, the body may no longer reach the wall. The finding's level is therefore searched again.
#pragma once

#include "search/replay/run.h"

/// Takes ownership of `finding`, and calls cc_replay_stored_case. If the replay reports nothing for a mover's
/// script, searches the finding's level for another violation of its property.
[[nodiscard]] bool cc_check_stored_finding(cc_run *run, cc_rule *rule, cc_finding *finding, GError **error);
