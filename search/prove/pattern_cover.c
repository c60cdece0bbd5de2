// Computes a cover of a violation's map set by prime cubes, as in two-level logic minimization.
#include "search/prove/pattern_cover.h"

#include <string.h>

constexpr uint32_t MAX_PATTERNS = 4096;

// Foot cells with the same distances to nearby edges, and the maps on which the violation occurs there.
typedef struct edge_class {
    int32_t edges[CC_SIDES];
    cc_map_set maps;
} edge_class;

typedef struct prime_cube {
    int32_t edges[CC_SIDES];
    GArray *tests;
    cc_map_set maps;
    double fraction; // fraction of all maps that the pattern matches
} prime_cube;

static void clear_cube(void *item) {
    g_array_unref(((prime_cube *)item)->tests);
}

static int32_t count_edges(const int32_t *edges) {
    int32_t count = 0;
    for (int32_t side = 0; side < CC_SIDES; side++)
        count += edges[side] != CC_ANY_EDGE_DISTANCE;
    return count;
}

static int compare_edge_counts(const void *a, const void *b) {
    return count_edges(((const edge_class *)a)->edges) - count_edges(((const edge_class *)b)->edges);
}

// Returns the edge class of `foot`. An edge beyond the cells that any step reads is unconstrained.
static edge_class classify_edges(const cc_reachability *reachability, cc_cell foot) {
    const cc_level *level = reachability->room->level;
    const cc_rect queried = reachability->queried;
    const int32_t read_distances[CC_SIDES] = {-queried.left, queried.right - 1, -queried.top,
                                              queried.bottom - 1};
    edge_class current_class = {{foot.col, level->cols - 1 - foot.col, foot.row, level->rows - 1 - foot.row},
                                CC_NO_MAPS};
    for (int32_t side = 0; side < CC_SIDES; side++)
        current_class.edges[side] = current_class.edges[side] < MAX(read_distances[side], 1)
                                        ? current_class.edges[side]
                                        : CC_ANY_EDGE_DISTANCE;
    return current_class;
}

static GArray *collect_edge_classes(const cc_reachability *reachability, const cc_violation *violations,
                                    uint32_t count) {
    GArray *edge_classes = g_array_new(false, false, sizeof(edge_class));
    for (const cc_violation *violation = violations; violation < violations + count; violation++) {
        const edge_class found = classify_edges(
            reachability, cc_reachability_get_origin(
                              reachability, cc_state_table_get_visit(reachability->table, violation->visit)));
        uint32_t i = 0;
        while (i < edge_classes->len &&
               memcmp(g_array_index(edge_classes, edge_class, i).edges, found.edges, sizeof found.edges) != 0)
            i++;
        if (i == edge_classes->len)
            g_array_append_val(edge_classes, found);
        cc_map_set *maps = &g_array_index(edge_classes, edge_class, i).maps;
        *maps = cc_mdd_union(reachability->mdd, *maps, violation->maps);
    }
    g_array_sort(edge_classes, compare_edge_counts);
    return edge_classes;
}

static bool is_applicable(const prime_cube *cube, const int32_t *edges) {
    for (int32_t side = 0; side < CC_SIDES; side++) {
        if (cube->edges[side] != CC_ANY_EDGE_DISTANCE && cube->edges[side] != edges[side])
            return false;
        for (uint32_t i = 0; edges[side] != CC_ANY_EDGE_DISTANCE && i < cube->tests->len; i++) {
            const cc_cell_test test = g_array_index(cube->tests, cc_cell_test, i);
            if ((int32_t[CC_SIDES]){-test.col, test.col, -test.row, test.row}[side] > edges[side])
                return false;
        }
    }
    return true;
}

// Expands `tests` to a prime cube within `bounds`: first drops whole constraints, then adds single tiles.
static void generalize_cube(const cc_reachability *reachability, GArray *tests, cc_map_set bounds) {
    for (uint32_t i = tests->len; i--;) {
        const cc_cell_test test = g_array_index(tests, cc_cell_test, i);
        g_array_remove_index(tests, i);
        if (!cc_mdd_contains_cube(reachability->mdd, bounds, tests))
            g_array_insert_val(tests, i, test);
    }
    for (uint32_t i = 0; i < tests->len; i++) {
        cc_tile_mask *tiles = &g_array_index(tests, cc_cell_test, i).tiles;
        for (cc_tile_mask others = reachability->room->inside & ~*tiles; others; others &= others - 1) {
            *tiles |= others & -others;
            if (!cc_mdd_contains_cube(reachability->mdd, bounds, tests))
                *tiles &= ~(others & -others);
        }
    }
}

