// State of the exact search's expand phase, shared by expander.c (the loop over states) and successors.c (the
// loop over inputs).
#pragma once

#include "search/explore/exact_state.h"

struct cc_expander {
    cc_exact_state *exact;
    cc_worker_buffers *buffers;
    uint32_t worker;
    cc_simulation simulation;
    cc_snapshots *snapshots;
    uint64_t *saved; // snapshot taken after the last step
    uint32_t saved_words;
    bool is_saved; // the rule's memory still equals `saved`
    uint32_t successor_count, hang_count;
    uint64_t record_words;

    // Loop state for the current chunk. It is stored here because a rule fault discards local variables.
    const cc_state_record *state;
    uint32_t states_left, depth;
    uint64_t order;
    uint32_t first_sibling, edges;
    bool is_state_begun, can_move, can_exit, may_jitter;
    uint64_t cache_id; // step cache stamp of the state's body, or 0
    const cc_step_cache_entry
        *last_valid_body; // the last step's cache entry, if it had no violation and did not end the run

    // Hash table of the current state's successors (index + 1). Entries up to `first_sibling` are stale.
    uint32_t *siblings;
    uint32_t sibling_shift;
};

/// Applies each input from `buffers->current.input` upward, and adds the distinct successors.
void cc_expander_try_inputs(cc_expander *self);

/// Adds the rule's current state as the initial state of the search.
void cc_expander_add_root(cc_expander *self, bool past_goal);

/// Restores the rule to the state being expanded.
void cc_expander_restore(cc_expander *self);

void cc_expander_record_alarm(cc_expander *self, const cc_alarm *alarm, uint32_t input);

static inline bool cc_expander_is_at_goal(const cc_expander *self) {
    return self->exact->has_goal && cc_pixels_has_kind(&self->simulation.oracle.terrain.pixels,
                                                       self->simulation.pose->rect.box, CC_GOAL);
}
