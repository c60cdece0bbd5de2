/* The box mover. Each frame moves horizontally, then vertically. Every move is swept. */
#include "actor.h"

#include <math.h>

/* The arguments shared by the movement functions during one frame. */
typedef struct move_context {
    box_actor *actor;
    const box_params *params;
    const box_world *world;
} move_context;

static float round_to_multiple(float value, float step) {
    return fmaxf(roundf(value / step), 1) * step;
}

box_params box_derive_params(const box_world *world) {
    const float tile_w = (float)world->tile_w;
    const float tile_h = (float)world->tile_h;
    box_params params = {fmaxf(roundf(tile_w * 3 / 4), 2), fmaxf(roundf(tile_h * 7 / 8), 2),
                         round_to_multiple(tile_w / 8, 0.5f), round_to_multiple(tile_h / 32, 0.25f), 0};
    while (params.jump_speed * (params.jump_speed + params.gravity) / (2 * params.gravity) <= 4 * tile_h)
        params.jump_speed += params.gravity;
    return params;
}

static box_rect get_offset_rect(const move_context *context, float dx, float dy) {
    const float x = context->actor->x + dx;
    const float y = context->actor->y + dy;
    return (box_rect){x, y, x + context->params->width, y + context->params->height};
}

static int is_grounded(const box_actor *actor) {
    return actor->action <= BOX_WALK;
}

/* If the swept box is blocked, moves in 1 px steps. A grounded actor may climb 1 px in each step. */
static void move_horizontally(const move_context *context, int direction) {
    box_actor *actor = context->actor;
    const float step = (float)direction;
    const float target_x = actor->x + step * context->params->walk_speed;
    box_rect swept = get_offset_rect(context, 0, 0);
    *(direction < 0 ? &swept.left : &swept.right) += step * context->params->walk_speed;
    if (!box_is_blocked(context->world, swept)) {
        actor->x = target_x;
        return;
    }
    actor->x = direction < 0 ? floorf(actor->x) : ceilf(actor->x);
    while ((target_x - actor->x) * step > 0) {
        if (box_is_blocked(context->world, get_offset_rect(context, step, 0))) {
            if (!is_grounded(actor) || box_is_blocked(context->world, get_offset_rect(context, step, -1))) {
                actor->blocked_x = (signed char)direction;
                return;
            }
            actor->y -= 1;
        }
        actor->x += step;
    }
}

static int keep_lowest_bottom(void *row, box_shape shape) {
    if (shape.bottom > *(int *)row)
        *(int *)row = shape.bottom;
    return 0;
}

static int keep_highest_top(void *row, box_shape shape) {
    if (shape.top < *(int *)row)
        *(int *)row = shape.top;
    return 0;
}

/* Moves up by `distance`. Returns nonzero if a ceiling stopped the actor. */
static int move_up(const move_context *context, float distance) {
    box_rect above = get_offset_rect(context, 0, -distance);
    above.bottom = context->actor->y;
    int ceiling = (int)floorf(above.top);
    box_query_box(context->world, above, BOX_SOLID, keep_lowest_bottom, &ceiling);
    const int stopped = (float)ceiling > above.top;
    context->actor->y = stopped ? (float)ceiling : above.top;
    context->actor->blocked_y = (signed char)-stopped;
    return stopped;
}

/* Snaps the feet to the first row of `kinds` within `max_distance` below. Returns 0 if there is none. */
static int try_land(const move_context *context, float max_distance, unsigned kinds) {
    box_rect below = get_offset_rect(context, 0, 0);
    below.top = ceilf(below.bottom);
    below.bottom = floorf(below.bottom + max_distance) + 1;
    int row = (int)below.bottom;
    box_query_box(context->world, below, kinds, keep_highest_top, &row);
    if (row >= (int)below.bottom)
        return 0;
    context->actor->y = fmaxf((float)row, below.top) - context->params->height;
    return 1;
}

/* A ladder counts as floor only while the actor does not overlap one, that is, at its top. */
static unsigned get_floor_kinds(const move_context *context) {
    return BOX_SOLID | BOX_ONE_WAY |
           (box_overlaps_kinds(context->world, get_offset_rect(context, 0, 0), BOX_LADDER) ? 0 : BOX_LADDER);
}

