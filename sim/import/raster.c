// Scan-converts contours, one pixel row at a time.
#include "sim/import/raster.h"

#include "sim/level/level.h"

#include <string.h>

// A shape covers a pixel if it extends at least this far into it.
constexpr double MIN_COVERAGE_PX = 1.0 / 256;

// The x of an edge at the middle of a pixel row, and its range of x within that row.
typedef struct crossing {
    double middle, left, right;
} crossing;

typedef struct placed_contour {
    cc_point *points;
    uint32_t count;
    bool is_open;
    crossing *crossings;
    cc_point limit;
} placed_contour;

static double interpolate_x(cc_point a, cc_point b, double y) {
    return a.x + (b.x - a.x) * (CLAMP(y, MIN(a.y, b.y), MAX(a.y, b.y)) - a.y) / (b.y - a.y);
}

static int compare_crossings(const void *a, const void *b) {
    const double difference = ((const crossing *)a)->middle - ((const crossing *)b)->middle;
    return (difference > 0) - (difference < 0);
}

static void fill_span(const cc_pixel_buffer *buffer, double left, double right, uint8_t *row) {
    const double from = CLAMP(floor(left + MIN_COVERAGE_PX) - buffer->left, 0, buffer->w);
    const double to = CLAMP(ceil(right - MIN_COVERAGE_PX) - buffer->left, 0, buffer->w);
    if (from < to)
        memset(row + (size_t)from, 0xFF, (size_t)(to - from));
}

// Returns true if the right end of the polyline's horizontal segment `index` joins a vertical segment. The
// segments exclude their right and bottom ends, so the corner would otherwise have a gap.
static bool has_right_corner(const placed_contour *placed, uint32_t index) {
    const cc_point *points = placed->points;
    const uint32_t last = placed->count - 1;
    const bool is_loop = points[0].x == points[last].x && points[0].y == points[last].y;
    const bool goes_right = points[index + 1].x > points[index].x;
    if (!is_loop && (goes_right ? index + 1 == last : index == 0))
        return false;
    const cc_point corner = points[index + goes_right];
    const cc_point neighbour = points[goes_right ? (index + 1) % last + 1 : (index + last - 1) % last];
    return neighbour.x == corner.x && neighbour.y != corner.y;
}

// Sets the bytes of `row` that `placed` covers on pixel row `y` to 0xFF, and the others to 0.
static void rasterize_row(const cc_pixel_buffer *buffer, const placed_contour *placed, int32_t y,
                          uint8_t *row) {
    memset(row, 0, (size_t)buffer->w);
    uint32_t count = 0;
    for (uint32_t i = 0; i + placed->is_open < placed->count; i++) {
        const cc_point a = placed->points[i];
        const cc_point b = placed->points[i + 1 < placed->count ? i + 1 : 0];
        if (placed->is_open && a.y == b.y && a.y - (a.y == placed->limit.y) == y) {
            const double right = MAX(a.x, b.x);
            fill_span(buffer, MIN(a.x, b.x),
                      right + (right != placed->limit.x && has_right_corner(placed, i)), row);
        }
        if ((a.y < y + 0.5) == (b.y < y + 0.5))
            continue;
        const double upper = interpolate_x(a, b, y);
        const double lower = interpolate_x(a, b, y + 1);
        placed->crossings[count++] =
            (crossing){interpolate_x(a, b, y + 0.5), MIN(upper, lower), MAX(upper, lower)};
    }
    const crossing *crossings = placed->crossings;
    if (placed->is_open) {
        for (uint32_t i = 0; i < count; i++) {
            const double left = crossings[i].left - (crossings[i].left == placed->limit.x);
            fill_span(buffer, left, MAX(crossings[i].right, floor(left + MIN_COVERAGE_PX) + 1), row);
        }
        return;
    }
    qsort(placed->crossings, count, sizeof *crossings, compare_crossings);
    for (uint32_t i = 0; i + 1 < count; i += 2)
        fill_span(buffer, crossings[i].left, crossings[i + 1].right, row);
}

// Transforms the points, and sets the first and last row. A contour with no width or height becomes a line.
static void transform_points(placed_contour *placed, const cc_contour *contour, cc_affine placement,
                             double *top, double *bottom) {
    for (uint32_t i = 0; i < contour->count; i++) {
        const cc_point point = cc_affine_apply(placement, contour->points[i]);
        placed->points[i] =
            contour->is_curved ? point : (cc_point){floor(point.x + 0.5), floor(point.y + 0.5)};
    }
    const cc_extent extent = cc_measure_contours(
        &(cc_contour){.points = placed->points, .count = placed->count}, 1, cc_affine_translate(0, 0));
    placed->is_open |= extent.min.x == extent.max.x || extent.min.y == extent.max.y;
    *top = floor(extent.min.y);
    *bottom = floor(extent.max.y);
}

// Adds `kinds` to the `pixels` that `row` covers, eight at a time. CC_ONE_WAY is omitted where `above` is
// covered.
static void add_row(uint8_t *restrict pixels, const uint8_t *restrict row, const uint8_t *restrict above,
                    int32_t width, uint8_t kinds) {
    const uint64_t every_byte = 0x0101010101010101u;
    int32_t x = 0;
    for (; x + 8 <= width; x += 8) {
        uint64_t words[3];
        memcpy(&words[0], pixels + x, 8);
        memcpy(&words[1], row + x, 8);
        memcpy(&words[2], above + x, 8);
        words[0] |= words[1] & kinds * every_byte & ~(words[2] & CC_ONE_WAY * every_byte);
        memcpy(pixels + x, &words[0], 8);
    }
    for (; x < width; x++)
        pixels[x] |= row[x] & kinds & (uint8_t)~(above[x] & CC_ONE_WAY);
}

void cc_rasterize_contour(const cc_pixel_buffer *buffer, const cc_contour *contour, cc_affine placement,
                          cc_point limit, uint8_t kinds) {
    g_autofree cc_point *points = g_new(cc_point, contour->count);
    g_autofree crossing *crossings = g_new(crossing, contour->count);
    g_autofree uint8_t *rows = g_malloc(2 * (size_t)buffer->w);
    placed_contour placed = {
        points, contour->count, contour->is_open, crossings, {floor(limit.x + 0.5), floor(limit.y + 0.5)}};
    double top = 0;
    double bottom = 0;
    transform_points(&placed, contour, placement, &top, &bottom);
    const int32_t first = (int32_t)CLAMP(top - (top == placed.limit.y), buffer->top, buffer->top + buffer->h);
    const int32_t last = (int32_t)CLAMP(bottom, buffer->top - 1, buffer->top + buffer->h - 1);
    for (int32_t y = first - 1; y <= last; y++) {
        uint8_t *row = rows + (y & 1) * buffer->w;
        rasterize_row(buffer, &placed, y, row);
        if (y >= first)
            add_row(buffer->pixels + (size_t)(y - buffer->top) * (size_t)buffer->w, row,
                    rows + (~y & 1) * buffer->w, buffer->w, kinds);
    }
}
