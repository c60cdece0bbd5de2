// The host half of a portable rule: while the first button is held, the body moves right by 1 px, up to x 24.
// Each test writes the target file.
#include "clipcheck.h"

static int x;

static const char *load_level(const cc_level *level) {
    x = level->start_x - 4;
    return 0;
}

static void step_frame(cc_u32 buttons) {
    x += x < 24 && (buttons & 1);
}

static void observe_body(cc_body *body) {
    body->x = x;
    body->w = body->h = 8;
}

const cc_mover clipcheck_mover = {
    .buttons = "right fire",
    .contract = {.top_down = 1, .off = "trapped"},
    .load = load_level,
    .step = step_frame,
    .observe = observe_body,
};
