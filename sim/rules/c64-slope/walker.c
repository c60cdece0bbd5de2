/* The c64-kb slope walker. */
#include "walker.h"

#define STEP_UP 2
#define SNAP_DOWN 2
#define GRAVITY 0x40
#define MAX_SPEED 0x400
#define NO_SURFACE (-1)

struct walker_state walker;

/* For each slope type, the surface's row in each pixel column. */
static const unsigned char heights[7][8] = {
    {0, 0, 0, 0, 0, 0, 0, 0}, {7, 6, 5, 4, 3, 2, 1, 0}, {0, 1, 2, 3, 4, 5, 6, 7}, {7, 7, 6, 6, 5, 5, 4, 4},
    {3, 3, 2, 2, 1, 1, 0, 0}, {0, 0, 1, 1, 2, 2, 3, 3}, {4, 4, 5, 5, 6, 6, 7, 7}};

static short get_surface_y(unsigned char attr, short x, short row) {
    return row * 8 + heights[(attr & ATTR_TYPE) >> 4][x & 7];
}

/* Returns the surface near row `foot` in column x. Sets walker.attr even if the move is then refused. */
static short find_surface(short x, short foot) {
    short row = foot >> 3;
    if (cell_attr(x >> 3, row) & ATTR_SURFACE) {
        if (cell_attr(x >> 3, row - 1) & ATTR_SURFACE)
            --row;
    } else if (cell_attr(x >> 3, row + 1) & ATTR_SURFACE) {
        ++row;
    } else {
        return NO_SURFACE;
    }
    walker.attr = cell_attr(x >> 3, row);
    return get_surface_y(walker.attr, x, row);
}

static void update_walking(signed char direction) {
    short x = walker.x + direction;
    short foot = WALKER_FOOT_ROW;
    short surface;
    walker.action = direction < 0 ? WALKER_STOP_LEFT : WALKER_STOP_RIGHT;
    if (cell_attr((x + 2 * direction) >> 3, (foot - 11) >> 3) & ATTR_WALL)
        return;
    surface = find_surface(x, foot);
    if (surface != NO_SURFACE && surface < foot - STEP_UP)
        return;
    walker.x = x;
    if (surface != NO_SURFACE && surface <= foot + SNAP_DOWN) {
        walker.y = (unsigned short)surface << 8;
        walker.action = WALKER_WALK;
    } else {
        walker.action = WALKER_FALL;
    }
}

static void update_falling(void) {
    short from = WALKER_FOOT_ROW;
    short to, row, surface;
    unsigned char attr;
    if (walker.speed < MAX_SPEED)
        walker.speed += GRAVITY;
    walker.y += walker.speed;
    to = WALKER_FOOT_ROW;
    walker.action = WALKER_FALL;
    for (row = from >> 3; row <= to >> 3; ++row) {
        attr = cell_attr(walker.x >> 3, row);
        surface = get_surface_y(attr, walker.x, row);
        if ((attr & ATTR_SURFACE) && surface >= from && surface <= to) {
            walker.y = (unsigned short)surface << 8;
            walker.speed = 0;
            walker.attr = attr;
            walker.action = WALKER_STAND;
            return;
        }
    }
}

void walker_start(short x, unsigned char y) {
    walker.x = x;
    walker.y = (unsigned short)y << 8;
    walker.speed = 0;
    walker.attr = cell_attr(x >> 3, y >> 3);
    walker.fire_held = 0;
    walker.action = WALKER_STAND;
}

void walker_update(unsigned char buttons) {
    unsigned char pressed = buttons & ~walker.fire_held & JOY_FIRE;
    walker.fire_held = buttons & JOY_FIRE;
    if (walker.action >= WALKER_FALL) {
        update_falling();
    } else if ((buttons & JOY_DOWN) && pressed && (walker.attr & ATTR_ONE_WAY)) {
        walker.y += 0x100;
        walker.action = WALKER_DROP;
    } else if (buttons & JOY_RIGHT) {
        update_walking(1);
    } else if (buttons & JOY_LEFT) {
        update_walking(-1);
    } else {
        walker.action = WALKER_STAND;
    }
}
