// Supervises the engines. The targets only publish alarms in shared memory; this process triages them.
#include "fuzz/engine/campaign.h"

#include "fuzz/engine/activity_probe.h"
#include "fuzz/engine/engine_pool.h"
#include "fuzz/engine/progress.h"
#include "fuzz/engine/sanitizer_replay.h"
#include "fuzz/engine/triage.h"
#include "reports/model/fuzz_details.h"
#include "search/replay/confirm.h"
#include "sim/process/deadline.h"
#include "sim/process/workers.h"
#include "sim/support/subprocess.h"

static constexpr uint32_t POLL_INTERVAL_US = 10000;
static constexpr int64_t CORPUS_SYNC_INTERVAL_US = 250000;

constexpr double SEARCH_TIME_SHARE = 0.9; // fraction of --time; the rest is for triaging the last alarms

typedef struct campaign {
    cc_run *run;
    cc_rule *rule;
    const cc_campaign_options *options;
    cc_check *check;
    const cc_generator_set *generators;
    cc_corpus *corpus;
    cc_engine_pool *engines;
    uint32_t triaged_counts[CC_MAX_JOBS];      // for each job, the number of its alarm groups triaged so far
    cc_alarm_groups groups;                    // the union of all jobs' alarm groups
    cc_finding *group_findings[CC_MAX_GROUPS]; // each group's finding, owned by the results; nullptr if not
                                               // reproduced
    uint32_t finding_count;
} campaign;

char *cc_campaign_format_name(const cc_rule *rule) {
    char *name = g_strdup_printf("%.60s%s%.60s", *rule->spec->name ? rule->spec->name : "rule",
                                 rule->break_name ? "-" : "", rule->break_name ? rule->break_name : "");
    return g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_');
}

static bool is_sanitizer_report(const cc_alarm *alarm) {
    return alarm->property == CC_CRASH &&
           (g_str_has_prefix(alarm->signature, "asan-") || g_str_has_prefix(alarm->signature, "ubsan-"));
}

// Tries the unsanitized build first, so that a finding requires the sanitizers only if it does not reproduce
// without them.
static bool triage_case(campaign *self, const cc_fuzz_input *input, cc_finding *finding, bool *reproduced,
                        GError **error) {
    if (!is_sanitizer_report(&finding->alarm) &&
        !cc_triage_case(self->run, self->rule, self->generators, input, finding, reproduced, error))
        return false;
    if (*reproduced || !self->check->fuzz->has_sanitizers)
        return true;
    finding->settings.needs_sanitizers = true;
    return cc_triage_with_sanitizers(self->rule, input, finding, reproduced, error);
}

static void record_unreproduced_alarm(campaign *self, const cc_alarm *alarm) {
    if (g_str_equal(alarm->signature, CC_DIED)) {
        cc_check_add_note(self->check,
                          "a fuzzing process terminated, but its last case runs normally in a new process");
        return;
    }
    cc_check_set_inconclusive(self->check, CC_REASON_NOT_REPRODUCED,
                              "%s violation (%s) did not reproduce in a new process",
                              cc_property_get_name(alarm->property), alarm->signature);
}

// Adds the case to the corpus before triage, so that the next campaign runs the case even if the current
// campaign is killed.
static bool report_alarm(campaign *self, const cc_alarm *alarm, const cc_fuzz_input *input, GError **error) {
    const uint32_t previous_count = self->groups.count;
    const uint32_t group = cc_alarm_groups_insert(&self->groups, alarm);
    if (group < previous_count)
        return true;
    cc_results *results = self->run->results;
    g_autoptr(cc_finding) finding = cc_run_new_finding(self->check, self->rule, alarm);
    finding->alarm.count = 0;
    bool reproduced = false;
    if (!g_str_equal(alarm->signature, CC_DIED) && !cc_corpus_add(self->corpus, input, error))
        return false;
    if (cc_should_skip_confirmation(self->run, self->check, alarm))
        return true;
    g_auto(cc_time_slice) slice = cc_time_slice_begin(2); // so that a slow case leaves time for other cases
    if (!triage_case(self, input, finding, &reproduced, error))
        return false;
    cc_check_note_deadline(self->check);
    if (!reproduced) {
        record_unreproduced_alarm(self, alarm);
        return true;
    }
    cc_finding *earlier = cc_results_find_group(results, finding);
    self->group_findings[group] = earlier ? earlier : finding;
    self->finding_count += !earlier;
    return cc_results_add_finding(results, g_steal_pointer(&finding), error);
}

