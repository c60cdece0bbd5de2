/* The Spectrum cell walker: test the next cell, restore the old one, save the new one, draw. */
#include "zx_cell.h"

struct zx_state zx_walker;

const unsigned char zx_figure[9] = {0x38, 0x38, 0x12, 0x7E, 0x90, 0x28, 0x44, 0xC6, 0x47};

static unsigned short get_attribute_address(unsigned char col, unsigned char row) {
    return ZX_ATTRIBUTES + row * 32 + col;
}

/* Returns the address of the cell's top byte. The other seven follow at a stride of 256. */
static unsigned short get_bitmap_address(unsigned char col, unsigned char row) {
    unsigned char high = (ZX_BITMAP >> 8) + (row & 0x18);
    unsigned char low = (row & 7) * 32 + col;
    return (unsigned short)high << 8 | low;
}

static void save_cell(unsigned char col, unsigned char row) {
    unsigned short address = get_bitmap_address(col, row);
    unsigned char line;
    for (line = 0; line < 8; ++line, address += 256)
        zx_walker.under[line] = ZX_PEEK(address);
    zx_walker.under[8] = ZX_PEEK(get_attribute_address(col, row));
}

static void draw_cell(unsigned char col, unsigned char row, const unsigned char *bytes) {
    unsigned short address = get_bitmap_address(col, row);
    unsigned char line;
    for (line = 0; line < 8; ++line, address += 256)
        ZX_POKE(address, bytes[line]);
    ZX_POKE(get_attribute_address(col, row), bytes[8]);
}

static void enter_cell(unsigned char col, unsigned char row) {
    zx_walker.col = col;
    zx_walker.row = row;
    save_cell(col, row);
    draw_cell(col, row, zx_figure);
}

void zx_cell_start(unsigned char col, unsigned char row) {
    zx_walker.way = zx_walker.blocked = 0;
    enter_cell(col, row);
}

void zx_cell_update(unsigned char keys) {
    unsigned char col = zx_walker.col;
    unsigned char row = zx_walker.row;
    if (keys & ZX_LEFT) {
        zx_walker.way = ZX_LEFT;
        --col;
    } else if (keys & ZX_RIGHT) {
        zx_walker.way = ZX_RIGHT;
        ++col;
    } else if (keys & ZX_UP) {
        zx_walker.way = ZX_UP;
        --row;
    } else if (keys & ZX_DOWN) {
        zx_walker.way = ZX_DOWN;
        ++row;
    } else {
        zx_walker.way = zx_walker.blocked = 0;
        return;
    }
    zx_walker.blocked = ZX_PEEK(get_attribute_address(col, row)) & ZX_WALL_BIT;
    if (zx_walker.blocked)
        return;
    draw_cell(zx_walker.col, zx_walker.row, zx_walker.under);
    enter_cell(col, row);
}
