// Compiles a rule's C and C++ sources to object files.
#include "sim/rule/compiler.h"

#include "sim/rule/cache.h"
#include "sim/support/data_files.h"
#include "sim/support/toolchain.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Game code relies on wrapping overflow, type punning, tentative definitions and empty loops, and reuses
// libc's names. Emulated TLS puts thread-locals in the snapshot. -Wno-everything also disables the
// diagnostics that are errors by default, such as implicit int and incompatible pointer conversions.
static const char *const common_flags[] = {"-O2",
                                           "-fPIC",
                                           "-fvisibility=hidden",
                                           "-ffunction-sections",
                                           "-fdata-sections",
                                           "-fcommon",
                                           "-fno-builtin",
                                           "-ffp-contract=off",
                                           "-fwrapv",
                                           "-fwrapv-pointer",
                                           "-fno-strict-aliasing",
                                           "-fno-finite-loops",
                                           "-fno-delete-null-pointer-checks",
                                           "-fsanitize=array-bounds",
                                           "-femulated-tls",
                                           "-w",
                                           "-Wno-everything",
                                           nullptr};
static const char *const traced_flags[] = {"-O1", "-fno-vectorize", "-fno-slp-vectorize",
                                           "-fsanitize-coverage=trace-loads", nullptr};

static const struct {
    const char *flags[6];
    const char *standards[4]; // language standards, newest first
} languages[CC_LANGUAGE_COUNT] = {
    // A C99 inline function with no external definition must link at every optimization level.
    [CC_LANGUAGE_C] = {{"-x", "c", "-Dinline=inline __attribute__((__always_inline__))"},
                       {"-std=gnu23", "-std=gnu17"}},
    [CC_LANGUAGE_CXX] = {{"-x", "c++", "-fno-threadsafe-statics", "-fno-strict-return"},
                         {"-std=gnu++23", "-std=gnu++17", "-std=gnu++14"}},
};

cc_source_overrides *cc_source_overrides_new(void) {
    return g_tree_new_full(cc_compare_string_keys, nullptr, g_free, g_free);
}

void cc_source_overrides_serialize(cc_source_overrides *overrides, GPtrArray *strings) {
    for (GTreeNode *node = g_tree_node_first(overrides); node; node = g_tree_node_next(node))
        cc_strings_append(strings, g_tree_node_key(node), g_tree_node_value(node));
}

static bool is_standard_flag(const char *flag) {
    return g_str_has_prefix(flag, "-std=") || g_str_has_prefix(flag, "--std=");
}

// A rule with sources in both languages has one list of flags, which may state a standard for each.
static bool applies_to_language(const char *flag, cc_language language) {
    return !is_standard_flag(flag) || (strstr(flag, "++") != nullptr) == (language == CC_LANGUAGE_CXX);
}

static const char *find_stated_standard(const cc_build *build, cc_language language) {
    const GPtrArray *flags = build->spec->flags;
    for (uint32_t i = flags->len; i-- > 0;)
        if (is_standard_flag(flags->pdata[i]) && applies_to_language(flags->pdata[i], language))
            return flags->pdata[i];
    return build->standards[language];
}

void cc_compiler_append_flags(const cc_build *build, cc_language language, GPtrArray *flags) {
    g_autofree char *include = cc_get_data_path("sim/include");
    const char *standard = build->standards[language];
    cc_strings_append_all(flags, common_flags);
    cc_strings_append_all(flags, languages[language].flags);
    cc_strings_append(flags, standard ? standard : languages[language].standards[0], "-I", include);
    cc_strings_append_all(flags, build->variant.flags);
    for (uint32_t i = 0; i < build->spec->flags->len; i++)
        if (applies_to_language(build->spec->flags->pdata[i], language))
            cc_strings_append(flags, build->spec->flags->pdata[i]);
    if (build->traced)
        cc_strings_append_all(flags, traced_flags);
    if (build->traced && !build->variant.covers_edges) // trace-loads alone instruments nothing
        cc_strings_append(flags, "-fsanitize-coverage=func");
}

