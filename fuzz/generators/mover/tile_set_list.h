// The tile sizes at which a mover is fuzzed, each with its tile set.
#pragma once

#include "fuzz/generators/mover/tile_set.h"

constexpr uint32_t CC_MAX_TILE_SETS = 6;

typedef struct cc_tile_set_list {
    cc_tile_set items[CC_MAX_TILE_SETS];
    uint32_t count;
    char rejected_sizes[64]; // tile sizes that load but raise an alarm, as in "8x8 12x12"
} cc_tile_set_list;

/// Returns a tile set for the contract's tile size or, if it has none, one for each default size at which
/// the body reaches the walls of an empty room without an alarm. Runs `rule` in a worker process.
[[nodiscard]] cc_tile_set_list *cc_tile_set_list_new(cc_rule *rule, GError **error);
void cc_tile_set_list_free(cc_tile_set_list *tile_sets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_tile_set_list, cc_tile_set_list_free)
