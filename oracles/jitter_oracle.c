// Detects oscillation of the body over a sliding window of frames.
#include "oracles/jitter_oracle.h"

#include <stdlib.h>

static bool is_beside_obstacle(const cc_terrain *terrain, cc_rect box, int32_t reach_px) {
    return cc_pixels_has_kind(&terrain->pixels, cc_rect_expand(box, reach_px, 0), CC_SOLID);
}

static bool is_under_or_over_obstacle(const cc_terrain *terrain, cc_rect box, int32_t reach_px) {
    return cc_pixels_has_kind(&terrain->pixels, cc_rect_expand(box, 0, reach_px), CC_SOLID | CC_ONE_WAY);
}

// Returns true if `move` has the opposite sign to `*last`. Stores a nonzero `move` in `*last`.
static bool is_reversal(int32_t *last, int32_t move) {
    const bool against = (int64_t)*last * move < 0;
    if (move)
        *last = move;
    return against;
}

static bool is_within_range(const int32_t *values) {
    int32_t low = values[0];
    int32_t high = values[0];
    for (int32_t i = 1; i < CC_JITTER_FRAMES; i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    return high - low <= CC_JITTER_PX;
}

// Returns true if the body had the same position in the older half of the window, which excludes slow drift.
static bool has_returned(const cc_jitter *jitter, cc_body_rect body) {
    for (uint32_t i = jitter->frames; i < jitter->frames + CC_JITTER_FRAMES / 2; i++)
        if (jitter->x[i % CC_JITTER_FRAMES] == body.foot_x &&
            jitter->y[i % CC_JITTER_FRAMES] == body.box.bottom)
            return true;
    return false;
}

// Returns true if a solid within 2 pixels of the body moved between `before` and `after`, in which case the
// obstacle is not constant.
static bool is_pushed(const cc_pose *before, const cc_pose *after) {
    for (int32_t i = 0; i < MIN(before->solid_count, after->solid_count); i++) {
        const cc_rect old_rect = before->solids[i].rect;
        const cc_rect new_rect = after->solids[i].rect;
        if ((old_rect.left != new_rect.left || old_rect.top != new_rect.top) &&
            !cc_rect_is_empty(
                cc_rect_intersect(cc_rect_union(old_rect, new_rect), cc_rect_expand(after->rect.box, 2, 2))))
            return true;
    }
    return false;
}

bool cc_jitter_check_step(cc_jitter *jitter, const cc_terrain *terrain, const cc_pose *before,
                          const cc_pose *after) {
    if (is_pushed(before, after))
        cc_jitter_restart(jitter);
    const cc_body_rect body = after->rect;
    const bool reversed_x = is_reversal(&jitter->last_dx, body.foot_x - before->rect.foot_x);
    const bool reversed_y = is_reversal(&jitter->last_dy, body.box.bottom - before->rect.box.bottom);
    const bool reversed = (before->flags ^ after->flags) & CC_GROUNDED ||
                          (reversed_x && is_beside_obstacle(terrain, body.box, CC_JITTER_PX)) ||
                          (reversed_y && is_under_or_over_obstacle(terrain, body.box, CC_JITTER_PX));
    jitter->x[jitter->frames % CC_JITTER_FRAMES] = body.foot_x;
    jitter->y[jitter->frames % CC_JITTER_FRAMES] = body.box.bottom;
    jitter->frames++;
    jitter->reversals = jitter->reversals << 1 | reversed;
    if (!reversed || jitter->frames < CC_JITTER_FRAMES)
        return false;
    for (int32_t frame = 0; frame < CC_JITTER_FRAMES; frame += CC_JITTER_PAUSE)
        if (!(jitter->reversals >> frame & ((1u << CC_JITTER_PAUSE) - 1)))
            return false;
    return is_within_range(jitter->x) && is_within_range(jitter->y) && has_returned(jitter, body);
}

bool cc_jitter_may_start(const cc_terrain *terrain, const cc_pose *before, const cc_pose *after) {
    const int32_t dx = after->rect.foot_x - before->rect.foot_x;
    const int32_t dy = after->rect.box.bottom - before->rect.box.bottom;
    if (abs(dx) > CC_JITTER_PX || abs(dy) > CC_JITTER_PX)
        return false;
    // A jitter cycle has a reversal within CC_JITTER_PX of the obstacle, and a negative move next to that
    // reversal.
    return before->flags & ~after->flags & CC_GROUNDED ||
           (dx < 0 &&
            is_beside_obstacle(terrain, cc_rect_union(before->rect.box, after->rect.box), CC_JITTER_PX)) ||
           (dy < 0 && is_under_or_over_obstacle(terrain, cc_rect_union(before->rect.box, after->rect.box),
                                                CC_JITTER_PX));
}
