/* The queries. Each converts its box to integer pixels first, so no later step has rounding error. */
#include "world.h"

#define FAR_PX (1 << 30)
#define MAX_COORDINATE_PX 5e8f /* coordinates are clamped to this magnitude */

int box_layer_is_geometry(const box_layer *layer) {
    return layer->collidable;
}

void box_world_add(box_world *world, box_proxy *proxy) {
    const int col = proxy->shape.left / world->tile_w;
    const int row = proxy->shape.top / world->tile_h;
    proxy->next = world->proxies[row * world->cols + col];
    world->proxies[row * world->cols + col] = proxy;
}

static int clamp_int(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

static int floor_to_pixel(float coordinate) {
    const int truncated = (int)(coordinate <= -MAX_COORDINATE_PX ? -MAX_COORDINATE_PX
                                : coordinate < MAX_COORDINATE_PX ? coordinate
                                                                 : MAX_COORDINATE_PX);
    return (float)truncated > coordinate ? truncated - 1 : truncated;
}

/* Returns the last pixel before a right or bottom edge. Subtracting an epsilon is not enough: any
   epsilon is lost to rounding once `edge` is large. */
static int get_last_pixel(float edge) {
    return floor_to_pixel(edge) - ((float)floor_to_pixel(edge) == edge);
}

static int is_overlapping(box_shape a, box_shape b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static int visit_sides(const box_world *world, box_shape area, box_shape_callback found, void *context) {
    const box_shape outside[] = {{-FAR_PX, -FAR_PX, 0, FAR_PX},
                                 {world->cols * world->tile_w, -FAR_PX, FAR_PX, FAR_PX},
                                 {-FAR_PX, -FAR_PX, FAR_PX, 0},
                                 {-FAR_PX, world->rows * world->tile_h, FAR_PX, FAR_PX}};
    for (int side = 0; side < 4; side++)
        if (world->closed_sides >> side & 1 && is_overlapping(area, outside[side]) &&
            found(context, outside[side]))
            return 1;
    return 0;
}

static int visit_cell(const box_world *world, int col, int row, box_shape area, unsigned kinds,
                      box_shape_callback found, void *context) {
    const int cell = row * world->cols + col;
    const box_shape cell_shape = {col * world->tile_w, row * world->tile_h, (col + 1) * world->tile_w,
                                  (row + 1) * world->tile_h};
    BOX_PROFILE_CELL(col, row);
    for (const box_layer *layer = world->layers; layer < world->layers + world->layer_count; layer++)
        if (box_layer_is_geometry(layer) && world->tile_kinds[layer->tiles[cell]] & kinds)
            return found(context, cell_shape);
    for (const box_proxy *proxy = world->proxies ? world->proxies[cell] : 0; proxy; proxy = proxy->next)
        if (proxy->is_static && proxy->kinds & kinds && is_overlapping(area, proxy->shape) &&
            found(context, proxy->shape))
            return 1;
    return 0;
}

static int visit_area(const box_world *world, box_shape area, unsigned kinds, box_shape_callback found,
                      void *context) {
    const int width = world->cols * world->tile_w;
    const int height = world->rows * world->tile_h;
    if (area.left < 0 || area.top < 0 || area.right > width || area.bottom > height) {
        if (kinds & BOX_SOLID && visit_sides(world, area, found, context))
            return 1;
        area = (box_shape){clamp_int(area.left, 0, width), clamp_int(area.top, 0, height),
                           clamp_int(area.right, 0, width), clamp_int(area.bottom, 0, height)};
    }
    if (area.left >= area.right || area.top >= area.bottom)
        return 0;
    const int first_col = area.left / world->tile_w;
    for (int row = area.top / world->tile_h; row * world->tile_h < area.bottom; row++)
        for (int col = first_col; col * world->tile_w < area.right; col++)
            if (visit_cell(world, col, row, area, kinds, found, context))
                return 1;
    return 0;
}

static int stop_at_first(void *context, box_shape shape) {
    (void)context, (void)shape;
    return 1;
}

int box_is_solid_at(const box_world *world, float x, float y) {
    const box_shape pixel = {floor_to_pixel(x), floor_to_pixel(y), floor_to_pixel(x) + 1,
                             floor_to_pixel(y) + 1};
    return visit_area(world, pixel, BOX_SOLID, stop_at_first, 0);
}

int box_query_box(const box_world *world, box_rect box, unsigned kinds, box_shape_callback found,
                  void *context) {
    const box_shape area = {floor_to_pixel(box.left), floor_to_pixel(box.top), get_last_pixel(box.right) + 1,
                            get_last_pixel(box.bottom) + 1};
    return visit_area(world, area, kinds, found, context);
}

int box_overlaps_kinds(const box_world *world, box_rect box, unsigned kinds) {
    return box_query_box(world, box, kinds, stop_at_first, 0);
}

int box_is_blocked(const box_world *world, box_rect box) {
    return box_overlaps_kinds(world, box, BOX_SOLID);
}

int box_lift_out(const box_world *world, box_rect *box) {
    for (int tiles = 0; tiles <= BOX_SETTLE_TILES; tiles++) {
        const float lift = (float)(tiles * world->tile_h);
        const box_rect lifted = {box->left, box->top - lift, box->right, box->bottom - lift};
        if (!box_is_blocked(world, lifted)) {
            *box = lifted;
            return 1;
        }
    }
    return 0;
}
