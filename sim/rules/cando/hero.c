/* The hero. Each frame handles contacts with special blocks, selects a controller and runs it. */
#include "hero.h"

#define FULL_MOMENTUM 8
#define JUMP_SPEED (-12)
#define BOUNCE_SPEED (-15)

struct cando_hero cando_hero;

static struct cando_box get_box_at(short x, short y) {
    return (struct cando_box){x - CANDO_HALF_WIDTH, y - CANDO_HEIGHT + 1, x + CANDO_HALF_WIDTH, y};
}

/* Returns whether the hero's box, offset by (dx, dy), has `permission` and is clear of ground. */
static int can_move(short dx, short dy, unsigned char permission) {
    const struct cando_box box = get_box_at(cando_hero.x + dx, cando_hero.y + dy);
    return cando_has_permission(&box, permission) &&
           !cando_has_ground(cando_hero.x + dx, box.top, box.bottom);
}

static signed char get_sign(int value) {
    return (signed char)((value > 0) - (value < 0));
}

/* Moves along one axis in 1 px steps. Returns 0 if the move was stopped. */
static int move_along_axis(short dx, short dy, unsigned char permission) {
    const signed char direction_x = get_sign(dx);
    const signed char direction_y = get_sign(dy);
    for (; dx || dy; dx -= direction_x, dy -= direction_y) {
        if (!can_move(direction_x, direction_y, permission)) {
            if (!can_move(direction_x, direction_y, CANDO_WALK)) /* otherwise the water or ladder ended */
                *(direction_x ? &cando_hero.blocked_x : &cando_hero.blocked_y) =
                    (signed char)(direction_x + direction_y);
            return 0;
        }
        cando_hero.x += direction_x;
        cando_hero.y += direction_y;
    }
    return 1;
}

/* A swimmer takes the flow of its own tile, and a walker that of the solid tile below. A falling body takes
   none: otherwise two currents and a geyser could move it in an endless cycle. */
static signed char get_column_flow(short x) {
    if (cando_hero.controller == CANDO_SWIMMING)
        return cando_get_type_at(x, cando_hero.y)->flow_x;
    const struct cando_type *under = cando_get_type_at(x, cando_hero.y + 1);
    return under->permissions ? 0 : under->flow_x;
}

/* Returns 0 where two opposite flows meet, so that the body does not oscillate. */
static signed char get_horizontal_flow(void) {
    const signed char flow = get_column_flow(cando_hero.x);
    return flow && get_column_flow(cando_hero.x + flow) == -flow ? 0 : flow;
}

static void set_controller(unsigned char controller, signed char fall_speed) {
    cando_hero.controller = controller;
    cando_hero.fall_speed = fall_speed;
    cando_hero.momentum = 0;
}

/* Moves down by up to `dy`. Returns whether the hero landed. */
static int move_down(short dy) {
    const short to_ground = cando_get_ground_distance(cando_hero.x, cando_hero.y, dy);
    for (short distance = 0; distance <= dy; distance++) {
        const struct cando_box next = get_box_at(cando_hero.x, cando_hero.y + 1);
        if (distance >= to_ground || !cando_has_permission(&next, CANDO_KEEP_FALL))
            return 1;
        cando_hero.y += distance < dy;
    }
    return 0;
}

/* Returns whether there is no ground within CANDO_STEP pixels below. */
static int can_start_falling(void) {
    const struct cando_box under_hot_spot = {cando_hero.x, cando_hero.y + 1, cando_hero.x,
                                             cando_hero.y + 1 + CANDO_STEP};
    const struct cando_box lowered = get_box_at(cando_hero.x, cando_hero.y + 1 + CANDO_STEP);
    return cando_has_permission(&under_hot_spot, CANDO_START_FALL) &&
           cando_has_permission(&lowered, CANDO_KEEP_FALL);
}

static int try_horizontal_step(signed char direction) {
    for (short lift = 0; lift <= CANDO_STEP && (lift < 2 || can_move(0, 1 - lift, CANDO_WALK)); lift++) {
        if (can_move(direction, -lift, CANDO_WALK)) {
            cando_hero.x += direction;
            cando_hero.y -= lift;
            return 1;
        }
    }
    cando_hero.blocked_x = direction;
    return 0;
}

static void update_walking(signed char direction) {
    const int friction = cando_get_type_at(cando_hero.x, cando_hero.y + 1)->friction;
    const int momentum_delta = direction * FULL_MOMENTUM - cando_hero.momentum;
    cando_hero.momentum += (signed char)(momentum_delta > friction    ? friction
                                         : momentum_delta < -friction ? -friction
                                                                      : momentum_delta);
    int dx = get_sign(cando_hero.momentum) + get_horizontal_flow();
    while (dx && try_horizontal_step(get_sign(dx)))
        dx -= get_sign(dx);
    if (can_start_falling() || !move_down(CANDO_STEP))
        set_controller(CANDO_GRAVITY, 0);
}

/* Clamps the fall distance `dy` to the top of a geyser, which supports the body. */
static short limit_fall_to_geyser(short dy) {
    const short to_next_tile = 7 - (cando_hero.y & 7);
    return dy > to_next_tile && cando_get_type_at(cando_hero.x, cando_hero.y + dy)->max_fall_speed < 0
               ? to_next_tile
               : dy;
}

