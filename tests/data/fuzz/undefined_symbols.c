// A mover that can only crouch, and whose drawing code uses an SDK function and an SDK variable that nothing
// defines.
#include "clipcheck.h"

void sdk_draw_sprite(int x, int y);
extern volatile unsigned char sdk_video_control;

static int x, y, crouch_px;

void draw_frame(void) {
    sdk_video_control = 1;
    sdk_draw_sprite(x, y);
}

static const char *load(const cc_level *level) {
    x = level->start_x - 4;
    y = level->start_y - 8;
    return 0;
}

static void step(cc_u32 buttons) {
    crouch_px = buttons & 1 ? 4 : 0;
#ifdef STEP_DRAWS
    if (buttons == 3)
        draw_frame();
#endif
}

static void observe(cc_body *body) {
    body->x = x;
    body->y = y + crouch_px;
    body->w = 8;
    body->h = 8 - crouch_px;
}

const cc_mover clipcheck_mover = {.buttons = "down fire", .load = load, .step = step, .observe = observe};
