// Chooses the level of a suite on which a script runs.
#pragma once

#include "sim/support/error.h"

/// Returns the element of `levels` whose name is the longest prefix of the name of `script` (hills.map for
/// hills-drop.joy), preferring a level in the script's directory. A single level matches any script.
/// Fails if no level matches, or if two different levels match equally well.
[[nodiscard]] const char *cc_find_script_level(const GPtrArray *levels, const char *script, GError **error);
