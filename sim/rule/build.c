// Builds a rule as a shared library: links its objects with the runtime, through the cache.
#include "sim/rule/build.h"

#include "sim/rule/cache.h"
#include "sim/rule/undefined_symbols.h"
#include "sim/support/data_files.h"
#include "sim/support/toolchain.h"

#include <string.h>

// Without -Bsymbolic, a global named `index` would bind to libc's. Unresolved symbols are listed as warnings,
// by their mangled names, and defined in a second link.
static const char *const link_flags[] = {"-shared", "-Wl,-Bsymbolic,--gc-sections,--disable-new-dtags",
                                         "-Wl,-u,cc_rule_link",
                                         "-Wl,-z,defs,--warn-unresolved-symbols,--no-demangle", nullptr};

typedef struct library_build {
    const cc_build *build;
    const char *compiler;
} library_build;

static bool is_shared_library(const char *argument) {
    return g_regex_match_simple("^[^-@].*\\.so(\\.[0-9]+)*$", argument, G_REGEX_RAW, 0);
}

static void append_run_path(GPtrArray *command, const char *directory) {
    g_autofree char *absolute = g_canonicalize_filename(directory, nullptr);
    cc_strings_append(command, "-Xlinker", "-rpath", "-Xlinker", absolute);
}

// The loader must find each shared library where the linker did, whatever its soname.
static void append_user_libraries(GPtrArray *command, const GPtrArray *libs) {
    for (uint32_t i = 0; i < libs->len; i++) {
        const char *argument = libs->pdata[i];
        if (is_shared_library(argument)) {
            g_autofree char *directory = g_path_get_dirname(argument);
            cc_strings_append(command, "-L", directory);
            g_ptr_array_add(command, g_strconcat("-l:", basename(argument), nullptr));
            append_run_path(command, directory);
        } else if (!g_str_equal(argument, "-lstdc++")) {
            cc_strings_append(command, argument);
        }
        if (i > 0 && g_str_equal(libs->pdata[i - 1], "-L"))
            append_run_path(command, argument);
        else if (g_str_has_prefix(argument, "-L") && argument[2])
            append_run_path(command, argument + 2);
    }
}

// libstdc++ is linked statically, so that its globals and its allocations are inside the snapshot. The -u
// selects the replacements in cc_cxx_runtime even if only libstdc++ refers to them.
static void append_runtime_libraries(GPtrArray *command, bool uses_cxx) {
    cc_strings_append(command, "-Wl,--start-group");
    g_ptr_array_add(command, cc_get_data_path("lib/libcc_runtime.a"));
    if (uses_cxx) {
        g_ptr_array_add(command, cc_get_data_path("lib/libcc_cxx_runtime.a"));
        cc_strings_append(command, "-Wl,-u,__cxa_get_globals", "-l:libstdc++.a",
                          "-Wl,--exclude-libs,libstdc++.a");
    }
    cc_strings_append(command, "-Wl,--end-group", "-lm", "-T");
    g_ptr_array_add(command, cc_get_data_path("sim/runtime/data/state.ld"));
}

static GPtrArray *create_link_command(const library_build *self, const char *temp_directory,
                                      const char *library, bool uses_cxx) {
    const cc_rule_spec *spec = self->build->spec;
    GPtrArray *command = cc_strings_new();
    cc_strings_append(command, self->compiler, "-o", library);
    cc_strings_append_all(command, link_flags);
    for (uint32_t i = 0; i < spec->sources->len; i++)
        g_ptr_array_add(command, g_strdup_printf("%s/%u.o", temp_directory, i));
    append_user_libraries(command, spec->libs);
    append_runtime_libraries(command, uses_cxx);
    return command;
}

static bool has_cxx_symbol(char **names) {
    for (; *names; names++)
        if (g_str_has_prefix(*names, "_Z") || g_str_has_prefix(*names, "__cxa_") ||
            g_str_has_prefix(*names, "__gxx_"))
            return true;
    return false;
}

static bool link_library(const library_build *self, const char *temp_directory, const char *library,
                         bool uses_cxx, GError **error) {
    g_autoptr(GPtrArray) command = create_link_command(self, temp_directory, library, uses_cxx);
    g_autofree char *warnings = nullptr;
    const cc_subprocess first = {.argv = cc_strings_get_argv(command), .diagnostics = &warnings};
    if (!cc_cache_run_traced(temp_directory, &first, error))
        return false;

    g_auto(GStrv) undefined = cc_undefined_symbols_parse(warnings, self->build->variant.needs_host_symbols);
    if (!*undefined)
        return true;
    if (!uses_cxx && has_cxx_symbol(undefined)) // a prebuilt object or archive in `libs` is C++
        return link_library(self, temp_directory, library, true, error);
    g_autofree char *placeholders = g_build_filename(temp_directory, "placeholders.s", nullptr);
    cc_strings_append(command, placeholders, "-Wl,-u," CC_PLACEHOLDERS_SYMBOL);
    return cc_undefined_symbols_write_placeholders(placeholders, undefined, self->build->spec->argument,
                                                   error) &&
           cc_cache_run_traced(temp_directory, &(cc_subprocess){.argv = cc_strings_get_argv(command)}, error);
}

static bool compile_and_link(const library_build *self, const char *extra_flag, const char *temp_directory,
                             const char *library, GError **error) {
    cc_build build = *self->build;
    if (!cc_compile_sources(&build, self->compiler, extra_flag, temp_directory, error))
        return false;
    if (link_library(self, temp_directory, library, cc_rule_spec_has_language(build.spec, CC_LANGUAGE_CXX),
                     error))
        return true;
    g_prefix_error(error, "%s does not link:\n", build.spec->argument);
    return false;
}

// ASan adds no redzones around common symbols, so a sanitized rule uses common symbols only if it cannot link
// without them.
static bool write_library(void *context, const char *temp_directory, const char *library, GPtrArray *,
                          GError **error) {
    const library_build *self = context;
    return (self->build->variant.needs_host_symbols &&
            compile_and_link(self, "-fno-common", temp_directory, library, nullptr)) ||
           compile_and_link(self, nullptr, temp_directory, library, error);
}

char *cc_build_library(const cc_build *build, GError **error) {
    if (build->spec->is_machine) {
        cc_fail(error, "%s is a binary, and this command requires a rule in C or C++", build->spec->argument);
        return nullptr;
    }
    g_autofree char *compiler = cc_program_find(CC_CLANG, CC_CLANG, error);
    if (!compiler)
        return nullptr;
    g_autoptr(GPtrArray) recipe = cc_strings_new();
    cc_compiler_append_recipe(build, recipe);
    cc_strings_append_all(recipe, link_flags);
    append_user_libraries(recipe, build->spec->libs);
    append_runtime_libraries(recipe, true);
    cc_strings_append(recipe, build->spec->argument,
                      build->variant.needs_host_symbols ? "hosted" : "standalone");
    return cc_cache_get(compiler, recipe, ".so", write_library, &(library_build){build, compiler}, error);
}
