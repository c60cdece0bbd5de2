// An engine that pushes the head BUMP_PX into any ceiling that a jump hits, and then lowers it by 1 px per
// frame.
#include "clipcheck.h"

enum { WIDTH = 6, HEIGHT = 14, BUMP_PX = 6, JUMP_FRAMES = 24 };

static cc_u8 map[16][16];
static int x, y, rising_frames; // x and y are the top left corner

static int is_blocked(int left, int top) {
    for (int row = top / 8; row <= (top + HEIGHT - 1) / 8; row++)
        for (int col = left / 8; col <= (left + WIDTH - 1) / 8; col++)
            if (map[row][col])
                return 1;
    return 0;
}

static cc_u32 encode_tile(const cc_tile *tile) {
    return tile->kinds != 0;
}

static const char *load_level(const cc_level *level) {
    cc_store_map(level, &(cc_map){.cells = map, .size = sizeof map, .row_stride = 16, .encode = encode_tile});
    x = level->start_x - WIDTH / 2;
    y = level->start_y - HEIGHT;
    return 0;
}

static void step_frame(cc_u32 buttons) {
    if (is_blocked(x, y)) {
        y++;
        return;
    }
    const int dx = !!(buttons & CC_RIGHT) - !!(buttons & CC_LEFT);
    x += is_blocked(x + dx, y) ? 0 : dx;
    if (rising_frames && is_blocked(x, y - 1)) {
        y -= BUMP_PX;
        rising_frames = 0;
    } else if (rising_frames) {
        y--;
        rising_frames--;
    } else if (!is_blocked(x, y + 1)) {
        y++;
    } else if (buttons & CC_FIRE) {
        rising_frames = JUMP_FRAMES;
    }
}

static void observe_body(cc_body *body) {
    *body = (cc_body){.x = x, .y = y, .w = WIDTH, .h = HEIGHT};
}

const cc_mover clipcheck_mover = {.contract.levels = {.max_cols = 16, .max_rows = 16, .framed = 1},
                                  .load = load_level,
                                  .step = step_frame,
                                  .observe = observe_body};
