// Builds a fuzz target: the driver program linked with an engine, and the rule as an instrumented shared
// library that the program loads. Both are stored in the build cache.
#pragma once

#include "fuzz/engine/engine.h"
#include "sim/rule/rule.h"

typedef enum cc_sanitizers {
    CC_SANITIZERS_NONE,
    CC_SANITIZERS_UNDEFINED, // UBSan only
    CC_SANITIZERS_ALL,       // ASan and UBSan
} cc_sanitizers;

typedef struct cc_fuzz_target {
    cc_engine engine;
    char *program, *library; // paths of the driver and the rule library in the build cache
} cc_fuzz_target;

/// Builds the fuzz target for `rule`. The program loads libcc_fuzz.so from `core_directory`, which may start
/// with $ORIGIN. If `core_directory` is nullptr, the program loads the installed library.
[[nodiscard]] cc_fuzz_target *cc_fuzz_target_build(const cc_rule *rule, cc_engine engine,
                                                   cc_sanitizers sanitizers, const char *core_directory,
                                                   GError **error);
void cc_fuzz_target_free(cc_fuzz_target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_fuzz_target, cc_fuzz_target_free)

/// Returns the absolute path of the installed libcc_fuzz.so.
[[nodiscard]] char *cc_fuzz_get_core_path(void);

/// Returns the path of afl-fuzz, or nullptr with an error that names its package.
[[nodiscard]] char *cc_find_afl_fuzz(GError **error);

/// Returns a copy of this process's environment, plus the variables that pass `rule` to the target.
[[nodiscard]] char **cc_fuzz_target_build_environment(const cc_fuzz_target *target, const cc_rule *rule);
