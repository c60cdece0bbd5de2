/* A character-map slope walker that behaves as the slope-collision recipe of c64-kb does, faults included.
   In a game, use the rule `slope` instead. */
#ifndef WALKER_H
#define WALKER_H

/* A cell's attribute. */
#define ATTR_SURFACE 0x01
#define ATTR_WALL 0x02
#define ATTR_ONE_WAY 0x04
#define ATTR_TYPE 0x70

#define JOY_DOWN 0x02
#define JOY_LEFT 0x04
#define JOY_RIGHT 0x08
#define JOY_FIRE 0x10

enum walker_action {
    WALKER_STAND,
    WALKER_WALK,
    WALKER_STOP_LEFT,
    WALKER_STOP_RIGHT,
    WALKER_FALL,
    WALKER_DROP
};

struct walker_state {
    short x;
    unsigned short y, speed; /* 8.8 fixed point */
    unsigned char attr;      /* of the cell under the foot */
    unsigned char fire_held;
    unsigned char action; /* of the last frame; the walker is airborne from WALKER_FALL on */
};

extern struct walker_state walker;

/* Without the cast, SDCC 4.2 makes rows from 128 on negative. */
#define WALKER_FOOT_ROW ((unsigned char)(walker.y >> 8))

/* The game supplies a cell's attribute. Nothing checks that the cell is inside the map. */
unsigned char cell_attr(short col, short row);

void walker_start(short x, unsigned char y);
void walker_update(unsigned char buttons);

#endif
