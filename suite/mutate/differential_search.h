// Searches for an input on which a survivor and the original rule differ, and turns it into a test.
//
// If these functions find a difference, they describe it in `result->remark`, which must be empty, and write
// a test (see cc_mutation_get_suggestion_path) that the original rule passes and the mutant fails. They fail
// only if that test cannot be written.
#pragma once

#include "suite/mutate/mutation_context.h"

/// In a worker: compares `mutant` with the original rule on about `case_count` inputs.
[[nodiscard]] bool cc_find_difference(const cc_mutation_context *context, cc_test_target *mutant,
                                      uint64_t case_count, cc_mutant_result *result, GError **error);

/// In a worker: compares the mover `mutant` with the original rule by running `script` on `level`.
[[nodiscard]] bool cc_find_difference_on_script(const cc_mutation_context *context, cc_rule *mutant,
                                                const cc_level *level, const cc_script *script,
                                                cc_mutant_result *result, GError **error);