static prime_cube make_prime_cube(const cc_reachability *reachability, const edge_class *current_class,
                                  cc_map_set uncovered, cc_map_set bounds) {
    prime_cube cube = {
        .tests = cc_mdd_pick_cube(reachability->mdd, uncovered), .maps = CC_ALL_MAPS, .fraction = 1};
    memcpy(cube.edges, current_class->edges, sizeof cube.edges);
    generalize_cube(reachability, cube.tests, bounds);
    for (uint32_t i = cube.tests->len; i--;) {
        const cc_cell_test test = g_array_index(cube.tests, cc_cell_test, i);
        cube.maps = cc_mdd_constrain_cell(reachability->mdd, cube.maps, test.col, test.row, test.tiles);
        cube.fraction *= (double)__builtin_popcount(test.tiles) / reachability->room->tile_count;
    }
    return cube;
}

static int compare_fractions(const void *a, const void *b) {
    return (((const prime_cube *)a)->fraction < ((const prime_cube *)b)->fraction) -
           (((const prime_cube *)a)->fraction > ((const prime_cube *)b)->fraction);
}

// Appends patterns for the maps of one edge class that the existing `cubes` do not cover. Returns false if
// MAX_PATTERNS or the MDD's capacity is exceeded.
static bool cover_edge_class(const cc_reachability *reachability, const edge_class *current_class,
                             GArray *cubes) {
    cc_mdd *mdd = reachability->mdd;
    cc_map_set needed = current_class->maps;
    for (uint32_t i = 0; i < cubes->len; i++)
        if (is_applicable(&g_array_index(cubes, prime_cube, i), current_class->edges))
            needed = cc_mdd_subtract(mdd, needed, g_array_index(cubes, prime_cube, i).maps);
    g_autoptr(GArray) primes = g_array_new(false, false, sizeof(prime_cube));
    cc_map_set uncovered = needed;
    while (uncovered != CC_NO_MAPS && cubes->len + primes->len < MAX_PATTERNS) {
        const prime_cube next = make_prime_cube(reachability, current_class, uncovered, current_class->maps);
        g_array_append_val(primes, next);
        uncovered = cc_mdd_subtract(mdd, uncovered, next.maps);
    }
    g_array_sort(primes, compare_fractions);
    for (uint32_t i = 0; i < primes->len; i++) {
        prime_cube *next = &g_array_index(primes, prime_cube, i);
        if (cc_mdd_intersect(mdd, needed, next->maps) == CC_NO_MAPS)
            clear_cube(next);
        else
            g_array_append_val(cubes, *next);
        needed = cc_mdd_subtract(mdd, needed, next->maps);
    }
    return uncovered == CC_NO_MAPS && !cc_mdd_has_overflowed(mdd);
}

static cc_pattern convert_cube(const cc_room *room, const prime_cube *cube, cc_arena *arena) {
    cc_pattern pattern = {
        .cells = {.items = cc_arena_allocate(arena, cube->tests->len * sizeof(cc_pattern_cell)),
                  .count = cube->tests->len}};
    memcpy(pattern.edge_distances, cube->edges, sizeof pattern.edge_distances);
    for (uint32_t i = 0; i < cube->tests->len; i++) {
        const cc_cell_test test = g_array_index(cube->tests, cc_cell_test, i);
        g_autofree char *glyphs = cc_room_format_glyphs(room, test.tiles);
        pattern.cells.items[i] = (cc_pattern_cell){test.col, test.row, cc_arena_copy_string(arena, glyphs)};
    }
    return pattern;
}

cc_pattern_list cc_compute_patterns(const cc_reachability *reachability, const cc_violation *violations,
                                    uint32_t count, cc_arena *arena) {
    g_autoptr(GArray) edge_classes = collect_edge_classes(reachability, violations, count);
    g_autoptr(GArray) cubes = g_array_new(false, false, sizeof(prime_cube));
    g_array_set_clear_func(cubes, clear_cube);
    for (uint32_t i = 0; i < edge_classes->len; i++)
        if (!cover_edge_class(reachability, &g_array_index(edge_classes, edge_class, i), cubes))
            return (cc_pattern_list){};
    cc_pattern *patterns = cc_arena_allocate(arena, cubes->len * sizeof *patterns);
    for (uint32_t i = 0; i < cubes->len; i++)
        patterns[i] = convert_cube(reachability->room, &g_array_index(cubes, prime_cube, i), arena);
    return (cc_pattern_list){.items = patterns, .count = cubes->len};
}
