// Tracks the bytes of an emulated machine that have changed since the level was loaded, and their liveness. A
// byte is live once any frame has read it before writing it. Dead bytes cannot affect a later frame, so a
// search may prune them from snapshots, provided that it restarts if a pruned byte becomes live.
#pragma once

#include "sim/cpu/bus.h"

#include <stddef.h>

/// Per-byte access history, in memory shared by all workers.
typedef struct cc_liveness {
    bool live[CC_MEMORY_SIZE], pruned[CC_MEMORY_SIZE], written[CC_MEMORY_SIZE];
    bool uninitialized[CC_MEMORY_SIZE]; // bytes read before any write, beyond an image's unverified end
    bool unemulated[CC_MEMORY_SIZE];    // a frame read a register or executed LD A,R at the address
    bool is_pruning;                    // snapshots omit dead bytes
    bool is_invalidated;                // a pruned byte has become live
} cc_liveness;

typedef struct cc_write_tracker {
    cc_bus *bus;
    cc_liveness *liveness;
    bool ignored[CC_MEMORY_SIZE];   // addresses listed under `ignore` in the .ini
    uint8_t loaded[CC_MEMORY_SIZE]; // baseline value of each byte whose `changed` bit is set
    uint64_t changed[CC_MEMORY_SIZE / 64], changed_words[CC_MEMORY_SIZE / 64 / 64];
} cc_write_tracker;

enum { CC_MAX_CHANGE_WORDS = CC_MEMORY_SIZE * 3 / 8 + 1 };

/// Saves the baseline value of `address`. Call it before the write.
static inline void cc_write_tracker_record_write(cc_write_tracker *tracker, uint16_t address) {
    const uint64_t bit = (uint64_t)1 << address % 64;
    if (tracker->changed[address / 64] & bit)
        return;
    tracker->changed[address / 64] |= bit;
    tracker->changed_words[address / 64 / 64] |= (uint64_t)1 << address / 64 % 64;
    tracker->loaded[address] = tracker->bus->bytes[address];
    if (!tracker->liveness->written[address])
        tracker->liveness->written[address] = true;
}

/// Marks `address` live. Call it when the frame reads a byte that it has not written.
void cc_write_tracker_record_read(const cc_write_tracker *tracker, uint16_t address);

/// Makes the current memory contents the baseline.
void cc_write_tracker_reset(cc_write_tracker *tracker);
/// Restores memory to the baseline.
void cc_write_tracker_undo(cc_write_tracker *tracker);

/// Encodes the changed bytes into `words` and returns their count. The encoding takes
/// cc_count_change_words(count) words. Pass `includes_dead` in the middle of a frame, when dead bytes can
/// still be read.
uint32_t cc_write_tracker_save(cc_write_tracker *tracker, bool includes_dead, uint64_t *words);
/// Applies `count` changes that cc_write_tracker_save encoded.
void cc_write_tracker_redo(cc_write_tracker *tracker, const uint64_t *words, uint32_t count);

static inline uint32_t cc_count_change_words(uint32_t count) {
    return (count * 3 + 7) / 8;
}

/// Clears the set of pruned bytes, and returns true if any of them is live. Call it while no worker is
/// running.
bool cc_liveness_reset_pruning(cc_liveness *liveness);
