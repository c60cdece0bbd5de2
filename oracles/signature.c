// Builds the signature of a failed step.
#include "oracles/signature.h"

#include <stdlib.h>

bool cc_is_continued_overlap(cc_property property, cc_oracle_state previous) {
    return (property == CC_IN_WALL && previous.overlap & 1) ||
           (property == CC_IN_GROUND && previous.overlap & 2);
}

static void append_component(cc_alarm *alarm, const char *component) {
    if (*alarm->signature)
        g_strlcat(alarm->signature, "-", CC_SIGNATURE_SIZE);
    const size_t length = g_strlcat(alarm->signature, component, CC_SIGNATURE_SIZE);
    g_assert(length < CC_SIGNATURE_SIZE); // truncation would merge distinct groups
}

static const char *classify_body_part(const cc_pixels *pixels, cc_rect rect, uint32_t kinds) {
    const bool head =
        cc_pixels_has_kind(pixels, (cc_rect){rect.left, rect.top, rect.right, rect.top + 1}, kinds);
    const bool feet =
        cc_pixels_has_kind(pixels, (cc_rect){rect.left, rect.bottom - 1, rect.right, rect.bottom}, kinds);
    return head ? (feet ? "side" : "head") : (feet ? "feet" : "middle");
}

static const char *classify_motion(const cc_contract *contract, const cc_pose *before, const cc_pose *after,
                                   int32_t dx, int32_t dy) {
    if (after->flags & (CC_DROPPING | CC_CLIMBING | CC_TELEPORTED))
        return after->flags & CC_TELEPORTED ? "teleport" : after->flags & CC_DROPPING ? "drop" : "climb";
    if (before->flags & CC_GROUNDED && (after->flags & CC_GROUNDED || !dy))
        return "walk";
    if (contract->top_down && dy)
        return dy > 0 ? "down" : "up";
    return dy > 0 ? "fall" : dy < 0 ? "rise" : dx || after->refused_x ? "move" : "rest";
}

static bool has_contact_class(const cc_step_oracle *oracle, cc_rect cells, uint32_t kinds,
                              cc_contact_class contact_class) {
    if (oracle->test_contact_class)
        return oracle->test_contact_class(oracle->terrain.pixels.test_context, cells, kinds, contact_class);
    for (int32_t row = cells.top; row < cells.bottom; row++)
        for (int32_t col = cells.left; col < cells.right; col++)
            if (cc_tile_has_class(cc_live_map_get_tile(&oracle->cells, col, row), kinds, contact_class))
                return true;
    return false;
}

// Returns the name of the highest-precedence tile class that has a pixel of `kinds` in `rect`.
static const char *classify_contact_tile(const cc_step_oracle *oracle, cc_rect rect, uint32_t kinds) {
    static const char *const names[CC_CONTACT_CLASS_COUNT] = {"platform", "wall", "slope", "ground"};
    const cc_pixels *pixels = &oracle->terrain.pixels;
    const cc_rect inside = cc_rect_intersect(rect, (cc_rect){0, 0, pixels->width, pixels->height});
    for (cc_contact_class contact_class = 0;
         contact_class < CC_CONTACT_CLASS_COUNT && !cc_rect_is_empty(inside); contact_class++)
        if (has_contact_class(oracle, cc_pixels_get_cell_range(pixels, inside), kinds, contact_class))
            return names[contact_class];
    return kinds & CC_WALL && !cc_pixels_contains_rect(pixels, rect) ? "edge" : "air";
}

// Returns the direction of a wall crossing: the axis of entry or, for a crossing in one step, the longer
// axis.
static const char *classify_crossing(cc_oracle_state previous, int32_t dx, int32_t dy) {
    const uint32_t vertical = 1 << CC_SIDE_TOP | 1 << CC_SIDE_BOTTOM;
    const bool is_vertical = previous.core_overlaps ? previous.entry_direction & vertical : abs(dy) > abs(dx);
    return !is_vertical ? "across" : dy < 0 ? "upward" : "downward";
}

