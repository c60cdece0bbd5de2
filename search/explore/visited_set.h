// The visited set of the exact search: state fingerprints (hash compaction), indexed in insertion order. Each
// worker owns one partition.
//
// Fingerprints are stored in an array, and the hash table holds only indices and short tags. The table is
// therefore small, and a revisited state is usually recent, so its fingerprint is still in the CPU cache.
#pragma once

#include "sim/support/error.h"

/// A 96-bit hash of a state. With 10^9 states, the probability of any collision is below 10^-10.
typedef struct cc_fingerprint {
    uint64_t high;
    uint32_t low;
} __attribute__((packed, aligned(4))) cc_fingerprint;

enum {
    CC_BUCKET_SLOTS = 12,
    CC_TAG_BITS = 10,
    CC_COUNT_SHIFT = CC_BUCKET_SLOTS * CC_TAG_BITS,
    CC_VISITED_BYTES_PER_STATE = sizeof(cc_fingerprint) + 7, // memory per state at full capacity
};

/// One cache line of the hash table. A full bucket overflows into the next (linear probing).
typedef struct cc_bucket {
    unsigned __int128 tags; // packed tags, each at least 2; the slot count is at CC_COUNT_SHIFT
    uint32_t indices[CC_BUCKET_SLOTS];
} cc_bucket;

typedef struct cc_visited_set {
    cc_fingerprint *fingerprints;
    cc_bucket *buckets;
    uint32_t count, capacity, bucket_count;
} cc_visited_set;

static inline uint64_t cc_multiply_fold(uint64_t a, uint64_t b) {
    const unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline cc_fingerprint cc_fingerprint_compute(const uint64_t *words, size_t count, uint64_t extra) {
    uint64_t high = cc_multiply_fold(extra ^ 0x243F6A8885A308D3u, 0x9E3779B97F4A7C15u);
    uint64_t low = cc_multiply_fold(extra ^ 0x13198A2E03707344u, 0xC2B2AE3D27D4EB4Fu);
    for (size_t i = 0; i < count; i++) {
        high = cc_multiply_fold(high ^ words[i], 0xBF58476D1CE4E5B9u);
        low = cc_multiply_fold(low ^ words[i], 0x94D049BB133111EBu);
    }
    return (cc_fingerprint){cc_multiply_fold(high, 0x9E3779B97F4A7C15u),
                            (uint32_t)(cc_multiply_fold(low, 0xC2B2AE3D27D4EB4Fu) >> 32)};
}

static inline cc_bucket *cc_visited_set_get_bucket(const cc_visited_set *set, cc_fingerprint fingerprint) {
    return &set->buckets[(fingerprint.high >> 32) * set->bucket_count >> 32];
}

static inline cc_bucket *cc_visited_set_next_bucket(const cc_visited_set *set, cc_bucket *bucket) {
    return bucket + 1 == set->buckets + set->bucket_count ? set->buckets : bucket + 1;
}

static inline uint64_t cc_fingerprint_get_tag(cc_fingerprint fingerprint) {
    return MAX(fingerprint.high & ((1 << CC_TAG_BITS) - 1), 2);
}

/// Inserts an entry for `fingerprint` into `bucket`. Returns false if `bucket` is full.
static inline bool cc_bucket_insert(cc_bucket *bucket, cc_fingerprint fingerprint, uint32_t index) {
    const uint32_t count = (uint32_t)(bucket->tags >> CC_COUNT_SHIFT);
    if (count == CC_BUCKET_SLOTS)
        return false;
    bucket->tags += (unsigned __int128)cc_fingerprint_get_tag(fingerprint) << count * CC_TAG_BITS |
                    (unsigned __int128)1 << CC_COUNT_SHIFT;
    bucket->indices[count] = index;
    return true;
}

/// Returns a mask with the top bit set in each tag that equals the tag of `fingerprint`. Occupied slots may
/// give false positives; empty slots never do.
static inline unsigned __int128 cc_bucket_match_tags(const cc_bucket *bucket, cc_fingerprint fingerprint) {
    const unsigned __int128 ones = (((unsigned __int128)1 << CC_COUNT_SHIFT) - 1) / ((1 << CC_TAG_BITS) - 1);
    const unsigned __int128 differences = bucket->tags ^ ones * cc_fingerprint_get_tag(fingerprint);
    return (differences - ones) & ~differences & ones << (CC_TAG_BITS - 1);
}

/// Returns the index of `fingerprint`, inserting it at index `set->count` if it is new. Capacity must have
/// been reserved.
static inline uint32_t cc_visited_set_add(cc_visited_set *set, cc_fingerprint fingerprint) {
    for (cc_bucket *bucket = cc_visited_set_get_bucket(set, fingerprint);;
         bucket = cc_visited_set_next_bucket(set, bucket)) {
        for (unsigned __int128 matches = cc_bucket_match_tags(bucket, fingerprint); matches;
             matches &= matches - 1) {
            const uint32_t bit = (uint64_t)matches ? __builtin_ctzll((uint64_t)matches)
                                                   : 64 + __builtin_ctzll((uint64_t)(matches >> 64));
            const uint32_t index = bucket->indices[bit / CC_TAG_BITS];
            if (set->fingerprints[index].high == fingerprint.high &&
                set->fingerprints[index].low == fingerprint.low)
                return index;
        }
        if (cc_bucket_insert(bucket, fingerprint, set->count)) {
            set->fingerprints[set->count] = fingerprint;
            return set->count++;
        }
    }
}

/// Reserves capacity for `additional` fingerprints. Returns false if that exceeds `set->capacity` or
/// allocation fails.
[[nodiscard]] bool cc_visited_set_reserve(cc_visited_set *set, uint32_t additional);
