// Drifter: a platformer in the style of a small desktop engine. Floats, a map on the heap, crouching,
// a moving platform, doors, spikes and an exit. It does not depend on clipcheck.
#pragma once

#include <stdbool.h>

#define TILE 16.0f

typedef enum { TILE_AIR, TILE_SOLID, TILE_SPIKES, TILE_EXIT, TILE_DOOR, TILE_LIFT } Tile;

typedef struct {
    float x, y, w, h;
} Rect;

typedef struct {
    bool left, right, up, down, jump, run;
} Input;

typedef struct {
    Rect box;
    float vx, vy;
    int wall; // the side on which a wall stopped it on this frame: -1, 0 or 1
    bool grounded, riding, dead, won, teleported;
    bool jump_was_down, up_was_down;
} Player;

typedef struct {
    int cols, rows;
    int *tiles;
    Rect lift; // a one-way platform that oscillates horizontally; its width is 0 if there is none
    int lift_phase;
    Player player;
} World;

World *world_new(int cols, int rows);
/// Call after the tiles are set.
void world_start(World *world, float foot_x, float foot_y);
void world_update(World *world, Input input);

#define MAX_SPRITES 64

extern int space_buckets;
void space_add(int sprite, Rect box);
void space_move(int sprite, Rect box);
void space_remove(int sprite);
void space_query(Rect box, void (*found)(unsigned sprite));
