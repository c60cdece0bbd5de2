// Sets of tile maps as multi-valued decision diagrams (MDDs) in shared memory. Each node branches on the tile
// in one cell.
//
// Cell coordinates are relative to an origin near the body, so that equal neighborhoods share nodes. Equal
// sets have equal node ids, but ids depend on scheduling and must not be used for ordering.
#pragma once

#include "oracles/pixels.h"

/// A set of tiles: bit n is tile n of the room.
typedef uint32_t cc_tile_mask;
typedef uint32_t cc_map_set;

enum { CC_NO_MAPS, CC_ALL_MAPS };
enum { CC_MAX_PROOF_TILES = 32, CC_MAX_ROOM_SIDE = 120 };

typedef struct cc_mdd cc_mdd;

cc_mdd *cc_mdd_new(uint32_t tile_count, size_t size, GError **error);
void cc_mdd_free(cc_mdd *mdd);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_mdd, cc_mdd_free)

/// Returns true if `mdd` uses more than 3/4 of its node capacity. The search then stops, to reserve nodes for
/// counterexample tracing.
bool cc_mdd_is_nearly_full(const cc_mdd *mdd);
/// Returns true if a node allocation failed. Every result since then is invalid.
bool cc_mdd_has_overflowed(const cc_mdd *mdd);

cc_map_set cc_mdd_intersect(cc_mdd *mdd, cc_map_set a, cc_map_set b);
cc_map_set cc_mdd_union(cc_mdd *mdd, cc_map_set a, cc_map_set b);
cc_map_set cc_mdd_subtract(cc_mdd *mdd, cc_map_set a, cc_map_set b);

/// Returns the subset of `maps` in which cell (`col`, `row`) holds one of `tiles`.
cc_map_set cc_mdd_constrain_cell(cc_mdd *mdd, cc_map_set maps, int32_t col, int32_t row, cc_tile_mask tiles);

/// Returns `maps` with its origin moved to (`col`, `row`).
cc_map_set cc_mdd_translate(cc_mdd *mdd, cc_map_set maps, int32_t col, int32_t row);

/// Projects `maps` onto `cells`: existentially quantifies every cell outside that rectangle.
cc_map_set cc_mdd_project(cc_mdd *mdd, cc_map_set maps, cc_rect cells);

/// A constraint on one cell. A cube is a conjunction of cc_cell_test values, sorted in row-major order.
typedef struct cc_cell_test {
    int32_t col, row;
    cc_tile_mask tiles;
} cc_cell_test;

/// Returns a cube (an array of cc_cell_test) that is a subset of `maps`, which must not be empty.
GArray *cc_mdd_pick_cube(const cc_mdd *mdd, cc_map_set maps);

/// Returns whether the cube `tests` is a subset of `maps`.
bool cc_mdd_contains_cube(cc_mdd *mdd, cc_map_set maps, const GArray *tests);
