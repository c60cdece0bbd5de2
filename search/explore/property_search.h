// A bounded search of one level for a violation of one property. It determines whether the bug of a stored
// finding is fixed, or the finding's script merely no longer triggers it.
#pragma once

#include "search/replay/replayers.h"

/// Runs the exact search and, if that does not finish, the archive search. For `trapped`, runs only the exact
/// search, limited only by the deadline.
[[nodiscard]] bool cc_search_for_property(const cc_budget *budget, cc_rule *rule, const cc_level *level,
                                          const cc_alarm *stored, cc_property_search_result *result,
                                          GError **error);
