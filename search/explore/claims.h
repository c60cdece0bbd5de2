// Reachability claims (cc_reach): conditions that must be true in at least one run.
#pragma once

#include "search/replay/run.h"

/// Returns whether `rule` has claims and the property `assertion` is enabled.
bool cc_has_claims(const cc_rule *rule);

/// Checks the claims against all runs of `rule` since it was opened, which are recorded in the checks from
/// index `first_check` onward. An unreached claim is an `assertion` finding on `level` if all those checks
/// are exhaustive, and makes the last check inconclusive otherwise.
[[nodiscard]] bool cc_check_claims(cc_run *run, cc_rule *rule, size_t first_check, const cc_level *level,
                                   GError **error);

/// Sets `*is_unreached` to whether an exact search of `level` never satisfies `claim`.
[[nodiscard]] bool cc_reproduce_unreached(const cc_budget *budget, cc_rule *rule, const cc_level *level,
                                          const char *claim, bool *is_unreached, GError **error);
