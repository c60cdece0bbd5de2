/* A world of tile layers and static shapes, with four side-effect-free queries.

   Every collidable layer is geometry, whatever its index or name. Full tiles get no proxies: a query
   reads the cells that it covers. Touching is not overlapping, at any distance from the origin. */
#ifndef BOX_WORLD_H
#define BOX_WORLD_H

#ifndef BOX_PROFILE_CELL
#define BOX_PROFILE_CELL(col, row) /* profiling hook, called before a cell is read */
#endif

#define BOX_SETTLE_TILES 4

enum box_kind { BOX_SOLID = 1, BOX_ONE_WAY = 2, BOX_LADDER = 4, BOX_HAZARD = 8, BOX_GOAL = 16 };
enum box_side { BOX_SIDE_LEFT = 1, BOX_SIDE_RIGHT = 2, BOX_SIDE_TOP = 4, BOX_SIDE_BOTTOM = 8 };

typedef struct box_rect {
    float left, top, right, bottom;
} box_rect;

/* In integer pixels. `right` and `bottom` are exclusive. */
typedef struct box_shape {
    int left, top, right, bottom;
} box_shape;

/* A shape that is not tile-aligned, clipped to one cell. Only a static proxy is geometry. */
typedef struct box_proxy {
    box_shape shape;
    unsigned char kinds, is_static;
    const struct box_proxy *next; /* in the cell's list */
} box_proxy;

typedef struct box_layer {
    const unsigned short *tiles; /* row by row */
    int collidable;
} box_layer;

typedef struct box_world {
    int cols, rows, tile_w, tile_h;
    unsigned closed_sides; /* box_side bits; everything beyond them is solid */
    const box_layer *layers;
    int layer_count;
    const unsigned char *tile_kinds; /* by tile id: the kinds that cover the full tile */
    const box_proxy **proxies;       /* a list for each cell, or null if the world has none */
} box_world;

int box_layer_is_geometry(const box_layer *layer);

/* `proxy` is linked in, not copied, so it must stay at this address. */
void box_world_add(box_world *world, box_proxy *proxy);

int box_is_solid_at(const box_world *world, float x, float y);

/* Returns whether `box` overlaps anything of `kinds`. box_is_blocked tests BOX_SOLID. */
int box_overlaps_kinds(const box_world *world, box_rect box, unsigned kinds);
int box_is_blocked(const box_world *world, box_rect box);

/* Calls `found` for each tile, static shape and closed side of `kinds` that `box` overlaps. Stops and
   returns 1 as soon as `found` returns nonzero. */
typedef int (*box_shape_callback)(void *context, box_shape shape);
int box_query_box(const box_world *world, box_rect box, unsigned kinds, box_shape_callback found,
                  void *context);

/* Moves `box` up one tile at a time until it is not blocked. Returns 0 and leaves `box` unchanged if
   BOX_SETTLE_TILES tiles are not enough. */
__attribute__((warn_unused_result)) int box_lift_out(const box_world *world, box_rect *box);

#endif
