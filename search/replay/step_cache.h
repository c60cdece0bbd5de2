// Cache of steps that passed the step oracle. Most frames repeat an earlier step, and on a static level the
// result depends only on the two bodies and the oracle state. Keys are compared in full, so a hash collision
// cannot hide a violation.
#pragma once

#include "oracles/step_oracle.h"

#include <string.h>

enum {
    CC_STEP_CACHE_BITS = 8,
    CC_STEP_CACHE_WAYS = 4,
    CC_BODY_WORDS = 6,
    CC_POSE_HEADER_SIZE = offsetof(cc_pose, solids)
};

/// A body without moving solids, and the ids of the entries from which a step to it passed the oracle.
typedef struct cc_step_cache_entry {
    uint64_t words[CC_BODY_WORDS]; // the body's box and refused move
    uint32_t flags;
    uint32_t oracle_state; // oracle state, unchanged by the steps from `valid_predecessors`
    uint64_t id;           // entry id; nonzero and never reused
    uint64_t valid_predecessors[CC_STEP_CACHE_WAYS];
    uint8_t pose[CC_POSE_HEADER_SIZE];
} cc_step_cache_entry;

typedef struct cc_step_cache {
    uint64_t last_id;
    uint64_t in_use[(1 << CC_STEP_CACHE_BITS) / 64];
    cc_step_cache_entry entries[1 << CC_STEP_CACHE_BITS];
} cc_step_cache;

G_STATIC_ASSERT(offsetof(cc_body, label) == CC_BODY_WORDS * sizeof(uint64_t));
G_STATIC_ASSERT(sizeof(cc_oracle_state) == sizeof(uint32_t));

static inline void cc_step_cache_clear(cc_step_cache *cache) {
    cache->last_id = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cache->in_use); i++)
        cache->in_use[i] = 0;
}

static inline uint32_t cc_oracle_state_to_bits(cc_oracle_state oracle_state) {
    uint32_t bits = 0;
    memcpy(&bits, &oracle_state, sizeof bits);
    return bits;
}

/// Loads one word of `body`. The load is volatile because a vector load directly after `observe` prevents
/// store forwarding.
static inline uint64_t cc_body_load_word(const cc_body *body, size_t index) {
    return ((const volatile uint64_t __attribute__((may_alias)) *)body)[index];
}

static inline bool cc_step_cache_matches_body(const cc_step_cache_entry *entry, const cc_body *body) {
    uint64_t difference = (entry->flags ^ body->flags) | (uint32_t)body->solid_count;
#pragma GCC unroll 6
    for (size_t i = 0; i < CC_BODY_WORDS; i++)
        difference |= entry->words[i] ^ cc_body_load_word(body, i);
    return !difference;
}

/// Sets `pose` and returns the entry for `body` and `oracle_state`, replacing the slot's entry on a miss.
static inline cc_step_cache_entry *cc_step_cache_insert_body(cc_step_cache *cache, const cc_body *body,
                                                             cc_oracle_state oracle_state, cc_pose *pose) {
    const uint64_t mixed = cc_body_load_word(body, 0) >> 32 ^ cc_body_load_word(body, 1) >> 19 ^
                           cc_body_load_word(body, 4) >> 53 ^ body->flags;
    const uint32_t slot = (uint32_t)(mixed * 0x9E3779B97F4A7C15u >> (64 - CC_STEP_CACHE_BITS));
    cc_step_cache_entry *entry = &cache->entries[slot];
    if (cache->in_use[slot / 64] >> slot % 64 & 1 && cc_step_cache_matches_body(entry, body) &&
        entry->oracle_state == cc_oracle_state_to_bits(oracle_state)) {
        memcpy(pose, entry->pose, CC_POSE_HEADER_SIZE);
        return entry;
    }
    cc_pose_from_body(body, pose);
    cache->in_use[slot / 64] |= UINT64_C(1) << slot % 64;
    entry->flags = body->flags;
    entry->oracle_state = cc_oracle_state_to_bits(oracle_state);
    entry->id = ++cache->last_id;
#pragma GCC unroll 6
    for (size_t i = 0; i < CC_BODY_WORDS; i++)
        entry->words[i] = cc_body_load_word(body, i);
    for (size_t i = 0; i < CC_STEP_CACHE_WAYS; i++)
        entry->valid_predecessors[i] = 0;
    memcpy(entry->pose, pose, CC_POSE_HEADER_SIZE);
    return entry;
}

static inline bool cc_step_cache_has_step(const cc_step_cache_entry *entry, uint64_t from) {
    bool found = false;
    for (size_t i = 0; i < CC_STEP_CACHE_WAYS; i++)
        found |= entry->valid_predecessors[i] == from;
    return found && from;
}

static inline void cc_step_cache_add_step(cc_step_cache_entry *entry, uint64_t from) {
    for (size_t i = CC_STEP_CACHE_WAYS - 1; i > 0; i--)
        entry->valid_predecessors[i] = entry->valid_predecessors[i - 1];
    entry->valid_predecessors[0] = from;
}
