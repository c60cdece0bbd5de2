// Resolves a RULE argument to its sources and build options.
#include "sim/rule/spec.h"

#include "sim/support/data_files.h"

#include <string.h>

enum { DEFAULT_HEAP_MB = 64, MAX_HEAP_MB = 4096 };

// Only [rule] is parsed here. The other sections are parsed by the modules that use them.
static const char *const sections[] = {"rule", "contract", nullptr};
static const char *const machine_sections[] = {"machine", "buttons", "boot", "start",    "frame",
                                               "map",     "screen",  "body", "counters", nullptr};

bool cc_rule_is_path(const char *argument) {
    return strpbrk(argument, "./") != nullptr;
}

char **cc_list_shipped_rules(void) {
    g_autofree char *directory = cc_get_data_path("sim/rules");
    return cc_directory_list(directory, "");
}

static bool add_prefixed_flags(const cc_ini_entry *entry, const char *prefix, bool paths, GPtrArray *flags,
                               GError **error) {
    g_autoptr(GPtrArray) tokens = g_ptr_array_new_with_free_func(g_free);
    if (!(paths ? cc_ini_expand_paths : cc_ini_parse_tokens)(entry, tokens, error))
        return false;
    for (uint32_t i = 0; i < tokens->len; i++)
        g_ptr_array_add(flags, g_strconcat(prefix, tokens->pdata[i], nullptr));
    return true;
}

// Resolves each option that names an existing file or directory against the .ini file's directory.
static bool add_options(const cc_ini_entry *entry, GPtrArray *options, GError **error) {
    const uint32_t first = options->len;
    if (!cc_ini_parse_tokens(entry, options, error))
        return false;
    for (uint32_t i = first; i < options->len; i++) {
        char **token = (char **)&options->pdata[i];
        const int prefix =
            g_str_has_prefix(*token, "-I") || g_str_has_prefix(*token, "-L") ? 2 : **token == '@';
        g_autofree char *path = cc_path_resolve(entry->file, *token + prefix);
        if ((*token)[prefix] && g_file_test(path, G_FILE_TEST_EXISTS))
            cc_replace_string(token, g_strdup_printf("%.*s%s", prefix, *token, path));
    }
    return true;
}

static bool read_entry(cc_rule_spec *spec, const cc_ini_entry *entry, GError **error) {
    if (g_str_equal(entry->key, "name"))
        cc_replace_string(&spec->name, g_strdup(entry->value));
    else if (g_str_equal(entry->key, "breaks"))
        cc_replace_string(&spec->breaks_directory, cc_path_resolve(entry->file, entry->value));
    else if (g_str_equal(entry->key, "sources"))
        return cc_ini_expand_paths(entry, spec->sources, error);
    else if (g_str_equal(entry->key, "target"))
        return cc_ini_expand_paths(entry, spec->targets, error);
    else if (g_str_equal(entry->key, "include"))
        return add_prefixed_flags(entry, "-I", true, spec->flags, error);
    else if (g_str_equal(entry->key, "define"))
        return add_prefixed_flags(entry, "-D", false, spec->flags, error);
    else if (g_str_equal(entry->key, "flags"))
        return add_options(entry, spec->flags, error);
    else if (g_str_equal(entry->key, "libs"))
        return add_options(entry, spec->libs, error);
    else if (g_str_equal(entry->key, "heap"))
        return cc_ini_parse_int(entry, 1, MAX_HEAP_MB, &spec->heap_mb, error);
    else if (!g_str_equal(entry->key, "adapter") && !g_str_equal(entry->key, "summary"))
        return cc_ini_fail(
            entry, error,
            "unknown key '%s'; [rule] has name, summary, adapter, sources, target, include, define, "
            "flags, libs, heap and breaks",
            entry->key);
    return true;
}

static bool read_ini(cc_rule_spec *spec, const char *path, GError **error) {
    spec->ini = cc_ini_read(path, error);
    if (!spec->ini)
        return false;
    const cc_ini_entry *adapter = cc_ini_find(spec->ini, "rule", "adapter");
    if (adapter && !cc_ini_expand_paths(adapter, spec->sources, error))
        return false;
    spec->is_machine = cc_ini_find(spec->ini, "machine", nullptr) != nullptr;
    if (spec->is_machine && adapter)
        return cc_ini_fail(adapter, error, "a rule has an adapter or a [machine], not both");
    if (!spec->is_machine && spec->sources->len != 1)
        return cc_fail_at(error, path, adapter ? adapter->line : 1,
                          "a rule needs one adapter: write 'adapter = FILE.c' under [rule], or describe a "
                          "binary under [machine]");
    for (const cc_ini_entry *entry = spec->ini->entries; entry < spec->ini->entries + spec->ini->count;
         entry++) {
        if (cc_token_find(sections, entry->section) < 0 &&
            (!spec->is_machine || cc_token_find(machine_sections, entry->section) < 0))
            return cc_ini_fail(entry, error, "a rule has no section [%s]", entry->section);
        if (g_str_equal(entry->section, "rule") && !read_entry(spec, entry, error))
            return false;
    }
    return true;
}

