// Classifies a surviving mutant: finds an input that kills it, or proves it equivalent.
#pragma once

#include "suite/mutate/mutation_context.h"

/// In a worker: runs a differential search of about `case_count` inputs on `mutant`, compares its machine
/// code with the original rule's, and fills `result`.
[[nodiscard]] bool cc_analyze_survivor(const cc_mutation_context *context, const cc_mutant *mutant,
                                       uint64_t case_count, cc_mutant_result *result, GError **error);

/// Returns the number of states that the proof of one survivor may visit. Returns 0 if the original rule is
/// not proved within its own limit, in which case no survivor can be proved. `budget` specifies the job count
/// and the memory limit.
uint64_t cc_get_proof_state_limit(const cc_mutation_context *context, const cc_budget *budget);

/// In a worker: analyzes `mutant`, a survivor for which cc_analyze_survivor set no remark. The mutant is
/// equivalent if its steps match the original rule's on every map, and is killed if it fails the proof that
/// the original rule passes.
[[nodiscard]] bool cc_analyze_survivor_by_proof(const cc_mutation_context *context, const cc_mutant *mutant,
                                                uint64_t proof_state_limit, cc_mutant_result *result,
                                                GError **error);
