// A C++ engine whose map and body are on the heap, and whose motion is a virtual call. The body is 4 by 4 px.
// PUSH_FRAMES makes it enter a wall after pushing for that many frames. LANDING_PX makes it sink for one
// frame.
#include "clipcheck.h"

#include <memory>
#include <vector>

#ifndef PUSH_FRAMES
#define PUSH_FRAMES 0
#endif
#ifndef LANDING_PX
#define LANDING_PX 0
#endif

namespace {

struct World {
    int cols, rows;
    std::vector<unsigned char> cells;

    bool is_solid(int x, int y) const {
        return x < 0 || y < 0 || x >= cols * 4 || y >= rows * 4 || cells[y / 4 * cols + x / 4];
    }
    bool is_free(int x, int y) const {
        return !is_solid(x, y) && !is_solid(x + 3, y) && !is_solid(x, y + 3) && !is_solid(x + 3, y + 3);
    }
};

struct Body {
    int x, y, push_frames, sunk_px;
};

struct Motion {
    virtual ~Motion() = default;
    virtual void apply(const World &world, Body &body, int direction) const = 0;
};

struct Walk final : Motion {
    void apply(const World &world, Body &body, int direction) const override {
        const bool is_blocked = direction && !world.is_free(body.x + direction, body.y);
        body.push_frames = PUSH_FRAMES && is_blocked ? body.push_frames + 1 : 0;
        if (!is_blocked || (PUSH_FRAMES && body.push_frames == PUSH_FRAMES)) {
            body.x += direction;
            body.push_frames = 0;
        }
    }
};

struct Fall final : Motion {
    void apply(const World &world, Body &body, int) const override {
        const bool is_falling = world.is_free(body.x, body.y + 1);
        body.y += is_falling;
        body.sunk_px = (is_falling && !world.is_free(body.x, body.y + 1)) * LANDING_PX;
    }
};

World *world;
Body *body;
std::vector<std::unique_ptr<Motion>> motions;

cc_u32 encode_tile(const cc_tile *tile) {
    return tile->kinds != 0;
}

const char *load_level(const cc_level *level) {
    world = new World{level->cols, level->rows, std::vector<unsigned char>(level->cols * level->rows)};
    const cc_map map = {.cells = world->cells.data(), .size = world->cells.size(), .encode = encode_tile};
    cc_store_map(level, &map);
    body = new Body{level->start_x - 2, level->start_y - 4, 0, 0};
    motions.push_back(std::make_unique<Walk>());
    motions.push_back(std::make_unique<Fall>());
    return nullptr;
}

void step_frame(cc_u32 buttons) {
    for (const auto &motion : motions)
        motion->apply(*world, *body, int(buttons >> 1 & 1) - int(buttons & 1));
}

void observe_body(cc_body *observed) {
    observed->x = body->x;
    observed->y = body->y + body->sunk_px;
    observed->w = observed->h = 4;
}

} // namespace

const cc_mover clipcheck_mover = {
    .buttons = "left right",
    .contract = {.levels = {.tile_w = 4, .tile_h = 4, .glyphs = ".W"}},
    .load = load_level,
    .step = step_frame,
    .observe = observe_body,
};
