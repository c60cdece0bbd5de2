// Rounds a body to integer pixels.
#include "oracles/pose.h"

#include <math.h>

enum { MAX_COORDINATE_PX = 1 << 24, MAX_BOX_PX = 4096 };

static const double epsilon_px = 1.0 / 64;

// A cast truncates toward zero, so bias `value` to be positive, where truncation is floor.
static int32_t floor_px(double value) {
    return (int32_t)(value + 2.0 * MAX_COORDINATE_PX) - 2 * MAX_COORDINATE_PX;
}

static bool is_valid_box(double x, double y, double w, double h) {
    return fabs(x) < MAX_COORDINATE_PX && fabs(y) < MAX_COORDINATE_PX && w > 0 && h > 0 && w <= MAX_BOX_PX &&
           h <= MAX_BOX_PX;
}

static inline cc_rect get_covered_pixels(double x, double y, double w, double h) {
    const int32_t left = floor_px(x + epsilon_px);
    const int32_t top = floor_px(y + epsilon_px);
    return (cc_rect){left, top, MAX(left + 1, floor_px(x + w + 1 - epsilon_px)),
                     MAX(top + 1, floor_px(y + h + 1 - epsilon_px))};
}

// Returns 1 if `edge` is within `epsilon_px` of `border` without being equal to it.
static uint32_t is_near_miss(double edge, int32_t border) {
    return edge != border && fabs(edge - border) <= epsilon_px;
}

static uint32_t compute_fringe(const cc_body *body, cc_rect box) {
    return is_near_miss(body->x, box.left) << CC_SIDE_LEFT |
           is_near_miss(body->x + body->w, box.right) << CC_SIDE_RIGHT |
           is_near_miss(body->y, box.top) << CC_SIDE_TOP |
           is_near_miss(body->y + body->h, box.bottom) << CC_SIDE_BOTTOM;
}

// Rounds a nonzero `move` away from zero, clamped to MAX_BOX_PX.
static int32_t round_move(double move) {
    const int32_t length = fabs(move) < MAX_BOX_PX ? -floor_px(-fabs(move)) : MAX_BOX_PX;
    return move < 0 ? -MAX(length, 1) : MAX(length, 1);
}

void cc_pose_from_body(const cc_body *body, cc_pose *pose) {
    pose->flags = body->flags & ~(uint32_t)CC_INVALID_BOX;
    pose->refused_x = body->refused_x != 0 ? round_move(body->refused_x) : 0;
    pose->refused_y = body->refused_y != 0 ? round_move(body->refused_y) : 0;
    if (is_valid_box(body->x, body->y, body->w, body->h)) {
        pose->rect.box = get_covered_pixels(body->x, body->y, body->w, body->h);
        pose->rect.foot_x =
            CLAMP(floor_px(body->x + body->w / 2), pose->rect.box.left, pose->rect.box.right - 1);
        pose->fringe = compute_fringe(body, pose->rect.box);
    } else {
        pose->rect = (cc_body_rect){{-1, -2, 0, -1}, -1};
        pose->flags |= CC_INVALID_BOX;
        pose->fringe = 0;
    }
    pose->solid_count = body->solid_count;
    for (int32_t i = 0; i < pose->solid_count; i++) {
        const cc_solid *solid = &body->solids[i];
        cc_moving_solid *rounded = &pose->solids[i];
        *rounded = (cc_moving_solid){.kind = solid->kind == CC_ONE_WAY ? CC_ONE_WAY : CC_WALL};
        if (is_valid_box(solid->x, solid->y, solid->w, solid->h))
            rounded->rect = get_covered_pixels(solid->x, solid->y, solid->w, solid->h);
        if (rounded->kind == CC_ONE_WAY)
            rounded->rect.bottom = rounded->rect.top + 1;
    }
}