static void update_gravity(signed char direction) {
    move_along_axis(direction, 0, CANDO_KEEP_FALL);
    const struct cando_type *medium = cando_get_type_at(cando_hero.x, cando_hero.y);
    if (++cando_hero.fall_speed > 2 * medium->max_fall_speed)
        cando_hero.fall_speed = (signed char)(2 * medium->max_fall_speed);
    const short dy = cando_hero.fall_speed / 2 + medium->flow_y;
    if (dy < 0 || cando_hero.fall_speed < 0) {
        if (!move_along_axis(0, dy, CANDO_KEEP_FALL))
            cando_hero.fall_speed = 0;
        return;
    }
    const short allowed = limit_fall_to_geyser(dy);
    if (move_down(allowed))
        set_controller(CANDO_WALKING, 0);
    else if (allowed < dy)
        cando_hero.fall_speed = 0;
}

static void update_swimming(signed char direction_x, signed char direction_y) {
    move_along_axis(direction_x + get_horizontal_flow(), 0, CANDO_SWIM);
    move_along_axis(0, direction_y + cando_get_type_at(cando_hero.x, cando_hero.y)->flow_y, CANDO_SWIM);
}

static void update_climbing(signed char direction_x, signed char direction_y) {
    move_along_axis(0, direction_y, CANDO_CLIMB);
    if (!move_along_axis(direction_x, 0, CANDO_CLIMB) && !cando_hero.blocked_x)
        set_controller(CANDO_GRAVITY, 0);
}

static void handle_block_contact(short col, short row, unsigned char block) {
    if (block == CANDO_SPIKES || block == CANDO_EXIT) {
        set_controller(block == CANDO_EXIT ? CANDO_EXITED : CANDO_DEAD, 0);
    } else if (block != CANDO_DOOR || cando_hero.apples >= CANDO_APPLES_FOR_DOOR) {
        cando_write_cell(col, row, CANDO_AIR);
        cando_hero.apples += block == CANDO_APPLE;
        if (block == CANDO_BRANCH)
            cando_hero.fall_speed = BOUNCE_SPEED;
    }
}

static void check_blocks_in(struct cando_box box, unsigned short mask) {
    const struct cando_area hero_area = {mask};
    for (short row = box.top >> 3; row <= box.bottom >> 3; row++) {
        for (short col = box.left >> 3; col <= box.right >> 3; col++) {
            const unsigned char cell = cando_get_cell(col, row);
            const struct cando_area block = {cando_get_block_mask(cell)};
            if (block.mask && cando_can_collide(&hero_area, &block))
                handle_block_contact(col, row, cell);
        }
    }
}

/* The hero has three collision areas: its box, its box grown by 1 px and, while falling, its bottom row. */
static void check_block_contacts(void) {
    const struct cando_box body = get_box_at(cando_hero.x, cando_hero.y);
    check_blocks_in(body, CANDO_HEROES | CANDO_COLLECTS | CANDO_HURT);
    check_blocks_in((struct cando_box){body.left - 1, body.top - 1, body.right + 1, body.bottom + 1},
                    CANDO_HEROES | CANDO_PUSHES);
    if (cando_hero.fall_speed > 0)
        check_blocks_in((struct cando_box){body.left, body.bottom, body.right, body.bottom},
                        CANDO_HEROES | CANDO_STOMP);
}

static void select_controller(unsigned char buttons) {
    const unsigned char current = cando_hero.controller;
    const int grabs_ladder =
        buttons & (CANDO_UP | CANDO_DOWN) && !(buttons & (CANDO_LEFT | CANDO_RIGHT | CANDO_FIRE));
    if (buttons & CANDO_FIRE && current != CANDO_GRAVITY)
        set_controller(CANDO_GRAVITY, JUMP_SPEED);
    else if (cando_hero.fall_speed >= 0 && can_move(0, 0, CANDO_SWIM))
        set_controller(CANDO_SWIMMING, 0);
    else if (grabs_ladder && can_move(0, 0, CANDO_CLIMB))
        set_controller(CANDO_CLIMBING, 0);
    else if (current == CANDO_WALKING && cando_get_type_at(cando_hero.x, cando_hero.y)->max_fall_speed < 0)
        set_controller(CANDO_GRAVITY, 0);
}

void cando_start(short x, short y) {
    cando_hero.x = x;
    cando_hero.y = y;
    cando_hero.apples = 0;
    cando_hero.blocked_x = cando_hero.blocked_y = 0;
    set_controller(move_down(0) ? CANDO_WALKING : CANDO_GRAVITY, 0);
}

void cando_update(unsigned char buttons) {
    const signed char direction_x = buttons & CANDO_RIGHT ? 1 : buttons & CANDO_LEFT ? -1 : 0;
    const signed char direction_y = buttons & CANDO_DOWN ? 1 : buttons & CANDO_UP ? -1 : 0;
    cando_hero.blocked_x = cando_hero.blocked_y = 0;
    check_block_contacts();
    if (cando_hero.controller >= CANDO_DEAD)
        return;
    select_controller(buttons);
    if (cando_hero.controller == CANDO_WALKING)
        update_walking(direction_x);
    else if (cando_hero.controller == CANDO_GRAVITY)
        update_gravity(direction_x);
    else if (cando_hero.controller == CANDO_SWIMMING)
        update_swimming(direction_x, direction_y);
    else
        update_climbing(direction_x, direction_y);
}
