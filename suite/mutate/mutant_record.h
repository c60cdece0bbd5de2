// Converts the result of a mutant to its record in the model.
#pragma once

#include "suite/mutate/mutation_context.h"

/// Appends the record to `details`. `index` is that of `mutant` among the mutants of all shards.
[[nodiscard]] bool cc_record_mutant(cc_mutation_details *details, const cc_mutation_context *context,
                                    const cc_mutant *mutant, uint32_t index, const cc_mutant_result *result,
                                    GError **error);
