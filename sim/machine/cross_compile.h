// Compiles one translation unit of a rule with an 8-bit toolchain.
#pragma once

#include "sim/machine/cross_toolchain.h"
#include "sim/machine/preprocessor_options.h"
#include "sim/rule/compiler.h"

/// The settings and the working state of one cross-compilation.
typedef struct cc_cross_job {
    const cc_rule_spec *spec;
    cc_toolchain toolchain;
    const cc_preprocessor_options *preprocessor;
    cc_source_overrides *overrides;

    const char *directory; // the temporary directory
    GPtrArray
        *standard_directories; // the toolchain's header directories; found only if there are late directories
    GPtrArray *inputs;         // receives the paths that clipcheck itself reads, for the build cache
} cc_cross_job;

/// Compiles `files` as one translation unit, to the file `name` in the job's directory. `epilogue` is C
/// source that follows them. A `main` function in `files` is renamed.
[[nodiscard]] bool cc_cross_compile(const cc_cross_job *job, const GPtrArray *files, const char *epilogue,
                                    const char *name, GError **error);

/// Returns the absolute path of the file `name`, or nullptr if it does not exist relative to the working
/// directory.
[[nodiscard]] char *cc_cross_resolve_file(const char *name);
