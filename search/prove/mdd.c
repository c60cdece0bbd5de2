// Reduced ordered multi-valued decision diagrams. Nodes are immutable and hash-consed in a shared unique
// table; each process has its own operation cache.
#include "search/prove/mdd.h"

#include "sim/process/workers.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKET_BITS = 20, CACHE_BITS = 17, NO_CELL = 1 << 16, BIAS = 128 };

static_assert(BIAS - CC_MAX_ROOM_SIDE > 0, "a cell offset must fit in the 8 bits that encode_cell gives it");

typedef enum operation { INTERSECT = 1, UNION, SUBTRACT, TRANSLATE, PROJECT, CONSTRAIN, CONTAINS } operation;

typedef struct node {
    uint32_t next; // next node in the hash chain
    uint32_t cell;
    cc_map_set children[]; // one child node per tile
} node;

typedef struct cache_entry {
    uint32_t operation, a, b;
    cc_map_set result;
} cache_entry;

typedef struct unique_table {
    _Atomic uint32_t count;
    _Atomic bool overflowed;
    alignas(64) _Atomic uint32_t buckets[1 << BUCKET_BITS];
    uint32_t words[];
} unique_table;

struct cc_mdd {
    uint32_t tile_count, capacity;
    uint32_t cube_count; // number of containment tests so far; part of their cache key
    size_t size;
    unique_table *shared;
    cache_entry cache[1 << CACHE_BITS];
};

static node *get_node(const cc_mdd *self, cc_map_set maps) {
    return (node *)&self->shared->words[(size_t)maps * (self->tile_count + 2)];
}

cc_mdd *cc_mdd_new(uint32_t tile_count, size_t size, GError **error) {
    g_assert(tile_count >= 1 && tile_count <= CC_MAX_PROOF_TILES);
    const size_t node_size = sizeof(node) + tile_count * sizeof(cc_map_set);
    g_autofree cc_mdd *self = g_new0(cc_mdd, 1);
    self->tile_count = tile_count;
    self->capacity = (uint32_t)CLAMP(size / node_size, 2, INT32_MAX);
    self->size = sizeof(unique_table) + self->capacity * node_size;
    self->shared = cc_shared_pages_new(self->size, error);
    if (!self->shared)
        return nullptr;
    self->shared->count = 2;
    get_node(self, CC_NO_MAPS)->cell = get_node(self, CC_ALL_MAPS)->cell = NO_CELL;
    return g_steal_pointer(&self);
}

void cc_mdd_free(cc_mdd *mdd) {
    if (mdd)
        cc_pages_free(mdd->shared, mdd->size);
    g_free(mdd);
}

bool cc_mdd_is_nearly_full(const cc_mdd *mdd) {
    return mdd->shared->count > mdd->capacity / 4 * 3;
}

bool cc_mdd_has_overflowed(const cc_mdd *mdd) {
    return mdd->shared->overflowed;
}

static uint64_t mix_hash(uint64_t hash, uint64_t value) {
    return (hash ^ value ^ hash >> 32) * 0x9E3779B97F4A7C15u;
}

static cc_map_set make_node(cc_mdd *self, uint32_t cell, const cc_map_set *children) {
    const size_t size = self->tile_count * sizeof *children;
    uint64_t hash = cell;
    bool differ = false;
    for (uint32_t tile = 0; tile < self->tile_count; tile++) {
        hash = mix_hash(hash, children[tile]);
        differ |= children[tile] != children[0];
    }
    if (!differ)
        return children[0];
    _Atomic uint32_t *bucket = &self->shared->buckets[hash >> (64 - BUCKET_BITS)];
    uint32_t first = *bucket;
    cc_map_set created = CC_NO_MAPS;
    do {
        for (cc_map_set other = first; other; other = get_node(self, other)->next)
            if (get_node(self, other)->cell == cell &&
                !memcmp(get_node(self, other)->children, children, size))
                return other;
        if (!created)
            created = self->shared->overflowed ? self->capacity : self->shared->count++;
        if (created >= self->capacity) {
            self->shared->overflowed = true;
            return CC_NO_MAPS;
        }
        *get_node(self, created) = (node){first, cell};
        memcpy(get_node(self, created)->children, children, size);
    } while (!atomic_compare_exchange_weak(bucket, &first, created));
    return created;
}

