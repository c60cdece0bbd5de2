// Copies a painted layer into a level, resolving CC_BLOCKS to wall or ground.
#pragma once

#include "sim/level/level.h"

/// A layer whose cells are tile ids of `draft`, where pixels may be CC_BLOCKS.
typedef struct cc_draft_layer {
    const cc_level *draft;
    int32_t named_tile_count; // the first tiles of `draft`, which have the same ids in the level
    const uint16_t *cells;
    const char *name;
    bool collidable;
} cc_draft_layer;

/// Adds `layer` to `level` unless it is all air. CC_BLOCKS becomes `full_kind` in a full cell, and ground in
/// a partial cell or beside the high end of a slope. Returns false if the tile limit is exceeded.
[[nodiscard]] bool cc_resolve_layer(cc_level *level, const cc_draft_layer *layer, uint8_t full_kind);
