// The 8-bit C toolchains (cc65, SDCC, or a user's --compiler command), described as command templates.
#pragma once

#include "sim/machine/image.h"

/// A template is split like a shell command line, and then each {placeholder} is replaced. A user's toolchain
/// has only `compile`, which also links.
typedef struct cc_toolchain {
    const char *cpu;
    const char *package;    // Debian package of the toolchain; nullptr for a user's toolchain
    const char *image_name; // name of the linked file; its extension selects the image format
    int32_t origin;         // the load address of a raw image, or CC_NO_ADDRESS
    const char *predefined; // clang options that imitate the compiler's predefined macros

    const char *compile; // compiles {source} to the object file {out}
    const char *archive; // adds the object file {source} to the library {out}
    const char *link;    // links {flags}, which are options, object files and libraries, to {out}
    const char *object_extension;
    const char *define_symbol;     // followed by NAME=ADDRESS, the `link` options that define a symbol
    const char *undefined_pattern; // a regular expression for `link` errors; group 1 is an undefined symbol
    const char *
        zero_page_pattern; // like `undefined_pattern`, for a symbol that must be in the zero page; or nullptr

    const char *late_include; // the `compile` option that searches {directory} after the standard headers
    /// For a compiler with no `late_include` option: appends the directories of its standard headers to
    /// `directories`. They are then passed explicitly before the late include directories. nullptr for other
    /// compilers.
    bool (*find_standard_directories)(const char *temp_directory, GPtrArray *directories, GError **error);
} cc_toolchain;

/// Selects the toolchain for the options --cpu and --compiler. `compiler` may be nullptr.
[[nodiscard]] bool cc_toolchain_select(const char *cpu, const char *compiler, cc_toolchain *toolchain,
                                       GError **error);

static inline bool cc_toolchain_is_builtin(const cc_toolchain *toolchain) {
    return toolchain->package != nullptr;
}

/// Returns the path of the program that `compile` runs, or fails if it is not installed.
[[nodiscard]] char *cc_toolchain_find_compiler(const cc_toolchain *toolchain, GError **error);

/// The values of a template's placeholders.
typedef struct cc_toolchain_arguments {
    const char *source, *out;
    const char *directory; // {folder}: the temporary directory of a cc_cache_builder
    char **flags;          // {flags}: a null-terminated array, or nullptr
} cc_toolchain_arguments;

/// Runs `command_template`, traced for the build cache if the toolchain is built in. On failure, the error
/// message is everything that the command printed.
[[nodiscard]] bool cc_toolchain_run(const cc_toolchain *toolchain, const char *command_template,
                                    const cc_toolchain_arguments *arguments, GError **error);
