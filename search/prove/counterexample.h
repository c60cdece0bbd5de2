// Converts a violation found by the reachability analysis into a concrete map and script.
#pragma once

#include "search/prove/reachability.h"

/// Traces one of the `count` violations of a group back to a start, without projection. On success, returns
/// the script and sets the room's level to a matching map and start. Returns null if every violation tried
/// was spurious or the step budget was exhausted.
cc_script *cc_trace_counterexample(cc_reachability *reachability, const cc_violation *violations,
                                   uint32_t count);
