/* A float box that walks, jumps, falls and climbs in a box_world. */
#ifndef BOX_ACTOR_H
#define BOX_ACTOR_H

#include "world.h"

enum box_button { BOX_UP = 1, BOX_DOWN = 2, BOX_LEFT = 4, BOX_RIGHT = 8, BOX_FIRE = 16 };

enum box_action { BOX_STAND, BOX_WALK, BOX_JUMP, BOX_FALL, BOX_DROP, BOX_CLIMB };

/* In pixels and frames. `width` and `height` are integers. The other fields are multiples of 1/4, which
   a float adds exactly up to 4,194,304. */
typedef struct box_params {
    float width, height;
    float walk_speed, gravity, jump_speed; /* jump_speed is also the maximum fall speed */
} box_params;

typedef struct box_actor {
    float x, y; /* the top left corner */
    float fall_speed;
    unsigned char action;
    unsigned char touching;           /* BOX_HAZARD or BOX_GOAL if it overlaps one, else 0 */
    signed char blocked_x, blocked_y; /* the direction blocked on the last frame: -1, 0 or 1 */
} box_actor;

/* Returns parameters for an actor that fits a gap of one tile and jumps four tiles high. */
box_params box_derive_params(const box_world *world);

/* Puts the bottom center of the actor at (x, y) and lifts it out of any geometry. Returns 0 on failure. */
int box_actor_start(box_actor *actor, const box_params *params, const box_world *world, int x, int y);

/* Runs one frame. */
void box_actor_update(box_actor *actor, const box_params *params, const box_world *world, unsigned buttons);

#endif
