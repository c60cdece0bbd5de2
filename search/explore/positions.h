// Bitmap of the integer foot positions that a search has reached, in memory shared by its workers.
#pragma once

#include "reports/model/heat.h"
#include "sim/level/level.h"
#include "sim/process/property.h"

#include <stdatomic.h>

enum { CC_PATCH_PX = 8 };

typedef struct cc_violation_patch {
    _Atomic uint64_t positions;
    _Atomic cc_properties violated;
} cc_violation_patch;

typedef struct cc_positions {
    int32_t cols, rows;        // size in patches of CC_PATCH_PX by CC_PATCH_PX pixels
    _Atomic uint64_t *patches; // one bit per position
    cc_violation_patch *violations;
} cc_positions;

[[nodiscard]] bool cc_positions_init(cc_positions *positions, const cc_level *level, GError **error);
void cc_positions_clear(cc_positions *positions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_positions, cc_positions_clear)

/// Marks foot position (`x`, `y`). The bit is stored at (x, y - 1), the body's bottom pixel, which must be
/// inside the level.
static inline void cc_positions_add(const cc_positions *positions, uint32_t x, uint32_t y) {
    _Atomic uint64_t *patch =
        &positions->patches[(size_t)((y - 1) / CC_PATCH_PX) * positions->cols + x / CC_PATCH_PX];
    const uint64_t bit = UINT64_C(1) << ((y - 1) % CC_PATCH_PX * CC_PATCH_PX + x % CC_PATCH_PX);
    if (!(atomic_load_explicit(patch, memory_order_relaxed) & bit))
        atomic_fetch_or_explicit(patch, bit, memory_order_relaxed);
}

/// Returns the number of reached positions in the patch at (`col`, `row`).
static inline uint32_t cc_positions_count_in_patch(const cc_positions *positions, int32_t col, int32_t row) {
    const uint64_t bits =
        atomic_load_explicit(&positions->patches[(size_t)row * positions->cols + col], memory_order_relaxed);
    return bits ? (uint32_t)__builtin_popcountll(bits) : 0;
}

uint64_t cc_positions_count(const cc_positions *positions);

/// Returns whether every reached position of `positions` is in `other`, which must be of the same level.
bool cc_positions_is_subset(const cc_positions *positions, const cc_positions *other);

/// Clears every bit. `positions` may be null.
void cc_positions_reset(const cc_positions *positions);

/// Records a violation at foot position (`x`, `y`), clamped to the level. `positions` may be null.
void cc_positions_add_violation(const cc_positions *positions, int32_t x, int32_t y, cc_properties violated);

/// Returns the reached positions and the violations as a heat map of `level`.
[[nodiscard]] cc_heat_map *cc_positions_build_heat_map(const cc_positions *positions, const cc_level *level);
