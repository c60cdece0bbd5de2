// Converts the results of a proof to a check, and runs the proofs that classify mutants.
#include "search/prove/prove.h"

#include "oracles/query_oracle.h"
#include "search/prove/pattern_cache.h"
#include "search/prove/size_sweep.h"
#include "search/prove/worst_frame.h"

constexpr size_t MAX_FIGURES_PER_FAULT = 2;
// The limits on the expected step count in the rooms of the other sizes: MAX_DEFAULT_SWEEP_STEPS without
// --time, and MAX_MUTANT_SWEEP_STEPS for each mutant.
constexpr uint64_t MAX_DEFAULT_SWEEP_STEPS = 200'000'000;
constexpr uint64_t MAX_MUTANT_SWEEP_STEPS = 10'000'000;

cc_properties cc_get_provable_properties(const cc_rule *rule) {
    const cc_properties penetration = CC_BIT(CC_IN_WALL) | CC_BIT(CC_IN_GROUND) | CC_BIT(CC_THROUGH_WALL);
    cc_properties properties =
        cc_step_oracle_get_properties(&rule->contract) | CC_BIT(CC_CRASH) | CC_BIT(CC_HANG) |
        CC_BIT(CC_BAD_READ) | CC_BIT(CC_ASSERTION) | (rule->mover->screen ? CC_BIT(CC_SCREEN_DAMAGE) : 0) |
        (cc_rule_has_capability(rule, CC_CAPABILITY_REFERENCE_IN_PROOF) ? CC_BIT(CC_MISMATCH) : 0);
    // A proof skips the test for enclosed air, which is sound only if the body can never enter a solid.
    if (properties & penetration & rule->off || rule->off & CC_BIT(CC_BAD_SPAWN))
        properties &= ~CC_BIT(CC_OUT_OF_BOUNDS);
    return properties & ~rule->off;
}

// Returns the properties that other searches check for `rule`, and that a proof may not cover.
static cc_properties get_other_properties(const cc_rule *rule) {
    return CC_BIT(CC_JITTER) | CC_BIT(CC_NONDETERMINISTIC) | CC_BIT(CC_OUT_OF_BOUNDS) |
           cc_query_get_properties(rule->mover) | (rule->mover->filter.collide ? CC_BIT(CC_MISSED) : 0) |
           (cc_rule_has_capability(rule, CC_CAPABILITY_REFERENCE) ? CC_BIT(CC_MISMATCH) : 0);
}

static void add_fault(cc_check *check, const cc_room_alarm *group) {
    cc_proof_details *details = check->proof;
    const cc_pattern_list *patterns = &group->patterns;
    cc_proof_fault fault = {.property = group->alarm.property,
                            .pattern_count = (int64_t)patterns->count,
                            .most_general = cc_value_copy(&cc_pattern_schema, &patterns->items[0])};
    g_strlcpy(fault.signature, group->alarm.signature, sizeof fault.signature);
    cc_list_append(&details->faults, fault);
    check->patterns = CC_OPTIONAL_INT(check->patterns.value + fault.pattern_count);
    for (size_t i = 0; i < MIN(patterns->count, MAX_FIGURES_PER_FAULT); i++) {
        g_autofree char *title =
            g_strdup_printf("%s, %s: pattern %zu of %zu", cc_property_get_name(fault.property),
                            fault.signature, i + 1, patterns->count);
        cc_list_append(&details->figures,
                       cc_pattern_make_figure(&patterns->items[i], details->room.glyphs, title));
    }
}

static void add_alarm_groups(cc_check *check, const cc_room_result *result) {
    CC_FOR_EACH (group, &result->alarms) {
        if (!group->is_confirmed) {
            cc_unconfirmed_alarm unconfirmed = {.property = group->alarm.property};
            g_strlcpy(unconfirmed.signature, group->alarm.signature, sizeof unconfirmed.signature);
            cc_list_append(&check->proof->unconfirmed, unconfirmed);
        } else if (group->patterns.count) {
            add_fault(check, group);
        }
    }
}

static void add_assumption_notes(cc_check *check, const cc_proof *proof) {
    const cc_room_result *result = &proof->last_search;
    if (proof->rule->mover->key || result->has_ignored_state)
        cc_check_add_note(check, CC_IGNORED_STATE_NOTE);
    if (proof->rule->claim_count)
        cc_check_add_note(check, "cc_reach claims were not checked; use explore to check them");
    if (result->stop_reason && proof->largest_proved_size.col)
        cc_check_add_note(check, "no map of %d by %d cells has a fault", proof->largest_proved_size.col,
                          proof->largest_proved_size.row);
}

