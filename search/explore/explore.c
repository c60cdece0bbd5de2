// Divides the budget between the exact and the archive search, and records their coverage and findings.
#include "search/explore/explore.h"

#include "search/explore/burst.h"
#include "search/explore/claims.h"
#include "search/explore/coverage.h"
#include "search/replay/confirm.h"
#include "search/replay/script_runner.h"
#include "search/replay/script_shrinker.h"
#include "sim/process/deadline.h"
#include "sim/process/workers.h"

constexpr double DEFAULT_TIME_S = 20;
constexpr double SEARCH_TIME_SHARE = 0.8; // fraction of --time; the rest is for shrinking and confirmation
constexpr uint32_t SELF_CHECK_BURSTS = 8;
constexpr uint64_t LARGE_STATE_BYTES = 4096;
constexpr uint64_t BOUNDED_SEARCH_STEPS = 1 << 12;

typedef struct exploration {
    cc_run *run;
    cc_check *check;
    const cc_explore_options *options;
    cc_search search;
    cc_positions positions;
    cc_search_result exact, archive;
    uint32_t self_check_frames; // steps that the self-check completed before its run ended
} exploration;

// Runs a short script twice, which also checks the rule's pair filter. Clears `*can_search` if the start is
// illegal or the rule has state outside its snapshot, because a search would then be meaningless.
static bool run_self_check(exploration *self, bool *can_search, GError **error) {
    cc_rule *rule = self->search.rule;
    const cc_level *level = self->search.level;
    g_autoptr(cc_script) script = cc_burst_generate_script(rule, 1, SELF_CHECK_BURSTS);
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    if (!cc_script_run_isolated(&(cc_script_job){rule, level, script, .checks_determinism = true}, outcome,
                                error))
        return false;
    const cc_alarm_groups *groups = &outcome->groups;
    for (const cc_alarm *alarm = groups->alarms; alarm < groups->alarms + groups->count; alarm++)
        if ((!alarm->frames || alarm->property == CC_NONDETERMINISTIC) &&
            !cc_confirm_script_alarm(self->run, self->check, rule, level, script, alarm, false, error))
            return false;
    self->self_check_frames = outcome->step_count - (outcome->step_count > 0);
    *can_search = false;
    if (!outcome->step_count)
        cc_check_set_inconclusive(self->check, CC_REASON_NOTHING_CHECKED,
                                  "the run ends before its first frame, so nothing was searched");
    else if (outcome->violated & CC_BIT(CC_NONDETERMINISTIC))
        cc_check_set_inconclusive(self->check, CC_REASON_NONDETERMINISTIC,
                                  "the rule is nondeterministic, so nothing was searched");
    else
        *can_search = true;
    return true;
}

// Returns a copy of `search` whose deadline allows 1 / `divisor` of the remaining time.
static cc_search divide_remaining_time(const cc_search *search, int64_t divisor) {
    cc_search copy = *search;
    if (copy.deadline_us)
        copy.deadline_us -= (copy.deadline_us - g_get_monotonic_time()) * (divisor - 1) / divisor;
    return copy;
}

// Returns whether further sampling can add coverage after a search stopped for `stop_reason`.
static bool can_sample_more(cc_stop_reason stop_reason) {
    return stop_reason == CC_STOP_RUN_LIMIT || stop_reason == CC_STOP_TIMEOUT ||
           stop_reason == CC_STOP_OUT_OF_MEMORY || stop_reason == CC_STOP_TOO_MANY_BUTTONS ||
           stop_reason == CC_STOP_NONDETERMINISTIC;
}

// Runs a bounded exact search, which completes quickly on a small level. On a large level the archive search
// runs next, because it reaches distant positions much sooner than a breadth-first search.
static bool search_for_first_finding(exploration *self, bool *is_finished, GError **error) {
    cc_search bounded = self->search;
    bounded.runs = MAX(BOUNDED_SEARCH_STEPS >> bounded.rule->button_count, 1);
    bounded.jobs = 1;
    if (!cc_run_exact_search(&bounded, &self->exact, error))
        return false;
    *is_finished = !can_sample_more(self->exact.stop_reason);
    const cc_search third = divide_remaining_time(&self->search, 3);
    if (!*is_finished && !cc_run_archive_search(&third, &self->archive, error))
        return false;
    *is_finished = *is_finished || !can_sample_more(self->archive.stop_reason);
    self->search.seed++;
    return true;
}

