// Finds a rule's suites, and reads their tests.
#include "suite/mutate/test_suite.h"

#include "search/replay/case_types.h"
#include "search/replay/level_source.h"
#include "search/replay/operations/actors.h"
#include "search/replay/operations/sequence_text.h"
#include "sim/loader/loader.h"
#include "sim/support/data_files.h"

#include <string.h>

// DEFAULT_FUZZ_RUNS and DEFAULT_EXPLORE_RUNS replace a suite's time limit, which would make a mutant's status
// depend on the machine.
constexpr uint64_t DEFAULT_FUZZ_RUNS = 5000;
constexpr uint64_t DEFAULT_EXPLORE_RUNS = 10000;

static char *get_adapter_path(const cc_rule_spec *spec) {
    return g_canonicalize_filename(spec->sources->len ? spec->sources->pdata[0] : spec->argument, nullptr);
}

static bool is_same_argument(const char *a, const char *b) {
    if (!cc_rule_is_path(a) || !cc_rule_is_path(b))
        return cc_token_equals(a, b);
    g_autofree char *first = g_canonicalize_filename(a, nullptr);
    g_autofree char *second = g_canonicalize_filename(b, nullptr);
    return g_str_equal(first, second);
}

// Returns whether `argument` is the name or the adapter of `rule`, which a suite lists by its .ini file.
static bool is_alias(const char *argument, const char *rule) {
    g_autoptr(cc_rule_spec) spec = cc_rule_spec_read(rule, nullptr);
    g_autofree char *adapter = spec ? get_adapter_path(spec) : nullptr;
    g_autoptr(cc_rule_spec) shipped =
        cc_rule_is_path(argument) ? nullptr : cc_rule_spec_read(argument, nullptr);
    return spec && !shipped && (cc_token_equals(argument, spec->name) || is_same_argument(argument, adapter));
}

static const char *find_rule_argument(const cc_project *project, const char *argument) {
    for (int32_t match_aliases = 0; match_aliases < 2; match_aliases++) {
        for (uint32_t i = 0; i < project->suites->len; i++) {
            const cc_suite *suite = project->suites->pdata[i];
            const char *const rules[] = {suite->rule, suite->partitioner, nullptr};
            for (const char *const *rule = rules; *rule; rule++)
                if (match_aliases ? is_alias(argument, *rule) : is_same_argument(argument, *rule))
                    return *rule;
        }
    }
    return nullptr;
}

static const char *get_only_rule(const cc_project *project, GError **error) {
    const char *rule =
        project && project->suites->len ? ((const cc_suite *)project->suites->pdata[0])->rule : nullptr;
    for (uint32_t i = 0; rule && i < project->suites->len; i++)
        if (!is_same_argument(rule, ((const cc_suite *)project->suites->pdata[i])->rule))
            rule = nullptr;
    if (!rule)
        cc_fail(error, "missing RULE argument; it is optional only in a project that tests exactly one rule");
    return rule;
}

static char *get_default_project_path(const cc_rule_spec *spec) {
    if (!cc_rule_is_path(spec->argument)) {
        g_autofree char *name = g_strdup_printf("corpus/%s.ini", spec->name);
        return cc_get_data_path(name);
    }
    g_autofree char *directory = g_canonicalize_filename(spec->directory, nullptr);
    for (;; cc_replace_string(&directory, g_path_get_dirname(directory))) {
        g_autofree char *path = g_build_filename(directory, CC_PROJECT_FILE, nullptr);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_str_equal(directory, "/"))
            return g_steal_pointer(&path);
    }
}

