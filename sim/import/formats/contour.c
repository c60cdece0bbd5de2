// Constructs contours and transforms.
#include "sim/import/formats/contour.h"

cc_affine cc_affine_rotate(double degrees) {
    double sine = sin(degrees * G_PI / 180);
    double cosine = cos(degrees * G_PI / 180);
    if (fmod(degrees, 90) == 0) { // exact, so that a corner at half a pixel rounds consistently
        sine = round(sine);
        cosine = round(cosine);
    }
    return (cc_affine){cosine, -sine, 0, sine, cosine, 0};
}

cc_affine cc_affine_compose(cc_affine first, cc_affine second) {
    const cc_point origin = cc_affine_apply(second, (cc_point){first.dx, first.dy});
    return (cc_affine){.xx = second.xx * first.xx + second.xy * first.yx,
                       .xy = second.xx * first.xy + second.xy * first.yy,
                       .yx = second.yx * first.xx + second.yy * first.yx,
                       .yy = second.yx * first.xy + second.yy * first.yy,
                       .dx = origin.x,
                       .dy = origin.y};
}

cc_contour cc_contour_new_rectangle(double w, double h) {
    const cc_point corners[] = {{0, 0}, {w, 0}, {w, h}, {0, h}};
    const cc_point ends[] = {{0, 0}, {w, h}};
    if (w != 0 && h != 0)
        return (cc_contour){.points = g_memdup2(corners, sizeof corners), .count = 4};
    return (cc_contour){.points = g_memdup2(ends, sizeof ends), .count = w == h ? 1 : 2, .is_open = true};
}

cc_contour cc_contour_new_rounded(double w, double h, double radius_x, double radius_y) {
    if (w == 0 || h == 0)
        return cc_contour_new_rectangle(w, h);
    // With this many segments per corner, each chord is within 1/4 pixel of the arc for radii up to 3000.
    const uint32_t steps = (uint32_t)CLAMP(1.2 * sqrt(MAX(fabs(radius_x), fabs(radius_y))), 6, 64);
    cc_contour contour = {.points = g_new(cc_point, 4 * (steps + 1)), .is_curved = true};
    for (uint32_t corner = 0; corner < 4; corner++) {
        const cc_point centre = {corner == 0 || corner == 3 ? w - radius_x : radius_x,
                                 corner < 2 ? h - radius_y : radius_y};
        for (uint32_t step = 0; step <= steps; step++) {
            const double angle = (corner + (double)step / steps) * G_PI / 2;
            contour.points[contour.count++] =
                (cc_point){centre.x + radius_x * cos(angle), centre.y + radius_y * sin(angle)};
        }
    }
    return contour;
}

cc_extent cc_measure_contours(const cc_contour *contours, uint32_t count, cc_affine placement) {
    cc_extent extent = CC_EMPTY_EXTENT;
    for (const cc_contour *contour = contours; contour < contours + count; contour++) {
        for (uint32_t i = 0; i < contour->count; i++) {
            const cc_point point = cc_affine_apply(placement, contour->points[i]);
            extent = cc_extent_union(extent, (cc_extent){point, point});
        }
    }
    return extent;
}
