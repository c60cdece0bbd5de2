// The clipcheck adapter for Drifter's player. player.ini lists the game's source.
#include "clipcheck.h"

#include "drifter.h"

static World *world;

static cc_u32 encode_tile(const cc_tile *tile) {
    const cc_u32 glyph = tile->glyph;
    return tile->full & (CC_WALL | CC_GROUND) ? TILE_SOLID
           : glyph == '^'                     ? TILE_SPIKES
           : glyph == 'G'                     ? TILE_EXIT
           : glyph == 'D'                     ? TILE_DOOR
           : glyph == 'L'                     ? TILE_LIFT
                                              : TILE_AIR;
}

static const char *load_level(const cc_level *level) {
    world = world_new(level->cols, level->rows);
    cc_store_map(level, &(cc_map){.cells = world->tiles, .cell_bytes = sizeof(int), .encode = encode_tile});
    world_start(world, (float)level->start_x, (float)level->start_y);
    return 0;
}

static void step_frame(cc_u32 buttons) {
    world_update(world,
                 (Input){buttons & 1, buttons & 2, buttons & 4, buttons & 8, buttons & 16, buttons & 32});
    cc_reach(world->player.won, "the player gets to the exit");
}

static void observe_body(cc_body *body) {
    const Player *player = &world->player;
    const Rect lift = world->lift;
    body->x = player->box.x;
    body->y = player->box.y;
    body->w = player->box.w;
    body->h = player->box.h;
    body->refused_x = player->wall;
    body->flags = (player->grounded ? CC_GROUNDED : 0) | (player->dead ? CC_DEAD : 0) |
                  (player->won ? CC_EXITED : 0) | (player->teleported ? CC_TELEPORTED : 0);
    body->solids[0] = (cc_solid){lift.x, lift.y, lift.w, lift.h, CC_ONE_WAY};
    body->solid_count = lift.w > 0;
}

const cc_mover clipcheck_mover = {
    .buttons = "left right up down jump run",
    .legend = "glyph D air\nglyph L air",
    .contract.levels = {.tile_w = 16, .tile_h = 16, .glyphs = ".W#^GDL"},
    .load = load_level,
    .step = step_frame,
    .observe = observe_body,
};
