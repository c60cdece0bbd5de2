// Compiles the mutant schemata: one build of a rule with every mutant that can be selected at run time.
#pragma once

#include "suite/mutate/sites/mutant_generator.h"

/// Sets the `flag_indices` of the mutants in the schemata, and `flag_count`. Returns the library's path, or
/// nullptr if no mutant is in the schemata.
[[nodiscard]] char *cc_schemata_build(const cc_generated_mutants *generated, uint32_t *flag_count);