static inline cache_entry *get_cache_slot(cc_mdd *self, uint32_t opcode, uint32_t a, uint32_t b) {
    return &self->cache[mix_hash(opcode * UINT64_C(0xBF58476D1CE4E5B9), (uint64_t)a << 32 | b) >>
                        (64 - CACHE_BITS)];
}

static inline bool is_cache_hit(const cache_entry *slot, uint32_t opcode, uint32_t a, uint32_t b) {
    return slot->operation == opcode && slot->a == a && slot->b == b;
}

static cc_map_set cache_result(cache_entry *slot, uint32_t opcode, uint32_t a, uint32_t b,
                               cc_map_set result) {
    *slot = (cache_entry){opcode, a, b, result};
    return result;
}

// Returns true and sets `*result` if the operation needs no recursion.
static inline bool is_terminal_case(operation opcode, cc_map_set a, cc_map_set b, cc_map_set *result) {
    if (opcode == SUBTRACT) {
        *result = b == CC_NO_MAPS ? a : CC_NO_MAPS;
        return a == CC_NO_MAPS || b <= CC_ALL_MAPS || a == b;
    }
    const cc_map_set low = MIN(a, b);
    *result = low == (opcode == INTERSECT ? CC_ALL_MAPS : CC_NO_MAPS) ? MAX(a, b) : low;
    return low <= CC_ALL_MAPS || a == b;
}

static cc_map_set apply_operation(cc_mdd *self, operation opcode, cc_map_set a, cc_map_set b) {
    cc_map_set result = CC_NO_MAPS;
    if (is_terminal_case(opcode, a, b, &result))
        return result;
    cache_entry *slot = get_cache_slot(self, opcode, a, b);
    if (is_cache_hit(slot, opcode, a, b))
        return slot->result;
    const node *left = get_node(self, a);
    const node *right = get_node(self, b);
    const uint32_t cell = MIN(left->cell, right->cell);
    cc_map_set children[CC_MAX_PROOF_TILES];
    for (uint32_t tile = 0, last_x = 0, last_y = 0; tile < self->tile_count; tile++) {
        const cc_map_set x = left->cell == cell ? left->children[tile] : a;
        const cc_map_set y = right->cell == cell ? right->children[tile] : b;
        if (!is_terminal_case(opcode, x, y, &children[tile]))
            children[tile] =
                x == last_x && y == last_y ? children[tile - 1] : apply_operation(self, opcode, x, y);
        last_x = x;
        last_y = y;
    }
    return cache_result(slot, opcode, a, b, make_node(self, cell, children));
}

cc_map_set cc_mdd_intersect(cc_mdd *mdd, cc_map_set a, cc_map_set b) {
    return apply_operation(mdd, INTERSECT, a, b);
}

cc_map_set cc_mdd_union(cc_mdd *mdd, cc_map_set a, cc_map_set b) {
    return apply_operation(mdd, UNION, a, b);
}

cc_map_set cc_mdd_subtract(cc_mdd *mdd, cc_map_set a, cc_map_set b) {
    return apply_operation(mdd, SUBTRACT, a, b);
}

static uint32_t encode_cell(int32_t col, int32_t row) {
    return (uint32_t)(row + BIAS) << 8 | (uint32_t)(col + BIAS);
}

static cc_cell_test decode_cell(const node *top) {
    return (cc_cell_test){(int32_t)(top->cell & 255) - BIAS, (int32_t)(top->cell >> 8) - BIAS, 0};
}

cc_map_set cc_mdd_constrain_cell(cc_mdd *mdd, cc_map_set maps, int32_t col, int32_t row, cc_tile_mask tiles) {
    const uint32_t opcode = encode_cell(col, row) << 8 | CONSTRAIN;
    cache_entry *slot = get_cache_slot(mdd, opcode, maps, tiles);
    if (is_cache_hit(slot, opcode, maps, tiles))
        return slot->result;
    cc_map_set children[CC_MAX_PROOF_TILES];
    for (uint32_t tile = 0; tile < mdd->tile_count; tile++)
        children[tile] = tiles >> tile & 1;
    const cc_map_set allowed = make_node(mdd, encode_cell(col, row), children);
    return cache_result(slot, opcode, maps, tiles, apply_operation(mdd, INTERSECT, maps, allowed));
}

