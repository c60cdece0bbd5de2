/* The tables of tile types and special blocks, and the queries on them. */
#include "terrain.h"

#define OPEN (CANDO_WALK | CANDO_START_FALL | CANDO_KEEP_FALL)
#define SLOPE (CANDO_WALK | CANDO_KEEP_FALL)
#define WATER (OPEN | CANDO_SWIM)
#define FRICTION 16
#define MAX_FALL_SPEED 6

static const struct cando_type types[CANDO_FIRST_BLOCK] = {
    [CANDO_AIR] = {OPEN, FRICTION, MAX_FALL_SPEED},
    [CANDO_WALL] = {0, FRICTION, MAX_FALL_SPEED},
    [CANDO_GROUND] = {SLOPE, FRICTION, MAX_FALL_SPEED, .heights = {-8, -8, -8, -8, -8, -8, -8, -8}},
    [CANDO_STEEP_UP] = {SLOPE, FRICTION, MAX_FALL_SPEED, .heights = {-1, -2, -3, -4, -5, -6, -7, -8}},
    [CANDO_STEEP_DOWN] = {SLOPE, FRICTION, MAX_FALL_SPEED, .heights = {-8, -7, -6, -5, -4, -3, -2, -1}},
    [CANDO_LOW_UP] = {SLOPE, FRICTION, MAX_FALL_SPEED, .heights = {-1, -1, -2, -2, -3, -3, -4, -4}},
    [CANDO_HIGH_UP] = {SLOPE, FRICTION, MAX_FALL_SPEED, .heights = {-5, -5, -6, -6, -7, -7, -8, -8}},
    [CANDO_HIGH_DOWN] = {SLOPE, FRICTION, MAX_FALL_SPEED, .heights = {-8, -8, -7, -7, -6, -6, -5, -5}},
    [CANDO_LOW_DOWN] = {SLOPE, FRICTION, MAX_FALL_SPEED, .heights = {-4, -4, -3, -3, -2, -2, -1, -1}},
    [CANDO_LADDER] = {OPEN | CANDO_CLIMB, FRICTION, MAX_FALL_SPEED},
    [CANDO_WATER] = {WATER, FRICTION, MAX_FALL_SPEED},
    [CANDO_CURRENT_LEFT] = {WATER, FRICTION, MAX_FALL_SPEED, .flow_x = -1},
    [CANDO_CURRENT_RIGHT] = {WATER, FRICTION, MAX_FALL_SPEED, .flow_x = 1},
    [CANDO_CURRENT_DOWN] = {WATER, FRICTION, MAX_FALL_SPEED, .flow_y = 1},
    [CANDO_GEYSER] = {OPEN, FRICTION, .max_fall_speed = -2},
    [CANDO_ICE] = {0, .friction = 1, MAX_FALL_SPEED},
    [CANDO_CONVEYOR_LEFT] = {0, FRICTION, MAX_FALL_SPEED, .flow_x = -1},
    [CANDO_CONVEYOR_RIGHT] = {0, FRICTION, MAX_FALL_SPEED, .flow_x = 1},
};

static const struct {
    unsigned char permissions;
    unsigned short mask;
} blocks[CANDO_CELL_COUNT - CANDO_FIRST_BLOCK] = {
    {OPEN, CANDO_HEROES | CANDO_COLLECTS},             /* apple */
    {0, CANDO_HEROES | CANDO_PUSHES},                  /* door */
    {OPEN, CANDO_SCENERY | CANDO_SWAYS | CANDO_STOMP}, /* branch */
    {OPEN, CANDO_ENEMIES | CANDO_HURT},                /* spikes */
    {OPEN, CANDO_HEROES | CANDO_COLLECTS},             /* exit */
};

unsigned char cando_get_cell(short col, short row) {
    return col < 0 || row < 0 || col >= cando_cols || row >= cando_rows ? CANDO_WALL
                                                                        : cando_read_cell(col, row);
}

unsigned char cando_get_permissions(unsigned char cell) {
    if (cell >= CANDO_FIRST_BLOCK)
        return blocks[cell - CANDO_FIRST_BLOCK].permissions;
    return types[cell].permissions;
}

unsigned short cando_get_block_mask(unsigned char cell) {
    return cell >= CANDO_FIRST_BLOCK ? blocks[cell - CANDO_FIRST_BLOCK].mask : 0;
}

const struct cando_type *cando_get_type_at(short x, short y) {
    const unsigned char cell = cando_get_cell(x >> 3, y >> 3);
    return &types[cell >= CANDO_FIRST_BLOCK ? CANDO_AIR : cell];
}

int cando_has_permission(const struct cando_box *box, unsigned char permission) {
    for (short row = box->top >> 3; row <= box->bottom >> 3; row++)
        for (short col = box->left >> 3; col <= box->right >> 3; col++)
            if (!(cando_get_permissions(cando_get_cell(col, row)) & permission))
                return 0;
    return 1;
}

static short get_height_at(short x, short y) {
    return cando_get_type_at(x, y)->heights[x & 7];
}

/* Ground extends to the bottom of its tile, so testing the lowest row in each tile is enough. */
int cando_has_ground(short x, short top, short bottom) {
    for (short y = bottom; y >= top; y = (y & ~7) - 1)
        if ((y & 7) >= 8 + get_height_at(x, y))
            return 1;
    return 0;
}

short cando_get_ground_distance(short x, short y, short limit) {
    short distance = -1 - (y & 7);
    for (;; y += 8) {
        const short height = get_height_at(x, y);
        distance += 8 + height;
        if (height < 0 || distance > limit)
            return distance;
    }
}
