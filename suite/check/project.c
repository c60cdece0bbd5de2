// Reads project files.
#include "suite/check/project.h"

#include "sim/import/level_files.h"
#include "suite/check/script_pairing.h"

static void free_suite(void *data) {
    cc_suite *suite = data;
    g_free(suite->rule);
    g_free(suite->partitioner);
    g_ptr_array_unref(suite->levels);
    g_ptr_array_unref(suite->scripts);
    g_ptr_array_unref(suite->findings);
    g_ptr_array_unref(suite->sequences);
    g_array_unref(suite->replays);
    g_free(suite);
}

static cc_suite *get_or_add_suite(cc_project *project, const cc_ini_entry *entry) {
    for (uint32_t i = 0; i < project->suites->len; i++)
        if (g_str_equal(((const cc_suite *)project->suites->pdata[i])->name, entry->title))
            return project->suites->pdata[i];
    cc_suite *suite = g_new0(cc_suite, 1);
    *suite = (cc_suite){.name = entry->title,
                        .line = entry->line,
                        .levels = g_ptr_array_new_with_free_func(g_free),
                        .scripts = g_ptr_array_new_with_free_func(g_free),
                        .findings = g_ptr_array_new_with_free_func(g_free),
                        .sequences = g_ptr_array_new_with_free_func(g_free),
                        .replays = g_array_new(false, false, sizeof(cc_replay_item)),
                        .explore = CC_EXPLORE_YES,
                        .actors = CC_DEFAULT_ACTORS};
    g_ptr_array_add(project->suites, suite);
    return suite;
}

static bool read_rule(const cc_ini_entry *entry, char **rule, GError **error) {
    if (*rule)
        return cc_ini_fail(entry, error, "this suite already has a %s; give each [suite] a different name",
                           entry->key);
    *rule =
        cc_rule_is_path(entry->value) ? cc_path_resolve(entry->file, entry->value) : g_strdup(entry->value);
    return true;
}

static bool read_explore_mode(const cc_ini_entry *entry, cc_suite *suite, GError **error) {
    bool is_enabled = true;
    const bool exhaustive = cc_token_equals(entry->value, "exhaustive");
    if (!exhaustive && !cc_ini_parse_bool(entry, &is_enabled, nullptr))
        return cc_ini_fail(entry, error, "explore must be yes, no or exhaustive, not '%s'", entry->value);
    suite->explore = exhaustive ? CC_EXPLORE_EXHAUSTIVE : is_enabled ? CC_EXPLORE_YES : CC_EXPLORE_NO;
    return true;
}

static bool read_disabled_properties(const cc_ini_entry *entry, cc_suite *suite, GError **error) {
    if (cc_properties_parse(entry->value, &suite->off, error))
        return true;
    g_prefix_error(error, "%s:%d: ", entry->file, entry->line);
    return false;
}

/// Expands directories, so that each of their files is paired with scripts and assigned to a shard
/// separately.
static bool read_levels(const cc_ini *ini, const cc_ini_entry *entry, cc_suite *suite, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    const uint32_t previous_count = suite->levels->len;
    if (!cc_ini_expand_paths(entry, paths, error))
        return false;
    for (uint32_t i = 0; i < paths->len; i++)
        cc_collect_level_paths(paths->pdata[i], &(cc_level_options){.project = ini}, suite->levels);
    return suite->levels->len > previous_count || !paths->len ||
           cc_ini_fail(entry, error, "no level file is in '%s'", entry->value);
}

