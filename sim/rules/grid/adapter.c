// The clipcheck adapter for the grid.
#include "clipcheck.h"

static cc_effort total_effort;
#define GRID_COUNT(work) total_effort.work++

#include "grid.c"

static grid world;

static grid_box convert_bounds(const cc_bounds *bounds) {
    return (grid_box){bounds->left, bounds->top, bounds->right, bounds->bottom};
}

static void open_grid(cc_i32 cell_w, cc_i32 cell_h) {
    memset(&world, 0xA5, sizeof world); // grid_init must not rely on zeroed memory
    grid_init(&world, (float)cell_w, (float)cell_h);
}

static void insert_proxy(const cc_proxy *proxy) {
    const grid_box box = convert_bounds(&proxy->bounds);
    grid_insert(&world, proxy->id, &box);
}

static void move_proxy(const cc_proxy *proxy) {
    const grid_box box = convert_bounds(&proxy->bounds);
    grid_move(&world, proxy->id, &box);
}

static void remove_proxy(cc_u32 id) {
    grid_remove(&world, id);
}

static void forward_id(void *found, unsigned id) {
    (*(cc_found *)found)(id);
}

static void query_box(const cc_bounds *bounds, cc_found found) {
    const grid_box box = convert_bounds(bounds);
    grid_query(&world, &box, forward_id, &found);
}

static void forward_pair(void *found, unsigned a, unsigned b) {
    (*(cc_found_pair *)found)(a, b);
}

static void report_pairs(cc_found_pair found) {
    grid_pairs(&world, forward_pair, &found);
}

static cc_u32 count_live_entries(void) {
    return world.live_entries;
}

static void get_effort(cc_effort *total) {
    *total = total_effort;
}

const cc_partitioner clipcheck_partitioner = {
    .limits = {.proxies = GRID_MAX_PROXIES, .fractions = 1},
    .open = open_grid,
    .insert = insert_proxy,
    .move = move_proxy,
    .remove = remove_proxy,
    .query = query_box,
    .pairs = report_pairs,
    .live = count_live_entries,
    .effort = get_effort,
};
