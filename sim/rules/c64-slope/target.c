/* The entry points of the c64-kb slope walker for 8-bit builds (--cpu). */
#include "clipcheck_target.h"

#include "walker.c"

#define COLS 40
#define ROWS 25

static const unsigned char *row_starts[ROWS];

unsigned char cell_attr(short col, short row) {
    return row_starts[row][col];
}

void cc_target_load(void) {
    unsigned char row;
    for (row = 0; row < ROWS; ++row)
        row_starts[row] = cc_cells + row * COLS;
    walker_start(cc_start_x, (unsigned char)cc_start_y);
}

void cc_target_step(void) {
    walker_update(cc_held);
}

void cc_target_observe(void) {
    cc_body_x = walker.x - 2;
    cc_body_y = WALKER_FOOT_ROW - 21;
}
