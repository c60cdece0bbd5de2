// Drives a mutation run: selects the mutants, tests each in a worker, analyzes the survivors and records the
// results.
#include "suite/mutate/mutate.h"

#include "reports/views/format.h"
#include "sim/process/deadline.h"
#include "sim/process/pool.h"
#include "sim/rule/breaks.h"
#include "suite/mutate/baseline.h"
#include "suite/mutate/expected_survivors.h"
#include "suite/mutate/mutant_record.h"
#include "suite/mutate/survivor_analysis.h"
#include "suite/mutate/test_runner.h"

typedef struct selected_mutant {
    const cc_mutant *mutant;
    uint32_t index; // index among the mutants of all shards
} selected_mutant;

typedef struct mutation_run {
    cc_run *run;
    const cc_mutate_options *options;
    cc_check *check;
    cc_mutation_context context;
    GPtrArray *breaks;
    cc_mutant_set *mutant_set;
    uint32_t match_count;       // number of mutants that --only matches, in all shards
    GArray *selected;           // array of selected_mutant: the mutants of this shard
    cc_mutant_result *results;  // one result per selected mutant, in shared memory
    GArray *survivors;          // array of uint32_t: the indices in `selected` of the survivors to analyze
    uint64_t proof_state_limit; // state limit for each survivor's proof; 0 until the proof stage
} mutation_run;

// Selects `mutant` if it matches --only and belongs to this shard.
static void select_mutant(mutation_run *self, const cc_mutant *mutant) {
    bool is_match = !self->options->only;
    for (const char *const *pattern = self->options->only; !is_match && *pattern; pattern++) {
        g_autofree char *prefix_pattern = g_strconcat(*pattern, ":*", nullptr);
        is_match = g_pattern_match_simple(*pattern, mutant->name) ||
                   g_pattern_match_simple(prefix_pattern, mutant->name);
    }
    if (is_match && self->match_count++ % self->run->budget.shards == self->run->budget.shard)
        g_array_append_vals(self->selected, &(selected_mutant){mutant, self->match_count - 1}, 1);
}

static bool select_breaks(mutation_run *self, GError **error) {
    const cc_rule_spec *spec = self->context.original.rule->spec;
    g_auto(GStrv) names = cc_list_breaks(spec);
    for (char **name = names; *name; name++) {
        cc_mutant *mutant = cc_mutant_from_break(spec, *name, error);
        if (!mutant)
            return false;
        g_ptr_array_add(self->breaks, mutant);
        select_mutant(self, mutant);
    }
    return true;
}

// Makes every mutant compile separately, and adds `note` to the check.
static void disable_schemata(mutation_run *self, const char *note) {
    cc_check_add_note(self->check, "%s", note);
    for (uint32_t i = 0; i < self->mutant_set->mutants->len; i++)
        g_array_set_size(((cc_mutant *)self->mutant_set->mutants->pdata[i])->flag_indices, 0);
}

static bool select_automatic_mutants(mutation_run *self, GError **error) {
    const cc_rule *original = self->context.original.rule;
    g_autoptr(GPtrArray) stale_notes = g_ptr_array_new_with_free_func(g_free);
    // libclang needs the language standards. Once they are resolved, a mutant that does not compile is also
    // not retried in another dialect.
    if (!cc_build_resolve_standards(&self->context.build, error))
        return false;
    self->mutant_set = cc_mutant_set_new(&self->context.build, !self->options->recompile, error);
    if (!self->mutant_set ||
        !cc_expected_survivors_apply(original->spec, self->mutant_set->mutants, stale_notes, error))
        return false;
    for (uint32_t i = 0; i < stale_notes->len; i++)
        cc_check_add_note(self->check, "%s", (const char *)stale_notes->pdata[i]);
    const GPtrArray *mutants = self->mutant_set->mutants;
    for (uint32_t i = 0; i < mutants->len; i++)
        select_mutant(self, mutants->pdata[i]);
    if (!mutants->len)
        cc_check_add_note(
            self->check,
            "there are no automatic mutants: only game code outside the adapter's own file is mutated");
    else if (!self->options->recompile &&
             (!self->mutant_set->schemata_library ||
              !cc_schemata_open(&self->context.schemata, original, self->mutant_set, nullptr)))
        disable_schemata(self,
                         "the mutant schemata could not be built, so each mutant was compiled separately");
    return true;
}

static bool select_mutants(mutation_run *self, GError **error) {
    const cc_rule_spec *spec = self->context.original.rule->spec;
    if (!select_breaks(self, error) || (!self->options->named_only && !select_automatic_mutants(self, error)))
        return false;
    if (self->options->only && !self->match_count)
        return cc_fail(error,
                       "no mutant of %s matches --only or --break; a mutant is named after its break, or "
                       "FILE:LINE:COLUMN:KIND",
                       spec->name);
    return true;
}