void cc_compiler_append_recipe(const cc_build *build, GPtrArray *recipe) {
    for (cc_language language = 0; language < CC_LANGUAGE_COUNT; language++) {
        cc_compiler_append_flags(build, language, recipe);
        cc_strings_append(recipe, build->standards[language] ? "fixed standard" : "newest standard");
    }
    cc_strings_append_array(recipe, build->spec->sources);
    if (cc_rule_is_path(build->spec->argument))
        g_ptr_array_add(recipe, g_get_current_dir());
    if (build->overrides)
        cc_source_overrides_serialize(build->overrides, recipe);
}

// `context` is the command line without its output option.
static bool run_compiler(void *context, const char *temp_directory, const char *object, GPtrArray *,
                         GError **error) {
    g_autoptr(GPtrArray) command = cc_strings_new();
    cc_strings_append_array(command, context);
    cc_strings_append(command, "-o", object);
    return cc_cache_run_traced(temp_directory, &(cc_subprocess){.argv = cc_strings_get_argv(command)}, error);
}

static bool is_overridden(cc_source_overrides *overrides, const char *path) {
    struct stat file;
    struct stat overridden;
    if (!overrides || stat(path, &file) != 0)
        return false;
    for (GTreeNode *node = g_tree_node_first(overrides); node; node = g_tree_node_next(node))
        if (stat(g_tree_node_key(node), &overridden) == 0 && overridden.st_dev == file.st_dev &&
            overridden.st_ino == file.st_ino)
            return true;
    return false;
}

static bool append_override_flags(cc_source_overrides *overrides, const char *temp_directory,
                                  GPtrArray *command, GError **error) {
    uint32_t index = 0;
    for (GTreeNode *node = overrides ? g_tree_node_first(overrides) : nullptr; node;
         node = g_tree_node_next(node)) {
        g_autofree char *copy = g_strdup_printf("%s/override-%u", temp_directory, index++);
        g_autofree char *mapping = g_strconcat(g_tree_node_key(node), ";", copy, nullptr);
        cc_strings_append(command, "-Xclang", "-remap-file", "-Xclang", mapping);
        if (!cc_file_write_unsynced(copy, g_tree_node_value(node), -1, error))
            return false;
    }
    return true;
}

typedef struct compilation {
    cc_build *build;
    const char *compiler, *extra_flag, *temp_directory;
} compilation;

// In a rule of several sources, each object that reads no overridden file has its own cache entry.
static bool compile_source(const compilation *self, uint32_t index, GError **error) {
    const cc_build *build = self->build;
    const char *source = build->spec->sources->pdata[index];
    g_autofree char *argument = *source == '-' ? g_strconcat("./", source, nullptr) : g_strdup(source);
    g_autofree char *object = g_strdup_printf("%s/%u.o", self->temp_directory, index);
    g_autoptr(GPtrArray) command = cc_strings_new();
    cc_strings_append(command, self->compiler);
    cc_compiler_append_flags(build, cc_get_source_language(source), command);
    cc_strings_append(command, "-c", argument, self->extra_flag);
    unlink(object); // an earlier attempt may have left a link into the cache

    if (build->spec->sources->len > 1 && !is_overridden(build->overrides, source)) {
        const bool has_overrides = build->overrides && g_tree_nnodes(build->overrides);
        g_autoptr(GPtrArray) recipe = cc_strings_new();
        cc_strings_append_array(recipe, command);
        g_ptr_array_add(recipe, g_canonicalize_filename(source, nullptr));
        g_autoptr(GPtrArray) inputs = cc_strings_new();
        g_autofree char *cached =
            cc_cache_get_nested(self->temp_directory, self->compiler, recipe, ".o", run_compiler, command,
                                inputs, has_overrides ? nullptr : error);
        bool is_usable = cached != nullptr;
        for (uint32_t i = 0; is_usable && has_overrides && i < inputs->len; i++)
            is_usable = !is_overridden(build->overrides, inputs->pdata[i]);
        if (is_usable)
            return symlink(cached, object) == 0 || cc_fail(error, "%s: %s", object, g_strerror(errno));
        if (!has_overrides)
            return false;
    }
    return append_override_flags(build->overrides, self->temp_directory, command, error) &&
           run_compiler(command, self->temp_directory, object, nullptr, error);
}

