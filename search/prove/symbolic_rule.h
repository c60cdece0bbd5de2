// A rule and its oracles, running on a symbolic map.
//
// A cell's value is stored just before the rule reads it. In a map that steps write, an unmodified cell holds
// a sentinel (the blank value), so that a snapshot contains only the rule's modifications.
#pragma once

#include "search/prove/tile_equivalence.h"
#include "search/replay/simulation.h"

enum { CC_PREDICATE_CACHE_SIZE = 1024 };

typedef struct cc_symbolic_rule {
    cc_rule *rule;
    cc_symbolic_map *map;
    cc_simulation simulation;
    cc_snapshots *snapshots;
    cc_tile_equivalence *equivalence; // may be nullptr
    const uint64_t *restored;         // snapshot that the current step starts from
    uint32_t restored_words;
    int32_t start_x, start_y;            // start of the load that produced the base snapshot
    cc_body_rect start_rect;             // the body after that load, relative to the start
    bool has_ignored_state;              // the adapter called cc_ignore
    uint32_t values[CC_MAX_PROOF_TILES]; // the rule's encoding of each tile
    struct {
        uint64_t predicate;
        cc_tile_mask tiles; // tiles that satisfy the predicate
    } predicate_cache[CC_PREDICATE_CACHE_SIZE];
} cc_symbolic_rule;

/// Finds a start that the rule loads in the room, and takes the base snapshot. Runs rule code, so call it in
/// a worker. Fails if the rule's map cannot be made symbolic.
[[nodiscard]] bool cc_symbolic_rule_init(cc_symbolic_rule *symbolic, cc_rule *rule, cc_symbolic_map *map,
                                         GError **error);
void cc_symbolic_rule_clear(cc_symbolic_rule *symbolic);

/// Loads the room's level, and returns whether its start is accepted and legal. If `is_symbolic` is false,
/// the rule reads the level's concrete cells. Call it under the fault handler.
bool cc_symbolic_rule_start(cc_symbolic_rule *symbolic, bool is_symbolic);

/// After a load faulted: returns whether a body of the initial size would overlap nothing at the start.
bool cc_symbolic_rule_is_start_free(cc_symbolic_rule *symbolic);

/// Repeats the load that produced the base snapshot. Call it under the fault handler.
void cc_symbolic_rule_reload(cc_symbolic_rule *symbolic);

/// Restores `snapshot`, which must stay valid until the next step returns, and enables symbolic reads.
void cc_symbolic_rule_restore(cc_symbolic_rule *symbolic, const uint64_t *snapshot, uint32_t words);
void cc_symbolic_rule_step(cc_symbolic_rule *symbolic, uint32_t buttons);

/// Stores the concrete value of every cell that the rule has not modified, and disables symbolic reads.
void cc_symbolic_rule_concretize(cc_symbolic_rule *symbolic);
/// Enables symbolic reads again after a concrete run. Returns false if the rule wrote to memory that it
/// declared read-only. The concrete values stay in the map, so that an untraced read causes a detectable
/// mismatch.
bool cc_symbolic_rule_make_symbolic(cc_symbolic_rule *symbolic);

/// Saves a snapshot, and returns its length in words.
uint32_t cc_symbolic_rule_save(cc_symbolic_rule *symbolic, uint64_t *snapshot);
