// The `prove` search, which records a proof as a check.
#pragma once

#include "search/prove/room.h"
#include "search/replay/run.h"

/// Proves `rule` on every map of `size` cells or, if `size` is 0 by 0, of every size that the rule's contract
/// accepts. Adds one check and its findings to `run->results`, and caches the rule's patterns if the search
/// was complete.
[[nodiscard]] bool cc_prove_rule(cc_run *run, cc_rule *rule, cc_cell size, GError **error);

/// Returns the enabled properties that a proof of `rule` checks.
cc_properties cc_get_provable_properties(const cc_rule *rule);

/// Returns whether `rule` is proved in one room within `budget`, without sharding. Stops at the first
/// counterexample.
[[nodiscard]] bool cc_can_prove_rule(const cc_budget *budget, cc_rule *rule);

typedef enum cc_mutant_proof_status {
    CC_MUTANT_PROOF_UNKNOWN,      // the budget was exhausted, or a proof's requirements are not met
    CC_MUTANT_PROOF_EQUIVALENT,   // equivalent to the original on every map that the contract accepts
    CC_MUTANT_PROOF_SAME_IN_ROOM, // equivalent in one room; the other sizes could not be searched
    CC_MUTANT_PROOF_PASSED,       // passes the proof in one room, but may differ from the original
    CC_MUTANT_PROOF_FAILED,       // the mutant has a confirmed counterexample
} cc_mutant_proof_status;

/// Tries to prove `mutant` equivalent to `original` and, if that fails, to prove `properties` of `mutant`.
/// `properties` must exclude those that `original` violates. `*finding` receives the counterexample if the
/// status is FAILED; otherwise it may receive an unreplayed run on which the two rules differ.
cc_mutant_proof_status cc_prove_mutant(const cc_budget *budget, cc_rule *original, cc_rule *mutant,
                                       cc_properties properties, cc_finding **finding);
