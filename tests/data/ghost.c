// A top-down body that walks through everything, a cell at a time. Fire fails a check whose message, like
// its label, would do harm if a report took it for anything but text.
#include "clipcheck.h"

static int x, y;

static const char *load(const cc_level *level) {
    x = level->start_x;
    y = level->start_y;
    return 0;
}

static void step(cc_u32 held) {
    if (held & (CC_LEFT | CC_RIGHT))
        x += held & CC_LEFT ? -8 : 8;
    else if (held & (CC_UP | CC_DOWN))
        y += held & CC_UP ? -8 : 8;
    cc_always(held != CC_FIRE, "</script><img src=x onerror=alert(1)>]]>\033[2J\n# `a` | [b](c) @d <!--");
}

static void observe(cc_body *body) {
    *body = (cc_body){.x = x - 2, .y = y - 4, .w = 4, .h = 4, .label = "<svg onload=alert(2)>"};
}

const cc_mover clipcheck_mover = {.contract.top_down = 1, .load = load, .step = step, .observe = observe};
