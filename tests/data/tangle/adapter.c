// A stationary body. Its counter is a checksum of every value that the game code computes.
#include "clipcheck.h"

#include "tangle.c"

static cc_u32 total, ticks;

void mix(long value) {
    total = (total * 31 + (cc_u32)value + 1) % 1000003;
}

static const char *load(const cc_level *level) {
    (void)level;
    return 0;
}

static void step(cc_u32 held) {
    (void)held;
    tangle_step((int)ticks++);
}

static void observe(cc_body *body) {
    body->w = body->h = 8;
}

static cc_i32 counter(cc_i32 index) {
    (void)index;
    return (cc_i32)total;
}

const cc_mover clipcheck_mover = {.contract.top_down = 1,
                                  .load = load,
                                  .step = step,
                                  .observe = observe,
                                  .counters = "total",
                                  .counter = counter};