cc_project *cc_test_suite_find_project(const char *argument, const cc_project *preferred, bool is_explicit,
                                       char **rule, GError **error) {
    if (!argument)
        argument = get_only_rule(preferred, error);
    if (!argument)
        return nullptr;
    g_autofree char *path = preferred && (is_explicit || find_rule_argument(preferred, argument))
                                ? g_strdup(preferred->ini->file)
                                : nullptr;
    g_autoptr(cc_rule_spec) spec = path ? nullptr : cc_rule_spec_read(argument, error);
    if (!path && !spec)
        return nullptr;
    path = path ? path : get_default_project_path(spec);
    const bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(cc_project) project = exists ? cc_project_read(path, error) : nullptr;
    *rule = project ? g_strdup(find_rule_argument(project, argument)) : nullptr;
    if (!*rule && (project || !exists))
        cc_fail(
            error,
            "no suite tests %s, so nothing could kill its mutants; add a [suite NAME] with 'rule = %s' to "
            "%s, or name another project with --project",
            argument, argument, preferred ? preferred->ini->file : CC_PROJECT_FILE);
    return *rule ? g_steal_pointer(&project) : nullptr;
}

typedef struct suite_reader {
    const cc_project *project;
    const cc_rule *rule;
    const cc_suite *suite;
    GArray *tests;
} suite_reader;

static void clear_test(void *data) {
    cc_suite_test *test = data;
    g_free(test->name);
    cc_test_case_free(test->test_case);
}

static cc_suite_test *add_test(suite_reader *self, cc_test_kind kind, const char *prefix, const char *path) {
    const char *file = self->project->ini->file;
    const char *slash = strrchr(file, '/');
    const size_t directory_length = slash ? (size_t)(slash - file) + 1 : 0;
    const cc_suite_test test = {
        .kind = kind,
        .name = g_strconcat(prefix, path + (strncmp(path, file, directory_length) ? 0 : directory_length),
                            nullptr),
        .suite = self->suite,
        .path = path,
        .test_case = cc_test_case_new(kind == CC_TEST_SEQUENCE ? CC_CASE_OPERATIONS : CC_CASE_SCRIPT)};
    g_array_append_val(self->tests, test);
    return &g_array_index(self->tests, cc_suite_test, self->tests->len - 1);
}

static bool read_replay_item(const suite_reader *self, const cc_rule *mover, const cc_replay_item *item,
                             cc_test_case *test_case, GError **error) {
    test_case->level =
        cc_rule_read_level(mover, item->level, &(cc_level_options){.project = self->project->ini}, error);
    return test_case->level && cc_rule_check_level(mover, test_case->level, error) &&
           (test_case->script = cc_script_read(item->script, &mover->names, error));
}

static bool add_finding(suite_reader *self, const char *path, GError **error) {
    g_autoptr(cc_finding) finding = cc_finding_read(path, error);
    if (!finding)
        return false;
    cc_suite_test *test = add_test(self, CC_TEST_FINDING, "", path);
    // Reproducing a query case, a case without input text or a `trapped` alarm requires a search or the query
    // runner, so such a case is replayed as a finding.
    if (finding->case_kind == CC_CASE_QUERIES || !finding->input.text ||
        finding->alarm.property == CC_TRAPPED)
        return true;
    test->kind = finding->case_kind == CC_CASE_OPERATIONS ? CC_TEST_SEQUENCE : CC_TEST_SCRIPT;
    cc_test_case_free(test->test_case);
    test->test_case = cc_test_case_parse(finding, self->rule, error);
    return test->test_case != nullptr;
}

static uint64_t select_run_limit(uint64_t command_line_runs, int32_t suite_runs, uint64_t default_runs) {
    return command_line_runs ? command_line_runs : suite_runs ? (uint64_t)suite_runs : default_runs;
}

static bool add_explorations(suite_reader *self, const char *path, uint64_t runs, GError **error) {
    const cc_suite *suite = self->suite;
    g_autoptr(GPtrArray) levels = cc_levels_new();
    if (!cc_rule_read_levels(
            self->rule, path,
            &(cc_level_options){.project = self->project->ini, .is_one_of_several = suite->levels->len > 1},
            levels, error))
        return false;
    while (levels->len) {
        cc_level *level = g_ptr_array_steal_index(levels, 0);
        cc_suite_test *test = add_test(self, CC_TEST_EXPLORE, "explore ", level->name);
        test->test_case->level = level;
        test->run_count = select_run_limit(
            runs, suite->explore_runs, suite->explore == CC_EXPLORE_EXHAUSTIVE ? 0 : DEFAULT_EXPLORE_RUNS);
        if (!cc_rule_check_level(self->rule, level, error))
            return false;
    }
    return true;
}

