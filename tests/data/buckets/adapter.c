// A typical spatial hash: integer coordinates, heap-allocated cells and collision groups.
// The environment variable FAULT selects an injected fault, so that all tests share one build.
#include "clipcheck.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef POOL
#define POOL CC_POOL_EXACT
#endif
#ifndef TOUCHING
#define TOUCHING 0
#endif

enum { PROXIES = 40, SIDE = 32, CELL = 32, EXTENT = SIDE * CELL / 2 };

typedef struct cell {
    unsigned long long members;
} cell;

static cell *cells[SIDE][SIDE];
static cc_proxy proxies[PROXIES];
static cc_bounds indexed_bounds[PROXIES];
static unsigned long long present;
static cc_u32 cell_count, count, moves;
static cc_i32 was_refused;
static const char *fault;

static int has_fault(const char *name) {
    return fault && strcmp(fault, name) == 0;
}

static int get_cell_index(float px) {
    return ((int)px + EXTENT) / CELL;
}

static void set_membership(cc_u32 id, int member) {
    const cc_bounds *box = &indexed_bounds[id];
    const int last_col = get_cell_index(box->right - (has_fault("short-span") ? 2 : 0));
    for (int row = get_cell_index(box->top); row <= get_cell_index(box->bottom); row++) {
        for (int col = get_cell_index(box->left); col <= last_col; col++) {
            cell **at = &cells[row][col];
            if (!*at) {
                *at = calloc(1, sizeof **at);
                cell_count++;
            }
            (*at)->members = member ? (*at)->members | 1ull << id : (*at)->members & ~(1ull << id);
            if (!(*at)->members && !has_fault("keeps-cells")) {
                free(*at);
                *at = NULL;
                cell_count--;
            }
        }
    }
}

static void open_hash(cc_i32 cell_w, cc_i32 cell_h) {
    cc_always(cell_w == CELL && cell_h == CELL, "the fixed cell size is the one has_queried for");
    fault = getenv("FAULT");
}

static void insert(const cc_proxy *proxy) {
    was_refused =
        has_fault("no-room") || ((has_fault("small") || has_fault("leaks-on-refusal")) && count == 3);
    cell_count += was_refused && has_fault("leaks-on-refusal");
    if (was_refused || (has_fault("drops-last") && count == PROXIES - 1))
        return;
    count++;
    present |= 1ull << proxy->id;
    proxies[proxy->id] = *proxy;
    indexed_bounds[proxy->id] = proxy->bounds;
    set_membership(proxy->id, 1);
}

static void move(const cc_proxy *proxy) {
    const cc_bounds *old = &indexed_bounds[proxy->id];
    was_refused = 0;
    moves++;
    proxies[proxy->id] = *proxy;
    if (has_fault("crashes"))
        abort();
    for (volatile int forever = has_fault("hangs"); forever;) {
    }
    cc_always(!has_fault("claims"), "the hash is sound");
    if (has_fault("not-refiled") ||
        (has_fault("refiled-by-corner") && get_cell_index(old->left) == get_cell_index(proxy->bounds.left) &&
         get_cell_index(old->top) == get_cell_index(proxy->bounds.top)))
        return;
    set_membership(proxy->id, 0);
    indexed_bounds[proxy->id] = proxy->bounds;
    set_membership(proxy->id, 1);
}

static void remove_proxy(cc_u32 id) {
    count--;
    present &= ~(1ull << id);
    if (!has_fault("not-removed"))
        set_membership(id, 0);
}

static unsigned long long find_candidates(const cc_bounds *box) {
    unsigned long long members = 0;
    for (int row = get_cell_index(box->top); row <= get_cell_index(box->bottom); row++)
        for (int col = get_cell_index(box->left); col <= get_cell_index(box->right); col++)
            members |= cells[row][col] ? cells[row][col]->members : 0;
    return members;
}

static void query(const cc_bounds *box, cc_found found) {
    static int has_queried;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    for (unsigned long long left = find_candidates(box); left; left &= left - 1) {
        const cc_u32 id = (cc_u32)__builtin_ctzll(left);
        if (!has_fault("strict") || proxies[id].bounds.left < box->right)
            found(id);
        for (long repeats = has_fault("reads-clock") && !has_queried ? now.tv_nsec / 100 % 100000 : 0;
             repeats; repeats--)
            found(id);
    }
    has_queried = 1;
}

static cc_i32 collide(const cc_proxy *a, const cc_proxy *b) {
    if (a->group != b->group && has_fault("group-rejects-all"))
        return 0;
    const cc_u32 flags = a->group == b->group || has_fault("ignores-groups") ? a->flags & b->flags : 0;
    return a->id != b->id && (flags | (a->lone & b->lone));
}

static void list_pairs(cc_found_pair found) {
    for (cc_u32 a = 0; a < PROXIES; a++) {
        for (unsigned long long left = present >> a & 1 ? find_candidates(&indexed_bounds[a]) : 0; left;
             left &= left - 1) {
            const cc_u32 b = (cc_u32)__builtin_ctzll(left);
            if ((a < b || has_fault("both-ways")) && collide(&proxies[a], &proxies[b]))
                found(a, b);
        }
    }
}

static cc_i32 is_refused(void) {
    return was_refused;
}

static cc_u32 count_live_cells(void) {
    return cell_count + (has_fault("remembers") && count ? moves : 0);
}

const cc_partitioner clipcheck_partitioner = {
    .limits = {.proxies = PROXIES, .area = {-EXTENT, -EXTENT, EXTENT - 1, EXTENT - 1}, .cell = CELL},
    .touching = TOUCHING,
    .pool = POOL,
    .filter = {.groups = 3, .flag_bits = 4, .lone_bits = 2, .collide = collide},
    .open = open_hash,
    .insert = insert,
    .move = move,
    .remove = remove_proxy,
    .refused = is_refused,
    .query = query,
    .pairs = list_pairs,
    .live = count_live_cells,
};
