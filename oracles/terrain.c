// Overlap, surface and path queries on the terrain.
#include "oracles/terrain.h"

#include "sim/process/fault_handler.h"

#include <stdlib.h>
#include <string.h>

// The maximum number of positions in a path search. A longer move must have a free L-shaped path.
enum { MAX_PATH_AREA = 1 << 20 };

static bool has_point_footing(const cc_terrain *terrain) {
    return terrain->contract->footing == CC_FOOTING_POINT;
}

cc_properties cc_terrain_check_overlap(const cc_terrain *terrain, cc_body_rect body) {
    cc_properties violated = 0;
    if (cc_pixels_has_kind(&terrain->pixels, body.box, cc_terrain_get_wall_kinds(terrain)))
        violated |= CC_BIT(CC_IN_WALL);
    if (has_point_footing(terrain) &&
        cc_pixels_has_kind(&terrain->pixels, cc_terrain_get_footing(terrain, body), CC_GROUND))
        violated |= CC_BIT(CC_IN_GROUND);
    return violated;
}

cc_body_rect cc_terrain_get_core(const cc_terrain *terrain, cc_body_rect body) {
    const cc_tolerance *allowed = &terrain->contract->tolerance;
    cc_rect *box = &body.box;
    box->left = MIN(box->left + allowed->left_px, body.foot_x);
    box->right = MAX(box->right - allowed->right_px, body.foot_x + 1);
    box->bottom = MAX(box->bottom - allowed->bottom_px, box->top + 1);
    box->top = MIN(box->top + allowed->top_px, box->bottom - 1);
    return body;
}

static cc_rect get_row(cc_rect columns, int32_t y) {
    return (cc_rect){columns.left, y, columns.right, y + 1};
}

// Returns true if one of `columns` has a pixel of `kinds` on row `y` and no pixel of `cover` on the row
// above.
static bool has_top(const cc_pixels *pixels, cc_rect columns, int32_t y, uint32_t kinds, uint32_t cover) {
    if (!cc_pixels_has_kind(pixels, get_row(columns, y), kinds))
        return false;
    for (int32_t x = columns.left; x < columns.right; x++)
        if (cc_pixels_has_kind(pixels, (cc_rect){x, y, x + 1, y + 1}, kinds) &&
            !cc_pixels_has_kind(pixels, (cc_rect){x, y - 1, x + 1, y}, cover))
            return true;
    return false;
}

bool cc_terrain_has_surface(const cc_terrain *terrain, cc_body_rect body, int32_t y) {
    const cc_pixels *pixels = &terrain->pixels;
    const cc_rect footing = cc_terrain_get_footing(terrain, body);
    return has_top(pixels, footing, y, CC_SOLID, CC_SOLID) ||
           cc_pixels_has_kind(pixels, get_row(footing, y), CC_ONE_WAY) ||
           (has_point_footing(terrain) && has_top(pixels, body.box, y, CC_WALL, CC_SOLID)) ||
           has_top(pixels, footing, y, CC_LADDER, CC_LADDER);
}

bool cc_terrain_is_supported(const cc_terrain *terrain, cc_body_rect body, bool is_free) {
    const cc_pixels *pixels = &terrain->pixels;
    const int32_t foot_y = body.box.bottom;
    // A solid pixel directly under a free body has no solid above it, so it is a surface.
    if (is_free && (cc_pixels_has_kind(pixels, get_row(cc_terrain_get_footing(terrain, body), foot_y),
                                       CC_SOLID | CC_ONE_WAY) ||
                    cc_pixels_has_kind(pixels, get_row(body.box, foot_y), CC_WALL)))
        return true;
    const cc_tolerance *allowed = &terrain->contract->tolerance;
    for (int32_t y = foot_y - allowed->bottom_px; y <= foot_y + allowed->gap_px; y++)
        if (cc_terrain_has_surface(terrain, body, y))
            return true;
    return false;
}

bool cc_terrain_find_nearest_surface(const cc_terrain *terrain, cc_body_rect body, int32_t *y) {
    for (int32_t distance = 0; distance <= terrain->pixels.height; distance++) {
        cc_watchdog_reset();
        for (int32_t side = -1; side <= 1; side += 2) {
            *y = body.box.bottom + side * distance;
            if (cc_terrain_has_surface(terrain, body, *y))
                return true;
        }
    }
    return false;
}

bool cc_terrain_is_sweep_free(const cc_terrain *terrain, cc_body_rect from, int32_t dx, int32_t dy) {
    const cc_body_rect to = cc_body_rect_translate(from, dx, dy);
    const cc_rect footing =
        cc_rect_union(cc_terrain_get_footing(terrain, from), cc_terrain_get_footing(terrain, to));
    return !cc_pixels_has_kind(&terrain->pixels, cc_rect_union(from.box, to.box),
                               cc_terrain_get_wall_kinds(terrain)) &&
           !(has_point_footing(terrain) && cc_pixels_has_kind(&terrain->pixels, footing, CC_GROUND));
}

// Depth-first search from offset (0, 0) to (dx, dy) through free positions. `area` bounds the offsets, which
// are relative to `from`.
static bool search_path(const cc_terrain *terrain, cc_body_rect from, int32_t dx, int32_t dy, cc_rect area,
                        bool diagonals) {
    static uint8_t visited[MAX_PATH_AREA];
    static int32_t stack[MAX_PATH_AREA];
    const int32_t width = area.right - area.left;
    const int32_t height = area.bottom - area.top;
    if ((int64_t)width * height > MAX_PATH_AREA)
        return false;
    memset(visited, 0, (size_t)width * (size_t)height);
    int32_t count = 0;
    stack[count++] = -area.top * width - area.left;
    visited[stack[0]] = true;
    while (count) {
        const int32_t current = stack[--count];
        cc_watchdog_reset();
        for (int32_t step = 0; step < 9; step++) {
            const int32_t x = current % width + step % 3 - 1;
            const int32_t y = current / width + step / 3 - 1;
            if ((step % 2 == 0 && !diagonals) || x < 0 || y < 0 || x >= width || y >= height ||
                visited[y * width + x])
                continue;
            if (x + area.left == dx && y + area.top == dy)
                return true;
            visited[y * width + x] = true;
            if (!cc_terrain_check_overlap(terrain, cc_body_rect_translate(from, x + area.left, y + area.top)))
                stack[count++] = y * width + x;
        }
    }
    return false;
}

bool cc_terrain_has_path(const cc_terrain *terrain, cc_body_rect from, int32_t dx, int32_t dy) {
    const bool diagonals = from.box.right - from.box.left > 1 && from.box.bottom - from.box.top > 1;
    if (abs(dx) + abs(dy) <= 1 || (diagonals && abs(dx) == 1 && abs(dy) == 1))
        return true;
    if (cc_terrain_is_sweep_free(terrain, from, dx, 0) &&
        cc_terrain_is_sweep_free(terrain, cc_body_rect_translate(from, dx, 0), 0, dy))
        return true;
    if (cc_terrain_is_sweep_free(terrain, from, 0, dy) &&
        cc_terrain_is_sweep_free(terrain, cc_body_rect_translate(from, 0, dy), dx, 0))
        return true;
    const int32_t crest_px = abs(dx) > 1 ? terrain->contract->step_up_px : 0;
    const cc_rect area = {MIN(dx, 0), MIN(dy, 0) - crest_px, MAX(dx, 0) + 1, MAX(dy, 0) + 1};
    return search_path(terrain, from, dx, dy, area, diagonals);
}
