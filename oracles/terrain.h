// The level as it constrains a body under a contract: overlap, support and free paths.
#pragma once

#include "oracles/pose.h"
#include "sim/process/property.h"

typedef struct cc_terrain {
    cc_pixels pixels;
    const cc_contract *contract;
} cc_terrain;

/// Returns the pixel kinds that block the whole box.
static inline uint32_t cc_terrain_get_wall_kinds(const cc_terrain *terrain) {
    return terrain->contract->footing == CC_FOOTING_POINT ? CC_WALL : CC_SOLID;
}

/// Returns the part of `body` that collides with ground: the foot's column with point footing, else the box.
static inline cc_rect cc_terrain_get_footing(const cc_terrain *terrain, cc_body_rect body) {
    if (terrain->contract->footing == CC_FOOTING_POINT)
        return (cc_rect){body.foot_x, body.box.top, body.foot_x + 1, body.box.bottom};
    return body.box;
}

/// Returns the subset of `in-wall` and `in-ground` that `body` violates. A body that violates neither is
/// free.
cc_properties cc_terrain_check_overlap(const cc_terrain *terrain, cc_body_rect body);

/// Returns `body` shrunk by the contract's tolerances: the core, which must never overlap a solid.
cc_body_rect cc_terrain_get_core(const cc_terrain *terrain, cc_body_rect body);

/// Returns true if pixel row `y` has a surface in the columns of `body`.
bool cc_terrain_has_surface(const cc_terrain *terrain, cc_body_rect body, int32_t y);

/// Returns true if a surface supports `body`, within the contract's tolerances. `is_free` enables a fast path
/// for a body that is known not to overlap.
bool cc_terrain_is_supported(const cc_terrain *terrain, cc_body_rect body, bool is_free);

/// Sets `*y` to the row of the surface nearest to the foot. Returns false if the body's columns have none.
bool cc_terrain_find_nearest_surface(const cc_terrain *terrain, cc_body_rect body, int32_t *y);

/// Returns true if `body` is free at every position of an axis-aligned move by (`dx`, `dy`).
bool cc_terrain_is_sweep_free(const cc_terrain *terrain, cc_body_rect from, int32_t dx, int32_t dy);

/// Returns true if a path of one-pixel steps through free positions leads from `from` to `from` + (dx, dy),
/// within the bounding rectangle of the move. Steps may be diagonal unless the body is one pixel wide or
/// tall. A move of several columns may also rise by the contract's step-up, to cross a crest.
bool cc_terrain_has_path(const cc_terrain *terrain, cc_body_rect from, int32_t dx, int32_t dy);
