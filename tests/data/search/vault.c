// A body in a corridor of 200 cells, with a door at x 600 and a bug behind it: the right wall is not solid.
// A macro selects what opens the door. The adapter declares none of that state.
#include "clipcheck.h"

enum { LEFT_X = 8, DOOR_X = 600, MAX_SPEED = 6 };

static struct {
    int quarter_px, speed, y;
    unsigned frame_count, noise; // these make the state space too large for the exact search
    unsigned char has_key, has_second_key, coins[32], lever_count, room, was_at_left, flags;
} game;

static int is_door_open(void) {
#if defined KEY || defined KEY_IN_ROOM
    return game.has_key && game.room == 0;
#elif defined KEY_IN_BITFIELD
    return game.flags & 0x10;
#elif defined TWO_KEYS
    return game.has_key && game.has_second_key;
#elif defined COUNTER
    return game.lever_count == 4;
#else
    return 0;
#endif
}

static void update_items(int x, [[maybe_unused]] cc_u32 buttons) {
    const int is_at_left = x < 24;
#if defined TWO_KEYS || defined KEY_IN_ROOM
    if (x % 16 == 0 && x < 512 && buttons & 4)
        game.coins[x / 16] = 1;
#endif
#ifdef KEY_IN_ROOM // the key is at the left of the third room, and doors at x 300 and 400 connect the rooms
    if (buttons & 4 && x / 16 == 400 / 16)
        game.room = game.room == 0 ? 1 : game.room == 1 ? 0 : 2;
    if (buttons & 4 && x / 16 == 300 / 16)
        game.room = game.room == 1 ? 2 : game.room == 2 ? 1 : 0;
    game.has_key |= is_at_left && game.room == 2;
#elif defined KEY_IN_BITFIELD // the other bits change on every frame
    game.flags = (game.flags & 0x10) | is_at_left << 4 | game.noise >> 28;
#else
    game.has_key |= is_at_left;
#endif
#ifdef TWO_KEYS
    game.has_second_key |= x / 8 == 30 && buttons == 4;
#endif
#ifdef COUNTER // the lever at the left is reset by walking back to x 200
    game.lever_count += is_at_left && !game.was_at_left && game.lever_count < 4;
    game.was_at_left = is_at_left || (game.was_at_left && x < 200);
#endif
}

static const char *load_level(const cc_level *level) {
    game.quarter_px = 4 * (level->start_x - 4);
    game.y = level->start_y - 8;
    return 0;
}

static void step_frame(cc_u32 buttons) {
    const int target_speed = MAX_SPEED * ((int)(buttons >> 1 & 1) - (int)(buttons & 1));
    game.speed += (target_speed > game.speed) - (target_speed < game.speed);
    game.frame_count++;
    game.noise = game.noise * 1664525 + 1013904223 + buttons;
    const int next_x = (game.quarter_px + game.speed) / 4;
    if (next_x < LEFT_X || (next_x > DOOR_X && game.quarter_px / 4 <= DOOR_X && !is_door_open()))
        game.speed = 0;
    game.quarter_px += game.speed;
    update_items(game.quarter_px / 4, buttons);
}

static void observe_body(cc_body *body) {
    const int x = game.quarter_px / 4;
    *body = (cc_body){.x = x, .y = game.y, .w = 8, .h = 8};
}

const cc_mover clipcheck_mover = {
    .buttons = "left right fire", .load = load_level, .step = step_frame, .observe = observe_body};
