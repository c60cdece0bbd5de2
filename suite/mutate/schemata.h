// The loaded mutant schemata: one build of a rule that contains many mutants, of which a worker selects one.
#pragma once

#include "sim/rule/rule.h"
#include "suite/mutate/mutant_set.h"

typedef struct cc_schemata {
    cc_rule *rule;  // the loaded schemata build, or nullptr
    uint8_t *flags; // mutation flags; all 0 until a worker selects a mutant
    uint32_t flag_count;
} cc_schemata;

/// Loads the schemata library of `set`, whose mutants are those of `original`.
[[nodiscard]] bool cc_schemata_open(cc_schemata *schemata, const cc_rule *original, const cc_mutant_set *set,
                                    GError **error);
void cc_schemata_clear(cc_schemata *schemata);

/// The code coverage of one test on the unmutated code. Stored in shared memory.
typedef struct cc_mutant_coverage {
    uint32_t iteration_count; // an upper bound on the loop iterations of one step
    uint8_t flags[];          // one coverage entry for each flag of the schemata
} cc_mutant_coverage;

/// In a worker: makes the schemata run the unmutated code, and record what it executes in `coverage`.
void cc_schemata_record_coverage(const cc_schemata *schemata, cc_mutant_coverage *coverage);

/// Returns whether the run recorded in `coverage` executed code that `mutant` changes. If not, `mutant`
/// behaves like the unmutated code in that run.
bool cc_coverage_includes_mutant(const cc_mutant_coverage *coverage, const cc_mutant *mutant);

/// In a worker: makes the schemata run `mutant`.
void cc_schemata_select_mutant(const cc_schemata *schemata, const cc_mutant *mutant);

/// Reports a step of the selected mutant as a hang if it has far more loop iterations than any step in
/// `coverage`. Unlike the watchdog's timeout, this limit is fast and deterministic.
void cc_schemata_limit_iterations(const cc_schemata *schemata, const cc_mutant_coverage *coverage);
