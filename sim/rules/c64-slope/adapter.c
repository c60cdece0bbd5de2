// The clipcheck adapter for the c64-kb slope walker.
#include "clipcheck.h"

#include "walker.c"

enum { COLS = 40, ROWS = 25 };

static cc_u8 attrs[ROWS][COLS];

unsigned char cell_attr(short col, short row) {
    return cc_read(col, row, 0xFF) ? attrs[row][col] : 0;
}

static cc_u32 encode_tile(const cc_tile *tile) {
    static const char slopes[] = "/\\abcd";
    cc_u32 attr = tile->kinds ? ATTR_SURFACE : 0;
    for (cc_u32 i = 0; slopes[i]; i++)
        attr |= tile->glyph == (cc_u32)slopes[i] ? (i + 1) << 4 : 0;
    return attr | (tile->glyph == 'W' ? ATTR_WALL : 0) | (tile->glyph == '=' ? ATTR_ONE_WAY : 0);
}

static const char *load_level(const cc_level *level) {
    cc_store_map(level,
                 &(cc_map){.cells = attrs, .size = sizeof attrs, .row_stride = COLS, .encode = encode_tile});
    walker_start((short)level->start_x, (unsigned char)level->start_y);
    return 0;
}

static void step_frame(cc_u32 buttons) {
    walker_update((unsigned char)buttons);
}

static void observe_body(cc_body *body) {
    static const char *const labels[] = {"stand", "walk", "wall", "wall", "fall", "fall"};
    body->x = walker.x - 2;
    body->y = (walker.y >> 8) - 21;
    body->w = 5;
    body->h = 21;
    body->flags = walker.action < WALKER_FALL ? CC_GROUNDED : walker.action == WALKER_DROP ? CC_DROPPING : 0;
    body->refused_x = (walker.action == WALKER_STOP_RIGHT) - (walker.action == WALKER_STOP_LEFT);
    body->label = labels[walker.action];
}

const cc_mover clipcheck_mover = {
    .contract =
        {.footing = CC_FOOTING_POINT,
         .step_up_px = 2,
         .levels = {.max_cols = COLS, .max_rows = ROWS, .tile_w = 8, .tile_h = 8, .glyphs = ".#W=/\\abcd"}},
    .load = load_level,
    .step = step_frame,
    .observe = observe_body,
};