// Triages at most one new alarm of each job, and sets `*found_alarm` if there was any.
static bool report_next_alarms(campaign *self, bool *found_alarm, GError **error) {
    *found_alarm = false;
    for (uint32_t i = 0; i < self->engines->count; i++) {
        const cc_target_shared_state *shared_state = self->engines->jobs[i].shared_state;
        const uint32_t next = self->triaged_counts[i];
        if (next >= shared_state->published_count)
            continue;
        *found_alarm = true;
        self->triaged_counts[i]++;
        if (!report_alarm(self, &shared_state->alarms.alarms[next], &shared_state->group_inputs[next], error))
            return false;
    }
    return true;
}

static cc_campaign_totals sum_totals(const campaign *self) {
    cc_campaign_totals totals = {.corpus = self->corpus->count, .findings = self->finding_count};
    for (const cc_engine_job *job = self->engines->jobs; job < self->engines->jobs + self->engines->count;
         job++) {
        totals.runs += job->shared_state->runs;
        totals.declined += job->shared_state->declined;
        totals.large_declined += job->shared_state->large_declined;
        totals.frames += job->shared_state->frames;
    }
    return totals;
}

static const char *get_step_unit(const cc_rule *rule) {
    return rule->mover ? "frames" : "operations";
}

static bool supervise_engines(campaign *self, cc_campaign_progress *progress, GError **error) {
    int64_t next_sync_us = 0;
    for (bool running = true, found_alarm = true; running || found_alarm;) {
        if (cc_is_stop_requested())
            cc_engine_pool_stop(self->engines);
        if (!cc_engine_pool_poll(self->engines, &running, error) ||
            !report_next_alarms(self, &found_alarm, error))
            return false;
        const bool is_final = !running && !found_alarm;
        if (is_final || g_get_monotonic_time() >= next_sync_us) {
            if (!cc_corpus_sync(self->corpus, error))
                return false;
            next_sync_us = g_get_monotonic_time() + CORPUS_SYNC_INTERVAL_US;
            const cc_campaign_totals totals = sum_totals(self);
            cc_campaign_progress_add(progress, &totals, is_final);
            cc_run_show_progress(self->run, "fuzzing %s: %ju cases, %ju %s, %ju findings",
                                 self->rule->spec->name, (uintmax_t)totals.runs, (uintmax_t)totals.frames,
                                 get_step_unit(self->rule), (uintmax_t)totals.findings);
        }
        if (running && !found_alarm)
            g_usleep(POLL_INTERVAL_US);
    }
    return true;
}

// Sets each finding's alarm count to the number of cases, over all jobs, that raised an alarm of its group.
static void count_alarms(campaign *self) {
    for (const cc_engine_job *job = self->engines->jobs; job < self->engines->jobs + self->engines->count;
         job++) {
        for (uint32_t i = 0; i < job->shared_state->published_count; i++) {
            const cc_alarm *alarm = &job->shared_state->alarms.alarms[i];
            cc_finding *finding = self->group_findings[cc_alarm_groups_insert(&self->groups, alarm)];
            if (finding)
                finding->alarm.count += alarm->count;
        }
    }
}

static void record_unchecked_properties(const campaign *self) {
    *self->rule->instance.observed_flags = 0;
    for (const cc_engine_job *job = self->engines->jobs; job < self->engines->jobs + self->engines->count;
         job++)
        cc_rule_add_observed_flags(self->rule, job->shared_state->observed_flags);
    cc_check_add_uncheckable(self->check, self->rule);
}

