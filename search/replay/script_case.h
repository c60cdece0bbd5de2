// The case type of a mover's run: a level and a script.
#pragma once

#include "search/replay/test_case.h"

extern const cc_case_type cc_script_case_type;

/// Stores `level` and `script`, up to the failing frame, in `finding`.
void cc_finding_set_script(cc_finding *finding, const cc_rule *rule, const cc_level *level,
                           const cc_script *script);

/// Parses the level and the script of `finding`. Fails if it has another kind of case, or if the contract of
/// `rule` rejects the level.
[[nodiscard]] bool cc_finding_parse_script(const cc_finding *finding, const cc_rule *rule, cc_level **level,
                                           cc_script **script, GError **error);
