// A tile map with lazily initialized cells, as in symbolic execution.
//
// Each test of a cell is a branch. The caller reruns its code once for each feasible sequence of branch
// outcomes, and each run represents all the maps that satisfy its path condition.
#pragma once

#include "search/prove/room.h"

/// The maximum number of branches in one run.
enum { CC_MAX_BRANCHES = 256 };

typedef struct cc_branch {
    uint32_t predicate;
    bool outcome;
    cc_map_set maps, untried_maps; // maps with `outcome`; maps with the opposite outcome, if unexplored
} cc_branch;

typedef struct cc_symbolic_map {
    cc_mdd *mdd;
    cc_room *room;
    cc_cell origin;  // origin of the cell coordinates in `maps`
    cc_map_set maps; // the path condition of the current run
    cc_map_set initial_maps;
    cc_rect queried;            // bounds of all cells tested, relative to `origin`
    bool has_diverged;          // a rerun tested a different predicate after the same outcomes
    bool has_too_many_branches; // a run exceeded CC_MAX_BRANCHES or `max_narrowed`
    uint32_t depth, length, narrowed_count;
    cc_branch branches[CC_MAX_BRANCHES];
    uint32_t max_narrowed; // maximum number of constrained cells; a run that exceeds it is scanning the map
    cc_tile_mask tiles[CC_MAX_ROOM_SIDE * CC_MAX_ROOM_SIDE]; // each cell's remaining candidates in this run
    cc_tile_mask allowed[CC_MAX_ROOM_SIDE * CC_MAX_ROOM_SIDE];
    uint16_t narrowed[CC_MAX_ROOM_SIDE * CC_MAX_ROOM_SIDE];
} cc_symbolic_map;

cc_symbolic_map *cc_symbolic_map_new(cc_mdd *mdd, cc_room *room);

/// Prepares the first run over `maps`, which must not be empty.
void cc_symbolic_map_begin(cc_symbolic_map *map, cc_cell origin, cc_map_set maps);
/// Backtracks to the next unexplored path. Returns false if there is none.
bool cc_symbolic_map_next(cc_symbolic_map *map);

static inline cc_tile_mask cc_symbolic_map_get_tiles(const cc_symbolic_map *map, int32_t col, int32_t row) {
    return map->tiles[row * CC_MAX_ROOM_SIDE + col];
}

/// Returns the candidate tiles of cell (`col`, `row`) that are consistent with the path condition.
cc_tile_mask cc_symbolic_map_get_feasible_tiles(cc_symbolic_map *map, int32_t col, int32_t row);

/// Returns true while the run is replaying the branch prefix of the previous run.
static inline bool cc_symbolic_map_is_replaying(const cc_symbolic_map *map) {
    return map->depth < map->length;
}

/// Branches on whether cell (`col`, `row`) holds one of `tiles`, and returns the outcome.
bool cc_symbolic_map_test_cell(cc_symbolic_map *map, int32_t col, int32_t row, cc_tile_mask tiles);
/// Branches on whether any cell in `cells` holds one of `tiles`, and returns the outcome.
bool cc_symbolic_map_test_any_cell(cc_symbolic_map *map, cc_rect cells, cc_tile_mask tiles);

/// Assigns `tile` to cell (`col`, `row`) for the rest of this run, without changing `map->maps`.
void cc_symbolic_map_assign_cell(cc_symbolic_map *map, int32_t col, int32_t row, uint32_t tile);
