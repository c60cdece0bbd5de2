// Write tracking and liveness for emulated memory. A saved change is 3 bytes: an address and a value.
#include "sim/machine/write_tracker.h"

#include <string.h>

void cc_write_tracker_record_read(const cc_write_tracker *tracker, uint16_t address) {
    cc_liveness *liveness = tracker->liveness;
    if (liveness->live[address])
        return;
    liveness->live[address] = true;
    if (liveness->pruned[address])
        liveness->is_invalidated = true;
}

void cc_write_tracker_reset(cc_write_tracker *tracker) {
    memset(tracker->changed, 0, sizeof tracker->changed);
    memset(tracker->changed_words, 0, sizeof tracker->changed_words);
}

static inline uint32_t pop_lowest_bit(uint64_t *bits) {
    const uint32_t lowest = (uint32_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return lowest;
}

void cc_write_tracker_undo(cc_write_tracker *tracker) {
    for (uint32_t group = 0; group < sizeof tracker->changed_words / sizeof(uint64_t); group++) {
        while (tracker->changed_words[group]) {
            const uint32_t word = group * 64 + pop_lowest_bit(&tracker->changed_words[group]);
            for (uint64_t bits = tracker->changed[word]; bits;) {
                const uint32_t address = word * 64 + pop_lowest_bit(&bits);
                tracker->bus->bytes[address] = tracker->loaded[address];
            }
            tracker->changed[word] = 0;
        }
    }
}

static inline bool is_state(cc_write_tracker *tracker, uint32_t address) {
    cc_liveness *liveness = tracker->liveness;
    if (tracker->bus->bytes[address] == tracker->loaded[address])
        return false;
    if (tracker->ignored[address]) {
        tracker->bus->bytes[address] = tracker->loaded[address];
        return false;
    }
    if (!liveness->is_pruning || liveness->live[address])
        return true;
    if (!liveness->pruned[address]) // avoids cache-line contention between workers
        liveness->pruned[address] = true;
    return false;
}

uint32_t cc_write_tracker_save(cc_write_tracker *tracker, bool includes_dead, uint64_t *words) {
    uint8_t *out = (uint8_t *)words;
    uint32_t count = 0;
    for (uint32_t group = 0; group < sizeof tracker->changed_words / sizeof(uint64_t); group++) {
        for (uint64_t in_use = tracker->changed_words[group]; in_use;) {
            const uint32_t word = group * 64 + pop_lowest_bit(&in_use);
            for (uint64_t bits = tracker->changed[word]; bits;) {
                const uint32_t address = word * 64 + pop_lowest_bit(&bits);
                if (!includes_dead && !is_state(tracker, address))
                    continue;
                *out++ = (uint8_t)address;
                *out++ = (uint8_t)(address >> 8);
                *out++ = tracker->bus->bytes[address];
                count++;
            }
        }
    }
    memset(out, 0, cc_count_change_words(count) * sizeof *words - (size_t)count * 3);
    return count;
}

void cc_write_tracker_redo(cc_write_tracker *tracker, const uint64_t *words, uint32_t count) {
    for (const uint8_t *in = (const uint8_t *)words; count; count--, in += 3) {
        const uint16_t address = (uint16_t)(in[0] | in[1] << 8);
        cc_write_tracker_record_write(tracker, address);
        tracker->bus->bytes[address] = in[2];
        tracker->bus->traps[address] |= CC_TRAP_FETCH; // the instruction length may have changed
    }
}

bool cc_liveness_reset_pruning(cc_liveness *liveness) {
    bool is_invalidated = false; // recomputed, because two workers can race on `live` and `pruned`
    for (uint32_t address = 0; address < CC_MEMORY_SIZE; address++)
        is_invalidated |= liveness->live[address] & liveness->pruned[address];
    memset(liveness->pruned, false, sizeof liveness->pruned);
    liveness->is_invalidated = false;
    return is_invalidated;
}
