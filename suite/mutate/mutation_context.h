// The state that the workers of a mutation run share: the original rule, its test suite and the baselines.
#pragma once

#include "fuzz/generators/generator_set.h"
#include "fuzz/generators/mover/mover_generator.h"
#include "search/replay/operations/sequence_runner.h"
#include "search/replay/run.h"
#include "sim/support/subprocess.h"
#include "suite/mutate/schemata.h"
#include "suite/mutate/test_suite.h"

/// The result of one test on unmutated code.
typedef struct cc_baseline {
    uint64_t step_count;    // number of frames, operations or queries that were checked
    uint64_t state_count;   // number of states of a complete exploration; otherwise 0
    cc_alarm_groups alarms; // the first alarm of each group
    bool has_activity;      // see cc_test_has_activity; set only for the original rule
} cc_baseline;

/// A rule under test. Its generators and its runner are created on first use.
typedef struct cc_test_target {
    cc_rule *rule;
    cc_generator_set *generators;
    cc_sequence_runner *runner;
} cc_test_target;

typedef struct cc_mutation_context {
    cc_run worker_run;     // run for one mutant, with one job and no results
    const cc_check *check; // the check that is being computed
    cc_properties off,
        off_in_any_suite;       // masks of the properties disabled in every suite, and in at least one suite
    cc_build build;             // build of the original rule
    bool requires_optimization; // the original rule behaves differently at -O0
    cc_test_target original;
    cc_mover_generator *generator; // generates the inputs of the differential search; or nullptr
    GArray *tests;                 // array of cc_suite_test
    cc_baseline *baselines;        // one baseline per test, in shared memory

    cc_temp_directory *suggestion_directory; // where workers write the tests that would kill survivors

    cc_schemata schemata;
    cc_generator_set *schemata_generators;
    uint8_t *coverage; // a cc_mutant_coverage for each test, and a last one for the differential search
} cc_mutation_context;

constexpr uint32_t CC_MAX_KILL_ALARMS = 4;
constexpr uint32_t CC_REMARK_SIZE = 600;
constexpr int32_t CC_PROOF_TEST_INDEX = -1;

/// The result of one mutant. It has no pointers, because it is in shared memory.
typedef struct cc_mutant_result {
    uint32_t index; // index among the results of this shard
    cc_mutant_status status;
    bool is_covered;        // a test executed the mutated code
    bool is_dead_code;      // the mutated code is unreachable, and the compiler omits it
    bool is_analyzed;       // the mutant is known to differ, or all survivor analyses have been applied
    int32_t test_index;     // index of the running or killing test, or CC_PROOF_TEST_INDEX
    cc_case_kind case_kind; // kind of the input that raised the alarms
    uint32_t alarm_count;
    cc_alarm alarms[CC_MAX_KILL_ALARMS]; // alarms of the property that killed the mutant
    char remark[CC_REMARK_SIZE];         // why the mutant is equivalent or invalid, or how it differs
} cc_mutant_result;

static inline const cc_suite_test *cc_mutation_get_test(const cc_mutation_context *context, uint32_t index) {
    g_assert(index < context->tests->len);
    return &g_array_index(context->tests, cc_suite_test, index);
}

/// Returns the size of one cc_mutant_coverage, including its flags and padding.
static inline size_t cc_mutation_get_coverage_size(const cc_mutation_context *context) {
    return (sizeof(cc_mutant_coverage) + context->schemata.flag_count + 7) / 8 * 8;
}

/// Returns the coverage of test `index`. The index after the last test represents the differential search.
static inline cc_mutant_coverage *cc_mutation_get_coverage(const cc_mutation_context *context,
                                                           uint32_t index) {
    void *coverage = context->coverage + index * cc_mutation_get_coverage_size(context);
    return coverage;
}

/// Returns the path of one file of the test that is suggested for a mutant. `suffix` is .map, .joy or
/// .finding.
[[nodiscard]] char *cc_mutation_get_suggestion_path(const cc_mutation_context *context,
                                                    const cc_mutant_result *result, const char *suffix);

/// Compiles `mutant` separately and loads it. If `mutant` is nullptr, compiles the original rule.
[[nodiscard]] cc_rule *cc_mutation_compile_mutant(const cc_mutation_context *context, const cc_mutant *mutant,
                                                  bool optimize, GError **error);

/// Call this function after `mutant` has failed to compile. Compiles the same file without the mutation, and
/// fails if that compilation also fails, so that an error such as a full disk is not attributed to `mutant`.
[[nodiscard]] bool cc_mutation_check_compiler(const cc_mutation_context *context, const cc_mutant *mutant,
                                              GError **error);

/// In a worker: selects `mutant` in the schemata, or else compiles it, and sets `target`. The worker exits
/// without freeing `target`.
[[nodiscard]] bool cc_mutation_activate_mutant(const cc_mutation_context *context, const cc_mutant *mutant,
                                               cc_test_target *target, GError **error);

/// Returns the generators of `target`, and opens them on first use.
cc_generator_set *cc_test_target_get_generators(cc_test_target *target, GError **error);

/// In a worker: returns whether the original rule satisfies the property of `finding` on the finding's input.
bool cc_mutation_is_new_finding(const cc_mutation_context *context, const cc_finding *finding);

/// Returns CC_MUTANT_TIMEOUT or CC_MUTANT_KILLED, for a mutant that raised `alarm`.
static inline cc_mutant_status cc_get_kill_status(const cc_alarm *alarm) {
    return alarm->property == CC_HANG ? CC_MUTANT_TIMEOUT : CC_MUTANT_KILLED;
}