cc_map_set cc_mdd_translate(cc_mdd *mdd, cc_map_set maps, int32_t col, int32_t row) {
    g_assert(abs(col) < CC_MAX_ROOM_SIDE && abs(row) < CC_MAX_ROOM_SIDE);
    const uint32_t shift = encode_cell(col, row) - encode_cell(0, 0);
    if (maps <= CC_ALL_MAPS || !shift)
        return maps;
    cache_entry *slot = get_cache_slot(mdd, TRANSLATE, maps, shift);
    if (is_cache_hit(slot, TRANSLATE, maps, shift))
        return slot->result;
    const node *top = get_node(mdd, maps);
    cc_map_set children[CC_MAX_PROOF_TILES];
    for (uint32_t tile = 0; tile < mdd->tile_count; tile++)
        children[tile] = cc_mdd_translate(mdd, top->children[tile], col, row);
    return cache_result(slot, TRANSLATE, maps, shift, make_node(mdd, top->cell - shift, children));
}

cc_map_set cc_mdd_project(cc_mdd *mdd, cc_map_set maps, cc_rect cells) {
    if (maps <= CC_ALL_MAPS)
        return maps;
    const uint32_t corners =
        encode_cell(cells.left, cells.top) << 16 | encode_cell(cells.right, cells.bottom);
    cache_entry *slot = get_cache_slot(mdd, PROJECT, maps, corners);
    if (is_cache_hit(slot, PROJECT, maps, corners))
        return slot->result;
    const node *top = get_node(mdd, maps);
    const cc_cell_test position = decode_cell(top);
    const bool is_kept = position.col >= cells.left && position.col < cells.right &&
                         position.row >= cells.top && position.row < cells.bottom;
    cc_map_set children[CC_MAX_PROOF_TILES];
    cc_map_set any = CC_NO_MAPS;
    for (uint32_t tile = 0; tile < mdd->tile_count; tile++) {
        children[tile] = cc_mdd_project(mdd, top->children[tile], cells);
        if (!is_kept)
            any = apply_operation(mdd, UNION, any, children[tile]);
    }
    return cache_result(slot, PROJECT, maps, corners, is_kept ? make_node(mdd, top->cell, children) : any);
}

GArray *cc_mdd_pick_cube(const cc_mdd *mdd, cc_map_set maps) {
    GArray *tests = g_array_new(false, false, sizeof(cc_cell_test));
    while (maps > CC_ALL_MAPS) {
        const node *top = get_node(mdd, maps);
        cc_cell_test test = decode_cell(top);
        maps = CC_NO_MAPS;
        for (uint32_t tile = 0; tile < mdd->tile_count; tile++) {
            maps = maps == CC_NO_MAPS ? top->children[tile] : maps;
            test.tiles |= (cc_tile_mask)(maps != CC_NO_MAPS && top->children[tile] == maps) << tile;
        }
        g_array_append_val(tests, test);
    }
    return tests;
}

static bool contains_cube(cc_mdd *self, cc_map_set maps, const cc_cell_test *test, const cc_cell_test *end) {
    cache_entry *slot = get_cache_slot(self, CONTAINS, maps, self->cube_count);
    if (maps <= CC_ALL_MAPS || is_cache_hit(slot, CONTAINS, maps, self->cube_count))
        return maps != CC_NO_MAPS;
    const node *top = get_node(self, maps);
    while (test < end && encode_cell(test->col, test->row) < top->cell)
        test++;
    const cc_tile_mask tiles =
        test < end && encode_cell(test->col, test->row) == top->cell ? test->tiles : UINT32_MAX;
    for (uint32_t tile = 0; tile < self->tile_count; tile++)
        if (tiles >> tile & 1 && !contains_cube(self, top->children[tile], test, end))
            return false;
    return cache_result(slot, CONTAINS, maps, self->cube_count, CC_ALL_MAPS);
}

bool cc_mdd_contains_cube(cc_mdd *mdd, cc_map_set maps, const GArray *tests) {
    const cc_cell_test *first = tests->len ? &g_array_index(tests, cc_cell_test, 0) : nullptr;
    mdd->cube_count++;
    return contains_cube(mdd, maps, first, tests->len ? first + tests->len : first);
}
