// A correct top-down mover with 32 buttons, a custom crate glyph and 16-pixel tiles. Tests inject faults
// through macros: FAULT runs when the body pushes a crate with b31 pressed, and LOAD_FAULT at the start of
// load.
#include "clipcheck.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifndef FAULT
#define FAULT
#endif
#ifndef LOAD_FAULT
#define LOAD_FAULT
#endif

enum { TILE = 16, SIZE = 20 };

static const cc_u8 *cells;
static int cols, rows, x, y;
static int table[4], *volatile entries = table;
static volatile int four = 4, largest = 0x7FFFFFFF;

static double width_error_px;

// Makes the body's width depend on the clock, so that no two runs agree.
static void perturb_width(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    width_error_px = now.tv_nsec * 1e-13;
}

static cc_u32 encode_tile(const cc_tile *tile) {
    return tile->full & CC_WALL ? tile->glyph : 0;
}

static const char *load(const cc_level *level) {
    LOAD_FAULT;
    cols = level->cols;
    rows = level->rows;
    cells = cc_store_map(level, &(cc_map){.encode = encode_tile});
    x = level->start_x - SIZE / 2;
    y = level->start_y - SIZE;
    return 0;
}

static int find_obstacle(int left, int top) {
    if (left < 0 || top < 0 || left + SIZE > cols * TILE || top + SIZE > rows * TILE)
        return 'W';
    for (int row = top / TILE; row <= (top + SIZE - 1) / TILE; row++)
        for (int col = left / TILE; col <= (left + SIZE - 1) / TILE; col++)
            if (cells[row * cols + col])
                return cells[row * cols + col];
    return 0;
}

static void step(cc_u32 buttons) {
    const int dx = buttons & 1 ? -1 : buttons & 2 ? 1 : 0;
    const int dy = dx ? 0 : buttons & 4 ? -1 : buttons & 8 ? 1 : 0;
    const int obstacle = find_obstacle(x + dx, y + dy);
    if (!obstacle) {
        x += dx;
        y += dy;
    } else if (obstacle == 'C' && buttons >> 31) {
        puts("{ not JSON");
        FAULT;
    }
}

static void observe(cc_body *body) {
    body->x = x;
    body->y = y;
    body->w = SIZE - width_error_px;
    body->h = SIZE;
}

const cc_mover clipcheck_mover = {
    .buttons = "left right up down b4 b5 b6 b7 b8 b9 b10 b11 b12 b13 b14 b15 b16 b17 b18 b19 b20 b21 b22 b23 "
               "b24 b25 b26 b27 b28 b29 b30 b31",
    .legend = "glyph C wall",
    .contract = {.top_down = 1, .levels = {.tile_w = TILE, .tile_h = TILE, .glyphs = ".WC"}},
    .load = load,
    .step = step,
    .observe = observe,
};
