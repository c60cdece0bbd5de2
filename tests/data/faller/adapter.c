// A small engine that reads its own array, and the ways in which a test can change it.
#include "clipcheck.h"

#include <stdlib.h>
#include <string.h>

#ifndef MAX_SPEED
#define MAX_SPEED 3
#endif

enum { SIDE = 62, SOLID = 1, ICY = 2 };

static unsigned char map[SIDE][SIDE], copy[SIDE][SIDE];
static int cols, rows, x, y, speed, grounded; // the body is 4 by 4 pixels, with its top left corner at x, y
static unsigned frames;

static int is_solid(int px, int py) {
    if (px < 0 || py < 0 || px >= cols * 4 || py >= rows * 4)
        return 1;
#if defined COPY_AT_LOAD || defined COPY_AT_STEP
    return copy[py / 4][px / 4] & SOLID;
#else
    return map[py / 4][px / 4] & SOLID;
#endif
}

static int fits(int px, int py) {
    return !is_solid(px, py) && !is_solid(px + 3, py) && !is_solid(px, py + 3) && !is_solid(px + 3, py + 3);
}

static cc_u32 encode(const cc_tile *tile) {
    return tile->glyph == 'W' ? SOLID : tile->glyph == '#' ? SOLID | ICY : 0;
}

static const char *load(const cc_level *level) {
    cc_store_map(level, &(cc_map){.cells = map, .size = sizeof map, .row_stride = SIDE, .encode = encode});
    cols = level->cols;
    rows = level->rows;
    x = level->start_x - 2;
    y = level->start_y - 4;
#ifdef COPY_AT_LOAD
    memcpy(copy, map, sizeof map);
#endif
#ifdef SCAN_AT_LOAD
    for (int cell = 0; cell < cols * rows; cell++)
        frames += map[cell / cols][cell % cols];
#endif
#ifdef CRASH_IN_WALLS
    if (!fits(x, y))
        __builtin_trap();
#endif
    return 0;
}

static void step(cc_u32 held) {
    const int dx = (held >> 1 & 1) - (held & 1);
#ifdef COPY_AT_STEP
    memcpy(copy, map, sizeof map);
#endif
#ifdef COUNT_FRAMES
    frames++;
#endif
#ifdef WRITE_MAP
    map[y / 4][x / 4] = ICY;
#endif
#ifdef SINK_IN_ICE
    if (grounded && dx && y + 4 < rows * 4 && map[y / 4 + 1][x / 4] & ICY) {
        y++;
        return;
    }
#endif
#ifdef CLAIM_REACH
    cc_reach(y < 0, "it leaves by the top");
#endif
#ifdef ROLL_DICE
    if (x == 1 && y == 1 && held == 3)
        y += rand() == 7;
#endif
#ifdef CAREFUL_BELOW // a slower fall goes pixel by pixel, and a faster one blindly
    speed += speed < CAREFUL_BELOW;
    for (int left = speed; left; left--) {
        if ((grounded = speed < CAREFUL_BELOW && !fits(x, y + 1))) {
            speed = 0;
            break;
        }
        y++;
    }
    return;
#endif
    if (fits(x + dx, y))
        x += dx;
    speed += speed < MAX_SPEED;
    grounded = !fits(x, y + speed); // it looks only at where it would land
    if (!grounded) {
        y += speed;
        return;
    }
    for (speed = 0; fits(x, y + 1);)
        y++;
}

static void observe(cc_body *body) {
    *body = (cc_body){.x = x, .y = y, .w = 4, .h = 4, .flags = grounded ? CC_GROUNDED : 0};
}

#ifdef HAVE_FILTER
static cc_i32 collide(const cc_proxy *a, const cc_proxy *b) {
    return a->id != b->id && a->flags & b->flags;
}
#endif

const cc_mover clipcheck_mover = {
#ifdef CAREFUL_BELOW
    .buttons = "",
#else
    .buttons = "left right",
#endif
    .contract.levels = {.max_cols = SIDE, .max_rows = SIDE, .tile_w = 4, .tile_h = 4, .glyphs = ".W#"},
#ifdef HAVE_FILTER
    .filter = {.groups = 1, .flag_bits = 1, .collide = collide},
#endif
    .load = load,
    .step = step,
    .observe = observe,
};
