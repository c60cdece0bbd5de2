// An 8-bit compiler compiles a generated wrapper file, which defines the rule's macros and includes its
// files. These compilers have no virtual file system, so a build with source overrides reads a patched copy
// of the sources, called the mirror.
#include "sim/machine/cross_compile.h"

#include "sim/support/text.h"
#include "sim/support/toolchain.h"

#include <stdlib.h>
#include <string.h>

typedef struct translation_unit {
    const cc_cross_job *job;
    const GPtrArray *files;
    const char *epilogue;
    const char *wrapper_path;
    const char *root;   // the prefix of each absolute path in the wrapper
    const char *mirror; // the prefix of every source path; "" without overrides
    bool renames_main;
} translation_unit;

char *cc_cross_resolve_file(const char *name) {
    return g_file_test(name, G_FILE_TEST_IS_REGULAR) ? g_canonicalize_filename(name, nullptr) : nullptr;
}

// Returns the relative path from `directory` to "/".
static char *get_relative_root(const char *directory) {
    g_autofree char *real_directory = realpath(directory, nullptr);
    GString *root = g_string_new(".");
    for (const char *c = real_directory; c && *c; c++)
        g_string_append(root, *c == '/' ? "/.." : "");
    return g_string_free(root, false);
}

// Appends an #include of `path` to `source`. The compiler resolves a relative `path` through its search path.
static bool append_include(const translation_unit *unit, const char *path, GString *source, GError **error) {
    if (strpbrk(path, "\"\n"))
        return cc_fail(error, "%s: #include cannot name a path that contains a quote or a newline", path);
    if (g_path_is_absolute(path))
        g_string_append_printf(source, "#include \"%s%s%s\"\n", unit->root, unit->mirror, path);
    else
        g_string_append_printf(source, "#include \"%s\"\n", path);
    return true;
}

static bool write_wrapper(const translation_unit *unit, GError **error) {
    const cc_preprocessor_options *preprocessor = unit->job->preprocessor;
    g_autoptr(GString) source = g_string_new("#define CC_TARGET 1\n");
    cc_preprocessor_options_write_macros(preprocessor, source);
    if (unit->renames_main)
        g_string_append(source, "#ifndef main\n#define main cc_game_main\n#endif\n");
    for (uint32_t i = 0; i < preprocessor->forced_includes->len; i++) {
        const char *name = preprocessor->forced_includes->pdata[i];
        g_autofree char *path = cc_cross_resolve_file(name);
        if (!append_include(unit, path ? path : name, source, error))
            return false;
    }
    for (uint32_t i = 0; i < unit->files->len; i++) {
        g_autofree char *path = g_canonicalize_filename(unit->files->pdata[i], nullptr);
        if (!append_include(unit, path, source, error))
            return false;
    }
    g_string_append_printf(source, "#undef main\n%s", unit->epilogue);
    return cc_file_write(unit->wrapper_path, source->str, -1, error);
}

// Adds `option_template` once for each of `directories`, with {directory} replaced by `prefix` and that
// directory.
static void add_include_options(GStrvBuilder *builder, const char *option_template, const char *prefix,
                                const GPtrArray *directories) {
    for (uint32_t i = 0; i < directories->len; i++) {
        g_autofree char *directory = g_strconcat(prefix, directories->pdata[i], nullptr);
        g_autoptr(GString) option = g_string_new(option_template);
        g_string_replace(option, "{directory}", directory, 1);
        g_strv_builder_add(builder, option->str);
    }
}

// Returns the value of {flags}. The wrapper already has the macros, but a user's command may compile more
// files.
static char **get_compiler_flags(const translation_unit *unit, const char *late_include) {
    const cc_cross_job *job = unit->job;
    const GPtrArray *macros = job->preprocessor->macros;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_include_options(builder, "-I{directory}", unit->mirror, job->preprocessor->include_directories);
    add_include_options(builder, "-I{directory}", "", job->standard_directories);
    add_include_options(builder, late_include, unit->mirror, job->preprocessor->late_directories);
    for (uint32_t i = 0; !cc_toolchain_is_builtin(&job->toolchain) && i < macros->len; i++)
        if (g_str_has_prefix(macros->pdata[i], "-D"))
            g_strv_builder_add(builder, macros->pdata[i]);
    return g_strv_builder_end(builder);
}

