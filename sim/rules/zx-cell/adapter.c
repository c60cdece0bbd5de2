// The clipcheck adapter for the Spectrum cell walker.
#include "clipcheck.h"

#define ZX_PEEK(address) read_byte(address)
#define ZX_POKE(address, value) (memory[(address) - ZX_BITMAP] = (value))
#include "zx_cell.h"

enum { COLS = 32, ROWS = 24, BITMAP_BYTES = ZX_ATTRIBUTES - ZX_BITMAP };

static cc_u8 memory[0x2000]; // from $4000: the screen, then padding that absorbs a wrong address
static cc_u8 background[BITMAP_BYTES + COLS * ROWS];

static cc_u8 read_byte(cc_i32 address) {
    const cc_i32 cell = address - ZX_ATTRIBUTES;
    if (cell >= 0 && cell < COLS * ROWS)
        cc_read(cell % COLS, cell / COLS, 0xFF);
    return memory[address - ZX_BITMAP];
}

#include "zx_cell.c"

static cc_u32 encode_tile(const cc_tile *tile) {
    return tile->kinds ? ZX_WALL : ZX_FLOOR;
}

// Gives every cell a different bitmap, so that a restore to the wrong cell is detected.
static void fill_background(void) {
    cc_u8 ramp[512];
    for (cc_u32 i = 0; i < 256; i++)
        ramp[i] = (cc_u8)(i * 167);
    __builtin_memcpy(ramp + 256, ramp, 256);
    for (cc_u32 page = 0; page < BITMAP_BYTES / 256; page++)
        __builtin_memcpy(background + page * 256, ramp + page * page % 256, 256);
    __builtin_memcpy(memory, background, BITMAP_BYTES);
}

static const char *load_level(const cc_level *level) {
    fill_background();
    cc_constant(background, BITMAP_BYTES);
    cc_store_map(level, &(cc_map){.cells = memory + BITMAP_BYTES,
                                  .size = COLS * ROWS,
                                  .row_stride = COLS,
                                  .encode = encode_tile,
                                  .written = 1,
                                  .background = background + BITMAP_BYTES});
    zx_cell_start((cc_u8)(level->start_x / 8), (cc_u8)((level->start_y - 1) / 8));
    return 0;
}

static void step_frame(cc_u32 buttons) {
    zx_cell_update((cc_u8)buttons);
}

static void observe_body(cc_body *body) {
    const cc_u8 refused = zx_walker.blocked ? zx_walker.way : 0;
    body->x = zx_walker.col * 8;
    body->y = zx_walker.row * 8;
    body->w = body->h = 8;
    body->refused_x = 8 * ((refused == ZX_RIGHT) - (refused == ZX_LEFT));
    body->refused_y = 8 * ((refused == ZX_DOWN) - (refused == ZX_UP));
    body->label = refused ? "wall" : zx_walker.way ? "walk" : "stand";
}

static cc_i32 get_counter(cc_i32 index) {
    return index ? zx_walker.row : zx_walker.col;
}

const cc_mover clipcheck_mover = {
    .buttons = "up down left right",
    .contract = {.top_down = 1,
                 .levels = {.max_cols = COLS,
                            .max_rows = ROWS,
                            .tile_w = 8,
                            .tile_h = 8,
                            .glyphs = ".W#",
                            .framed = 1}},
    .load = load_level,
    .step = step_frame,
    .observe = observe_body,
    .counters = "col row",
    .counter = get_counter,
    .screen = &(const cc_screen){CC_SCREEN_SPECTRUM, .memory = memory, .background = background,
                                 .figure = zx_figure},
};
