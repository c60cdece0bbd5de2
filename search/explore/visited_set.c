// Resizes the visited set.
#include "search/explore/visited_set.h"

#include "sim/process/workers.h"

#include <sys/mman.h>

enum {
    INITIAL_BUCKETS = 1 << 8,
    SMALL_BUCKETS = 1 << 14, // bucket count below which a table grows by a factor of 4 instead of 2
    STATES_PER_BUCKET = 10,
    PREFETCH_DISTANCE = 16,
};

static_assert(sizeof(cc_bucket) <= (CC_VISITED_BYTES_PER_STATE - sizeof(cc_fingerprint)) * STATES_PER_BUCKET);

static void rebuild_table(const cc_visited_set *set) {
    for (uint32_t index = 0; index < set->count; index++) {
        __builtin_prefetch(
            cc_visited_set_get_bucket(set, set->fingerprints[MIN(index + PREFETCH_DISTANCE, set->count - 1)]),
            1);
        const cc_fingerprint fingerprint = set->fingerprints[index];
        cc_bucket *bucket = cc_visited_set_get_bucket(set, fingerprint);
        while (!cc_bucket_insert(bucket, fingerprint, index))
            bucket = cc_visited_set_next_bucket(set, bucket);
    }
}

bool cc_visited_set_reserve(cc_visited_set *set, uint32_t additional) {
    if (additional > set->capacity - set->count)
        return false;
    const uint32_t needed = (set->count + additional) / STATES_PER_BUCKET + 1;
    if (needed <= set->bucket_count)
        return true;
    if (!set->fingerprints)
        set->fingerprints = cc_private_pages_new(set->capacity * sizeof(cc_fingerprint), nullptr);
    const uint32_t growth =
        MAX(set->bucket_count * (set->bucket_count < SMALL_BUCKETS ? 4 : 2), INITIAL_BUCKETS);
    cc_pages_free(set->buckets, set->bucket_count * sizeof(cc_bucket));
    set->bucket_count = MIN(MAX(needed, growth), set->capacity / STATES_PER_BUCKET + 1);
    set->buckets = cc_private_pages_new(set->bucket_count * sizeof(cc_bucket), nullptr);
    if (!set->fingerprints || !set->buckets)
        return false;
    if (set->bucket_count > SMALL_BUCKETS) { // zeroing a huge page would dominate a small search
        madvise(set->fingerprints, set->capacity * sizeof(cc_fingerprint), MADV_HUGEPAGE);
        madvise(set->buckets, set->bucket_count * sizeof(cc_bucket), MADV_HUGEPAGE);
    }
    rebuild_table(set);
    return true;
}
