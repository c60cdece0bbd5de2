// The clipcheck adapter for the box mover and its queries.
#include "clipcheck.h"

#define BOX_PROFILE_CELL(col, row) cc_read(col, row, 0xFFFF)
#include "actor.c"
#include "import.c"
#include "world.c"

static box_world world;
static box_params params;
static box_actor actor;

static const char *load_level(const cc_level *level) {
    const char *error = import_level(&world, level);
    if (error)
        return error;
    params = box_derive_params(&world);
    cc_constant(&world, sizeof world);
    cc_constant(&params, sizeof params);
    box_actor_start(&actor, &params, &world, level->start_x, level->start_y); // failure gives bad-spawn
    return 0;
}

static void step_frame(cc_u32 buttons) {
    box_actor_update(&actor, &params, &world, buttons);
}

static void observe_body(cc_body *body) {
    static const char *const labels[] = {"stand", "walk", "jump", "fall", "drop", "climb"};
    static const cc_u32 flags[] = {CC_GROUNDED, CC_GROUNDED, 0, 0, CC_DROPPING, CC_CLIMBING};
    body->x = actor.x;
    body->y = actor.y;
    body->w = params.width;
    body->h = params.height;
    body->refused_x = actor.blocked_x;
    body->refused_y = actor.blocked_y;
    body->flags = flags[actor.action] | (actor.touching == BOX_GOAL ? CC_EXITED
                                         : actor.touching           ? CC_DEAD
                                                                    : 0);
    body->label = actor.touching == BOX_GOAL ? "goal" : actor.touching ? "dead" : labels[actor.action];
}

static box_rect convert_bounds(const cc_bounds *box) {
    return (box_rect){box->left, box->top, box->right, box->bottom};
}

static cc_i32 is_solid_at(float x, float y) {
    return box_is_solid_at(&world, x, y);
}

static cc_i32 is_box_blocked(const cc_bounds *box) {
    return box_is_blocked(&world, convert_bounds(box));
}

static int forward_shape(void *found, box_shape shape) {
    (*(cc_found_solid *)found)(
        &(cc_bounds){(float)shape.left, (float)shape.top, (float)shape.right, (float)shape.bottom});
    return 0;
}

static void query_box(const cc_bounds *box, cc_found_solid found) {
    box_query_box(&world, convert_bounds(box), BOX_SOLID, forward_shape, &found);
}

static cc_i32 settle_box(cc_bounds *box) {
    box_rect rect = convert_bounds(box);
    const cc_i32 settled = box_lift_out(&world, &rect);
    *box = (cc_bounds){rect.left, rect.top, rect.right, rect.bottom};
    return settled;
}

const cc_mover clipcheck_mover = {
    .contract = {.footing = CC_FOOTING_BOX, .step_up_px = 1},
    .load = load_level,
    .step = step_frame,
    .observe = observe_body,
    .queries = {.fraction_bits = 20,
                .settle_tiles = BOX_SETTLE_TILES,
                .open_edges = 1,
                .solid_at = is_solid_at,
                .box_blocked = is_box_blocked,
                .query_box = query_box,
                .settle = settle_box},
};
