/* A hero with four controllers, each of which requires a different terrain permission.

   Its hot spot is the middle pixel of its lowest row. Permissions are tested for the full box, and ground
   only in the hot spot's column. */
#ifndef CANDO_HERO_H
#define CANDO_HERO_H

#include "terrain.h"

#define CANDO_UP 0x01
#define CANDO_DOWN 0x02
#define CANDO_LEFT 0x04
#define CANDO_RIGHT 0x08
#define CANDO_FIRE 0x10

#define CANDO_HALF_WIDTH 3
#define CANDO_HEIGHT 12
#define CANDO_STEP 2
#define CANDO_APPLES_FOR_DOOR 9

enum cando_controller {
    CANDO_WALKING,
    CANDO_GRAVITY,
    CANDO_SWIMMING,
    CANDO_CLIMBING,
    CANDO_DEAD,
    CANDO_EXITED
};

struct cando_hero {
    short x, y; /* the hot spot */
    unsigned short apples;
    unsigned char controller;
    signed char momentum;             /* horizontal, while walking */
    signed char fall_speed;           /* in half pixels per frame */
    signed char blocked_x, blocked_y; /* the direction blocked on the last frame: -1, 0 or 1 */
};

extern struct cando_hero cando_hero;

/* Puts the hot spot at (x, y), where the body must not overlap solid terrain. */
void cando_start(short x, short y);

/* Runs one frame. */
void cando_update(unsigned char buttons);

#endif