static bool search_level(exploration *self, GError **error) {
    const cc_explore_options *options = self->options;
    if (options->exhaustive)
        return cc_run_exact_search(&self->search, &self->exact, error);
    self->exact.stop_reason = CC_STOP_RUN_LIMIT; // an exact search that has not run is not complete
    if (options->archive_only)
        return cc_run_archive_search(&self->search, &self->archive, error);
    bool is_finished = false;
    if (options->stop_at_first && !search_for_first_finding(self, &is_finished, error))
        return false;
    const cc_search half = divide_remaining_time(&self->search, 2);
    return is_finished || (cc_run_exact_search(&half, &self->exact, error) &&
                           (!can_sample_more(self->exact.stop_reason) ||
                            cc_run_archive_search(&self->search, &self->archive, error)));
}

static const char *describe_incomplete_search(cc_stop_reason stop_reason, const cc_rule *rule) {
    return stop_reason ? cc_stop_reason_describe(stop_reason, rule)
                       : "the rule crashed or hung during the search";
}

static void record_coverage(const exploration *self) {
    cc_check *check = self->check;
    const cc_search_result *exact = &self->exact;
    const cc_rule *rule = self->search.rule;
    const bool is_complete = cc_search_result_is_complete(exact);
    const bool is_sampled = exact->stop_reason && self->archive.frames;
    const cc_stop_reason stop_reason = is_sampled ? self->archive.stop_reason : exact->stop_reason;
    g_assert(!is_complete || !self->options->archive_only);
    check->coverage = is_complete ? CC_COVERAGE_COMPLETE
                      : is_sampled || exact->has_faulted || cc_rule_find_hidden_state(rule)
                          ? CC_COVERAGE_SAMPLED
                          : CC_COVERAGE_DEPTH;
    check->is_exhaustive = CC_OPTIONAL_BOOL(is_complete);
    check->states = CC_OPTIONAL_INT(MAX(exact->states, self->archive.states));
    check->positions = CC_OPTIONAL_INT(cc_positions_count(&self->positions));
    check->depth = CC_OPTIONAL_INT(exact->depth);
    check->frames = CC_OPTIONAL_INT(exact->frames + (is_sampled ? self->archive.frames : 0));
    check->heat = cc_positions_build_heat_map(&self->positions, self->search.level);
    cc_check_add_unchecked(check, is_complete ? 0 : CC_BIT(CC_TRAPPED) & ~rule->off);
    if (!is_complete && !self->options->archive_only && stop_reason != CC_STOP_FIRST_FINDING)
        cc_check_add_note(check, "the exact search did not finish: %s",
                          describe_incomplete_search(exact->stop_reason, rule));
    if (is_complete && !check->frames.value)
        cc_check_set_inconclusive(check, CC_REASON_NOTHING_CHECKED,
                                  "the initial state ends the run, so no step was checked");
    else if ((!is_complete && self->options->exhaustive) || stop_reason == CC_STOP_WORKER_DIED ||
             !check->frames.value)
        cc_check_set_inconclusive(check, cc_stop_reason_get_kind(stop_reason), "%s",
                                  describe_incomplete_search(stop_reason, rule));
    if (exact->stop_reason == CC_STOP_OUT_OF_MEMORY && exact->state_bytes >= LARGE_STATE_BYTES)
        cc_check_add_note(check,
                          "each state takes about %ju KB; pass memory that does not affect movement, such as "
                          "a frame buffer, to cc_ignore",
                          (uintmax_t)(exact->state_bytes >> 10));
    if (rule->mover->key || exact->has_ignored_state)
        cc_check_add_note(check, CC_IGNORED_STATE_NOTE);
}

static bool assess_coverage(const exploration *self, GError **error) {
    const cc_optional_double min_reached = self->options->min_reached_percent;
    const bool is_sampled = self->exact.stop_reason && self->archive.frames;
    const cc_stop_reason stop_reason = is_sampled ? self->archive.stop_reason : self->exact.stop_reason;
    const cc_coverage_evidence evidence = {
        .search = &self->search,
        .start = is_sampled ? self->archive.start : self->exact.start,
        .is_complete = cc_search_result_is_complete(&self->exact),
        .longest_run_frames = MAX(self->self_check_frames, self->archive.longest_run_frames),
        .min_reached_percent = min_reached.is_set ? min_reached.value : CC_DEFAULT_MIN_REACHED_PERCENT,
        .needs_regions = is_sampled && can_sample_more(stop_reason)};
    return self->options->skips_coverage || stop_reason == CC_STOP_FIRST_FINDING ||
           cc_assess_coverage(&evidence, self->check, error);
}