static void update_walking(const move_context *context, int direction) {
    const float old_y = context->actor->y;
    if (direction)
        move_horizontally(context, direction);
    const float max_descent = context->actor->y == old_y ? ceilf(context->params->walk_speed) : 0;
    context->actor->action = !try_land(context, max_descent, get_floor_kinds(context)) ? BOX_FALL
                             : direction                                               ? BOX_WALK
                                                                                       : BOX_STAND;
}

static void update_airborne(const move_context *context, int direction) {
    box_actor *actor = context->actor;
    actor->action = actor->fall_speed < 0 ? BOX_JUMP : BOX_FALL;
    if (direction)
        move_horizontally(context, direction);
    if (actor->fall_speed < 0) {
        if (move_up(context, -actor->fall_speed))
            actor->fall_speed = 0;
    } else if (try_land(context, actor->fall_speed, get_floor_kinds(context))) {
        actor->action = BOX_STAND;
        actor->fall_speed = 0;
    } else {
        actor->y += actor->fall_speed;
    }
}

static int is_gripping_ladder(const move_context *context, unsigned buttons) {
    if (buttons & BOX_FIRE || (context->actor->action != BOX_CLIMB && !(buttons & (BOX_UP | BOX_DOWN))))
        return 0;
    box_rect probe = get_offset_rect(context, 0, 0);
    probe.bottom += buttons & BOX_DOWN ? 1 : 0;
    return box_overlaps_kinds(context->world, probe, BOX_LADDER);
}

static void update_climbing(const move_context *context, int direction, unsigned buttons) {
    box_actor *actor = context->actor;
    const float speed = ceilf(context->params->walk_speed);
    actor->action = BOX_CLIMB;
    actor->fall_speed = 0;
    if (direction)
        move_horizontally(context, direction);
    actor->y = floorf(actor->y);
    if (buttons & BOX_DOWN) {
        if (try_land(context, speed - 1, BOX_SOLID))
            actor->blocked_y = 1;
        else
            actor->y += speed;
    } else if (buttons & BOX_UP) {
        move_up(context, speed);
    }
}

int box_actor_start(box_actor *actor, const box_params *params, const box_world *world, int x, int y) {
    const move_context context = {actor, params, world};
    *actor = (box_actor){
        .x = (float)x - floorf(params->width / 2), .y = (float)y - params->height, .action = BOX_FALL};
    box_rect box = get_offset_rect(&context, 0, 0);
    if (!box_lift_out(world, &box))
        return 0;
    actor->y = box.top;
    if (try_land(&context, 0, get_floor_kinds(&context)))
        actor->action = BOX_STAND;
    return 1;
}

void box_actor_update(box_actor *actor, const box_params *params, const box_world *world, unsigned buttons) {
    const move_context context = {actor, params, world};
    const int direction = buttons & BOX_RIGHT ? 1 : buttons & BOX_LEFT ? -1 : 0;
    actor->blocked_x = actor->blocked_y = 0;
    if (is_gripping_ladder(&context, buttons)) {
        update_climbing(&context, direction, buttons);
    } else if (is_grounded(actor) && !(buttons & BOX_FIRE)) {
        update_walking(&context, direction);
    } else if (is_grounded(actor) && buttons & BOX_DOWN &&
               !box_is_blocked(world, get_offset_rect(&context, 0, 1))) {
        actor->y += 1;
        actor->action = BOX_DROP;
    } else {
        const int starts_jump = buttons & BOX_FIRE && (is_grounded(actor) || actor->action == BOX_CLIMB);
        actor->fall_speed = starts_jump ? -params->jump_speed
                                        : fminf(actor->fall_speed + params->gravity, params->jump_speed);
        update_airborne(&context, direction);
    }
    const box_rect box = get_offset_rect(&context, 0, 0);
    actor->touching = !box_overlaps_kinds(world, box, BOX_HAZARD | BOX_GOAL) ? 0
                      : box_overlaps_kinds(world, box, BOX_GOAL)             ? BOX_GOAL
                                                                             : BOX_HAZARD;
}
