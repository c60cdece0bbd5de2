// Converts a clipcheck level to a box_world. Kinds that cover a full tile go in the tile table. The rest of
// each mask is decomposed into rectangles, which become static proxies.
#include "clipcheck.h"

#include "world.h"

#include <stdlib.h>

enum { MAX_PROXY_BYTES = 60 << 20 };

// The proxies of the most recent cell with a given tile id. The next cell with that id copies them.
typedef struct tile_proxies {
    cc_i32 count; // -1 until computed
    cc_i32 col, row;
    const box_proxy *first;
} tile_proxies;

// Allocates zeroed memory that no step writes, so snapshots exclude it.
static void *allocate_constant_array(cc_size count, cc_size size) {
    void *memory = calloc(count, size);
    cc_constant(memory, count * size);
    return memory;
}

static cc_u8 convert_kinds(cc_u32 kinds) {
    return (kinds & (CC_GROUND | CC_WALL) ? BOX_SOLID : 0) | (kinds & CC_ONE_WAY ? BOX_ONE_WAY : 0) |
           (kinds & CC_LADDER ? BOX_LADDER : 0) | (kinds & CC_HAZARD ? BOX_HAZARD : 0) |
           (kinds & CC_GOAL ? BOX_GOAL : 0);
}

// Returns the exclusive end of the run of equal pixels that contains `x`.
static cc_i32 find_run_end(const cc_level *level, const cc_u8 *row, cc_i32 x) {
    const cc_u8 kinds = row[x];
    while (x < level->tile_w && row[x] == kinds)
        x++;
    return x;
}

// Returns whether row `y` has a run with the same extent and kinds as the top row of `run`.
static cc_i32 has_identical_run(const cc_level *level, const cc_tile *tile, box_shape run, cc_i32 y) {
    if (y < 0 || y >= level->tile_h)
        return 0;
    const cc_u8 *row = tile->pixels + y * level->tile_w;
    const cc_u8 kinds = tile->pixels[run.top * level->tile_w + run.left];
    return row[run.left] == kinds && (!run.left || row[run.left - 1] != kinds) &&
           find_run_end(level, row, run.left) == run.right;
}

// Returns the number of rectangles in `tile`, and writes them to `proxies` unless it is null.
static cc_i32 decompose_tile(const cc_level *level, const cc_tile *tile, box_proxy *proxies) {
    cc_i32 count = 0;
    for (cc_i32 y = 0; tile->kinds != tile->full && y < level->tile_h; y++) {
        const cc_u8 *row = tile->pixels + y * level->tile_w;
        for (cc_i32 x = 0; x < level->tile_w;) {
            box_shape run = {x, y, find_run_end(level, row, x), y + 1};
            const cc_u8 kinds = convert_kinds(row[x] & ~tile->full);
            x = run.right;
            if (!kinds || has_identical_run(level, tile, run, y - 1))
                continue;
            while (has_identical_run(level, tile, run, run.bottom))
                run.bottom++;
            if (proxies)
                proxies[count] = (box_proxy){run, kinds, .is_static = 1};
            count++;
        }
    }
    return count;
}

static cc_size count_proxies(const box_world *world, const cc_level *level, tile_proxies *proxies_by_tile) {
    cc_size count = 0;
    for (const box_layer *layer = world->layers; layer < world->layers + world->layer_count; layer++) {
        for (cc_i32 cell = 0; box_layer_is_geometry(layer) && cell < world->cols * world->rows; cell++) {
            tile_proxies *tile = &proxies_by_tile[layer->tiles[cell]];
            if (tile->count < 0)
                tile->count = decompose_tile(level, &level->tiles[layer->tiles[cell]], 0);
            count += (cc_size)tile->count;
        }
    }
    return count;
}

// Copies the proxies of `tile` to `next`, translated to (col, row). Returns the next free proxy.
static box_proxy *add_cell_proxies(box_world *world, tile_proxies *tile, cc_i32 col, cc_i32 row,
                                   box_proxy *next) {
    const cc_i32 dx = (col - tile->col) * world->tile_w;
    const cc_i32 dy = (row - tile->row) * world->tile_h;
    for (cc_i32 i = 0; i < tile->count; i++) {
        const box_shape source = tile->first[i].shape;
        next[i] = tile->first[i];
        next[i].shape = (box_shape){source.left + dx, source.top + dy, source.right + dx, source.bottom + dy};
        box_world_add(world, &next[i]);
    }
    *tile = (tile_proxies){tile->count, col, row, next};
    return next + tile->count;
}

static const char *import_shapes(box_world *world, const cc_level *level) {
    const cc_i32 cells = world->cols * world->rows;
    tile_proxies *proxies_by_tile =
        allocate_constant_array((cc_size)level->tile_count, sizeof *proxies_by_tile);
    for (cc_i32 id = 0; id < level->tile_count; id++)
        proxies_by_tile[id].count = -1;
    const cc_size count = count_proxies(world, level, proxies_by_tile);
    if (!count)
        return 0;
    if (count * sizeof(box_proxy) + (cc_size)cells * sizeof *world->proxies > MAX_PROXY_BYTES)
        return "its shapes need over 60 MB of static proxies; check a part of it";
    world->proxies = allocate_constant_array((cc_size)cells, sizeof *world->proxies);
    box_proxy *next = allocate_constant_array(count, sizeof *next);
    for (const box_layer *layer = world->layers; layer < world->layers + world->layer_count; layer++) {
        for (cc_i32 cell = 0; box_layer_is_geometry(layer) && cell < cells; cell++) {
            tile_proxies *tile = &proxies_by_tile[layer->tiles[cell]];
            if (tile->count && !tile->first) {
                decompose_tile(level, &level->tiles[layer->tiles[cell]], next);
                tile->first = next;
            }
            if (tile->count)
                next = add_cell_proxies(world, tile, cell % world->cols, cell / world->cols, next);
        }
    }
    return 0;
}

// Returns 0, or an error message if the level is unsupported.
static const char *import_level(box_world *world, const cc_level *level) {
    box_layer *layers = allocate_constant_array((cc_size)level->layer_count, sizeof *layers);
    for (cc_i32 i = 0; i < level->layer_count; i++)
        layers[i] = (box_layer){level->layers[i].cells, level->layers[i].collidable};
    cc_u8 *tile_kinds = allocate_constant_array((cc_size)level->tile_count, 1);
    for (cc_i32 id = 0; id < level->tile_count; id++)
        tile_kinds[id] = convert_kinds(level->tiles[id].full);
    *world = (box_world){
        level->cols, level->rows, level->tile_w, level->tile_h, 0, layers, level->layer_count, tile_kinds, 0};
    for (cc_i32 side = 0; side < CC_SIDES; side++) {
        if (level->edges[side] == CC_EDGE_WRAP)
            return "wrapping edges are not supported";
        world->closed_sides |= level->edges[side] == CC_EDGE_OPEN ? 0 : 1u << side;
    }
    return import_shapes(world, level);
}
