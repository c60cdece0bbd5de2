// The clipcheck adapter for Courier. courier.ini lists the game's sources.
#include "clipcheck.h"

#include "world.h"

#include <string_view>
#include <utility>

namespace {

// Indexed by courier::Tile.
constexpr char glyphs[] = ".W=KDCG";

std::unique_ptr<courier::World> world;

cc_u32 encode_tile(const cc_tile *tile) {
    return static_cast<cc_u32>(std::string_view(glyphs).find(static_cast<char>(tile->glyph)));
}

const char *load_level(const cc_level *level) {
    world = std::make_unique<courier::World>(level->cols, level->rows);
    const cc_map map{.cells = world->get_tiles().data(), .encode = encode_tile, .written = true};
    cc_store_map(level, &map);
    world->start(level->start_x, level->start_y);
    return nullptr;
}

void step_frame(cc_u32 buttons) {
    world->update({.left = (buttons & 1) != 0, .right = (buttons & 2) != 0, .jump = (buttons & 4) != 0});
}

void observe_body(cc_body *body) {
    const courier::Player &player = world->get_player();
    const courier::Rect &box = player.get_box();
    body->x = box.x;
    body->y = box.y;
    body->w = box.w;
    body->h = box.h;
    body->refused_x = player.get_blocked_x();
    body->flags = (player.is_grounded() ? CC_GROUNDED : 0) |
                  (world->overlaps_tile(box, courier::Tile::exit) ? CC_EXITED : 0);
}

cc_u32 get_glyph(cc_i32 col, cc_i32 row) {
    return static_cast<cc_u32>(glyphs[std::to_underlying(world->get_tile({col, row}))]);
}

} // namespace

const cc_mover clipcheck_mover = {
    .buttons = "left right jump",
    .legend = "glyph K air\nglyph D wall\nglyph C wall",
    .contract = {.levels = {.tile_w = courier::tile_size, .tile_h = courier::tile_size, .glyphs = glyphs}},
    .load = load_level,
    .step = step_frame,
    .observe = observe_body,
    .glyph_at = get_glyph,
};
