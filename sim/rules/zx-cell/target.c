/* The entry points of the Spectrum cell walker for 8-bit builds (--cpu). The screen is at $4000. */
#include "clipcheck_target.h"

#include "zx_cell.c"

void cc_target_load(void) {
    unsigned short cell;
    for (cell = 0; cell < 32 * 24; ++cell)
        ZX_POKE(ZX_ATTRIBUTES + cell, cc_cells[cell]);
    cc_cells_moved_to = ZX_ATTRIBUTES;
    zx_cell_start((unsigned char)(cc_start_x / 8), (unsigned char)((cc_start_y - 1) / 8));
}

void cc_target_step(void) {
    zx_cell_update(cc_held);
}

void cc_target_observe(void) {
    cc_body_x = zx_walker.col * 8;
    cc_body_y = zx_walker.row * 8;
}
