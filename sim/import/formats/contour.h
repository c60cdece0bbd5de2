// Editor shapes as lists of points, and the affine transforms that position them.
#pragma once

#include "sim/import/formats/collision_properties.h"

#include <math.h>

typedef struct cc_point {
    double x, y;
} cc_point;

/// An axis-aligned bounding box.
typedef struct cc_extent {
    cc_point min, max;
} cc_extent;

/// The extent of no points.
#define CC_EMPTY_EXTENT ((cc_extent){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

typedef struct cc_contour {
    cc_point *points;
    uint32_t count;
    bool is_open;                       // a polyline, which has no interior
    bool is_curved;                     // the points approximate a curve, so they are not rounded to pixels
    cc_collision_properties properties; // used for the shapes of a tile
} cc_contour;

/// x' = xx x + xy y + dx, and y' = yx x + yy y + dy.
typedef struct cc_affine {
    double xx, xy, dx, yx, yy, dy;
} cc_affine;

static inline cc_affine cc_affine_translate(double dx, double dy) {
    return (cc_affine){1, 0, dx, 0, 1, dy};
}

static inline cc_affine cc_affine_scale(double x, double y) {
    return (cc_affine){.xx = x, .yy = y};
}

static inline cc_point cc_affine_apply(cc_affine transform, cc_point point) {
    return (cc_point){transform.xx * point.x + transform.xy * point.y + transform.dx,
                      transform.yx * point.x + transform.yy * point.y + transform.dy};
}

/// Returns a rotation about (0, 0), clockwise on the screen.
cc_affine cc_affine_rotate(double degrees);

/// Returns the transform that applies `first` and then `second`.
cc_affine cc_affine_compose(cc_affine first, cc_affine second);

/// Returns a rectangle with its top left corner at (0, 0). It degenerates to a line if `w` or `h` is 0, and
/// to a point if both are. The caller frees `points`.
cc_contour cc_contour_new_rectangle(double w, double h);

/// Like cc_contour_new_rectangle, but with elliptical corners. The caller frees `points`.
cc_contour cc_contour_new_rounded(double w, double h, double radius_x, double radius_y);

/// Returns the bounding box of `count` contours after `placement`.
cc_extent cc_measure_contours(const cc_contour *contours, uint32_t count, cc_affine placement);

static inline cc_extent cc_extent_union(cc_extent a, cc_extent b) {
    return (cc_extent){{fmin(a.min.x, b.min.x), fmin(a.min.y, b.min.y)},
                       {fmax(a.max.x, b.max.x), fmax(a.max.y, b.max.y)}};
}

static inline cc_extent cc_extent_translate(cc_extent extent, double dx, double dy) {
    return (cc_extent){{extent.min.x + dx, extent.min.y + dy}, {extent.max.x + dx, extent.max.y + dy}};
}

/// Returns true if `inner`, rounded to whole pixels, is inside `outer`.
static inline bool cc_extent_contains(cc_extent outer, cc_extent inner) {
    return inner.min.x >= outer.min.x - 0.5 && inner.min.y >= outer.min.y - 0.5 &&
           inner.max.x < outer.max.x + 0.5 && inner.max.y < outer.max.y + 0.5;
}
