// Flood fill of the air. An empty cell is filled in one step; a cell with solid pixels is filled per pixel.
#include "oracles/flood_fill.h"

#include "sim/process/fault_handler.h"

typedef enum cell_state { UNVISITED, EMPTY, MIXED } cell_state;

struct cc_flood_fill {
    cc_pixels pixels;
    uint8_t *cells;    // a cell_state per cell, including a one-cell border around the level
    GHashTable *mixed; // cell index -> one byte per pixel, nonzero if reached
    GArray *pending;   // stack of reached rectangles whose neighbours are unvisited
};

typedef struct pixel_location {
    int32_t cell, pixel;
    cc_rect cell_rect, pixel_rect;
} pixel_location;

static int32_t normalize_coordinate(int32_t value, int32_t size, int32_t tile, bool wraps) {
    return wraps ? (value % size + size) % size : CLAMP(value, -tile, size + tile - 1);
}

static pixel_location locate_pixel(const cc_flood_fill *fill, int32_t x, int32_t y) {
    const cc_pixels *pixels = &fill->pixels;
    const int32_t w = pixels->level->tile_w;
    const int32_t h = pixels->level->tile_h;
    x = normalize_coordinate(x, pixels->width, w, pixels->edges[CC_SIDE_LEFT] == CC_EDGE_WRAP);
    y = normalize_coordinate(y, pixels->height, h, pixels->edges[CC_SIDE_TOP] == CC_EDGE_WRAP);
    const int32_t col = (x + w) / w;
    const int32_t row = (y + h) / h;
    return (pixel_location){row * (pixels->level->cols + 2) + col,
                            (y + h) % h * w + (x + w) % w,
                            {(col - 1) * w, (row - 1) * h, col * w, row * h},
                            {x, y, x + 1, y + 1}};
}

// Visits the pixel (x, y). Returns true if its cell has no solid pixel.
static bool visit_pixel(cc_flood_fill *fill, int32_t x, int32_t y) {
    const pixel_location location = locate_pixel(fill, x, y);
    uint8_t *state = &fill->cells[location.cell];
    if (*state == UNVISITED) {
        *state = cc_pixels_has_kind(&fill->pixels, location.cell_rect, CC_SOLID) ? MIXED : EMPTY;
        if (*state == EMPTY)
            g_array_append_val(fill->pending, location.cell_rect);
    }
    if (*state == EMPTY || cc_pixels_has_kind(&fill->pixels, location.pixel_rect, CC_SOLID))
        return *state == EMPTY;
    uint8_t *reached = g_hash_table_lookup(fill->mixed, GINT_TO_POINTER(location.cell));
    if (!reached) {
        reached = g_malloc0_n(fill->pixels.level->tile_w, fill->pixels.level->tile_h);
        g_hash_table_insert(fill->mixed, GINT_TO_POINTER(location.cell), reached);
    }
    if (!reached[location.pixel])
        g_array_append_val(fill->pending, location.pixel_rect);
    reached[location.pixel] = true;
    return false;
}

// Visits `length` pixels from (x, y) in the direction (dx, dy). All the pixels must be in one cell.
static void visit_line(cc_flood_fill *fill, int32_t x, int32_t y, int32_t dx, int32_t dy, int32_t length) {
    for (int32_t i = 0; i < length && !visit_pixel(fill, x + i * dx, y + i * dy); i++) {
    }
}

cc_flood_fill *cc_flood_fill_new(const cc_pixels *pixels, int32_t x, int32_t y) {
    cc_flood_fill *fill = g_new0(cc_flood_fill, 1);
    fill->pixels = *pixels;
    fill->pixels.solid_count = 0;
    fill->cells = g_malloc0((size_t)(pixels->level->cols + 2) * (size_t)(pixels->level->rows + 2));
    fill->mixed = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    g_autoptr(GArray) pending = fill->pending = g_array_new(false, false, sizeof(cc_rect));
    visit_pixel(fill, x, y);
    while (pending->len) {
        const cc_rect from = g_array_index(pending, cc_rect, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        cc_watchdog_reset();
        visit_line(fill, from.left, from.top - 1, 1, 0, from.right - from.left);
        visit_line(fill, from.left, from.bottom, 1, 0, from.right - from.left);
        visit_line(fill, from.left - 1, from.top, 0, 1, from.bottom - from.top);
        visit_line(fill, from.right, from.top, 0, 1, from.bottom - from.top);
    }
    return fill;
}

void cc_flood_fill_free(cc_flood_fill *fill) {
    if (!fill)
        return;
    g_free(fill->cells);
    g_hash_table_unref(fill->mixed);
    g_free(fill);
}

bool cc_flood_fill_contains(const cc_flood_fill *fill, int32_t x, int32_t y) {
    const pixel_location location = locate_pixel(fill, x, y);
    const uint8_t *reached = g_hash_table_lookup(fill->mixed, GINT_TO_POINTER(location.cell));
    return fill->cells[location.cell] == EMPTY || (reached && reached[location.pixel]);
}
