// A body rounded to integer pixels, which is the form that the oracles check.
#pragma once

#include "oracles/pixels.h"

/// A body's box and foot. The foot is at (`foot_x`, `box.bottom`).
typedef struct cc_body_rect {
    cc_rect box;
    int32_t foot_x;
} cc_body_rect;

static inline cc_body_rect cc_body_rect_translate(cc_body_rect body, int32_t dx, int32_t dy) {
    return (cc_body_rect){cc_rect_translate(body.box, dx, dy), body.foot_x + dx};
}

/// A flag of cc_pose: the box is empty, has a NaN, or exceeds the limits on position or size.
enum { CC_INVALID_BOX = 1 << 30 };

typedef struct cc_pose {
    cc_body_rect rect;
    int32_t refused_x, refused_y;
    uint32_t flags;
    uint32_t fringe; // one bit per cc_side whose edge is within the rounding margin of a pixel border
    int32_t solid_count;
    cc_moving_solid solids[CC_MAX_SOLIDS];
} cc_pose;

/// Rounds `body` into `pose`. The box covers each pixel that `body` penetrates by more than 1/64 px, so a
/// float rounding error does not count as an overlap.
void cc_pose_from_body(const cc_body *body, cc_pose *pose);

/// Expands `body` by one pixel on each side in `fringe`, to all pixels that the engine may consider touched.
/// The rounding margin thus applies to support and blocking as it does to overlap.
static inline cc_body_rect cc_body_rect_add_fringe(cc_body_rect body, uint32_t fringe) {
    body.box.left -= (int32_t)(fringe >> CC_SIDE_LEFT & 1);
    body.box.right += (int32_t)(fringe >> CC_SIDE_RIGHT & 1);
    body.box.top -= (int32_t)(fringe >> CC_SIDE_TOP & 1);
    body.box.bottom += (int32_t)(fringe >> CC_SIDE_BOTTOM & 1);
    return body;
}
