// Runs the suites of a project.
#include "suite/check/project_runner.h"

#include "fuzz/engine/campaign.h"
#include "search/explore/claims.h"
#include "search/explore/explore.h"
#include "search/replay/operations/actors.h"
#include "search/replay/regression.h"
#include "search/replay/replay.h"
#include "sim/loader/loader.h"
#include "sim/process/deadline.h"
#include "sim/process/workers.h"
#include "sim/rule/breaks.h"

typedef struct project_runner {
    cc_run *run;
    const cc_suite *suite;
    cc_rule *rule, *partitioner;
    const cc_rule_options *rule_options;
    cc_level_options level_options;
    cc_optional_double min_reached_percent; // minimum reached percentage from the command line
    uint32_t item_count;                    // number of work items so far, over all suites and shards
    uint32_t search_count; // number of pending level explorations and campaigns, which share --time
    bool is_break_applied; // at least one rule has the break that --break names
} project_runner;

/// Counts one work item, and returns whether this shard should run it.
static bool claim_next_item(project_runner *self) {
    self->run->results->item_index = self->item_count;
    return self->item_count++ % self->run->budget.shards == self->run->budget.shard &&
           !cc_is_stop_requested();
}

static uint32_t count_searches(const cc_suite *suite) {
    return (suite->explore != CC_EXPLORE_NO ? suite->levels->len : 0) +
           (suite->fuzz_time_s || suite->fuzz_runs);
}

/// Starts and returns the slice of --time that is allocated to the next `count` searches.
static cc_time_slice begin_search_slice(project_runner *self, uint32_t count) {
    const uint32_t part_count = (self->search_count + count - 1) / count;
    self->search_count -= count;
    return cc_time_slice_begin(part_count);
}

/// Returns a copy of `run` with the suite's limits, unless the command line set --time or --runs.
static cc_run apply_suite_limits(const cc_run *run, int32_t time_s, int32_t runs) {
    cc_run limited_run = *run;
    if (limited_run.budget.time_s <= 0 && !limited_run.budget.runs) {
        limited_run.budget.time_s = time_s;
        limited_run.budget.runs = (uint64_t)runs;
    }
    return limited_run;
}

static cc_rule *open_rule(project_runner *self, const char *argument, const char *cpu, GError **error) {
    cc_rule_options options = *self->rule_options;
    options.cpu = cpu;
    options.off |= self->suite->off;
    if (!cc_rule_has_break(argument, options.break_name))
        options.break_name = nullptr;
    self->is_break_applied |= options.break_name != nullptr;
    return cc_rule_open(argument, &options, error);
}

static bool replay_script(project_runner *self, const cc_replay_item *item, GError **error) {
    g_autoptr(cc_level) level = cc_rule_read_level(self->rule, item->level, &self->level_options, error);
    if (!level || !cc_rule_check_level(self->rule, level, error))
        return false;
    g_autoptr(cc_script) script = cc_script_read(item->script, &self->rule->names, error);
    const cc_actors actors = {self->rule, level, script, item->script, (uint32_t)self->suite->actors};
    return script && cc_replay_script(self->run, self->rule, level, script, item->script, error) &&
           (!self->partitioner || cc_replay_actors(self->run, self->partitioner, &actors, error));
}

/// A finding that was found with --cpu is replayed on that CPU, unless it names a compiler: a finding file
/// must not be able to run a command.
static bool replay_finding(project_runner *self, const char *path, GError **error) {
    g_autoptr(cc_finding) finding = cc_finding_read(path, error);
    if (!finding)
        return false;
    const char *cpu = finding->settings.cpu;
    if (!cpu || !cc_rule_has_capability(self->rule, CC_CAPABILITY_NATIVE) || finding->settings.compiler)
        return cc_check_stored_finding(self->run, self->rule, g_steal_pointer(&finding), error);
    g_autoptr(cc_rule) compiled = open_rule(self, self->suite->rule, cpu, error);
    if (!compiled)
        g_prefix_error(error, "%s was found with --cpu %s: ", path, cpu);
    return compiled && cc_check_stored_finding(self->run, compiled, g_steal_pointer(&finding), error);
}

/// Each level is one work item. If the rule has cc_reach claims, which any level may satisfy, all levels form
/// a single work item.
static bool explore_levels(project_runner *self, GError **error) {
    const cc_suite *suite = self->suite;
    cc_run run = apply_suite_limits(self->run, suite->explore_time_s, suite->explore_runs);
    const cc_explore_options options = {.exhaustive = suite->explore == CC_EXPLORE_EXHAUSTIVE,
                                        .min_reached_percent = self->min_reached_percent.is_set
                                                                   ? self->min_reached_percent
                                                                   : suite->min_reached_percent};
    cc_level_options level_options = self->level_options;
    level_options.is_one_of_several = suite->levels->len > 1;
    const char *const *levels = (const char *const *)suite->levels->pdata;
    const uint32_t batch_size = cc_has_claims(self->rule) ? suite->levels->len : 1;
    for (uint32_t i = 0; suite->explore != CC_EXPLORE_NO && i < suite->levels->len; i += batch_size) {
        g_auto(cc_time_slice) slice = begin_search_slice(self, batch_size);
        if (claim_next_item(self) &&
            !cc_explore_levels(&run, self->rule, levels + i, batch_size, &level_options, &options, error))
            return false;
    }
    return true;
}

