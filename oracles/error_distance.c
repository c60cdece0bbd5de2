// Measures the position and the size of a violation on the body's exact, unrounded box.
#include "oracles/error_distance.h"

#include <math.h>
#include <stdlib.h>

// BORDER_EPSILON_PX is added to each trial distance, so that the foot crosses a pixel border that it would
// otherwise only reach. The value is well inside the rounding margin of cc_pose_from_body, so it does not
// change the rounded box.
constexpr double BORDER_EPSILON_PX = 1.0 / 4096;

typedef struct overlap {
    const cc_terrain *terrain;
    cc_property property; // CC_IN_WALL or CC_IN_GROUND
    const cc_body *body;
    cc_body_rect rect; // `body`, rounded
} overlap;

// Distinct distances in (0, 1] at which a moving box can stop overlapping a pixel.
typedef struct offset_set {
    double values[5];
    uint32_t count;
} offset_set;

static bool is_integer(double value) {
    return value == floor(value);
}

cc_exact_point cc_body_get_exact_foot(const cc_body *body) {
    const double middle = body->x + body->w / 2;
    return (cc_exact_point){is_integer(body->x) && is_integer(body->w) ? floor(middle) : middle,
                            body->y + body->h};
}

// Sets `rect` to the rounded box. Returns false if the box is invalid.
static bool round_box(double x, double y, double w, double h, cc_body_rect *rect) {
    cc_pose pose;
    cc_pose_from_body(&(cc_body){.x = x, .y = y, .w = w, .h = h}, &pose);
    *rect = pose.rect;
    return !(pose.flags & CC_INVALID_BOX);
}

void cc_alarm_set_exact_position(cc_alarm *alarm, const cc_body *body) {
    const cc_exact_point foot = cc_body_get_exact_foot(body);
    if (foot.x == alarm->x && foot.y == alarm->y)
        return;
    cc_body_rect rect;
    if (!round_box(body->x, body->y, body->w, body->h, &rect) || rect.foot_x != alarm->x ||
        rect.box.bottom != alarm->y)
        return;
    alarm->x_fraction = (float)(foot.x - alarm->x);
    alarm->y_fraction = (float)(foot.y - alarm->y);
}

static bool is_free(const overlap *self, cc_body_rect rect) {
    return !(cc_terrain_check_overlap(self->terrain, rect) & CC_BIT(self->property));
}

// Returns whether the overlap ends when the body is translated by (`dx`, `dy`) and each side is inset by
// `inset`.
static bool ends_overlap(const overlap *self, double dx, double dy, double inset) {
    const cc_body *body = self->body;
    cc_body_rect rect;
    return round_box(body->x + dx + inset, body->y + dy + inset, body->w - 2 * inset, body->h - 2 * inset,
                     &rect) &&
           is_free(self, rect);
}

// Adds the distance from `coordinate` to the next integer in `direction` (1 or -1).
static void add_offset(offset_set *offsets, double coordinate, int32_t direction) {
    const double offset = floor(coordinate * direction) + 1 - coordinate * direction;
    for (uint32_t i = 0; i < offsets->count; i++)
        if (offsets->values[i] == offset)
            return;
    offsets->values[offsets->count++] = offset;
}

// Returns the offsets for a move in `direction` (1, -1 or 0) along the axis on which the box has `start` and
// `size`.
static offset_set get_axis_offsets(double start, double size, int32_t direction) {
    offset_set offsets = {{1}, 1};
    if (direction)
        add_offset(&offsets, direction > 0 ? start : start + size, direction);
    return offsets;
}

// Returns the shortest move of more than `base` and up to `base` + 1 pixels in the direction (`sign_x`,
// `sign_y`) that ends the overlap, or infinity. The length of a diagonal move is that of its longer axis.
static double find_exit_move(const overlap *self, int32_t sign_x, int32_t sign_y, int32_t base) {
    const cc_body *body = self->body;
    offset_set x_offsets = get_axis_offsets(body->x, body->w, sign_x);
    const offset_set y_offsets = get_axis_offsets(body->y, body->h, sign_y);
    double shortest = INFINITY;
    if (sign_x && self->property == CC_IN_GROUND) {
        // Ground collides only with the foot's column, which changes when the foot crosses a pixel border.
        const double foot_x = cc_body_get_exact_foot(body).x;
        if (!is_integer(foot_x))
            add_offset(&x_offsets, foot_x, sign_x);
    }
    for (uint32_t i = 0; i < x_offsets.count; i++) {
        for (uint32_t j = 0; j < y_offsets.count; j++) {
            const double length_x = abs(sign_x) * (base + x_offsets.values[i]);
            const double length_y = abs(sign_y) * (base + y_offsets.values[j]);
            const double epsilon = is_integer(length_x) ? 0 : BORDER_EPSILON_PX;
            if (ends_overlap(self, sign_x * (length_x + epsilon), sign_y * length_y, 0))
                shortest = MIN(shortest, MAX(length_x, length_y));
        }
    }
    return shortest;
}

