// A body of one cell that moves along a row, one cell per frame. Macros add faults that depend on the level's
// size.
#include "clipcheck.h"

#include "slider_game.c"

static cc_u32 encode_tile(const cc_tile *tile) {
    return tile->kinds != 0;
}

static const char *load(const cc_level *level) {
    if (level->start_x % 8 != 4 || level->start_y != 8)
        return "the start is not aligned with a cell";
#ifdef REJECT_COLS
    if (level->cols == REJECT_COLS)
        return "this width is not supported";
#endif
#ifdef CRASH_AT_COLS
    if (level->cols == CRASH_AT_COLS)
        __builtin_trap();
#endif
    cc_store_map(level,
                 &(cc_map){.cells = map, .size = sizeof map, .row_stride = MAX_COLS, .encode = encode_tile});
    cols = level->cols;
    col = level->start_x / 8;
    return 0;
}

static void step(cc_u32 held) {
#if defined IGNORE_BUTTONS
    move_body(1);
#elif !defined NEVER_MOVE
    move_body((int)(held >> 1 & 1) - (int)(held & 1));
#endif
}

static void observe(cc_body *body) {
    *body = (cc_body){.x = col * 8, .w = 8, .h = 8};
}

const cc_mover clipcheck_mover = {
    .buttons = "left right",
    .contract = {.top_down = 1,
                 .levels = {.max_cols = MAX_COLS, .max_rows = 1, .tile_w = 8, .tile_h = 8, .glyphs = ".W"}},
    .load = load,
    .step = step,
    .observe = observe,
};
