// Runs the test suite on unmutated code, and on each mutant until a test kills it.
#pragma once

#include "suite/mutate/mutation_context.h"

/// In a worker: runs test `test_index` on the unmutated `target`, and fills `baseline`.
[[nodiscard]] bool cc_run_baseline_test(const cc_mutation_context *context, cc_test_target *target,
                                        uint32_t test_index, cc_baseline *baseline, GError **error);

/// In a worker: runs the tests that cover `mutant`, and fills `result`. A violation kills the mutant only if
/// the original rule satisfies that property on the same input. For a break with an expected property, the
/// tests continue until that property is violated.
[[nodiscard]] bool cc_run_mutant_tests(const cc_mutation_context *context, const cc_mutant *mutant,
                                       cc_mutant_result *result, GError **error);

typedef struct cc_mutant_fuzz_options {
    uint64_t seed, run_count;
    const cc_alarm_groups *ignored_groups; // alarm groups to ignore, or nullptr
    cc_optional_property property;         // if set, alarms of other properties are ignored
    bool shrink;
} cc_mutant_fuzz_options;

/// In a worker: generates inputs until `mutant` violates a property that the original rule satisfies on the
/// same input. Returns that finding, or nullptr.
[[nodiscard]] cc_finding *cc_fuzz_mutant(const cc_mutation_context *context, const cc_test_target *mutant,
                                         const cc_mutant_fuzz_options *options);
