// The native backend: loads a compiled rule into this process and implements the callbacks of its runtime.
#pragma once

#include "sim/rule/rule.h"

/// Loads `library` as the rule's instance, finds its descriptor, installs the host callbacks and allocates
/// its heap. Runs none of the rule's code.
[[nodiscard]] bool cc_host_open_library(cc_rule *rule, const char *library, GError **error);
