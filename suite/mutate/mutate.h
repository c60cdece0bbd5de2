// Mutation testing: runs a rule's test suites on mutants of the rule, and reports which mutants they kill.
#pragma once

#include "search/replay/run.h"
#include "suite/check/project.h"

constexpr int32_t CC_DEFAULT_SURVIVOR_CASE_COUNT = 4000;

typedef struct cc_mutate_options {
    const char *rule;          // a RULE argument, or nullptr for the project's only rule
    const cc_project *project; // the project, or nullptr
    bool is_project_explicit;  // the user named `project`, so no other project is searched for
    cc_properties off;
    bool named_only;         // generate no automatic mutants
    const char *const *only; // patterns, one of which a mutant's name must match; or nullptr
    bool recompile;          // compile each mutant separately, without schemata
    uint64_t
        survivor_case_count; // number of differential search inputs per survivor; 0 skips survivor analysis
    double min_score;        // minimum mutation score, in percent
} cc_mutate_options;

/// Adds one check with cc_mutation_details to the results of `run`. The check does not depend on the job
/// count.
[[nodiscard]] bool cc_run_mutation_tests(cc_run *run, const cc_mutate_options *options, GError **error);
