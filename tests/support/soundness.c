// Runs a proof, brute force and fuzzing on each mutant of a rule, and compares their results.
#include "tests/support/soundness.h"

#include "fuzz/generators/generator_set.h"
#include "search/prove/proof.h"
#include "search/prove/prove.h"
#include "sim/loader/loader.h"
#include "sim/process/pool.h"
#include "sim/rule/breaks.h"
#include "suite/mutate/mutant_set.h"
#include "tests/support/brute_force.h"

constexpr uint32_t HANG_TIMEOUT_MS = 50;

typedef struct mutant_outcome {
    bool is_compiled, has_passed, has_failed, is_skipped, is_killed_by_fuzzing, is_killed_by_both;
    char disagreement[300];
} mutant_outcome;

typedef struct audit {
    const audit_plan *plan;
    cc_rule *original;
    GPtrArray *mutants;       // a nullptr element is the original rule
    mutant_outcome *outcomes; // one outcome for each element of `mutants`, in shared memory
} audit;

typedef struct proof_summary {
    bool is_proved;
    cc_properties violated;          // properties violated by the confirmed findings
    cc_properties violated_by_steps; // properties violated by findings with at least one step
    char description[200];           // reason for a rejected or inconclusive proof
} proof_summary;

static proof_summary run_proof(cc_rule *rule, cc_cell size, cc_properties stop_at) {
    const cc_run run = {.budget = {.jobs = 1, .memory_mb = 512, .shards = 1}};
    g_auto(cc_proof) proof = {.run = &run, .rule = rule, .size = size, .stop_at = stop_at};
    g_autoptr(GError) error = nullptr;
    proof_summary summary = {.is_proved = cc_proof_run(&proof, &error) && cc_proof_is_proved(&proof)};
    const char *reason = error ? error->message : proof.inconclusive.message;
    g_strlcpy(summary.description, reason ? reason : "conclusive", sizeof summary.description);
    for (uint32_t i = 0; proof.findings && i < proof.findings->len; i++) {
        const cc_alarm *alarm = &((const cc_finding *)proof.findings->pdata[i])->alarm;
        summary.violated |= CC_BIT(alarm->property);
        summary.violated_by_steps |= alarm->frames ? CC_BIT(alarm->property) : 0;
    }
    return summary;
}

static void compare_with_brute_force(const audit_plan *plan, cc_rule *rule, uint32_t index,
                                     mutant_outcome *outcome) {
    const cc_limits original_limits = rule->contract.levels;
    g_autoptr(GString) glyphs = g_string_new(original_limits.glyphs + 1); // the allowed glyphs except air
    cc_random random = {plan->seed + index};
    while (glyphs->len >= plan->tile_count)
        g_string_erase(glyphs, cc_random_draw_below(&random, (uint32_t)glyphs->len), 1);
    rule->contract.levels.glyphs = glyphs->str;
    g_autoptr(cc_room) room = cc_room_new(rule, plan->cols, plan->rows, nullptr);
    const proof_summary proof = run_proof(rule, (cc_cell){plan->cols, plan->rows}, 0);
    const cc_properties expected = run_brute_force(rule, room) & cc_get_provable_properties(rule);
    rule->contract.levels = original_limits;
    // A hang stops either search early, and brute force does not check the starts themselves.
    const bool is_consistent = (expected | proof.violated) & CC_BIT(CC_HANG)
                                   ? expected && proof.violated
                                   : !(expected & ~proof.violated) && !(proof.violated_by_steps & ~expected);
    outcome->has_passed = is_consistent && proof.is_proved;
    outcome->has_failed = is_consistent && proof.violated;
    outcome->is_skipped = is_consistent && !proof.is_proved && !proof.violated;
    if (!is_consistent)
        g_snprintf(outcome->disagreement, sizeof outcome->disagreement,
                   "with tiles .%s, brute force violates %#x and the proof %#x (%s)", glyphs->str, expected,
                   proof.violated, proof.description);
}