// Sets the signature of `alarm` for an overlap that is within the tolerated depth but has exceeded the
// tolerated duration; the signature names only the side of the overlap. Returns false for a deeper overlap.
static bool sign_persistent_overlap(const cc_terrain *terrain, cc_body_rect body, cc_alarm *alarm) {
    const cc_body_rect core = cc_terrain_get_core(terrain, body);
    if (cc_terrain_check_overlap(terrain, core))
        return false;
    const cc_rect box = body.box;
    const cc_body_rect waist = {{box.left, core.box.top, box.right, core.box.bottom}, body.foot_x};
    const cc_body_rect upper = {{box.left, box.top, box.right, core.box.bottom}, body.foot_x};
    append_component(alarm, cc_terrain_check_overlap(terrain, waist)   ? "side"
                            : cc_terrain_check_overlap(terrain, upper) ? "head"
                                                                       : "feet");
    append_component(alarm, "lasting");
    g_snprintf(alarm->detail, sizeof alarm->detail,
               "the overlap has lasted longer than the %d frame%s that the contract allows",
               terrain->contract->tolerance.frames, terrain->contract->tolerance.frames == 1 ? "" : "s");
    return true;
}

void cc_set_step_signature(const cc_step_oracle *oracle, const cc_pose *before, const cc_pose *after,
                           cc_oracle_state previous, cc_alarm *alarm) {
    const cc_terrain *terrain = &oracle->terrain;
    const cc_property property = alarm->property;
    const cc_body_rect to = after->rect;
    const cc_body_rect from = cc_step_oracle_unwrap_body(oracle, before->rect, to);
    alarm->x = after->flags & CC_INVALID_BOX ? before->rect.foot_x : to.foot_x;
    alarm->y = after->flags & CC_INVALID_BOX ? before->rect.box.bottom : to.box.bottom;
    *alarm->signature = 0;
    if (after->flags & CC_INVALID_BOX) {
        append_component(alarm, "nowhere");
        g_strlcpy(alarm->detail, "its box is empty, NaN, larger than 4096 px or beyond 2^24 px",
                  sizeof alarm->detail);
        return;
    }
    if (previous.overlap && property != CC_THROUGH_WALL) {
        append_component(alarm, CC_AFTER_EFFECT);
        return;
    }
    if ((property == CC_IN_WALL || property == CC_IN_GROUND) && sign_persistent_overlap(terrain, to, alarm))
        return;
    cc_rect contact = cc_rect_union(from.box, to.box);
    uint32_t kinds = CC_SOLID;
    if (property == CC_IN_WALL || property == CC_IN_GROUND) {
        contact = property == CC_IN_WALL ? to.box : cc_terrain_get_footing(terrain, to);
        kinds = property == CC_IN_WALL ? cc_terrain_get_wall_kinds(terrain) : CC_GROUND;
        append_component(alarm, classify_body_part(&terrain->pixels, contact, kinds));
    } else if (property == CC_PHANTOM_BLOCK) {
        contact = cc_rect_translate(to.box, after->refused_x, after->refused_y);
        kinds |= CC_ONE_WAY;
    } else if (property == CC_OFF_SURFACE || property == CC_FELL_THROUGH) {
        contact = cc_terrain_get_footing(terrain, to);
        contact.top = contact.bottom++ - 1;
        kinds |= CC_ONE_WAY;
    } else if (property == CC_JITTER) {
        const bool flips = (before->flags ^ after->flags) & CC_GROUNDED;
        append_component(alarm, flips ? "grounded-flag" : "position");
        return;
    }
    const int32_t dy = to.box.bottom - from.box.bottom;
    // Ground contact moved the body up into a solid that the body would otherwise have passed under.
    const bool lifted =
        (property == CC_IN_WALL || property == CC_IN_GROUND) && dy < 0 &&
        before->flags & after->flags & CC_GROUNDED && !(after->flags & CC_TELEPORTED) &&
        !cc_pixels_has_kind(&terrain->pixels,
                            (cc_rect){contact.left, contact.top - dy, contact.right, contact.bottom}, kinds);
    const int32_t dx = to.foot_x - from.foot_x;
    if (property == CC_THROUGH_WALL)
        append_component(alarm, classify_crossing(previous, dx, dy));
    else if (lifted)
        append_component(alarm, terrain->contract->top_down ? "up" : "lift");
    else
        append_component(alarm, classify_motion(terrain->contract, before, after, dx, dy));
    if (property == CC_OUT_OF_BOUNDS)
        append_component(alarm, cc_pixels_contains_rect(&terrain->pixels, to.box) ? "sealed" : "edge");
    else
        append_component(alarm, classify_contact_tile(oracle, contact, kinds));
}
