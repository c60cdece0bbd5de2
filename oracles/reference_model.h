// The reference model of a partitioner: the proxies that its index must contain.
#pragma once

#include "oracles/linear_scan.h"
#include "sim/rule/partitioner.h"

enum { CC_ID_SET_WORDS = CC_MAX_PROXIES / CC_SCAN_LANES };

/// A bit set of proxy ids.
typedef uint32_t cc_id_set[CC_ID_SET_WORDS];

typedef struct cc_reference_model {
    cc_scan_block blocks[CC_ID_SET_WORDS];
    cc_proxy proxies[CC_MAX_PROXIES]; // a removed proxy keeps its last box
    cc_id_set present;
    uint32_t word_count; // number of elements in use in `blocks` and `present`
    uint32_t count;
    bool touching;
} cc_reference_model;

void cc_reference_model_clear(cc_reference_model *model, bool touching);
void cc_reference_model_put(cc_reference_model *model, const cc_proxy *proxy);
void cc_reference_model_remove(cc_reference_model *model, uint32_t id);

static inline bool cc_id_set_contains(const uint32_t *ids, uint32_t id) {
    return ids[id / CC_SCAN_LANES] >> id % CC_SCAN_LANES & 1;
}

static inline void cc_id_set_assign(uint32_t *ids, uint32_t id, bool member) {
    const uint32_t bit = 1u << id % CC_SCAN_LANES;
    ids[id / CC_SCAN_LANES] = member ? ids[id / CC_SCAN_LANES] | bit : ids[id / CC_SCAN_LANES] & ~bit;
}

/// Advances `*id` to the first member that is at least `*id`. Returns false if the first `word_count` words
/// have none.
static inline bool cc_id_set_next(const uint32_t *ids, uint32_t word_count, uint32_t *id) {
    for (; *id / CC_SCAN_LANES < word_count; *id = (*id / CC_SCAN_LANES + 1) * CC_SCAN_LANES) {
        const uint32_t rest = ids[*id / CC_SCAN_LANES] >> *id % CC_SCAN_LANES;
        if (rest) {
            *id += (uint32_t)__builtin_ctz(rest);
            return true;
        }
    }
    return false;
}

/// Returns true if the model contains the proxy `id`, which may be out of range.
static inline bool cc_reference_model_contains(const cc_reference_model *model, uint32_t id) {
    return id / CC_SCAN_LANES < model->word_count && cc_id_set_contains(model->present, id);
}

static inline bool cc_reference_model_next(const cc_reference_model *model, uint32_t *id) {
    return cc_id_set_next(model->present, model->word_count, id);
}