static bool add_suite(suite_reader *self, uint64_t runs, GError **error) {
    const cc_suite *suite = self->suite;
    bool ok = true;
    for (uint32_t i = 0; ok && i < suite->replays->len; i++) {
        const cc_replay_item *item = &g_array_index(suite->replays, cc_replay_item, i);
        cc_suite_test *test = add_test(self, CC_TEST_SCRIPT, "", item->script);
        ok = read_replay_item(self, self->rule, item, test->test_case, error);
    }
    for (uint32_t i = 0; ok && i < suite->sequences->len; i++) {
        cc_suite_test *test = add_test(self, CC_TEST_SEQUENCE, "", suite->sequences->pdata[i]);
        ok = (test->test_case->sequence = cc_sequence_read(test->path, self->rule, error));
    }
    for (uint32_t i = 0; ok && i < suite->findings->len; i++)
        ok = add_finding(self, suite->findings->pdata[i], error);
    if (suite->fuzz_runs || suite->fuzz_time_s)
        add_test(self, CC_TEST_FUZZ, "fuzz", "")->run_count =
            select_run_limit(runs, suite->fuzz_runs, DEFAULT_FUZZ_RUNS);
    for (uint32_t i = 0; ok && suite->explore != CC_EXPLORE_NO && i < suite->levels->len; i++)
        ok = add_explorations(self, suite->levels->pdata[i], runs, error);
    return ok;
}

// Adds the tests for a rule that is the suite's partitioner. They insert and move copies of the suite's mover
// along each script.
static bool add_actors(suite_reader *self, GError **error) {
    const cc_suite *suite = self->suite;
    g_autoptr(cc_rule) mover = cc_rule_open(suite->rule, &(cc_rule_options){}, error);
    bool ok = mover != nullptr;
    for (uint32_t i = 0; ok && i < suite->replays->len; i++) {
        const cc_replay_item *item = &g_array_index(suite->replays, cc_replay_item, i);
        cc_suite_test *test = add_test(self, CC_TEST_SEQUENCE, "actors ", item->script);
        g_autoptr(cc_test_case) input = cc_test_case_new(CC_CASE_SCRIPT);
        ok = read_replay_item(self, mover, item, input, error) &&
             (test->test_case->sequence = cc_actors_make_sequence(
                  &(cc_actors){mover, input->level, input->script, item->script, (uint32_t)suite->actors},
                  self->rule, error));
    }
    return ok;
}

static int64_t count_steps(const cc_suite_test *test) {
    int64_t step_count = test->test_case->script ? test->test_case->script->frame_count : 0;
    for (uint32_t i = 0; test->test_case->sequence && i < test->test_case->sequence->count; i++)
        step_count += test->test_case->sequence->operations[i].count;
    return step_count;
}

static int compare_test_cost(const void *first, const void *second) {
    const cc_suite_test *a = first;
    const cc_suite_test *b = second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (int)(count_steps(a) - count_steps(b));
}

GArray *cc_test_suite_read(const cc_project *project, const cc_rule *rule, uint64_t runs, GError **error) {
    g_autoptr(GArray) tests = g_array_new(false, false, sizeof(cc_suite_test));
    g_array_set_clear_func(tests, clear_test);
    suite_reader self = {.project = project, .rule = rule, .tests = tests};
    for (uint32_t i = 0; i < project->suites->len; i++) {
        self.suite = project->suites->pdata[i];
        const char *partitioner = self.suite->partitioner;
        if ((is_same_argument(self.suite->rule, rule->spec->argument) && !add_suite(&self, runs, error)) ||
            (partitioner && is_same_argument(partitioner, rule->spec->argument) && !add_actors(&self, error)))
            return nullptr;
    }
    g_array_sort(tests, compare_test_cost); // the sort is stable
    return g_steal_pointer(&tests);
}
