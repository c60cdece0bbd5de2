// Rasterizes contours. Corners are rounded to the nearest pixel, and a shape then covers every pixel that it
// extends into, so a triangle across a cell equals the slope glyph of that angle.
#pragma once

#include "sim/import/formats/contour.h"

/// A rectangle of pixels, each a mask of kinds.
typedef struct cc_pixel_buffer {
    int32_t left, top, w, h;
    uint8_t *pixels;
} cc_pixel_buffer;

/// Adds `kinds` to the pixels that `contour` covers after `placement`. CC_ONE_WAY is added only to the upper
/// surface. A polyline is one pixel thick, to the right of and below its segments, except that a segment on
/// `limit.x` or `limit.y` (the far edges of its tile) is drawn on the near side.
void cc_rasterize_contour(const cc_pixel_buffer *buffer, const cc_contour *contour, cc_affine placement,
                          cc_point limit, uint8_t kinds);
