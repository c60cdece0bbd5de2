// Compiles a rule's C and C++ sources to object files.
#pragma once

#include "sim/rule/spec.h"

/// Texts to compile in place of files on disk: absolute path -> text.
typedef GTree cc_source_overrides;
cc_source_overrides *cc_source_overrides_new(void);
/// Appends each path in `overrides` and its text to `strings`, an array that frees its elements.
void cc_source_overrides_serialize(cc_source_overrides *overrides, GPtrArray *strings);

/// Instrumentation, such as coverage or sanitizers. All zero is the default build.
typedef struct cc_build_variant {
    const char *const *flags; // nullptr-terminated compiler flags, which precede the rule's flags
    bool needs_host_symbols;  // the process that loads the library supplies the sanitizer or fuzzer runtime
    bool covers_edges;        // `flags` has -fsanitize-coverage=edge
} cc_build_variant;

typedef struct cc_build {
    const cc_rule_spec *spec;
    cc_build_variant variant;
    bool traced;                    // every load instruction calls the runtime
    cc_source_overrides *overrides; // texts that replace source files, or nullptr
    /// The -std option of each language. Where it is nullptr, the newest standard under which all the
    /// sources of that language compile is used.
    const char *standards[CC_LANGUAGE_COUNT];
} cc_build;

/// Appends the options for sources in `language`, -x included, to `flags`, an array that frees its elements.
void cc_compiler_append_flags(const cc_build *build, cc_language language, GPtrArray *flags);

/// Compiles source number N to the file N.o in the temporary directory of a cc_cache_builder, and sets
/// `build->standards`. `extra_flag` may be nullptr.
[[nodiscard]] bool cc_compile_sources(cc_build *build, const char *compiler, const char *extra_flag,
                                      const char *temp_directory, GError **error);

/// Appends to `recipe` the strings that determine the object files of `build`, apart from the files that the
/// compiler reads.
void cc_compiler_append_recipe(const cc_build *build, GPtrArray *recipe);

/// Sets `build->standards` to the language standards that the default build of its rule uses.
[[nodiscard]] bool cc_build_resolve_standards(cc_build *build, GError **error);
