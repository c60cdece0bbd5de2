// Loads optional shared libraries on demand, and checks that every required symbol is present.
#pragma once

#include "sim/support/error.h"

typedef struct cc_dynamic_symbol {
    const char *name;
    void *destination; ///< The address of the function pointer that receives the symbol.
} cc_dynamic_symbol;

/// Loads `file` for the rest of the process and resolves `symbols`. The error names the Debian `package`.
[[nodiscard]] bool cc_dynamic_library_load(const char *file, const char *package,
                                           const cc_dynamic_symbol *symbols, size_t symbol_count,
                                           GError **error);
