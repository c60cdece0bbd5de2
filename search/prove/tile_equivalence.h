// Equivalence classes of tiles at a traced read, for rules with load tracing and for binaries. A traced load
// does not identify the bits that the rule will test, and branching on every tile at every read is too
// expensive. The step is therefore run with each tile up to its next read. Tiles that produce identical
// registers and memory at that read are equivalent, and share one branch.
#pragma once

#include "search/prove/symbolic_map.h"

typedef struct cc_tile_equivalence cc_tile_equivalence;

/// Returns a new equivalence analyzer for `rule`. `values` holds the rule's encoding of each tile. `layout`
/// must not ignore any memory that a step may use.
cc_tile_equivalence *cc_tile_equivalence_new(cc_rule *rule, cc_symbolic_map *map, const uint32_t *values,
                                             const cc_layout *layout, GError **error);
void cc_tile_equivalence_free(cc_tile_equivalence *equivalence);

/// Runs one step with `buttons`. The rule must just have been restored from `snapshot`. Replaces the read
/// callback of the rule's map, and does not restore it.
void cc_tile_equivalence_step(cc_tile_equivalence *equivalence, const cc_snapshots *snapshots,
                              const uint64_t *snapshot, uint32_t words, uint32_t buttons);