static void compare_with_fuzzing(const audit_plan *plan, cc_rule *rule, mutant_outcome *outcome) {
    g_autoptr(cc_generator_set) generators = cc_generator_set_open(rule, nullptr);
    g_autofree cc_fuzz_input *input = g_new(cc_fuzz_input, 1);
    cc_random random = {plan->seed};
    const cc_properties provable = cc_get_provable_properties(rule);
    cc_properties violated = 0;
    for (uint32_t i = 0; generators && !violated && i < plan->fuzz_cases; i++) {
        cc_generator_set_generate(generators, &random, input);
        const cc_alarm_groups *alarms = cc_generator_set_run(generators, input).alarms;
        for (uint32_t k = 0; alarms && k < alarms->count; k++)
            violated |= CC_BIT(alarms->alarms[k].property) & provable;
    }
    if (!violated)
        return;
    const proof_summary proof = run_proof(rule, (cc_cell){}, provable);
    outcome->is_killed_by_fuzzing = true;
    outcome->is_killed_by_both = proof.violated != 0;
    if (!proof.violated)
        g_snprintf(outcome->disagreement, sizeof outcome->disagreement,
                   "fuzzing violates %s, but the proof has no finding (%s)",
                   cc_property_get_name(cc_properties_pop(&violated)), proof.description);
}

static bool audit_mutant(void *context, uint32_t index, GError **) {
    const audit *self = context;
    const cc_mutant *mutant = self->mutants->pdata[index];
    g_autoptr(GTree) overrides =
        mutant ? cc_mutant_get_overrides(mutant, self->original->spec, nullptr) : nullptr;
    const cc_rule_options options = {.variant.flags = (const char *const[]){CC_INIT_LOCALS_FLAG, nullptr},
                                     .overrides = overrides};
    cc_rule *rule = cc_rule_open(self->plan->rule, &options, nullptr);
    mutant_outcome *outcome = &self->outcomes[index];
    cc_watchdog_set_timeout_ms(HANG_TIMEOUT_MS);
    outcome->is_compiled = rule != nullptr;
    if (rule)
        compare_with_brute_force(self->plan, rule, index, outcome);
    if (rule && self->plan->fuzz_cases)
        compare_with_fuzzing(self->plan, rule, outcome);
    return true;
}

static void sum_outcomes(const audit *self, audit_counts *counts) {
    for (uint32_t i = 0; i < self->mutants->len; i++) {
        const mutant_outcome *outcome = &self->outcomes[i];
        const cc_mutant *mutant = self->mutants->pdata[i];
        counts->rules += outcome->is_compiled;
        counts->passed += outcome->has_passed;
        counts->failed += outcome->has_failed;
        counts->skipped += outcome->is_skipped;
        counts->killed_by_fuzzing += outcome->is_killed_by_fuzzing;
        counts->killed_by_both += outcome->is_killed_by_both;
        if (*outcome->disagreement)
            g_string_append_printf(counts->disagreements, "%s: %s\n",
                                   mutant ? mutant->name : self->plan->rule, outcome->disagreement);
    }
}

bool audit_proofs(const audit_plan *plan, audit_counts *counts, GError **error) {
    *counts = (audit_counts){.disagreements = g_string_new(nullptr)};
    g_autoptr(cc_rule) original = cc_rule_open(plan->rule, &(cc_rule_options){}, error);
    g_autoptr(cc_mutant_set) generated =
        original && plan->stride ? cc_mutant_set_new(&(cc_build){.spec = original->spec}, false, error)
                                 : nullptr;
    if (!original || (plan->stride && !generated))
        return false;
    g_autoptr(GPtrArray) breaks = g_ptr_array_new_with_free_func((GDestroyNotify)cc_mutant_free);
    g_autoptr(GPtrArray) mutants = g_ptr_array_new();
    g_ptr_array_add(mutants, nullptr);
    g_auto(GStrv) names = cc_list_breaks(original->spec);
    for (char **name = names; *name; name++)
        g_ptr_array_add(breaks, cc_mutant_from_break(original->spec, *name, nullptr));
    g_ptr_array_extend(mutants, breaks, nullptr, nullptr);
    for (uint32_t i = plan->offset; generated && i < generated->mutants->len; i += plan->stride)
        g_ptr_array_add(mutants, generated->mutants->pdata[i]);
    audit self = {plan, original, mutants, cc_shared_pages_new(mutants->len * sizeof(mutant_outcome), error)};
    const bool ok =
        self.outcomes && cc_pool_run(&(cc_pool_job){mutants->len, plan->jobs, audit_mutant, &self}, error);
    if (ok)
        sum_outcomes(&self, counts);
    cc_pages_free(self.outcomes, mutants->len * sizeof(mutant_outcome));
    return ok;
}
