// A top-down mover with no size limit. Tests select the types of its coordinates, and other faults, with
// macros.
#include "clipcheck.h"

#ifndef X_TYPE
#define X_TYPE double
#endif
#ifndef Y_TYPE
#define Y_TYPE double
#endif
#ifndef OFFSET_TYPE
#define OFFSET_TYPE long
#endif
#ifndef MAX_SIDE
#define MAX_SIDE 1000000
#endif
#ifndef BUTTONS
#define BUTTONS buttons
#endif
#ifndef IS_DEAD
#define IS_DEAD 0
#endif

enum { TILE = 8, HALF_TILE = TILE / 2 };

static const cc_u8 *cells;
static int cols, rows, frame;
static X_TYPE x;
static Y_TYPE y;

static cc_u32 encode_tile(const cc_tile *tile) {
    return tile->kinds != 0;
}

static const char *load(const cc_level *level) {
    if (level->cols > MAX_SIDE || level->rows > MAX_SIDE)
        return "the level is too large";
    cols = level->cols;
    rows = level->rows;
    cells = cc_store_map(level, &(cc_map){.encode = encode_tile});
    x = level->start_x - HALF_TILE;
    y = level->start_y - TILE;
    return 0;
}

static bool is_solid(int px, int py) {
    return px < 0 || py < 0 || px / TILE >= cols || py / TILE >= rows ||
           cells[(OFFSET_TYPE)(py / TILE * cols + px / TILE)];
}

static bool is_blocked(X_TYPE left, Y_TYPE top) {
#ifdef EPSILON
    const X_TYPE last_column = left + (TILE - 2) + (X_TYPE)EPSILON;
    const int right = (int)last_column + (last_column > (int)last_column); // rounds up
#else
    const int right = (int)left + TILE - 1;
#endif
    const int bottom = (int)top + TILE - 1;
    return is_solid(left, top) || is_solid(right, top) || is_solid(left, bottom) || is_solid(right, bottom);
}

static void step(cc_u32 buttons) {
    const cc_u32 pressed = BUTTONS;
    const int dx = pressed & CC_RIGHT ? 1 : pressed & CC_LEFT ? -1 : 0;
    const int dy = dx ? 0 : pressed & CC_DOWN ? 1 : pressed & CC_UP ? -1 : 0;
    if (x + dx >= 0 && y + dy >= 0 && !is_blocked(x + dx, y + dy)) {
        x += dx;
        y += dy;
    }
    frame++;
}

static void observe(cc_body *body) {
    *body = (cc_body){.x = x, .y = y, .w = TILE, .h = TILE, .flags = IS_DEAD ? CC_DEAD : 0};
}

const cc_mover clipcheck_mover = {
    .contract = {.top_down = 1, .levels = {.tile_w = TILE, .tile_h = TILE, .glyphs = ".W"}},
    .load = load,
    .step = step,
    .observe = observe,
};