// Returns the index of the first source in `language` that does not compile, or the number of sources.
static uint32_t compile_until_failure(const compilation *self, cc_language language, GError **error) {
    const GPtrArray *sources = self->build->spec->sources;
    uint32_t index = 0;
    while (index < sources->len &&
           (cc_get_source_language(sources->pdata[index]) != language || compile_source(self, index, error)))
        index++;
    return index;
}

static uint32_t count_errors(const GError *failure) {
    uint32_t count = 0;
    for (const char *match = failure->message; (match = strstr(match, "error: ")); match++)
        count++;
    return count;
}

// All the sources of a language share one standard, since types such as bool may differ between standards.
// The newest is tried first: C23's `auto x = 1.5` also compiles as C17, where it declares an int.
static bool compile_language(const compilation *self, cc_language language, GError **error) {
    const char *const stated[] = {find_stated_standard(self->build, language), nullptr};
    g_autoptr(GError) closest = nullptr; // the error under the best-matching standard
    uint32_t closest_index = 0;
    for (const char *const *standard = *stated ? stated : languages[language].standards; *standard;
         standard++) {
        self->build->standards[language] = *standard;
        g_autoptr(GError) failure = nullptr;
        const uint32_t index = compile_until_failure(self, language, &failure);
        if (!failure)
            return true;
        if (!closest || index > closest_index ||
            (index == closest_index && count_errors(failure) < count_errors(closest))) {
            g_clear_error(&closest);
            closest = g_steal_pointer(&failure);
            closest_index = index;
        }
    }
    g_propagate_prefixed_error(error, g_steal_pointer(&closest), "%s does not compile:\n",
                               self->build->spec->argument);
    return false;
}

bool cc_compile_sources(cc_build *build, const char *compiler, const char *extra_flag,
                        const char *temp_directory, GError **error) {
    const compilation self = {build, compiler, extra_flag, temp_directory};
    return compile_language(&self, CC_LANGUAGE_C, error) && compile_language(&self, CC_LANGUAGE_CXX, error);
}

static bool write_standards(void *context, const char *temp_directory, const char *product, GPtrArray *,
                            GError **error) {
    const compilation *self = context;
    cc_build build = *self->build;
    if (!cc_compile_sources(&build, self->compiler, nullptr, temp_directory, error))
        return false;
    g_autofree char *text =
        g_strjoin(" ", build.standards[CC_LANGUAGE_C], build.standards[CC_LANGUAGE_CXX], nullptr);
    return cc_file_write_unsynced(product, text, -1, error);
}

bool cc_build_resolve_standards(cc_build *build, GError **error) {
    g_autofree char *compiler = cc_program_find(CC_CLANG, CC_CLANG, error);
    cc_build default_build = {.spec = build->spec};
    g_autoptr(GPtrArray) recipe = cc_strings_new();
    cc_compiler_append_recipe(&default_build, recipe);
    cc_strings_append(recipe, "standards");
    compilation self = {.build = &default_build, .compiler = compiler};
    g_autofree char *path =
        compiler ? cc_cache_get(compiler, recipe, ".std", write_standards, &self, error) : nullptr;
    g_autofree char *text = path ? cc_text_read(path, error) : nullptr;
    if (!text)
        return false;
    g_auto(GStrv) standards = cc_split_tokens(text, "");
    if (g_strv_length(standards) != CC_LANGUAGE_COUNT)
        return cc_fail(error, "%s: this file of the build cache is damaged; delete it", path);
    for (cc_language language = 0; language < CC_LANGUAGE_COUNT; language++)
        build->standards[language] = g_intern_string(standards[language]);
    return true;
}
