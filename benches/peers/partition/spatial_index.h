// The interface through which the benchmark drives each spatial index.
#pragma once

#include "sim/rules/grid/grid.h"

#include <stdint.h>

enum { MAX_BODIES = 10000, MAX_SETTINGS = 5 };

typedef struct body {
    grid_box box;
    float dx, dy; // velocity in pixels per frame
} body;

/// An order-independent checksum of a set of results.
typedef struct result_digest {
    uint64_t count, sum;
} result_digest;

typedef struct spatial_index {
    const char *name;
    float settings[MAX_SETTINGS]; // parameter values to try, terminated by 0
    /// `bodies` remains valid until `close`, and is updated between frames.
    void (*open)(const body *bodies, uint32_t count, float setting);
    /// Updates the index with every body's new box, and adds the overlapping pairs to `pairs`.
    void (*frame)(result_digest *pairs);
    void (*query)(const grid_box *box, result_digest *found);
    void (*close)(void);
} spatial_index;

extern const spatial_index shipped_grid, chipmunk_tree, chipmunk_hash, chipmunk_sweep, box2d_tree;

static inline int has_overlap(const grid_box *a, const grid_box *b) {
    return (a->left < b->right) & (b->left < a->right) & (a->top < b->bottom) & (b->top < a->bottom);
}

/// Adds the pair (`a`, `b`) to `total` if `counts` is 1. A query result is recorded as (id, 0).
static inline void add_result(result_digest *total, uint64_t a, uint64_t b, int counts) {
    total->count += (uint64_t)counts;
    total->sum += (a + 1) * (b + 1) * (uint64_t)counts;
}
