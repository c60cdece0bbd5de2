// The clipcheck adapter for a Chipmunk2D spatial index: the bounding box tree, or the spatial hash if
// USE_HASH is defined. It uses only Chipmunk2D's public header.
#include "clipcheck.h"

#include <chipmunk/chipmunk.h>

enum { MAX_PROXIES = 1024, HASH_BUCKETS = 1000 };

static cpSpatialIndex *spatial_index;
static const cc_proxy *proxies[MAX_PROXIES];

static cpBB convert_bounds(const cc_bounds *box) {
    return cpBBNew(box->left, box->top, box->right, box->bottom);
}

static cpBB get_proxy_bounds(void *proxy) {
    return convert_bounds(&((const cc_proxy *)proxy)->bounds);
}

static void open_index(cc_i32 cell_w, cc_i32 cell_h) {
#ifdef USE_HASH
    spatial_index = cpSpaceHashNew(cpfmax(cell_w, cell_h), HASH_BUCKETS, get_proxy_bounds, NULL);
#else
    (void)cell_w;
    (void)cell_h;
    spatial_index = cpBBTreeNew(get_proxy_bounds, NULL);
#endif
}

static void close_index(void) {
    cpSpatialIndexFree(spatial_index);
}

static void insert_proxy(const cc_proxy *proxy) {
    proxies[proxy->id] = proxy;
    cpSpatialIndexInsert(spatial_index, (void *)proxy, proxy->id);
}

static void move_proxy(const cc_proxy *proxy) {
    cpSpatialIndexReindexObject(spatial_index, (void *)proxy, proxy->id);
}

static void remove_proxy(cc_u32 id) {
    cpSpatialIndexRemove(spatial_index, (void *)proxies[id], id);
}

static cpCollisionID forward_id(void *query_object, void *proxy, cpCollisionID id, void *found) {
    (void)query_object;
    (*(cc_found *)found)(((const cc_proxy *)proxy)->id);
    return id;
}

static void query_box(const cc_bounds *box, cc_found found) {
    cpSpatialIndexQuery(spatial_index, NULL, convert_bounds(box), forward_id, &found);
}

static cpCollisionID forward_pair(void *a, void *b, cpCollisionID id, void *found) {
    (*(cc_found_pair *)found)(((const cc_proxy *)a)->id, ((const cc_proxy *)b)->id);
    return id;
}

static void report_pairs(cc_found_pair found) {
    cpSpatialIndexReindexQuery(spatial_index, forward_pair, &found);
}

static cc_u32 count_proxies(void) {
    return (cc_u32)cpSpatialIndexCount(spatial_index);
}

const cc_partitioner clipcheck_partitioner = {
#ifdef USE_HASH
    // The hash visits every cell that a box covers, so the area is limited to the size of a typical level.
    .limits = {.proxies = MAX_PROXIES, .fractions = 1, .area = {-4096, -4096, 4096, 4096}, .cell = 32},
#else
    .limits = {.proxies = MAX_PROXIES, .fractions = 1},
#endif
    .touching = 1,
    .open = open_index,
    .close = close_index,
    .insert = insert_proxy,
    .move = move_proxy,
    .remove = remove_proxy,
    .query = query_box,
    .pairs = report_pairs,
    .live = count_proxies,
};
