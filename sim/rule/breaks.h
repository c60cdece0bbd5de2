// Named breaks: deliberate faults, each a patch file NAME.patch in the rule's breaks directory.
//
// Lines above the diff state the status that `mutate` expects:
//
//     fate: pool-leak     the property that must catch it; or killed (by any), survived or equivalent
//     note: A move leaves the old entries linked.
//
// A shipped rule's breaks are run against the suites of corpus/RULE.ini.
#pragma once

#include "sim/rule/build.h"

/// Returns the names of a rule's breaks, sorted.
char **cc_list_breaks(const cc_rule_spec *spec);

/// Returns the path of the patch file of the break `name`, or sets an error that lists the breaks.
char *cc_break_find_patch(const cc_rule_spec *spec, const char *name, GError **error);

/// Returns true if the rule that `argument` names has the break `name`, which may be nullptr.
bool cc_rule_has_break(const char *argument, const char *name);

/// Adds the files that a break changes to `overrides`. The sources on disk are not modified.
[[nodiscard]] bool cc_break_apply(const cc_rule_spec *spec, const char *name, cc_source_overrides *overrides,
                                  GError **error);
