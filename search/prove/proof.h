// The control loop of a proof: chooses room sizes, searches each room, and confirms counterexamples.
#pragma once

#include "search/prove/room_search.h"
#include "search/replay/run.h"

typedef struct cc_proof {
    // Parameters.
    const cc_run *run; // supplies the budget and the progress line
    cc_rule *rule;
    cc_rule *reference;    // reference rule (see cc_transition_new), or nullptr
    cc_cell size;          // room size in cells; 0 by 0 selects the size automatically
    cc_properties stop_at; // property mask; if nonzero, stop at the first confirmed alarm of a property in
                           // the mask, and ignore all other properties
    bool needs_patterns;
    int64_t deadline_us; // monotonic time; if 0, cc_proof_run sets it from the budget

    // Results.
    cc_room_result last_search;
    GPtrArray *findings;         // one finding per confirmed alarm; not replayed if `reference` is set
    cc_cell largest_proved_size; // largest size searched completely from all starts with no alarm, or 0 by 0
    bool is_partial;             // `last_search` covered only one shard's starts
    cc_reason inconclusive;      // why `last_search` does not decide the proof

    // Results of cc_proof_sweep_sizes.
    cc_size_range proved_sizes; // all zero unless every size that the contract accepts was proved
    int64_t other_state_count;  // number of states in the rooms of the other sizes
    uint64_t other_step_count;
    cc_room_result
        worst_search; // result for another size, if its `worst_cycles` exceeds that of `last_search`
} cc_proof;

/// Runs `proof` and sets its result fields. Fails if the rule does not meet the requirements of a proof.
[[nodiscard]] bool cc_proof_run(cc_proof *proof, GError **error);

/// Returns whether the last search of `proof` was complete and raised no alarm. Requires a successful
/// cc_proof_run. The result applies to one room size only; see size_sweep.h.
bool cc_proof_is_proved(const cc_proof *proof);

/// Marks a proved `proof` as inconclusive if the body never moves in its room, or no button has an effect.
/// Such a rule violates no property, but its adapter is probably incorrect.
void cc_proof_reject_if_vacuous(cc_proof *proof);

void cc_proof_clear(cc_proof *proof);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_proof, cc_proof_clear)
