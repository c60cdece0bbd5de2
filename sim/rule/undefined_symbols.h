// Lets a rule link without the functions and variables that it declares but that no step uses, such as those
// of a console's SDK. See sim/runtime/placeholders.h.
#pragma once

#include "sim/runtime/placeholders.h"
#include "sim/support/error.h"

/// Returns the sorted, mangled names that the linker's `warnings` report as undefined. If `has_host_symbols`,
/// those of the sanitizer and fuzzer runtimes are omitted.
char **cc_undefined_symbols_parse(const char *warnings, bool has_host_symbols);

/// Writes an assembly file that defines a placeholder for each of `names`.
[[nodiscard]] bool cc_undefined_symbols_write_placeholders(const char *path, char **names,
                                                           const char *rule_argument, GError **error);

typedef enum cc_undefined_symbol_policy {
    /// The worker fails with a message that lists the symbols, their users and stubs. Outside a worker, such
    /// as in a fuzz target, this policy has the effect of CC_UNDEFINED_SYMBOL_IS_CRASH.
    CC_UNDEFINED_SYMBOL_IS_ERROR,
    CC_UNDEFINED_SYMBOL_IS_CRASH, ///< For mutants, which may reach code that the rule itself cannot.
} cc_undefined_symbol_policy;

/// Sets the effect of using a placeholder in a guarded call, in this process and those that it forks.
void cc_undefined_symbols_set_policy(cc_undefined_symbol_policy policy);

/// Installs the hook that detects faults at placeholders. Call this function before running a rule's code.
void cc_undefined_symbols_install_hook(void);
