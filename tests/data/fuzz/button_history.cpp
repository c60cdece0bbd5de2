// A C++ mover that can only crouch, and keeps a history of its buttons on the heap, behind a virtual call.
// Tests inject a fault through the FAULT macro, which runs on the third consecutive frame with `down`
// pressed.
#include "clipcheck.h"

#include <memory>
#include <vector>

#ifndef FAULT
#define FAULT
#endif

namespace sdk {
void draw_sprite(int x, int y); // never defined
}

struct Entity {
    virtual ~Entity() = default;
    virtual void update(cc_u32 buttons) = 0;
    virtual void draw() const = 0;
    int x = 0, y = 0, crouch_px = 0;
};

struct Player : Entity {
    void update(cc_u32 buttons) override {
        crouch_px = buttons ? 4 : 0;
        if (!buttons)
            history.clear();
        else if (history.size() < 3)
            history.push_back(buttons);
        if (history.size() == 3) {
            FAULT;
        }
    }
    void draw() const override {
        sdk::draw_sprite(x, y);
    }
    std::vector<cc_u32> history;
};

static std::unique_ptr<Entity> player = std::make_unique<Player>();

static const char *load(const cc_level *level) {
    player->x = level->start_x - 4;
    player->y = level->start_y - 8;
    return nullptr;
}

static void step(cc_u32 buttons) {
    player->update(buttons);
}

static void observe(cc_body *body) {
    body->x = player->x;
    body->y = player->y + player->crouch_px;
    body->w = 8;
    body->h = 8 - player->crouch_px;
}

const cc_mover clipcheck_mover = {.buttons = "down", .load = load, .step = step, .observe = observe};
