// A stationary rule whose claim fails only if the top left cells are "W#". A macro selects where the first
// cell's value is kept while the second is read. A proof finds the fault only if it compares that storage.
#include "clipcheck.h"

#include <stdlib.h>
#include <string.h>

static unsigned char map[8][8];
static int x, y;

// Not inlined, so that each read is a separate call.
__attribute__((noinline)) static int read_cell(int col) {
    return map[0][col];
}

static int has_pattern(void) {
#if defined IN_REGISTER
    const int first = read_cell(0);
    return read_cell(1) * 256 + first == '#' * 256 + 'W';
#elif defined IN_FLOAT
    const double first = read_cell(0) * 0.5;
    return read_cell(1) * 256 + first == '#' * 256 + 'W' * 0.5;
#elif defined ON_STACK
    volatile int first[4];
    first[x & 3] = read_cell(0);
    return read_cell(1) == '#' && first[x & 3] == 'W';
#elif defined ON_HEAP
    int *volatile first = malloc(sizeof *first);
    *first = read_cell(0);
    const int is_match = read_cell(1) == '#' && *first == 'W';
    *first = 0;
    free(first);
    return is_match;
#elif defined IN_ONE_LOAD
    return *(const unsigned short *)map[0] == ('#' << 8 | 'W');
#elif defined IN_BLOCK_COPY // not traced, so only the audit can notice it
    unsigned char pair[2];
    memcpy(pair, map[0], sizeof pair);
    return pair[0] == 'W';
#endif
}

static cc_u32 encode_tile(const cc_tile *tile) {
    return tile->glyph;
}

static const char *load_level(const cc_level *level) {
    cc_store_map(level, &(cc_map){.cells = map, .size = sizeof map, .row_stride = 8, .encode = encode_tile});
    x = level->start_x;
    y = level->start_y;
    return 0;
}

static void step_frame(cc_u32) {
    cc_always(!has_pattern(), "the pattern is absent");
}

static void observe_body(cc_body *body) {
    *body = (cc_body){.x = x, .y = y - 1, .w = 1, .h = 1};
}

const cc_mover clipcheck_mover = {
    .buttons = "fire",
    .contract.top_down = 1,
    .contract.levels = {.max_cols = 8, .max_rows = 8, .tile_w = 2, .tile_h = 2, .glyphs = ".#W"},
    .load = load_level,
    .step = step_frame,
    .observe = observe_body,
};
