// Sets up a mutation run: loads the original rule, and runs the test suite on unmutated code.
#pragma once

#include "suite/mutate/mutation_context.h"

/// Loads the original `rule`, and reads its tests from `project`. `off` is the mask of disabled properties.
[[nodiscard]] bool cc_mutation_context_init(cc_mutation_context *context, const cc_run *run, const char *rule,
                                            const cc_project *project, cc_properties off, GError **error);
void cc_mutation_context_clear(cc_mutation_context *context);

typedef struct cc_baseline_options {
    uint32_t worker_count;
    uint64_t survivor_case_count; // case count of the differential search, whose coverage is recorded too
    bool has_automatic_mutants;
} cc_baseline_options;

/// Runs every test on the original rule. If `options->has_automatic_mutants` is set, also runs the tests on
/// the kind of build that automatic mutants will use: the schemata if they are loaded, or else the
/// unoptimized rule. If the results differ, sets `requires_optimization`, and the schemata must not be used.
[[nodiscard]] bool cc_mutation_run_baseline(cc_mutation_context *context, const cc_baseline_options *options,
                                            GError **error);
