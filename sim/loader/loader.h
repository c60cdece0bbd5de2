// Opens a RULE argument: either source code, which is compiled, or an .ini file that describes a binary.
#pragma once

#include "sim/rule/rule.h"

/// Builds and loads the rule that `argument` names.
[[nodiscard]] cc_rule *cc_rule_open(const char *argument, const cc_rule_options *options, GError **error);

/// Builds a variant of `base_rule` without loading it, and returns the path to pass to cc_rule_open_library.
/// A binary has no variants, so its result is the path of its .ini file.
[[nodiscard]] char *cc_rule_build(const cc_rule *base_rule, const cc_rule_options *options, GError **error);

/// Like cc_rule_open, but loads the already built `library`. A binary ignores `library`.
[[nodiscard]] cc_rule *cc_rule_open_library(const char *argument, const char *library,
                                            const cc_rule_options *options, GError **error);