static void record_proof(cc_check *check, const cc_proof *proof) {
    const cc_room_result *result = &proof->last_search;
    const bool is_complete = result->stop_reason == CC_STOP_NONE;
    const cc_properties unexercised = cc_rule_get_unexercised_properties(proof->rule);
    const cc_properties provable = cc_get_provable_properties(proof->rule) & ~unexercised;
    check->coverage = is_complete                              ? CC_COVERAGE_COMPLETE
                      : cc_rule_find_hidden_state(proof->rule) ? CC_COVERAGE_SAMPLED
                                                               : CC_COVERAGE_DEPTH;
    check->is_exhaustive = CC_OPTIONAL_BOOL(is_complete);
    check->depth = CC_OPTIONAL_INT(result->depth);
    check->states = CC_OPTIONAL_INT(result->state_count + proof->other_state_count);
    if (is_complete)
        check->frames = CC_OPTIONAL_INT(result->step_count + proof->other_step_count);
    check->proof = g_new(cc_proof_details, 1);
    *check->proof = (cc_proof_details){.room = result->room,
                                       .proved = cc_proof_is_proved(proof) ? provable : 0,
                                       .is_partial = proof->is_partial};
    check->proof->room.glyphs = g_strdup(result->room.glyphs);
    if (proof->proved_sizes.max_cols)
        check->proof->sizes = g_memdup2(&proof->proved_sizes, sizeof proof->proved_sizes);
    cc_check_add_unchecked(check,
                           (get_other_properties(proof->rule) | unexercised) & ~provable & ~proof->rule->off);
    if (proof->inconclusive.kind)
        cc_check_set_inconclusive(check, proof->inconclusive.kind, "%s", proof->inconclusive.message);
    add_assumption_notes(check, proof);
    add_alarm_groups(check, result);
}

bool cc_prove_rule(cc_run *run, cc_rule *rule, cc_cell size, GError **error) {
    cc_check *check = cc_run_add_check(run, CC_SEARCH_PROVE, rule, nullptr);
    g_auto(cc_proof) proof = {.run = run, .rule = rule, .size = size, .needs_patterns = true};
    if (!cc_proof_run(&proof, error))
        return false;
    cc_proof_reject_if_vacuous(&proof);
    if (!cc_pattern_cache_store(&proof, error))
        return false;
    const uint64_t max_step_count = run->budget.time_s > 0 ? 0 : MAX_DEFAULT_SWEEP_STEPS;
    if (!size.col && cc_proof_is_proved(&proof) && !cc_proof_sweep_sizes(&proof, max_step_count, error))
        return false;
    record_proof(check, &proof);
    cc_run_end_check(check, rule);
    bool ok = cc_report_worst_frame(run, check, &proof, error);
    for (uint32_t i = 0; ok && i < proof.findings->len; i++)
        ok = cc_results_add_finding(run->results, g_steal_pointer(&proof.findings->pdata[i]), error);
    return ok;
}

static cc_run make_unsharded_run(const cc_budget *budget) {
    cc_run run = {.budget = *budget};
    run.budget.shard = 0;
    run.budget.shards = 1;
    return run;
}

bool cc_can_prove_rule(const cc_budget *budget, cc_rule *rule) {
    const cc_run run = make_unsharded_run(budget);
    g_auto(cc_proof) proof = {.run = &run, .rule = rule, .stop_at = cc_get_provable_properties(rule)};
    if (!cc_proof_run(&proof, nullptr))
        return false;
    cc_proof_reject_if_vacuous(&proof);
    return cc_proof_is_proved(&proof);
}

cc_mutant_proof_status cc_prove_mutant(const cc_budget *budget, cc_rule *original, cc_rule *mutant,
                                       cc_properties properties, cc_finding **finding) {
    const cc_run run = make_unsharded_run(budget);
    g_auto(cc_proof)
        equivalence = {.run = &run, .rule = mutant, .reference = original, .stop_at = CC_BIT(CC_EXPECTATION)};
    if (!cc_proof_run(&equivalence, nullptr))
        return CC_MUTANT_PROOF_UNKNOWN;
    const bool is_same_in_room = cc_proof_is_proved(&equivalence);
    if (is_same_in_room && !cc_proof_sweep_sizes(&equivalence, MAX_MUTANT_SWEEP_STEPS, nullptr))
        return CC_MUTANT_PROOF_UNKNOWN;
    if (is_same_in_room && !equivalence.findings->len)
        return equivalence.proved_sizes.max_cols ? CC_MUTANT_PROOF_EQUIVALENT : CC_MUTANT_PROOF_SAME_IN_ROOM;
    if (equivalence.findings->len)
        *finding = g_steal_pointer(&equivalence.findings->pdata[0]);
    g_auto(cc_proof) safety = {.run = &run, .rule = mutant, .stop_at = properties | CC_BIT(CC_HANG)};
    if (!cc_proof_run(&safety, nullptr))
        return CC_MUTANT_PROOF_UNKNOWN;
    if (!safety.findings->len)
        return cc_proof_is_proved(&safety) ? CC_MUTANT_PROOF_PASSED : CC_MUTANT_PROOF_UNKNOWN;
    cc_finding_free(*finding);
    *finding = g_steal_pointer(&safety.findings->pdata[0]);
    return CC_MUTANT_PROOF_FAILED;
}
