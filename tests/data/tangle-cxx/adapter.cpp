// A stationary body. Its counter is a checksum of every value that the game code computes.
#include "clipcheck.h"

#include "checksum.hpp"

static cc_u32 checksum, tick;

void mix(long value) {
    checksum = (checksum * 31 + static_cast<cc_u32>(value) + 1) % 1000003;
}

static const char *load(const cc_level *) {
    return nullptr;
}

static void step(cc_u32) {
    step_language(static_cast<int>(tick));
    step_library(static_cast<int>(tick++));
}

static void observe(cc_body *body) {
    body->w = body->h = 8;
}

static cc_i32 get_counter(cc_i32) {
    return static_cast<cc_i32>(checksum);
}

const cc_mover clipcheck_mover = {.contract = {.top_down = 1},
                                  .load = load,
                                  .step = step,
                                  .observe = observe,
                                  .counters = "checksum",
                                  .counter = get_counter};
