// The clipcheck adapter for the binary space partition.
#include "clipcheck.h"

static cc_effort total_effort;
#define BSP_COUNT(work) total_effort.work++

#include "bsp.c"

static bsp world;

static bsp_box convert_bounds(const cc_bounds *bounds) {
    return (bsp_box){{bounds->left, bounds->top}, {bounds->right, bounds->bottom}};
}

static void open_tree(cc_i32 cell_w, cc_i32 cell_h) {
    (void)cell_w;
    (void)cell_h;
    memset(&world, 1, sizeof world); // bsp_init must not rely on zeroed memory
    bsp_init(&world);
}

static void set_proxy(const cc_proxy *proxy) {
    const bsp_box box = convert_bounds(&proxy->bounds);
    bsp_place(&world, proxy->id, &box);
}

static void remove_proxy(cc_u32 id) {
    bsp_remove(&world, id);
}

static void rebuild_tree(void) {
    bsp_rebuild(&world);
}

static void forward_id(void *found, unsigned id) {
    (*(cc_found *)found)(id);
}

static void query_box(const cc_bounds *bounds, cc_found found) {
    const bsp_box box = convert_bounds(bounds);
    bsp_query(&world, &box, forward_id, &found);
}

static void forward_pair(void *found, unsigned a, unsigned b) {
    (*(cc_found_pair *)found)(a, b);
}

static void report_pairs(cc_found_pair found) {
    bsp_pairs(&world, forward_pair, &found);
}

static cc_u32 count_live_entries(void) {
    return (cc_u32)world.proxy_count + world.node_count;
}

static void get_effort(cc_effort *total) {
    *total = total_effort;
}

const cc_partitioner clipcheck_partitioner = {
    .limits = {.proxies = BSP_MAX_PROXIES, .fractions = 1},
    .open = open_tree,
    .insert = set_proxy,
    .move = set_proxy,
    .remove = remove_proxy,
    .refresh = rebuild_tree,
    .query = query_box,
    .pairs = report_pairs,
    .live = count_live_entries,
    .effort = get_effort,
};