static void record_baseline(mutation_run *self) {
    const cc_mutation_context *context = &self->context;
    uint64_t step_count = 0;
    bool has_activity = false;
    cc_properties violated = 0;
    for (uint32_t i = 0; i < context->tests->len; i++) {
        cc_string_list_add(&self->check->mutation->tests, cc_mutation_get_test(context, i)->name);
        step_count += context->baselines[i].step_count;
        has_activity |= context->baselines[i].has_activity;
        for (uint32_t k = 0; k < context->baselines[i].alarms.count; k++)
            violated |= CC_BIT(context->baselines[i].alarms.alarms[k].property);
    }
    cc_check_add_disabled(self->check, context->off_in_any_suite & ~context->off);
    self->check->mutation->original_violations = violated;
    g_autofree char *names = cc_format_properties(violated);
    if (violated)
        cc_check_add_note(self->check,
                          "the original rule violates %s, which kills no mutant on the same inputs", names);
    if (violated & CC_BIT(CC_NONDETERMINISTIC))
        cc_check_set_inconclusive(self->check, CC_REASON_NONDETERMINISTIC,
                                  "the original rule is nondeterministic, so a kill may be spurious");
    else if (!step_count && !cc_is_stop_requested())
        cc_check_set_inconclusive(self->check, CC_REASON_NOTHING_CHECKED,
                                  "the test suite checks no step of the original rule");
    else if (!has_activity && !cc_is_stop_requested())
        cc_check_set_inconclusive(self->check, CC_REASON_NOTHING_CHECKED,
                                  "no test moves the body or changes a counter in a run that continues; "
                                  "check the adapter's step and observe functions");
}

static bool run_baseline(mutation_run *self, GError **error) {
    cc_baseline_options options = {.worker_count = self->run->budget.jobs,
                                   .survivor_case_count = self->options->survivor_case_count,
                                   .has_automatic_mutants =
                                       self->mutant_set && self->mutant_set->mutants->len};
    if (!cc_mutation_run_baseline(&self->context, &options, error))
        return false;
    record_baseline(self);
    if (self->context.requires_optimization && !cc_is_stop_requested())
        disable_schemata(self, "the original rule behaves differently in the unoptimized build that mutants "
                               "use, so each mutant was compiled separately, with optimization");
    return true;
}

static const cc_mutant *get_selected_mutant(const mutation_run *self, uint32_t index) {
    return g_array_index(self->selected, selected_mutant, index).mutant;
}

static bool run_mutant_item(void *context, uint32_t index, GError **error) {
    const mutation_run *self = context;
    self->results[index] = (cc_mutant_result){.index = index};
    return cc_run_mutant_tests(&self->context, get_selected_mutant(self, index), &self->results[index],
                               error);
}

static void on_mutant_worker_death(void *context, uint32_t index, const char *description) {
    cc_mutant_result *result = &((const mutation_run *)context)->results[index];
    if (!result->alarm_count) {
        result->case_kind = CC_CASE_OPERATIONS; // the alarm has no frame or position
        result->alarms[result->alarm_count++] = cc_alarm_make(CC_CRASH, 0);
        g_strlcpy(result->alarms[0].detail, description, CC_DETAIL_SIZE);
    }
    result->status = CC_MUTANT_KILLED;
}

static bool analyze_survivor_item(void *context, uint32_t survivor, GError **error) {
    const mutation_run *self = context;
    const uint32_t index = g_array_index(self->survivors, uint32_t, survivor);
    const cc_mutant *mutant = get_selected_mutant(self, index);
    cc_mutant_result *result = &self->results[index];
    return self->proof_state_limit
               ? cc_analyze_survivor_by_proof(&self->context, mutant, self->proof_state_limit, result, error)
               : cc_analyze_survivor(&self->context, mutant, self->options->survivor_case_count, result,
                                     error);
}

static void on_analysis_worker_death(void *context, uint32_t survivor, const char *description) {
    const mutation_run *self = context;
    cc_mutant_result *result = &self->results[g_array_index(self->survivors, uint32_t, survivor)];
    g_snprintf(result->remark, sizeof result->remark, "during survivor analysis, %s", description);
}

static void show_progress(void *context, uint32_t started_count) {
    const mutation_run *self = context;
    const bool is_analyzing = self->survivors->len > 0;
    cc_run_show_progress(self->run, "mutate: %u of %u %s", started_count,
                         is_analyzing ? self->survivors->len : self->selected->len,
                         is_analyzing ? "survivors analyzed" : "mutants tested");
}

static uint32_t list_unresolved_survivors(mutation_run *self) {
    g_array_set_size(self->survivors, 0);
    for (uint32_t i = 0; self->options->survivor_case_count && i < self->selected->len; i++)
        if (self->results[i].status == CC_MUTANT_SURVIVED && !*self->results[i].remark)
            g_array_append_val(self->survivors, i);
    return self->survivors->len;
}

static bool analyze_survivors(mutation_run *self, cc_pool_job job, GError **error) {
    job.item_count = list_unresolved_survivors(self);
    job.run_item = analyze_survivor_item;
    job.on_worker_death = on_analysis_worker_death;
    return cc_pool_run(&job, error);
}