// Returns the length of the shortest straight move that ends the overlap, or infinity. A box in a corner of
// two walls exits diagonally.
static double measure_exit_distance(const overlap *self) {
    static const int32_t directions[][2] = {{0, -1},  {0, 1},  {-1, 0}, {1, 0},
                                            {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    const size_t direction_count = self->property == CC_IN_WALL ? 8 : 4;
    const cc_body *body = self->body;
    const bool is_integer_body =
        is_integer(body->x) && is_integer(body->y) && is_integer(body->w) && is_integer(body->h);
    double shortest = INFINITY;
    for (int32_t length = 1; length < CC_MAX_DEPTH_PX && isinf(shortest); length++) {
        for (size_t i = 0; i < direction_count; i++) {
            const int32_t sign_x = directions[i][0];
            const int32_t sign_y = directions[i][1];
            if (!is_integer_body)
                shortest = fmin(shortest, find_exit_move(self, sign_x, sign_y, length - 1));
            else if (is_free(self, cc_body_rect_translate(self->rect, sign_x * length, sign_y * length)))
                return length;
        }
    }
    return shortest;
}

// Returns the penetration depth of the solid into the box: the smallest inset that ends the overlap, or
// infinity.
static double measure_intrusion(const overlap *self) {
    const cc_body *body = self->body;
    offset_set offsets = {{1}, 1};
    add_offset(&offsets, body->x, 1);
    add_offset(&offsets, body->y, 1);
    add_offset(&offsets, body->x + body->w, -1);
    add_offset(&offsets, body->y + body->h, -1);
    double smallest = INFINITY;
    for (int32_t base = 0; base + 1 < CC_MAX_DEPTH_PX && 2 * base < MIN(body->w, body->h) && isinf(smallest);
         base++)
        for (uint32_t i = 0; i < offsets.count; i++)
            if (ends_overlap(self, 0, 0, base + offsets.values[i]))
                smallest = MIN(smallest, base + offsets.values[i]);
    return smallest;
}

// Returns the overlap depth. If the body is larger than the surrounding space, no move ends the overlap, so
// the result is the intrusion depth.
static double measure_depth(const overlap *self) {
    const double exit_distance = measure_exit_distance(self);
    return isinf(exit_distance) ? fmin(measure_intrusion(self), CC_MAX_DEPTH_PX) : exit_distance;
}

// Returns the number of pixel rows from the foot up to the nearest one-way pixel, or CC_NO_ERROR_PX.
static int32_t measure_platform_depth(const cc_terrain *terrain, const cc_pose *pose) {
    const cc_rect footing = cc_terrain_get_footing(terrain, pose->rect);
    for (int32_t depth = 1; depth < CC_MAX_DEPTH_PX; depth++)
        if (cc_pixels_has_kind(&terrain->pixels,
                               (cc_rect){footing.left, footing.bottom - depth, footing.right, footing.bottom},
                               CC_ONE_WAY))
            return depth;
    return CC_NO_ERROR_PX;
}

static void set_error(cc_alarm *alarm, int32_t rounded_px, double exact_px) {
    alarm->error_px = rounded_px;
    alarm->error_fraction = (float)(exact_px - rounded_px);
}

void cc_alarm_measure_error(cc_alarm *alarm, const cc_terrain *terrain, const cc_body *body,
                            const cc_pose *pose) {
    if (pose->flags & CC_INVALID_BOX)
        return;
    const cc_property property = alarm->property;
    const cc_pixels *pixels = &terrain->pixels;
    const cc_rect box = pose->rect.box;
    const double right = body->x + body->w;
    const double bottom = body->y + body->h;
    int32_t surface_y = 0;
    if (property == CC_IN_WALL || property == CC_IN_GROUND) {
        const double depth = measure_depth(&(overlap){terrain, property, body, pose->rect});
        set_error(alarm, (int32_t)ceil(depth), depth);
    } else if (property == CC_OFF_SURFACE &&
               cc_terrain_find_nearest_surface(terrain, pose->rect, &surface_y)) {
        set_error(alarm, abs(surface_y - box.bottom), fabs(surface_y - bottom));
    } else if (property == CC_OUT_OF_BOUNDS && !cc_pixels_contains_rect(pixels, box)) {
        set_error(alarm,
                  MAX(MAX(-box.left, -box.top), MAX(box.right - pixels->width, box.bottom - pixels->height)),
                  fmax(fmax(-body->x, -body->y), fmax(right - pixels->width, bottom - pixels->height)));
    } else if (property == CC_FELL_THROUGH) {
        const int32_t depth = measure_platform_depth(terrain, pose);
        if (depth != CC_NO_ERROR_PX)
            set_error(alarm, depth, depth + bottom - box.bottom);
    }
}
