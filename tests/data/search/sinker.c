// An engine that sinks into the floor (at y 40) on the frame on which it lands. On the next frame it moves
// the foot to REST_Y.
#include "clipcheck.h"

#ifndef REST_Y
#define REST_Y 40
#endif

static int y, speed;

static const char *load_level(const cc_level *level) {
    y = level->start_y;
    return 0;
}

static void step_frame(cc_u32 buttons) {
    if (y >= 40 && speed > 0) {
        y = REST_Y;
        speed = 0;
    } else if (y >= 40 && buttons & CC_FIRE) {
        y += speed = -5;
    } else if (y < 40) {
        y += speed += speed < 4;
    }
}

static void observe_body(cc_body *body) {
    *body = (cc_body){.x = 8, .y = y - 12, .w = 8, .h = 12};
}

const cc_mover clipcheck_mover = {.load = load_level, .step = step_frame, .observe = observe_body};
