/* A four-way cell walker for the ZX Spectrum, in C89.

   The screen, 32 by 24 cells, is itself the map: bit 3 of a cell's attribute marks a wall. The figure
   saves the cell that it covers, and restores it when it moves. The map needs a border of walls. */
#ifndef ZX_CELL_H
#define ZX_CELL_H

/* Define ZX_PEEK and ZX_POKE before including this header if the screen is not at ZX_BITMAP. */
#ifndef ZX_PEEK
#define ZX_PEEK(address) (*(unsigned char *)(address))
#define ZX_POKE(address, value) (*(unsigned char *)(address) = (value))
#endif

#define ZX_BITMAP 0x4000
#define ZX_ATTRIBUTES 0x5800

#define ZX_WALL_BIT 0x08
#define ZX_WALL 0x0F
#define ZX_FLOOR 0x01

#define ZX_UP 0x01
#define ZX_DOWN 0x02
#define ZX_LEFT 0x04
#define ZX_RIGHT 0x08

struct zx_state {
    unsigned char col, row;
    unsigned char way;      /* the direction that the last frame tried, or 0 */
    unsigned char blocked;  /* nonzero if a wall blocked that move */
    unsigned char under[9]; /* the cell's eight bitmap bytes and its attribute */
};

extern struct zx_state zx_walker;
extern const unsigned char zx_figure[9];

/* Draws the figure on a floor cell. */
void zx_cell_start(unsigned char col, unsigned char row);

/* Runs one frame. */
void zx_cell_update(unsigned char keys);

#endif