static void record_first_warning(const campaign *self) {
    for (const cc_engine_job *job = self->engines->jobs; job < self->engines->jobs + self->engines->count;
         job++) {
        if (*job->shared_state->rule_warning) {
            cc_check_add_note(self->check, "%s", job->shared_state->rule_warning);
            return;
        }
    }
}

// Marks the check inconclusive if the campaign checked so little that a pass would be vacuous.
static void check_effectiveness(const campaign *self, const cc_campaign_totals *totals) {
    // `load` enforces a size limit by rejecting very large levels, so those cases are excluded.
    const uint64_t declined = totals->declined - totals->large_declined;
    const uint64_t runs = totals->runs - totals->large_declined;
    if (declined > runs / 2)
        cc_check_set_inconclusive(
            self->check, CC_REASON_NOTHING_CHECKED,
            "%ju of %ju cases were declined (%s); declare the rule's limits in its contract",
            (uintmax_t)declined, (uintmax_t)runs, self->engines->jobs[0].shared_state->decline_reason);
    else if (!totals->frames)
        cc_check_set_inconclusive(self->check, CC_REASON_NOTHING_CHECKED, "no %s were checked",
                                  get_step_unit(self->rule));
    else if (self->engines->restart_limit_reached)
        cc_check_set_inconclusive(self->check, CC_REASON_INCOMPLETE,
                                  "the engine terminated too often to finish the campaign");
}

static void record_largest_level(const campaign *self) {
    cc_level_extent largest = {};
    for (uint32_t i = 0; i < self->engines->count; i++)
        cc_level_extent_include(&largest, &self->engines->jobs[i].shared_state->largest_level);
    if (!largest.cols)
        return;
    self->check->fuzz->largest_level = g_memdup2(&largest, sizeof largest);
    cc_check_add_note(self->check, "levels had up to %d columns (%d px) and up to %d rows (%d px)",
                      largest.cols, largest.width_px, largest.rows, largest.height_px);
}

static bool has_new_finding(const campaign *self) {
    for (uint32_t i = 0; i < self->groups.count; i++)
        if (self->group_findings[i] && !self->group_findings[i]->is_known)
            return true;
    return false;
}

// The activity probe is needed only if the campaign would otherwise pass.
static bool check_activity(const campaign *self, GError **error) {
    return !self->rule->mover || has_new_finding(self) || cc_check_is_inconclusive(self->check) ||
           cc_check_mover_activity(self->rule, self->check, error);
}

static void record_totals(const campaign *self) {
    const cc_campaign_totals totals = sum_totals(self);
    g_assert(totals.declined <= totals.runs);
    cc_check *check = self->check;
    check->runs = CC_OPTIONAL_INT(totals.runs);
    if (self->rule->mover)
        check->maps = CC_OPTIONAL_INT(totals.runs - totals.declined);
    *(self->rule->mover ? &check->frames : &check->operations) = CC_OPTIONAL_INT(totals.frames);
    check->fuzz->declined_count = CC_OPTIONAL_INT(totals.declined);
    check->fuzz->corpus_count = CC_OPTIONAL_INT(totals.corpus);
    if (self->engines->restart_count)
        cc_check_add_note(check, "the engine terminated and was restarted (restarts: %u)",
                          self->engines->restart_count);
    check_effectiveness(self, &totals);
}

