// Benchmark adapter for the shipped grid. Its setting is the cell size.
#include "benches/peers/partition/spatial_index.h"

static grid world;
static const body *scene_bodies;
static uint32_t body_count;

static void open_grid(const body *bodies, uint32_t count, float cell_px) {
    scene_bodies = bodies;
    body_count = count;
    grid_init(&world, cell_px, cell_px);
    for (uint32_t id = 0; id < count; id++)
        grid_insert(&world, id, &bodies[id].box);
}

static void add_pair(void *pairs, unsigned a, unsigned b) {
    add_result(pairs, a, b, 1);
}

static void run_frame(result_digest *pairs) {
    for (uint32_t id = 0; id < body_count; id++)
        grid_move(&world, id, &scene_bodies[id].box);
    grid_pairs(&world, add_pair, pairs);
}

static void add_id(void *found, unsigned id) {
    add_result(found, id, 0, 1);
}

static void run_query(const grid_box *box, result_digest *found) {
    grid_query(&world, box, add_id, found);
}

static void close_grid(void) {}

const spatial_index shipped_grid = {"grid", {32, 48, 64}, open_grid, run_frame, run_query, close_grid};
