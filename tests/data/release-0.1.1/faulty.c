// A top-down mover that never moves. Each button, when it is the only one held, triggers a different fault.
#include "clipcheck.h"

#include <stdlib.h>

enum {
    SEGFAULT = 1 << 0,
    DIVIDE = 1 << 1,
    ABORT = 1 << 2,
    EXIT = 1 << 3,
    LOOP = 1 << 4,
    READ_OUTSIDE = 1 << 5,
    ASSERT = 1 << 6,
    OVERRUN_GLOBAL = 1 << 7,
    OVERRUN_HEAP = 1 << 8,
    OVERFLOW = 1 << 9,
};

static const volatile cc_u8 *cells;
static int x, y;
static int table[8], *volatile entries = table, *volatile null_pointer;
static volatile int zero, eight = 8, largest = 0x7FFFFFFF;

static cc_u32 encode(const cc_tile *tile) {
    return tile->kinds != 0;
}

static const char *load(const cc_level *level) {
    cells = cc_store_map(level, &(cc_map){.encode = encode});
    x = level->start_x - 2;
    y = level->start_y - 4;
    return 0;
}

static void step(cc_u32 buttons) {
    cc_always(buttons != ASSERT, "the player has 3 lives; always");
    if (buttons == SEGFAULT)
        *null_pointer = 1;
    else if (buttons == DIVIDE)
        zero = eight / zero;
    else if (buttons == ABORT)
        abort();
    else if (buttons == EXIT)
        exit(4);
    else if (buttons == READ_OUTSIDE)
        zero = cells[zero - 1] * zero;
    else if (buttons == OVERRUN_GLOBAL)
        zero = entries[eight] * zero;
    else if (buttons == OVERRUN_HEAP)
        ((volatile char *)malloc(8))[eight] = 1;
    else if (buttons == OVERFLOW)
        largest += eight;
#ifdef CAN_LOOP
    while (buttons == LOOP && !zero) {
    }
#endif
}

static void observe(cc_body *body) {
    body->x = x;
    body->y = y;
    body->w = body->h = 4;
}

const cc_mover clipcheck_mover = {
    .buttons = "segfault divide abort exit loop read assert global heap overflow",
    .contract = {.top_down = 1, .levels = {.tile_w = 8, .tile_h = 8, .glyphs = ".W"}},
    .load = load,
    .step = step,
    .observe = observe,
};
