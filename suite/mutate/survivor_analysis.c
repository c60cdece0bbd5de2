// Analyzes survivors with the cheapest method first: differential search, code comparison, and then proof.
#include "suite/mutate/survivor_analysis.h"

#include "oracles/query_oracle.h"

#include "search/prove/prove.h"

#include "search/replay/case_types.h"
#include "sim/process/workers.h"
#include "suite/mutate/differential_search.h"

// MAX_PROOF_STATES is the state limit for the proof of the original rule. A mutant's proof may exceed it by a
// factor of PROOF_STATE_FACTOR.
constexpr uint64_t MAX_PROOF_STATES = 200000;
constexpr uint64_t PROOF_STATE_FACTOR = 4;

// Compiles `build` with `overrides`, and returns the library's bytes, or nullptr. Uses trapping bounds
// checks, because non-trapping checks embed their source column, which any edit earlier on the line changes.
static GBytes *compile_for_comparison(cc_build build, cc_source_overrides *overrides) {
    static const char *const flags[] = {CC_INIT_LOCALS_FLAG, "-fsanitize-trap=array-bounds", nullptr};
    build.variant.flags = flags;
    build.traced = false;
    build.overrides = overrides;
    g_autofree char *library = cc_build_library(&build, nullptr);
    size_t size = 0;
    char *bytes = library ? cc_file_read(library, &size, nullptr) : nullptr;
    return bytes ? g_bytes_new_take(bytes, size) : nullptr;
}

static bool compare_object_code(const cc_mutation_context *context, const cc_mutant *mutant,
                                bool *is_identical, GError **error) {

    g_autoptr(GTree) overrides = cc_mutant_get_overrides(mutant, context->build.spec, nullptr);
    g_autoptr(GBytes) original_code = overrides ? compile_for_comparison(context->build, nullptr) : nullptr;
    g_autoptr(GBytes) mutant_code =
        original_code ? compile_for_comparison(context->build, overrides) : nullptr;
    *is_identical = mutant_code && g_bytes_equal(original_code, mutant_code);
    return mutant_code || cc_mutation_check_compiler(context, mutant, error);
}

// Returns whether a test or the differential search runs the code that `mutant` changes.
static bool is_mutant_covered(const cc_mutation_context *context, const cc_mutant *mutant,
                              const cc_mutant_result *result) {
    return result->is_covered ||
           cc_coverage_includes_mutant(cc_mutation_get_coverage(context, context->tests->len), mutant);
}

bool cc_analyze_survivor(const cc_mutation_context *context, const cc_mutant *mutant, uint64_t case_count,
                         cc_mutant_result *result, GError **error) {
    cc_test_target target;
    if (!cc_mutation_activate_mutant(context, mutant, &target, nullptr))
        return cc_mutation_check_compiler(context, mutant, error);
    target.rule->off = context->original.rule->off = context->off_in_any_suite;
    if (cc_mutant_is_in_schemata(mutant))
        cc_schemata_limit_iterations(&context->schemata,
                                     cc_mutation_get_coverage(context, context->tests->len));
    const bool is_covered = is_mutant_covered(context, mutant, result);
    if (is_covered && !cc_find_difference(context, &target, case_count, result, error))
        return false;
    bool is_identical = false;
    if (!*result->remark && !cc_is_stop_requested() &&
        !compare_object_code(context, mutant, &is_identical, error))
        return false;
    if (is_identical) {
        result->status = CC_MUTANT_EQUIVALENT;
        result->is_dead_code = !is_covered;
        g_strlcpy(result->remark,
                  is_covered ? "it compiles to the same code"
                             : "no input covers it, and it compiles to the same code",
                  sizeof result->remark);
    }
    return true;
}

uint64_t cc_get_proof_state_limit(const cc_mutation_context *context, const cc_budget *budget) {
    cc_rule *original = context->original.rule;
    // The proof does not run queries, so it would report a mutant of a query function as equivalent.
    if (!original->mover || cc_mover_has_queries(original->mover))
        return 0;
    const cc_budget proof_budget = {.seed = 1,
                                    .jobs = budget->jobs,
                                    .runs = MAX_PROOF_STATES,
                                    .memory_mb = budget->memory_mb,
                                    .shards = 1};
    original->off = context->off_in_any_suite;
    const bool is_proved = cc_can_prove_rule(&proof_budget, original);
    original->off = context->off;
    return is_proved ? MAX_PROOF_STATES * PROOF_STATE_FACTOR : 0;
}

bool cc_analyze_survivor_by_proof(const cc_mutation_context *context, const cc_mutant *mutant,
                                  uint64_t proof_state_limit, cc_mutant_result *result, GError **error) {
    cc_rule *original = context->original.rule;
    g_autoptr(cc_rule) rule = cc_mutation_compile_mutant(context, mutant, true, nullptr);
    if (!rule)
        return cc_mutation_check_compiler(context, mutant, error);
    rule->off = original->off = context->off_in_any_suite;
    cc_budget budget = context->worker_run.budget;
    budget.runs = proof_state_limit;
    g_autoptr(cc_finding) finding = nullptr;
    const cc_mutant_proof_status comparison =
        cc_prove_mutant(&budget, original, rule, cc_get_provable_properties(original), &finding);
    g_autoptr(cc_test_case) test_case = finding ? cc_test_case_parse(finding, original, nullptr) : nullptr;
    if (test_case && test_case->script &&
        !cc_find_difference_on_script(context, rule, test_case->level, test_case->script, result, error))
        return false;
    if (comparison == CC_MUTANT_PROOF_SAME_IN_ROOM) {
        g_strlcpy(result->remark,
                  "it steps like the original rule in one room, but not every size that the contract accepts "
                  "could be searched",
                  sizeof result->remark);
    } else if (comparison == CC_MUTANT_PROOF_EQUIVALENT && !is_mutant_covered(context, mutant, result)) {
        g_strlcpy(result->remark,
                  "it steps like the original rule on every map, but no tested input covers it, and a level "
                  "with its own edges or tiles might",
                  sizeof result->remark);
    } else if (comparison == CC_MUTANT_PROOF_EQUIVALENT) {
        result->status = CC_MUTANT_EQUIVALENT;
        g_strlcpy(
            result->remark,
            "it is proved to step exactly like the original rule on every map that the contract accepts",
            sizeof result->remark);
    } else if (comparison == CC_MUTANT_PROOF_FAILED && finding &&
               cc_mutation_is_new_finding(context, finding)) {
        result->status = cc_get_kill_status(&finding->alarm);
        result->test_index = CC_PROOF_TEST_INDEX;
        result->case_kind = finding->case_kind;
        result->alarms[result->alarm_count++] = finding->alarm;
    }
    return true;
}
