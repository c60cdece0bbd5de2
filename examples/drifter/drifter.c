// Drifter's world and player.
#include "drifter.h"

#include <math.h>
#include <stdlib.h>

#define WIDTH 12.0f
#define STANDING_HEIGHT 14.0f
#define CROUCHED_HEIGHT 8.0f
#define SKIN 0.0078125f // keeps a flush edge out of the next tile
#define GRAVITY 0.9f
#define JUMP_SPEED 10.5f
#define MAX_FALL 22.0f
#define MAX_SUBSTEP 7.0f // less than the body's height, so that no tile is skipped
#define LIFT_FRAMES 48

World *world_new(int cols, int rows) {
    World *world = calloc(1, sizeof *world);
    world->cols = cols;
    world->rows = rows;
    world->tiles = calloc((size_t)cols * (size_t)rows, sizeof *world->tiles);
    return world;
}

static int get_cell(float pixels) {
    return (int)floorf(pixels / TILE);
}

static int get_tile(const World *world, int col, int row) {
    if (col < 0 || row < 0 || col >= world->cols || row >= world->rows)
        return TILE_SOLID;
    return world->tiles[row * world->cols + col];
}

static bool overlaps_tile(const World *world, Rect box, int tile) {
    for (int row = get_cell(box.y); row <= get_cell(box.y + box.h - SKIN); row++)
        for (int col = get_cell(box.x); col <= get_cell(box.x + box.w - SKIN); col++)
            if (get_tile(world, col, row) == tile)
                return true;
    return false;
}

// Moves the player by `dx`. Returns whether a wall stopped it.
static bool move_x(World *world, float dx) {
    Rect *box = &world->player.box;
    box->x += dx;
    if (!overlaps_tile(world, *box, TILE_SOLID))
        return false;
    box->x = dx > 0 ? (float)get_cell(box->x + box->w - SKIN) * TILE - box->w
                    : (float)(get_cell(box->x) + 1) * TILE;
    return true;
}

static bool has_landed_on_lift(const World *world, float old_feet) {
    const Rect box = world->player.box;
    const Rect lift = world->lift;
    return lift.w > 0 && old_feet <= lift.y + 2 * SKIN && box.y + box.h >= lift.y &&
           box.x + box.w > lift.x + 2 * SKIN && box.x < lift.x + lift.w - 2 * SKIN;
}

static void substep_y(World *world, float dy) {
    Player *player = &world->player;
    Rect *box = &player->box;
    const float old_feet = box->y + box->h;
    box->y += dy;
    if (dy > 0 && has_landed_on_lift(world, old_feet)) {
        box->y = world->lift.y - box->h;
        player->grounded = player->riding = true;
        player->vy = 0;
    } else if (overlaps_tile(world, *box, TILE_SOLID)) {
        box->y = dy > 0 ? (float)get_cell(box->y + box->h - SKIN) * TILE - box->h
                        : (float)(get_cell(box->y) + 1) * TILE;
        player->grounded = dy > 0;
        player->vy = 0;
    }
}

static void move_y(World *world) {
    Player *player = &world->player;
    player->grounded = player->riding = false;
    const int substep_count = (int)ceilf(fabsf(player->vy) / MAX_SUBSTEP);
    const float dy = substep_count ? player->vy / (float)substep_count : 0;
    for (int i = 0; i < substep_count && player->vy != 0; i++)
        substep_y(world, dy);
}

static void update_crouch(World *world, bool crouch) {
    Rect box = world->player.box;
    const float height = crouch ? CROUCHED_HEIGHT : STANDING_HEIGHT;
    box.y += box.h - height;
    box.h = height;
    if (height != world->player.box.h && !overlaps_tile(world, box, TILE_SOLID))
        world->player.box = box;
}

static void move_lift(World *world) {
    if (world->lift.w <= 0)
        return;
    const float dx = world->lift_phase < LIFT_FRAMES ? 1 : -1;
    world->lift_phase = (world->lift_phase + 1) % (2 * LIFT_FRAMES);
    world->lift.x += dx;
    if (world->player.riding)
        move_x(world, dx);
}

// Each door teleports to the next one in row-major order.
static void use_door(World *world) {
    Rect *box = &world->player.box;
    const int count = world->cols * world->rows;
    int cell = get_cell(box->y + box->h / 2) * world->cols + get_cell(box->x + box->w / 2);
    if (world->tiles[cell] != TILE_DOOR)
        return;
    do
        cell = (cell + 1) % count;
    while (world->tiles[cell] != TILE_DOOR);
    const int row = cell / world->cols;
    box->x = (float)(cell % world->cols) * TILE + (TILE - box->w) / 2;
    box->y = (float)(row + 1) * TILE - box->h;
    world->player.teleported = true;
    world->player.grounded = world->player.riding = false;
}

void world_start(World *world, float foot_x, float foot_y) {
    world->player.box = (Rect){foot_x - WIDTH / 2, foot_y - STANDING_HEIGHT, WIDTH, STANDING_HEIGHT};
    for (int row = 0; row < world->rows; row++)
        for (int col = 0; col < world->cols; col++)
            if (get_tile(world, col, row) == TILE_LIFT)
                world->lift = (Rect){(float)col * TILE, (float)row * TILE, 2 * TILE, 4};
}

void world_update(World *world, Input input) {
    Player *player = &world->player;
    player->teleported = false;
    move_lift(world);
    update_crouch(world, input.down);

    const float target_vx = (float)(input.right - input.left) * (input.run ? 3.4f : 1.9f);
    player->vx =
        fabsf(target_vx - player->vx) < 0.05f ? target_vx : player->vx + (target_vx - player->vx) * 0.3f;
    player->vy = fminf(player->vy + GRAVITY, MAX_FALL);
    if (player->grounded && input.jump && !player->jump_was_down)
        player->vy = -JUMP_SPEED;

    player->wall = move_x(world, player->vx) ? (player->vx > 0 ? 1 : -1) : 0;
    if (player->wall)
        player->vx = 0;
    move_y(world);

    if (input.up && !player->up_was_down && !player->wall)
        use_door(world);
    player->jump_was_down = input.jump;
    player->up_was_down = input.up;
    player->dead = overlaps_tile(world, player->box, TILE_SPIKES);
    player->won = overlaps_tile(world, player->box, TILE_EXIT);
}
