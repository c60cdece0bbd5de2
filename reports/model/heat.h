// A heat map: the positions of a level that a search visited, and the properties violated at each.
#pragma once

#include "reports/model/values.h"
#include "sim/level/level.h"

typedef struct cc_heat_patch {
    uint32_t index; // row * cols + col
    uint32_t visits;
    cc_properties violated;
} cc_heat_patch;

/// The sparse form that a check stores.
typedef struct cc_heat_map {
    char *level; // the level in text map format
    int32_t patch_px, cols;
    CC_LIST(cc_heat_patch) patches; // only patches with a visit or a violation
} cc_heat_map;

/// The dense form that a search accumulates. It divides the level into square patches of `patch_px` pixels:
/// 1, or the smallest power of two that keeps the patch count bounded.
typedef struct cc_heat {
    const cc_level *level;
    int32_t patch_px, cols, rows;
    uint32_t *visits;
    cc_properties *violated;
} cc_heat;

[[nodiscard]] cc_heat *cc_heat_new(const cc_level *level);
void cc_heat_free(cc_heat *heat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_heat, cc_heat_free)

/// Returns the index of the patch at the foot position (`x`, `y`), clamped to the level.
int32_t cc_heat_get_patch_index(const cc_heat *heat, int32_t x, int32_t y);

/// Adds `visits` and the `violated` properties to the patch at the foot position (`x`, `y`).
void cc_heat_add_visits(cc_heat *heat, int32_t x, int32_t y, uint32_t visits, cc_properties violated);

/// Returns the sparse form, for cc_check.heat.
[[nodiscard]] cc_heat_map *cc_heat_build_map(const cc_heat *heat);
