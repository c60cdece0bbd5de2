// Extracts the preprocessor options from a rule's clang flags, for compilers with another command-line
// syntax.
#pragma once

#include "sim/support/error.h"

/// Each member is an array of strings. Directories are absolute.
typedef struct cc_preprocessor_options {
    GPtrArray *macros;              // "-DNAME", "-DNAME=VALUE" or "-UNAME", in command-line order
    GPtrArray *forced_includes;     // file names as written
    GPtrArray *include_directories; // directories searched, in order, before the compiler's own headers
    GPtrArray *late_directories;    // directories searched, in order, after the compiler's own headers
} cc_preprocessor_options;

/// Parses `flags`, the response files that they name, and the CPATH and C_INCLUDE_PATH environment variables.
/// Other flags are ignored. Fails if a response file cannot be read.
[[nodiscard]] cc_preprocessor_options *cc_preprocessor_options_parse(const GPtrArray *flags, GError **error);
void cc_preprocessor_options_free(cc_preprocessor_options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_preprocessor_options, cc_preprocessor_options_free)

/// Appends `macros` to `source` as #define and #undef directives. Unlike the -D option of cc65 and SDCC,
/// directives preserve function-like macros, quotes and spaces.
void cc_preprocessor_options_write_macros(const cc_preprocessor_options *options, GString *source);
