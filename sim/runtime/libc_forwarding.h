// Helpers for the runtime's replacements of libc functions that sometimes need the original.
#pragma once

#include "sim/runtime/link.h"

/// A rule's own definition takes precedence.
#define REPLACEMENT __attribute__((weak))

/// libc's function `name`. The host looks it up, so that it is not an import of the rule.
#define LIBC(name) ((typeof(name) *)cc_rule_link.find_libc_function(#name))

/// Reports a use of state that no snapshot includes. `description` completes the phrase "the rule calls".
static inline void report_external_call(const char *description, bool is_safe_in_load) {
    cc_rule_link.report_external_call(cc_rule_link.host, description, is_safe_in_load);
}
