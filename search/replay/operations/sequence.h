// Operation sequences (.ops): the updates and queries that a test sends to a partitioner.
#pragma once

#include "sim/rule/rule.h"

enum {
    CC_DEFAULT_CELL_PX = 16,
    CC_MAX_SEQUENCE_STEPS = 4000000, ///< step limit per sequence, counting each id of a range and each repeat
};

#define CC_SEQUENCE_SUFFIX ".ops"

typedef enum cc_operation_kind {
    CC_INSERT,
    CC_MOVE,
    CC_REMOVE,
    CC_QUERY,
    CC_PAIRS,
    CC_CHECK,
    CC_OPERATION_KIND_COUNT
} cc_operation_kind;
extern const char *const cc_operation_names[];

/// A result of an operation for which a sequence may give an expected value.
typedef enum cc_metric {
    CC_METRIC_FOUND,
    CC_METRIC_LIVE,
    CC_METRIC_CELLS_READ,
    CC_METRIC_ENTRIES_WALKED,
    CC_METRIC_BOUNDS_TESTS,
    CC_METRIC_COUNT
} cc_metric;
extern const char *const cc_metric_names[];

/// One line of a sequence. It has `count` steps, and each step offsets the box by (`dx`, `dy`).
typedef struct cc_operation {
    uint8_t kind;
    uint8_t repeats;       // nonzero if all steps use `id`; otherwise step N uses `id` + N
    uint8_t expected_mask; // one bit per cc_metric that has a value in `expected`
    uint8_t unused;
    uint16_t id;
    uint16_t across; // column count; if nonzero, the boxes form a grid
    uint32_t count;
    float x, y, w, h, dx, dy;
    uint32_t group, flags, lone;
    uint32_t expected[CC_METRIC_COUNT];
} cc_operation;

typedef struct cc_sequence {
    int32_t cell_w, cell_h;
    uint32_t count;
    cc_operation *operations;
} cc_sequence;

cc_sequence *cc_sequence_copy(const cc_sequence *sequence);
void cc_sequence_free(cc_sequence *sequence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_sequence, cc_sequence_free)

static inline bool cc_operation_has_id(uint8_t kind) {
    return kind <= CC_REMOVE;
}

static inline bool cc_operation_has_box(uint8_t kind) {
    return kind <= CC_MOVE || kind == CC_QUERY;
}

static inline uint32_t cc_operation_get_id(const cc_operation *operation, uint32_t step) {
    return operation->id + (operation->repeats ? 0 : step);
}

cc_bounds cc_operation_get_box(const cc_operation *operation, uint32_t step);

/// Returns nullptr if every box of `operation` is within `limits`, and otherwise a clause that names the
/// limit.
const char *cc_operation_check_limits(const cc_operation *operation, const cc_proxy_limits *limits);

/// Adds to the bit set `present_ids` the ids that `operation` inserts, or clears those that it removes.
void cc_operation_update_ids(const cc_operation *operation, uint32_t *present_ids);

/// Rewrites an arbitrary `sequence` into one that `rule` accepts. Inserts and moves are exchanged to match
/// the earlier operations, and operations that remain invalid are dropped.
void cc_sequence_normalize(cc_sequence *sequence, const cc_rule *rule);