static bool read_suite_entry(const cc_ini *ini, cc_suite *suite, const cc_ini_entry *entry, GError **error) {
    const struct {
        const char *key;
        GPtrArray *paths;
        int32_t *number;
        char **rule;
    } fields[] = {
        {"rule", .rule = &suite->rule},
        {"scripts", .paths = suite->scripts},
        {"findings", .paths = suite->findings},
        {"sequences", .paths = suite->sequences},
        {"explore-time", .number = &suite->explore_time_s},
        {"explore-runs", .number = &suite->explore_runs},
        {"fuzz-time", .number = &suite->fuzz_time_s},
        {"fuzz-runs", .number = &suite->fuzz_runs},
        {"partitioner", .rule = &suite->partitioner},
        {"actors", .number = &suite->actors},
    };
    if (g_str_equal(entry->key, "levels"))
        return read_levels(ini, entry, suite, error);
    if (g_str_equal(entry->key, "explore"))
        return read_explore_mode(entry, suite, error);
    if (g_str_equal(entry->key, "min-reached")) {
        suite->min_reached_percent.is_set = true;
        return cc_token_parse_percent(entry->value, &suite->min_reached_percent.value) ||
               cc_ini_fail(entry, error, "min-reached must be a percentage from 0 to 100, not '%s'",
                           entry->value);
    }
    if (g_str_equal(entry->key, "off"))
        return read_disabled_properties(entry, suite, error);
    if (g_str_equal(entry->key, "engine")) {
        const int32_t engine = cc_token_find(cc_engine_names, entry->value);
        suite->engine = (cc_engine)MAX(engine, 0);
        return engine >= 0 ||
               cc_ini_fail(entry, error, "engine must be libfuzzer or afl, not '%s'", entry->value);
    }
    g_autoptr(GString) keys = g_string_new("levels, explore, min-reached, engine, off");
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (g_str_equal(entry->key, fields[i].key))
            return fields[i].paths  ? cc_ini_expand_paths(entry, fields[i].paths, error)
                   : fields[i].rule ? read_rule(entry, fields[i].rule, error)
                                    : cc_ini_parse_int(entry, 0, INT32_MAX, fields[i].number, error);
        g_string_append_printf(keys, ", %s", fields[i].key);
    }
    return cc_ini_fail(entry, error, "unknown key '%s'; a suite has %s", entry->key, keys->str);
}

static bool add_replay(cc_suite *suite, const char *script, const char *file, GError **error) {
    const cc_replay_item item = {script, cc_find_script_level(suite->levels, script, error)};
    if (item.level)
        g_array_append_val(suite->replays, item);
    else
        g_prefix_error(error, "%s:%d: ", file, suite->line);
    return item.level != nullptr;
}

static bool validate_suite(cc_suite *suite, const char *file, GError **error) {
    if (!suite->rule)
        return cc_fail_at(error, file, suite->line, "this suite has no rule; add 'rule = NAME'");
    for (uint32_t i = 0; i < suite->scripts->len; i++)
        if (!add_replay(suite, suite->scripts->pdata[i], file, error))
            return false;
    if (suite->partitioner && !suite->scripts->len)
        return cc_fail_at(
            error, file, suite->line,
            "'partitioner' needs 'scripts' to drive its actors; to check it alone, make it the rule");
    const bool should_explore = suite->explore != CC_EXPLORE_NO && suite->levels->len;
    return should_explore || suite->scripts->len || suite->findings->len || suite->sequences->len ||
           suite->fuzz_time_s || suite->fuzz_runs ||
           cc_fail_at(error, file, suite->line,
                      "this suite checks nothing; add levels, sequences, findings or fuzz-runs");
}

static bool read_entry(cc_project *project, const cc_ini_entry *entry, GError **error) {
    if (g_str_equal(entry->section, "suite"))
        return read_suite_entry(project->ini, get_or_add_suite(project, entry), entry, error);
    if (g_str_equal(entry->section, "legend")) // the level importer reads this section
        return true;
    if (!g_str_equal(entry->section, "project"))
        return cc_ini_fail(entry, error, "a project file has [project], [suite NAME] and [legend], not [%s]",
                           entry->section);
    if (!g_str_equal(entry->key, "known"))
        return cc_ini_fail(entry, error, "unknown key '%s'; [project] has known", entry->key);
    cc_replace_string(&project->known_list_path, cc_path_resolve(entry->file, entry->value));
    return true;
}

static cc_project *read_project(const char *path, bool reads_suites, GError **error) {
    g_autoptr(cc_project) project = g_new0(cc_project, 1);
    project->suites = g_ptr_array_new_with_free_func(free_suite);
    project->ini = cc_ini_read(path, error);
    if (!project->ini)
        return nullptr;
    for (uint32_t i = 0; i < project->ini->count; i++) {
        const cc_ini_entry *entry = &project->ini->entries[i];
        const bool is_needed =
            reads_suites || !g_str_equal(entry->section, "suite") || g_str_equal(entry->key, "rule");
        if (is_needed && !read_entry(project, entry, error))
            return nullptr;
    }
    for (uint32_t i = 0; reads_suites && i < project->suites->len; i++)
        if (!validate_suite(project->suites->pdata[i], path, error))
            return nullptr;
    return g_steal_pointer(&project);
}

cc_project *cc_project_read(const char *path, GError **error) {
    return read_project(path, true, error);
}

cc_project *cc_project_read_legend(const char *path, GError **error) {
    return read_project(path, false, error);
}

void cc_project_free(cc_project *project) {
    if (!project)
        return;
    g_ptr_array_unref(project->suites);
    cc_ini_free(project->ini);
    g_free(project->known_list_path);
    g_free(project);
}
