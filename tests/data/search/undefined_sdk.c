// A top-down rule that refers to a function which no source defines. Only with DRAW_IN_STEP does a step
// call it.
#include "clipcheck.h"

void sdk_draw_sprite(int x, int y);

static unsigned char map[8][8];
static int x, y, width_px;

void draw_frame(void) {
    sdk_draw_sprite(x, y);
}

void (*volatile draw_callback)(void); // keeps draw_frame from being discarded by the linker

static cc_u32 encode_tile(const cc_tile *tile) {
    return tile->kinds != 0;
}

static const char *load_level(const cc_level *level) {
    cc_store_map(level, &(cc_map){.cells = map, .size = sizeof map, .row_stride = 8, .encode = encode_tile});
    draw_callback = draw_frame;
    width_px = level->cols * 4;
    x = level->start_x - 2;
    y = level->start_y - 4;
    return 0;
}

static int is_free_column(int px) {
    return px >= 0 && px < width_px && !map[y / 4][px / 4] && !map[(y + 3) / 4][px / 4];
}

static void step_frame(cc_u32 buttons) {
    x += buttons == 2 && is_free_column(x + 4);
    x -= buttons == 1 && is_free_column(x - 1);
#ifdef DRAW_IN_STEP
    if (buttons == 3)
        draw_callback();
#endif
}

static void observe_body(cc_body *body) {
    *body = (cc_body){.x = x, .y = y, .w = 4, .h = 4};
}

const cc_mover clipcheck_mover = {
    .buttons = "left right",
    .contract.top_down = 1,
    .contract.levels = {.max_cols = 8, .max_rows = 8, .tile_w = 4, .tile_h = 4, .glyphs = ".W"},
    .load = load_level,
    .step = step_frame,
    .observe = observe_body,
};
