// Benchmark adapter for Box2D's tree, used as in its contact manager: the broadphase reports only new pairs,
// and a pair is kept while its fat boxes overlap. The setting is pixels per metre, which scales that margin.
extern "C" {
#include "benches/peers/partition/spatial_index.h"
}

#include <box2d/b2_broad_phase.h>

#include <algorithm>
#include <vector>

namespace {

struct Index {
    b2BroadPhase phase;
    const body *bodies;
    float metres_per_px;
    std::vector<int32> proxies;
    std::vector<std::vector<uint32_t>> partners; // higher id of each pair, indexed by the lower id
    std::vector<std::pair<uint32_t, uint32_t>> pairs;

    b2AABB to_aabb(const grid_box &box) const {
        return {metres_per_px * b2Vec2(box.left, box.top), metres_per_px * b2Vec2(box.right, box.bottom)};
    }

    void AddPair(void *one, void *other) {
        const auto a = uint32_t(static_cast<const body *>(std::min(one, other)) - bodies);
        const auto b = uint32_t(static_cast<const body *>(std::max(one, other)) - bodies);
        if (std::find(partners[a].begin(), partners[a].end(), b) != partners[a].end())
            return;
        partners[a].push_back(b);
        pairs.emplace_back(a, b);
    }
};

Index *tree;

struct Query {
    const grid_box *box;
    result_digest *found;

    bool QueryCallback(int32 proxy) const {
        const auto *candidate = static_cast<const body *>(tree->phase.GetUserData(proxy));
        add_result(found, candidate - tree->bodies, 0, has_overlap(box, &candidate->box));
        return true;
    }
};

void open_tree(const body *bodies, uint32_t count, float px_per_metre) {
    tree = new Index;
    tree->bodies = bodies;
    tree->metres_per_px = 1 / px_per_metre;
    tree->partners.resize(count);
    for (uint32_t id = 0; id < count; id++)
        tree->proxies.push_back(
            tree->phase.CreateProxy(tree->to_aabb(bodies[id].box), const_cast<body *>(&bodies[id])));
}

void run_frame(result_digest *pairs) {
    for (size_t id = 0; id < tree->proxies.size(); id++) {
        const body &moving = tree->bodies[id];
        tree->phase.MoveProxy(tree->proxies[id], tree->to_aabb(moving.box),
                              tree->metres_per_px * b2Vec2(moving.dx, moving.dy));
    }
    tree->phase.UpdatePairs(tree);
    for (size_t i = 0; i < tree->pairs.size();) {
        const auto [a, b] = tree->pairs[i];
        if (tree->phase.TestOverlap(tree->proxies[a], tree->proxies[b])) {
            add_result(pairs, a, b, has_overlap(&tree->bodies[a].box, &tree->bodies[b].box));
            i++;
        } else {
            tree->partners[a].erase(std::find(tree->partners[a].begin(), tree->partners[a].end(), b));
            tree->pairs[i] = tree->pairs.back();
            tree->pairs.pop_back();
        }
    }
}

void run_query(const grid_box *box, result_digest *found) {
    Query callback{box, found};
    tree->phase.Query(&callback, tree->to_aabb(*box));
}

void close_tree() {
    delete tree;
}

} // namespace

const spatial_index box2d_tree = {"Box2D tree", {32, 64, 128, 256}, open_tree,
                                  run_frame,    run_query,          close_tree};