static int compare_frame_counts(const void *a, const void *b) {
    return (int)((const cc_counterexample *)a)->alarm.frames -
           (int)((const cc_counterexample *)b)->alarm.frames;
}

// Shrinks `counterexample`, because the archive search's scripts are not minimal. A hang is not shrunk, since
// each attempt would wait for the hang timeout.
static bool shrink_counterexample(const exploration *self, cc_counterexample *sampled, GError **error) {
    if (cc_is_stop_requested() || self->options->stop_at_first || sampled->alarm.property == CC_HANG)
        return true;
    const cc_script_shrink_job job = {self->search.rule, self->search.level, sampled->script,
                                      .keep_level = true, .alarm = &sampled->alarm};
    g_autoptr(cc_level) level = nullptr;
    cc_script *script = nullptr;
    if (!cc_script_shrink_isolated(&job, &level, &script, error))
        return false;
    cc_script_free(sampled->script);
    sampled->script = script;
    sampled->alarm.frames = script->frame_count;
    return true;
}

// Moves the archive search's counterexamples to the exact search's result, unless the exact search finished.
static bool merge_counterexamples(exploration *self, GError **error) {
    GArray *sampled = self->exact.stop_reason ? self->archive.counterexamples : nullptr;
    for (uint32_t i = 0; sampled && i < sampled->len; i++) {
        cc_counterexample *counterexample = &g_array_index(sampled, cc_counterexample, i);
        g_auto(cc_time_slice) slice =
            cc_time_slice_begin(2 * sampled->len - i); // half the time is for confirmation
        if (!shrink_counterexample(self, counterexample, error))
            return false;
        cc_check_note_deadline(self->check);
        cc_search_result_add(&self->exact, &counterexample->alarm, g_steal_pointer(&counterexample->script));
    }
    return true;
}

static bool confirm_counterexamples(exploration *self, GError **error) {
    GArray *counterexamples = self->exact.counterexamples;
    if (!counterexamples)
        return true;
    g_array_sort(counterexamples, compare_frame_counts);
    cc_properties reported = 0;
    for (uint32_t i = 0; i < counterexamples->len; i++) {
        const cc_counterexample *next = &g_array_index(counterexamples, cc_counterexample, i);
        if (!cc_confirm_script_alarm(self->run, self->check, self->search.rule, self->search.level,
                                     next->script, &next->alarm, reported & CC_BIT(next->alarm.property),
                                     error))
            return false;
        reported |= CC_BIT(next->alarm.property);
    }
    return true;
}

static bool run_exploration(exploration *self, GError **error) {
    bool can_search = false;
    *self->search.rule->instance.observed_flags = 0;
    if (!run_self_check(self, &can_search, error))
        return false;
    if (!can_search)
        return true;
    if (!search_level(self, error))
        return false;
    record_coverage(self);
    return assess_coverage(self, error) && merge_counterexamples(self, error) &&
           confirm_counterexamples(self, error);
}

