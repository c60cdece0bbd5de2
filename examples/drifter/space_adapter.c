// The clipcheck adapter for Drifter's spatial hash.
#include "clipcheck.h"

#include "drifter.h"

static Rect convert_bounds(const cc_bounds *box) {
    return (Rect){box->left, box->top, box->right - box->left, box->bottom - box->top};
}

static void insert_proxy(const cc_proxy *proxy) {
    space_add((int)proxy->id, convert_bounds(&proxy->bounds));
}

static void move_proxy(const cc_proxy *proxy) {
    space_move((int)proxy->id, convert_bounds(&proxy->bounds));
}

static void remove_proxy(cc_u32 id) {
    space_remove((int)id);
}

static void query_box(const cc_bounds *box, cc_found found) {
    space_query(convert_bounds(box), found);
}

static cc_u32 count_buckets(void) {
    return (cc_u32)space_buckets;
}

const cc_partitioner clipcheck_partitioner = {
    .limits = {.proxies = MAX_SPRITES, .area = {-4096, -4096, 4096, 4096}, .max_size = 128, .cell = 32},
    .insert = insert_proxy,
    .move = move_proxy,
    .remove = remove_proxy,
    .query = query_box,
    .live = count_buckets,
};