// Adds the user's inputs and the generators' seeds. An empty corpus also gets one ordinary generated case.
static bool seed_corpus(campaign *self, GError **error) {
    if (self->corpus->count) {
        self->check->fuzz->resumed_count = CC_OPTIONAL_INT(self->corpus->count);
        cc_check_add_note(self->check, "resumed from a corpus of %u case%s", self->corpus->count,
                          self->corpus->count == 1 ? "" : "s");
    }
    for (char **path = self->options->inputs; path && *path; path++)
        if (!cc_corpus_import(self->corpus, *path, error))
            return false;
    cc_random random = {self->run->budget.seed};
    cc_fuzz_input first;
    cc_generator_set_generate(self->generators, &random, &first);
    if (!self->corpus->count && !cc_corpus_add(self->corpus, &first, error))
        return false;
    g_autoptr(GArray) seeds = cc_generator_set_list_seeds(self->generators, &random);
    for (uint32_t i = 0; i < seeds->len; i++)
        if (!cc_corpus_add(self->corpus, &g_array_index(seeds, cc_fuzz_input, i), error))
            return false;
    return true;
}

static bool run_campaign(campaign *self, const cc_fuzz_target *target, const char *campaign_directory,
                         GError **error) {
    cc_budget budget = self->run->budget;
    if (budget.time_s <= 0 && !budget.runs)
        budget.time_s = CC_DEFAULT_FUZZ_TIME_S;
    budget.time_s = MIN(budget.time_s, SEARCH_TIME_SHARE * cc_deadline_get_remaining_s());
    g_autoptr(cc_corpus) corpus = self->corpus = cc_corpus_open(campaign_directory, error);
    if (!corpus || !seed_corpus(self, error))
        return false;
    cc_campaign_progress progress = cc_campaign_progress_start();
    g_autoptr(cc_engine_pool) engines = self->engines =
        cc_engine_pool_start(target, self->rule, corpus, &budget, error);
    if (!engines || !supervise_engines(self, &progress, error))
        return false;
    count_alarms(self);
    record_totals(self);
    record_largest_level(self);
    record_first_warning(self);
    if (self->rule->mover)
        record_unchecked_properties(self);
    cc_campaign_progress_add_plots(&progress, get_step_unit(self->rule), self->check);
    return check_activity(self, error);
}

static cc_check *add_fuzz_check(cc_run *run, const cc_rule *rule, cc_engine engine, bool sanitized) {
    cc_check *check = cc_run_add_check(run, CC_SEARCH_FUZZ, rule, nullptr);
    check->coverage = CC_COVERAGE_SAMPLED;
    check->fuzz = g_new(cc_fuzz_details, 1);
    *check->fuzz = (cc_fuzz_details){.engine = g_strdup(cc_engine_names[engine]),
                                     .has_sanitizers = sanitized,
                                     .seed = (int64_t)run->budget.seed};
    return check;
}

cc_check *cc_fuzz(cc_run *run, cc_rule *rule, const cc_campaign_options *options, GError **error) {
    cc_run_show_progress(run, "building the fuzz target for %s", rule->spec->name);
    const bool sanitized = !options->unsanitized && cc_rule_has_capability(rule, CC_CAPABILITY_NATIVE);
    g_autoptr(cc_fuzz_target) target = cc_fuzz_target_build(
        rule, options->engine, sanitized ? CC_SANITIZERS_ALL : CC_SANITIZERS_NONE, nullptr, error);
    g_autoptr(cc_generator_set) generators = target ? cc_generator_set_open(rule, error) : nullptr;
    if (!generators)
        return nullptr;
    const char *output_directory = run->results->output_directory;
    g_autoptr(cc_temp_directory) temp_directory = nullptr;
    if (!output_directory)
        output_directory = temp_directory = cc_temp_directory_new(error);
    if (!output_directory)
        return nullptr;
    g_autofree char *name = cc_campaign_format_name(rule);
    g_autofree char *campaign_directory = g_build_filename(output_directory, "fuzz", name, nullptr);
    g_autofree campaign *self = g_new0(campaign, 1);
    self->run = run;
    self->rule = rule;
    self->options = options;
    self->generators = generators;
    self->check = add_fuzz_check(run, rule, options->engine, sanitized);
    cc_generator_set_record_limitations(generators, self->check);
    return run_campaign(self, target, campaign_directory, error) ? self->check : nullptr;
}
