// Benchmark adapters for Chipmunk2D's three indexes. Candidates are filtered by the grid's exact overlap
// test.
#include "benches/peers/partition/spatial_index.h"

#include <chipmunk/chipmunk.h>

static cpSpatialIndex *peer_index;
static const body *scene_bodies;
static float lookahead_frames;

static cpBB to_bb(const grid_box *box) {
    return cpBBNew(box->left, box->top, box->right, box->bottom);
}

static cpBB get_body_bb(void *object) {
    return to_bb(&((const body *)object)->box);
}

// Returns the velocity of `object`. The tree extends a leaf's box by one tenth of the returned value.
static cpVect get_velocity(void *object) {
    const body *moving = object;
    return cpv(moving->dx * lookahead_frames * 10, moving->dy * lookahead_frames * 10);
}

static void insert_bodies(const body *bodies, uint32_t count) {
    scene_bodies = bodies;
    for (uint32_t id = 0; id < count; id++)
        cpSpatialIndexInsert(peer_index, (void *)&bodies[id], id);
}

static void open_tree(const body *bodies, uint32_t count, float frames) {
    lookahead_frames = frames;
    peer_index = cpBBTreeNew(get_body_bb, nullptr);
    cpBBTreeSetVelocityFunc(peer_index, get_velocity);
    insert_bodies(bodies, count);
    cpBBTreeOptimize(peer_index);
}

static void open_hash(const body *bodies, uint32_t count, float cell_px) {
    peer_index = cpSpaceHashNew(cell_px, (int)count * 10, get_body_bb, nullptr);
    insert_bodies(bodies, count);
}

static void open_sweep(const body *bodies, uint32_t count, float) {
    peer_index = cpSweep1DNew(get_body_bb, nullptr);
    insert_bodies(bodies, count);
}

static cpCollisionID add_pair(void *one, void *other, cpCollisionID id, void *pairs) {
    const body *a = one;
    const body *b = other;
    add_result(pairs, a - scene_bodies, b - scene_bodies, has_overlap(&a->box, &b->box));
    return id;
}

static void run_frame(result_digest *pairs) {
    cpSpatialIndexReindexQuery(peer_index, add_pair, pairs);
}

static cpCollisionID add_id(void *box, void *object, cpCollisionID id, void *found) {
    const body *candidate = object;
    add_result(found, candidate - scene_bodies, 0, has_overlap(box, &candidate->box));
    return id;
}

static void run_query(const grid_box *box, result_digest *found) {
    cpSpatialIndexQuery(peer_index, (void *)box, to_bb(box), add_id, found);
}

static void close_index(void) {
    cpSpatialIndexFree(peer_index);
}

const spatial_index chipmunk_tree = {"Chipmunk tree", {8, 16, 32, 64}, open_tree,
                                     run_frame,       run_query,       close_index};
const spatial_index chipmunk_hash = {"Chipmunk hash", {32, 48, 64, 96}, open_hash,
                                     run_frame,       run_query,        close_index};
const spatial_index chipmunk_sweep = {"Chipmunk sweep", {1}, open_sweep, run_frame, run_query, close_index};