bool cc_explore_level(cc_run *run, cc_rule *rule, const cc_level *level, const cc_explore_options *options,
                      GError **error) {
    const bool is_unresolved = cc_level_is_unresolved(level);
    if (!is_unresolved && !cc_rule_check_level(rule, level, error))
        return false;
    const cc_budget *budget = &run->budget;
    cc_check *check = cc_run_add_check(run, CC_SEARCH_EXPLORE, rule, level);
    check->coverage = CC_COVERAGE_DEPTH;
    check->is_exhaustive = CC_OPTIONAL_BOOL(false);
    check->states = check->positions = check->depth = CC_OPTIONAL_INT(0);
    if (is_unresolved) {
        cc_check_set_inconclusive(check, CC_REASON_NOTHING_CHECKED,
                                  "nothing says what is solid in %s; 'clipcheck level' shows the legend "
                                  "lines that select its layers or skip it",
                                  level->name);
        cc_run_end_check(check, rule);
        return true;
    }
    exploration self = {
        .run = run, .check = check, .options = options, .search = cc_search_from_budget(budget, rule, level)};
    const double time_s =
        budget->time_s > 0 || budget->runs || options->exhaustive ? budget->time_s : DEFAULT_TIME_S;
    cc_search_set_limits(&self.search, MIN(time_s, SEARCH_TIME_SHARE * cc_deadline_get_remaining_s()),
                         budget->runs);
    self.search.meter = options->meter;
    self.search.stop_at_first = options->stop_at_first;
    self.search.positions = &self.positions;
    const bool ok = cc_positions_init(&self.positions, level, error) && run_exploration(&self, error);
    cc_run_end_check(check, rule);
    cc_positions_clear(&self.positions);
    if (options->peak)
        *options->peak = g_steal_pointer(&self.exact.peak);
    cc_search_result_clear(&self.exact);
    cc_search_result_clear(&self.archive);
    return ok;
}

bool cc_explore_levels(cc_run *run, cc_rule *rule, const char *const *arguments, uint32_t count,
                       const cc_level_options *level_options, const cc_explore_options *options,
                       GError **error) {
    const size_t first_check = run->results->checks->len;
    cc_level_options read_options = *level_options;
    read_options.is_one_of_several |= count > 1;
    read_options.allows_unresolved = true;
    g_autoptr(GPtrArray) levels = cc_levels_new();
    for (uint32_t i = 0; i < count && !cc_is_stop_requested(); i++) {
        if (count > 1 && cc_level_path_is_companion(
                             arguments[i], level_options)) // such as a tileset matched by a shell glob
            continue;
        g_auto(cc_time_slice) argument_slice = cc_time_slice_begin(count - i);
        g_ptr_array_set_size(levels, 0);
        if (!cc_rule_read_levels(rule, arguments[i], &read_options, levels, error))
            return false;
        for (uint32_t k = 0; k < levels->len && !cc_is_stop_requested(); k++) {
            g_auto(cc_time_slice) level_slice = cc_time_slice_begin(levels->len - k);
            if (!cc_explore_level(run, rule, levels->pdata[k], options, error))
                return false;
        }
    }
    return !levels->len || cc_is_stop_requested() ||
           cc_check_claims(run, rule, first_check, levels->pdata[levels->len - 1], error);
}

void cc_explore_set_headline(cc_results *results) {
    cc_headline *headline = &results->headline;
    headline->is_exhaustive = CC_OPTIONAL_BOOL(!cc_is_stop_requested());
    headline->states = headline->positions = CC_OPTIONAL_INT(0);
    for (size_t i = 0; i < results->checks->len; i++) {
        const cc_check *check = cc_results_get_check(results, i);
        g_assert(check->search == CC_SEARCH_EXPLORE);
        headline->is_exhaustive.value &= check->is_exhaustive.value;
        headline->states.value += check->states.value;
        headline->positions.value += check->positions.value;
        if (check->reached_percent.is_set && (!headline->reached_percent.is_set ||
                                              check->reached_percent.value < headline->reached_percent.value))
            headline->reached_percent = check->reached_percent;
    }
}

bool cc_reproduce_trapped(const cc_budget *budget, cc_rule *rule, const cc_level *level,
                          const cc_script *script, cc_alarm *alarm, bool *is_trapped, GError **error) {
    cc_search search = cc_search_from_budget(budget, rule, level);
    cc_search_set_limits(&search, cc_deadline_is_set() ? budget->time_s : 0, 0);
    search.prefix = script;
    search.has_goal = g_str_equal(alarm->signature, CC_NO_WAY_TO_GOAL);
    g_auto(cc_search_result) result = {};
    if (!cc_run_exact_search(&search, &result, error))
        return false;
    *is_trapped = false;
    for (uint32_t i = 0; result.counterexamples && i < result.counterexamples->len; i++) {
        const cc_alarm *found = &g_array_index(result.counterexamples, cc_counterexample, i).alarm;
        *is_trapped |= found->property == CC_TRAPPED && !found->frames;
    }
    alarm->frames = script->frame_count;
    alarm->x = result.start.foot_x;
    alarm->y = result.start.box.bottom;
    return cc_search_result_require_complete(&result, level, error);
}
