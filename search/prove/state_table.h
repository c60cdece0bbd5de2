// The visited set of a proof, shared by its workers: each reached state, the maps on which it is reached, and
// its parents.
//
// The search runs in rounds, one per frame. A visit is a frontier element: a state, with the maps on which it
// is first reached in that round. Visit indices do not depend on the worker count.
#pragma once

#include "search/prove/transition.h"

#include <stdatomic.h>

/// A word offset into the table's shared memory; 0 is null.
typedef uint32_t cc_table_offset;

typedef struct cc_visit {
    cc_table_offset entry; // offset of the state's entry; 0 for a start position
    cc_map_set maps;
    cc_table_offset links;
    uint32_t frames; // length of a run that ends with a step from this visit
    int32_t x, y;    // foot position
} cc_visit;

/// A visit whose step or load raised an alarm of `group` on `maps`.
typedef struct cc_violation {
    uint32_t visit, group;
    cc_map_set maps;
    uint32_t cycles;
} cc_violation;

/// Pseudo-group for the steps with the highest cycle count. Those steps are traced like violations.
enum { CC_WORST_FRAME_GROUP = CC_MAX_GROUPS };

typedef struct cc_state_table cc_state_table;

cc_state_table *cc_state_table_new(cc_mdd *mdd, size_t size, GError **error);
void cc_state_table_free(cc_state_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_state_table, cc_state_table_free)

/// Returns true if an insertion failed because the table is full.
bool cc_state_table_is_full(const cc_state_table *table);

// Functions that any worker may call during a round.

/// Records that `visit` reaches `state` on `maps`, which are relative to the foot cell of `state`.
/// `successor_index` orders the successors of one visit.
void cc_state_table_add_successor(cc_state_table *table, uint32_t visit, uint32_t successor_index,
                                  const cc_proof_state *state, cc_map_set maps);
void cc_state_table_add_alarm(cc_state_table *table, uint32_t visit, const cc_alarm *alarm, cc_map_set maps);
void cc_state_table_add_cost(cc_state_table *table, uint32_t visit, uint32_t cycles, cc_map_set maps);

// Functions that must be called by a single worker between rounds.

void cc_state_table_add_start(cc_state_table *table, int32_t x, int32_t y);
/// Marks this round's successors as visited. If `follow` is true, also adds them to the frontier.
void cc_state_table_end_round(cc_state_table *table, uint32_t frames, bool follow);

// Read-only accessors.

uint32_t cc_state_table_count_visits(const cc_state_table *table);
const cc_visit *cc_state_table_get_visit(const cc_state_table *table, uint32_t index);
const cc_proof_state *cc_state_table_get_state(const cc_state_table *table, const cc_visit *visit);
/// Returns whether visit `index` is the first visit of its state.
bool cc_state_table_is_first_visit(const cc_state_table *table, uint32_t index);
/// Returns the indices (uint32_t) of the visits that added maps to `visit`, in ascending order.
GArray *cc_state_table_list_parents(const cc_state_table *table, const cc_visit *visit);

/// Returns the cc_violation records of the visits below `end`, sorted by group and then by visit. Groups are
/// ordered by their first visit.
GArray *cc_state_table_list_violations(const cc_state_table *table, uint32_t end);
const cc_alarm *cc_state_table_get_group(const cc_state_table *table, uint32_t group);