static bool run_mutants(mutation_run *self, GError **error) {
    cc_pool_job job = {.item_count = self->selected->len,
                       .worker_count = self->run->budget.jobs,
                       .run_item = run_mutant_item,
                       .context = self,
                       .on_worker_death = on_mutant_worker_death,
                       .on_progress = self->run->show_progress ? show_progress : nullptr};
    if (!cc_pool_run(&job, error) || !analyze_survivors(self, job, error))
        return false;
    if (list_unresolved_survivors(self) && !cc_is_stop_requested())
        self->proof_state_limit = cc_get_proof_state_limit(&self->context, &self->run->budget);
    if (self->proof_state_limit && !analyze_survivors(self, job, error))
        return false;
    const bool is_finished = !cc_is_stop_requested();
    for (uint32_t i = 0; i < self->selected->len; i++)
        self->results[i].is_analyzed =
            self->options->survivor_case_count && (is_finished || *self->results[i].remark);
    if (!is_finished && list_unresolved_survivors(self))
        cc_check_set_inconclusive(self->check, CC_REASON_INCOMPLETE,
                                  "the run ended before every survivor was analyzed");
    return true;
}

// Adds a note if a mutant is in dead code. The mutants of a function that the adapter never calls are
// equivalent, and would otherwise be silently excluded from the score.
static void note_dead_code(const mutation_run *self) {
    for (uint32_t i = 0; i < self->selected->len; i++) {
        const cc_mutant *mutant = get_selected_mutant(self, i);
        if (mutant->source && self->results[i].is_dead_code) {
            cc_check_add_note(
                self->check, "the score excludes code that the adapter never runs, such as %s line %u",
                mutant->source->display_path, cc_source_get_line(mutant->source, mutant->start, nullptr));
            return;
        }
    }
}

static bool record_results(mutation_run *self, GError **error) {
    cc_check *check = self->check;
    cc_mutation_details *details = check->mutation;
    for (uint32_t i = 0; i < self->selected->len; i++) {
        const selected_mutant *selected = &g_array_index(self->selected, selected_mutant, i);
        const cc_mutant_result *result = &self->results[i];
        if (result->status == CC_MUTANT_INVALID && !selected->mutant->source)
            return cc_fail(error, "the break '%s' cannot be tested: %s", selected->mutant->name,
                           result->remark);
        if (result->status != CC_MUTANT_UNTRIED &&
            !cc_record_mutant(details, &self->context, selected->mutant, selected->index, result, error))
            return false;
    }
    note_dead_code(self);
    details->total_count = self->match_count;
    details->min_score = self->options->min_score;
    if (details->mutants.count < self->selected->len && cc_is_stop_requested())
        cc_check_set_inconclusive(check, CC_REASON_INTERRUPTED, "the run was interrupted");
    else if (details->mutants.count < self->selected->len)
        cc_check_set_inconclusive(check, CC_REASON_INCOMPLETE,
                                  "--time ran out before every mutant was tested");
    if (!self->match_count)
        cc_check_set_inconclusive(
            check, CC_REASON_NOTHING_CHECKED, "%s",
            self->options->named_only
                ? "the rule has no named breaks; put patch files in its directory 'breaks'"
                : "the rule has no mutants");
    cc_mutation_compute_totals(check, &self->run->results->headline);
    return true;
}

static bool compute_check(mutation_run *self, GError **error) {

    self->check = cc_run_add_check(self->run, CC_SEARCH_MUTATE, self->context.original.rule, nullptr);
    self->check->mutation = g_new0(cc_mutation_details, 1);
    self->context.check = self->check;
    cc_deadline_set_requests_stop(true); // stops the baseline and running mutants too
    if (!select_mutants(self, error) || !run_baseline(self, error))
        return false;
    cc_check_add_uncheckable(self->check, self->context.original.rule);
    const size_t size = self->selected->len * sizeof *self->results;
    self->results = cc_shared_pages_new(size, error);
    bool ok = self->results && run_mutants(self, error);
    cc_deadline_set_requests_stop(false);
    ok = ok && record_results(self, error);
    cc_pages_free(self->results, size);
    return ok;
}

bool cc_run_mutation_tests(cc_run *run, const cc_mutate_options *options, GError **error) {
    g_autofree char *rule = nullptr;
    g_autoptr(cc_project) project = cc_test_suite_find_project(options->rule, options->project,
                                                               options->is_project_explicit, &rule, error);
    g_autoptr(GPtrArray) breaks = g_ptr_array_new_with_free_func((GDestroyNotify)cc_mutant_free);
    g_autoptr(GArray) selected = g_array_new(false, false, sizeof(selected_mutant));
    g_autoptr(GArray) survivors = g_array_new(false, false, sizeof(uint32_t));
    mutation_run self = {
        .run = run, .options = options, .breaks = breaks, .selected = selected, .survivors = survivors};
    const bool ok = project &&
                    cc_mutation_context_init(&self.context, run, rule, project, options->off, error) &&
                    compute_check(&self, error);
    cc_mutant_set_free(self.mutant_set);
    cc_mutation_context_clear(&self.context);
    return ok;
}