static char *find_shipped_rule(const char *name, GError **error) {
    g_autofree char *directory = cc_get_data_path("sim/rules");
    g_auto(GStrv) names = cc_list_shipped_rules();
    const int32_t index = cc_token_find((const char *const *)names, name);
    if (index >= 0)
        return g_build_filename(directory, names[index], "rule.ini", nullptr);
    g_autofree char *known = g_strjoinv(", ", names);
    if (*known)
        cc_fail(error, "unknown rule '%s'; name a .c or .cpp adapter, an .ini file, or one of %s", name,
                known);
    else
        cc_fail(
            error,
            "%s is missing; keep share/clipcheck beside the program's bin directory, or set CLIPCHECK_KIT",
            directory);
    return nullptr;
}

// A file named only "rule" or "adapter" takes the name of its directory, unless that is a project's root
// directory, whose name differs between checkouts.
static char *get_default_name(const char *path) {
    g_autofree char *stem = cc_path_get_stem(path);
    g_autofree char *project = cc_path_resolve(path, CC_PROJECT_FILE);
    if ((!g_str_equal(stem, "rule") && !g_str_equal(stem, "adapter")) ||
        g_file_test(project, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&stem);
    g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
    g_autofree char *directory = g_path_get_dirname(absolute_path);
    return g_path_get_basename(directory);
}

cc_rule_spec *cc_rule_spec_read(const char *argument, GError **error) {
    g_autofree char *path =
        cc_rule_is_path(argument) ? g_strdup(argument) : find_shipped_rule(argument, error);
    if (!path)
        return nullptr;
    g_autoptr(cc_rule_spec) spec = g_new0(cc_rule_spec, 1);
    *spec = (cc_rule_spec){.name = get_default_name(path),
                           .argument = g_strdup(argument),
                           .directory = g_path_get_dirname(path),
                           .breaks_directory = cc_path_resolve(path, "breaks"),
                           .sources = g_ptr_array_new_with_free_func(g_free),
                           .targets = g_ptr_array_new_with_free_func(g_free),
                           .flags = g_ptr_array_new_with_free_func(g_free),
                           .libs = g_ptr_array_new_with_free_func(g_free),
                           .heap_mb = DEFAULT_HEAP_MB};
    const char *extension = strrchr(path, '.');
    bool ok = true;
    if (cc_token_equals(extension, ".ini"))
        ok = read_ini(spec, path, error);
    else if (!cc_token_equals(extension, ".c") && cc_get_source_language(path) == CC_LANGUAGE_C)
        ok =
            cc_fail(error, "%s: a rule is a shipped rule's name, a .c or .cpp adapter or an .ini file", path);
    else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        ok = cc_fail(error, "%s: no such file", path);
    else
        g_ptr_array_add(spec->sources, g_strdup(path));
    if (ok && !spec->is_machine && !spec->targets->len)
        g_ptr_array_add(spec->targets, g_strdup(spec->sources->pdata[0]));
    return ok ? g_steal_pointer(&spec) : nullptr;
}

void cc_rule_spec_free(cc_rule_spec *spec) {
    if (!spec)
        return;
    g_free(spec->name);
    g_free(spec->argument);
    g_free(spec->directory);
    g_free(spec->breaks_directory);
    cc_ini_free(spec->ini);
    g_ptr_array_unref(spec->sources);
    g_ptr_array_unref(spec->targets);
    g_ptr_array_unref(spec->flags);
    g_ptr_array_unref(spec->libs);
    g_free(spec);
}

cc_language cc_get_source_language(const char *path) {
    static const char *const cxx_extensions[] = {".cpp", ".cc", ".cxx", nullptr};
    return cc_token_find(cxx_extensions, strrchr(path, '.')) >= 0 ? CC_LANGUAGE_CXX : CC_LANGUAGE_C;
}

bool cc_rule_spec_has_language(const cc_rule_spec *spec, cc_language language) {
    for (uint32_t i = 0; i < spec->sources->len; i++)
        if (cc_get_source_language(spec->sources->pdata[i]) == language)
            return true;
    return false;
}