// Appends the prerequisites of a make rule of the form "target: file file...".
static bool read_dependency_file(const char *path, GPtrArray *files, GError **error) {
    g_autofree char *text = cc_file_read(path, nullptr, error);
    const char *colon = text ? strchr(text, ':') : nullptr;
    g_autoptr(GString) name = g_string_new(nullptr);
    for (const char *c = colon ? colon + 1 : ""; *c; c++) {
        if ((c[0] == '\\' && (c[1] == ' ' || c[1] == '#')) || (c[0] == '$' && c[1] == '$')) {
            g_string_append_c(name, *++c);
        } else if (!g_ascii_isspace(*c) && (c[0] != '\\' || c[1] != '\n')) {
            g_string_append_c(name, *c);
        } else if (name->len) {
            g_ptr_array_add(files, g_strdup(name->str));
            g_string_truncate(name, 0);
        }
    }
    return text != nullptr;
}

// Predicts the files that the unit includes, using the host's preprocessor. Headers that it cannot find, such
// as the toolchain's own, are listed under paths that do not exist.
static bool predict_sources(const translation_unit *unit, GPtrArray *sources, GError **error) {
    const cc_cross_job *job = unit->job;
    g_autofree char *dependency_file = g_strconcat(unit->wrapper_path, ".predicted", nullptr);
    g_autofree char *command =
        g_strdup_printf(CC_CLANG " -M -MG -w -nostdinc -MT object -MF {out} %s -I{include} {flags} {source}",
                        job->toolchain.predefined);
    g_auto(GStrv) flags = get_compiler_flags(unit, "-idirafter{directory}");
    if (!cc_toolchain_run(
            &job->toolchain, command,
            &(cc_toolchain_arguments){unit->wrapper_path, dependency_file, job->directory, flags}, error) ||
        !read_dependency_file(dependency_file, sources, error))
        return false;
    for (uint32_t i = sources->len; i-- > 0;) {
        cc_replace_string((char **)&sources->pdata[i], g_canonicalize_filename(sources->pdata[i], nullptr));
        if (g_str_equal(sources->pdata[i], unit->wrapper_path))
            g_ptr_array_remove_index(sources, i);
    }
    return true;
}

static bool has_matching_file(const GPtrArray *paths, const char *pattern) {
    for (uint32_t i = 0; i < paths->len; i++) {
        g_autofree char *text = cc_file_read(paths->pdata[i], nullptr, nullptr);
        if (text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

static bool fill_mirror(const translation_unit *unit, const GPtrArray *sources, GError **error) {
    for (uint32_t i = 0; i < sources->len; i++) {
        const char *path = sources->pdata[i];
        g_autofree char *copy = g_strconcat(unit->mirror, path, nullptr);
        g_autofree char *text = cc_file_read(path, nullptr, nullptr);
        const char *override = g_tree_lookup(unit->job->overrides, path);
        if (text && !cc_file_write(copy, override ? override : text, -1, error))
            return false;
    }
    return true;
}

bool cc_cross_compile(const cc_cross_job *job, const GPtrArray *files, const char *epilogue, const char *name,
                      GError **error) {
    g_autofree char *output_path = g_build_filename(job->directory, name, nullptr);
    g_autofree char *wrapper_path = g_build_filename(job->directory, "driver.c", nullptr);
    // A user's compiler may not support an absolute #include.
    g_autofree char *root =
        cc_toolchain_is_builtin(&job->toolchain) ? g_strdup("") : get_relative_root(job->directory);
    g_autofree char *mirror = g_build_filename(job->directory, "files", nullptr);
    translation_unit unit = {job, files, epilogue, wrapper_path, root, .mirror = ""};
    if (!write_wrapper(&unit, error))
        return false;

    // The prediction can fail on code that only the real compiler accepts, and only the mirror requires it.
    const bool needs_mirror = g_tree_nnodes(job->overrides) > 0;
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    if (!predict_sources(&unit, sources, needs_mirror ? error : nullptr) && needs_mirror)
        return false;
    constexpr char main_macro_pattern[] = "#\\s*define\\s+main\\b"; // cc65 rejects a second definition
    unit.renames_main =
        !has_matching_file(files, main_macro_pattern) && !has_matching_file(sources, main_macro_pattern);
    unit.mirror = needs_mirror ? mirror : "";
    if ((needs_mirror && !fill_mirror(&unit, sources, error)) || !write_wrapper(&unit, error))
        return false;

    g_auto(GStrv) flags = get_compiler_flags(&unit, job->toolchain.late_include);
    return cc_toolchain_run(&job->toolchain, job->toolchain.compile,
                            &(cc_toolchain_arguments){wrapper_path, output_path, job->directory, flags},
                            error);
}
