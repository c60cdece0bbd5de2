// A top-down engine that accelerates equally in both directions, and skips its collision test at 8 px a
// frame. Reaching that speed takes more than 6 cells.
#include "clipcheck.h"

static cc_u8 map[1][120];
static int x, speed, width_px;

static int is_free(int px) {
    return px >= 0 && px < width_px && !map[0][px / 8];
}

static cc_u32 encode_tile(const cc_tile *tile) {
    return tile->kinds != 0;
}

static const char *load_level(const cc_level *level) {
    cc_store_map(level, &(cc_map){map, sizeof map, .encode = encode_tile});
    x = level->start_x;
    width_px = level->cols * 8;
    return 0;
}

static void step_frame(cc_u32 buttons) {
    const int direction = buttons ? 1 : -1;
    speed = speed * direction > 0 ? speed + direction : direction;
    for (int remaining_px = speed / 2 * direction; remaining_px > 0 && speed; remaining_px--) {
        if (speed * direction >= 16 || is_free(x + direction))
            x += direction;
        else
            speed = 0;
    }
}

static void observe_body(cc_body *body) {
    *body = (cc_body){.x = x, .w = 1, .h = 8};
}

const cc_mover clipcheck_mover = {
    .buttons = "right",
    .contract.top_down = 1,
    .contract
        .levels = {.min_cols = 6, .min_rows = 1, .max_rows = 1, .tile_w = 8, .tile_h = 8, .glyphs = ".W"},
    .load = load_level,
    .step = step_frame,
    .observe = observe_body,
};
