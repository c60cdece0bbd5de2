// Depth-first enumeration of the branch outcomes that a set of maps allows.
#include "search/prove/symbolic_map.h"

enum { MIN_SCAN_CELLS = 20 };

cc_symbolic_map *cc_symbolic_map_new(cc_mdd *mdd, cc_room *room) {
    cc_symbolic_map *map = g_new0(cc_symbolic_map, 1);
    map->mdd = mdd;
    map->room = room;
    map->queried = (cc_rect){0, 0, 1, 1};
    map->max_narrowed = (uint32_t)MAX(room->level->cols * room->level->rows / 8 * 7, MIN_SCAN_CELLS);
    for (int32_t row = 0; row < room->level->rows; row++)
        for (int32_t col = 0, cell = row * CC_MAX_ROOM_SIDE; col < room->level->cols; col++, cell++)
            map->tiles[cell] = map->allowed[cell] = cc_room_get_allowed_tiles(room, col, row);
    return map;
}

static void rewind_path(cc_symbolic_map *map) {
    while (map->narrowed_count) {
        const uint16_t cell = map->narrowed[--map->narrowed_count];
        map->tiles[cell] = map->allowed[cell];
    }
    map->depth = 0;
    map->maps = map->initial_maps;
}

void cc_symbolic_map_begin(cc_symbolic_map *map, cc_cell origin, cc_map_set maps) {
    g_assert(maps != CC_NO_MAPS || cc_mdd_has_overflowed(map->mdd));
    map->origin = origin;
    map->initial_maps = maps;
    map->length = 0;
    rewind_path(map);
}

bool cc_symbolic_map_next(cc_symbolic_map *map) {
    map->has_diverged |= map->depth < map->length;
    while (map->length && map->branches[map->length - 1].untried_maps == CC_NO_MAPS)
        map->length--;
    if (!map->length || map->has_diverged || map->has_too_many_branches)
        return false;
    cc_branch *last = &map->branches[map->length - 1];
    *last = (cc_branch){last->predicate, !last->outcome, last->untried_maps, CC_NO_MAPS};
    rewind_path(map);
    return true;
}

static void narrow_cell(cc_symbolic_map *map, int32_t cell, cc_tile_mask tiles) {
    if (map->tiles[cell] == map->allowed[cell] && tiles != map->tiles[cell])
        map->narrowed[map->narrowed_count++] = (uint16_t)cell;
    map->tiles[cell] = tiles;
}

static cc_map_set constrain_cell(cc_symbolic_map *map, cc_map_set maps, int32_t col, int32_t row,
                                 cc_tile_mask tiles) {
    col -= map->origin.col;
    row -= map->origin.row;
    map->queried = cc_rect_union(map->queried, (cc_rect){col, row, col + 1, row + 1});
    return cc_mdd_constrain_cell(map->mdd, maps, col, row, tiles);
}

cc_tile_mask cc_symbolic_map_get_feasible_tiles(cc_symbolic_map *map, int32_t col, int32_t row) {
    cc_tile_mask possible = cc_symbolic_map_get_tiles(map, col, row);
    for (cc_tile_mask left = possible & (possible - 1) ? possible : 0; left; left &= left - 1)
        if (constrain_cell(map, map->maps, col, row, left & -left) == CC_NO_MAPS)
            possible &= ~(left & -left);
    return possible;
}

static void push_branch(cc_symbolic_map *map, uint32_t predicate, cc_map_set matching, cc_map_set other) {
    map->has_too_many_branches |= map->length == CC_MAX_BRANCHES || map->narrowed_count > map->max_narrowed;
    if (!map->has_too_many_branches)
        map->branches[map->length++] = matching == CC_NO_MAPS ? (cc_branch){predicate, false, other, matching}
                                                              : (cc_branch){predicate, true, matching, other};
}

static bool follow_branch(cc_symbolic_map *map, uint32_t predicate) {
    if (map->has_too_many_branches)
        return true;
    const cc_branch *branch = &map->branches[map->depth++];
    map->has_diverged |= branch->predicate != predicate;
    map->maps = branch->maps;
    return branch->outcome;
}

bool cc_symbolic_map_test_cell(cc_symbolic_map *map, int32_t col, int32_t row, cc_tile_mask tiles) {
    const int32_t cell = row * CC_MAX_ROOM_SIDE + col;
    const cc_tile_mask matching = map->tiles[cell] & tiles;
    const cc_tile_mask other = map->tiles[cell] & ~tiles;
    if (!matching || !other)
        return matching;
    const uint32_t predicate = (uint32_t)cell << 18 ^ matching;
    if (map->depth == map->length)
        push_branch(map, predicate, constrain_cell(map, map->maps, col, row, matching),
                    constrain_cell(map, map->maps, col, row, other));
    const bool outcome = follow_branch(map, predicate);
    narrow_cell(map, cell, outcome ? matching : other);
    return outcome;
}

bool cc_symbolic_map_test_any_cell(cc_symbolic_map *map, cc_rect cells, cc_tile_mask tiles) {
    if (map->depth == map->length) {
        cc_map_set all = map->maps;
        cc_map_set none = map->maps;
        for (int32_t row = cells.top; row < cells.bottom; row++) {
            for (int32_t col = cells.left; col < cells.right; col++) {
                all = constrain_cell(map, all, col, row, cc_symbolic_map_get_tiles(map, col, row));
                none = constrain_cell(map, none, col, row, cc_symbolic_map_get_tiles(map, col, row) & ~tiles);
            }
        }
        push_branch(map, tiles, cc_mdd_subtract(map->mdd, all, none), none);
    }
    return follow_branch(map, tiles);
}

void cc_symbolic_map_assign_cell(cc_symbolic_map *map, int32_t col, int32_t row, uint32_t tile) {
    narrow_cell(map, row * CC_MAX_ROOM_SIDE + col, 1u << tile);
}