static bool fuzz_rule(project_runner *self, GError **error) {
    const cc_suite *suite = self->suite;
    if (!suite->fuzz_time_s && !suite->fuzz_runs)
        return true;
    g_auto(cc_time_slice) slice = begin_search_slice(self, 1);
    if (!claim_next_item(self))
        return true;
    cc_run run = apply_suite_limits(self->run, suite->fuzz_time_s, suite->fuzz_runs);
    return cc_fuzz(&run, self->rule, &(cc_campaign_options){.engine = suite->engine}, error) != nullptr;
}

static bool run_suite(project_runner *self, GError **error) {
    const cc_suite *suite = self->suite;
    for (uint32_t i = 0; i < suite->findings->len; i++)
        if (claim_next_item(self) && !replay_finding(self, suite->findings->pdata[i], error))
            return false;
    for (uint32_t i = 0; i < suite->sequences->len; i++)
        if (claim_next_item(self) &&
            !cc_replay_sequence_file(self->run, self->rule, suite->sequences->pdata[i], error))
            return false;
    for (uint32_t i = 0; i < suite->replays->len; i++)
        if (claim_next_item(self) &&
            !replay_script(self, &g_array_index(suite->replays, cc_replay_item, i), error))
            return false;
    return explore_levels(self, error) && fuzz_rule(self, error);
}

static bool run_suites(cc_run *run, const cc_project *project, const cc_project_options *options,
                       GError **error) {
    const cc_rule_options *rule_options = options->rule;
    if (!project->suites->len)
        return cc_fail_at(error, project->ini->file, 1,
                          "there is nothing to check; add a [suite NAME] with a rule");
    project_runner self = {.run = run,
                           .rule_options = rule_options,
                           .level_options = *options->level,
                           .min_reached_percent = options->min_reached_percent};
    self.level_options.project = project->ini;
    for (uint32_t i = 0; i < project->suites->len; i++)
        self.search_count += count_searches(project->suites->pdata[i]);
    for (uint32_t i = 0; i < project->suites->len && !cc_is_stop_requested(); i++) {
        self.suite = project->suites->pdata[i];
        g_autoptr(cc_rule) rule = self.rule = open_rule(&self, self.suite->rule, nullptr, error);
        const char *partitioner_argument = self.suite->partitioner;
        g_autoptr(cc_rule) partitioner = self.partitioner =
            rule && partitioner_argument ? open_rule(&self, partitioner_argument, nullptr, error) : nullptr;
        const bool is_open = rule && (partitioner || !partitioner_argument);
        if (!is_open)
            g_prefix_error(error, "%s:%d: ", project->ini->file, self.suite->line);
        if (!is_open || !run_suite(&self, error))
            return false;
    }
    if (run->budget.shard >= self.item_count && !cc_is_stop_requested()) {
        cc_check *check = cc_results_add_check(run->results, CC_SEARCH_SHARD, nullptr, nullptr);
        cc_check_add_note(check, "the project has %u work items, and none is assigned to this shard",
                          self.item_count);
    }
    // Every new finding is primary, so that a known finding of the same property cannot hide it in --json.
    for (uint32_t i = 0; i < run->results->findings->len; i++) {
        cc_finding *finding = cc_results_get_finding(run->results, i);
        finding->is_secondary = finding->is_secondary && finding->is_known;
    }
    return !rule_options->break_name || self.is_break_applied || cc_is_stop_requested() ||
           cc_fail(error, "no rule of %s has the break '%s'", project->ini->file, rule_options->break_name);
}

bool cc_check_project(cc_run *run, const cc_project *project, const cc_project_options *options,
                      GError **error) {
    const char *list_path = project->known_list_path;
    if (options->should_accept && !list_path)
        return cc_fail_at(error, project->ini->file, 1,
                          "--accept needs a known list; add 'known = known.txt' under [project]");
    const bool has_list =
        list_path && (!options->should_accept || g_file_test(list_path, G_FILE_TEST_EXISTS));
    g_autoptr(cc_known_list) known_list = has_list ? cc_known_list_read(list_path, error) : nullptr;
    if (has_list && !known_list)
        return false;
    run->results->known_list = known_list;
    const bool ok = run_suites(run, project, options, error);
    run->results->known_list = nullptr;
    return ok && (!options->should_accept || cc_known_list_accept(list_path, run->results->findings, error));
}
