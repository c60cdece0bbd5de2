/* Terrain as permissions. A move is allowed only if every tile that it covers grants the requested one.
   Tiles are 8 by 8 pixels, and the outside of the map grants nothing. */
#ifndef CANDO_TERRAIN_H
#define CANDO_TERRAIN_H

#include "areas.h"

#define CANDO_WALK 0x01
#define CANDO_START_FALL 0x02 /* there is no ground in this tile */
#define CANDO_KEEP_FALL 0x04  /* a falling body may enter this tile */
#define CANDO_SWIM 0x08
#define CANDO_CLIMB 0x10

/* What a cell stores: a tile type or, from CANDO_FIRST_BLOCK on, a special block. */
enum cando_cell_value {
    CANDO_AIR,
    CANDO_WALL,
    CANDO_GROUND,
    CANDO_STEEP_UP,
    CANDO_STEEP_DOWN,
    CANDO_LOW_UP,
    CANDO_HIGH_UP,
    CANDO_HIGH_DOWN,
    CANDO_LOW_DOWN,
    CANDO_LADDER,
    CANDO_WATER,
    CANDO_CURRENT_LEFT,
    CANDO_CURRENT_RIGHT,
    CANDO_CURRENT_DOWN,
    CANDO_GEYSER,
    CANDO_ICE,
    CANDO_CONVEYOR_LEFT,
    CANDO_CONVEYOR_RIGHT,
    CANDO_FIRST_BLOCK,
    CANDO_APPLE = CANDO_FIRST_BLOCK,
    CANDO_DOOR,
    CANDO_BRANCH,
    CANDO_SPIKES,
    CANDO_EXIT,
    CANDO_CELL_COUNT
};

struct cando_type {
    unsigned char permissions;
    unsigned char friction;     /* the momentum that a walker on it can gain or lose in a frame */
    signed char max_fall_speed; /* px per frame; a negative one reverses gravity */
    signed char flow_x, flow_y;
    signed char heights[8]; /* of each column's ground, from the tile's bottom: -8 all solid, 0 all air */
};

/* In pixels, both ends included. */
struct cando_box {
    short left, top, right, bottom;
};

/* The game supplies the map's size, and access to a cell inside it. */
extern short cando_cols, cando_rows;
unsigned char cando_read_cell(short col, short row);
void cando_write_cell(short col, short row, unsigned char cell);

/* Returns the cell at (col, row), or CANDO_WALL outside the map. */
unsigned char cando_get_cell(short col, short row);

unsigned char cando_get_permissions(unsigned char cell);

/* Returns the area mask of a special block, or 0 for any other cell. */
unsigned short cando_get_block_mask(unsigned char cell);

/* Returns the type of the tile that contains pixel (x, y). A special block has the type of air. */
const struct cando_type *cando_get_type_at(short x, short y);

/* Returns whether every tile that `box` covers grants `permission`. */
int cando_has_permission(const struct cando_box *box, unsigned char permission);

/* Returns whether pixel column `x` has ground anywhere from `top` to `bottom`. */
int cando_has_ground(short x, short top, short bottom);

/* Returns the number of free pixels between (x, y) and the ground below. The scan stops past `limit`. */
short cando_get_ground_distance(short x, short y, short limit);

#endif
