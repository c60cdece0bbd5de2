// A seeded random number generator (SplitMix64) that gives the same numbers on every machine.
// Never draw twice among the arguments or operands of one expression: compilers order them differently.
#pragma once

#include <stdint.h>

typedef struct cc_random {
    uint64_t state; // any value is a valid seed
} cc_random;

static inline uint64_t cc_random_next(cc_random *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

/// Returns a number from 0 to `count` - 1.
static inline uint32_t cc_random_draw_below(cc_random *random, uint32_t count) {
    return (uint32_t)(((cc_random_next(random) >> 32) * count) >> 32);
}

/// Returns a number from `low` to `high`, inclusive.
static inline int32_t cc_random_draw_between(cc_random *random, int32_t low, int32_t high) {
    return low + (int32_t)cc_random_draw_below(random, (uint32_t)(high - low + 1));
}
