// Courier's player. It moves in 1 px steps along each axis, and tests every step.
#include "world.h"

#include <algorithm>
#include <cmath>

namespace courier {
namespace {

constexpr int body_w = 6;
constexpr int body_h = 7;
// In pixels and frames.
constexpr int run_speed = 2;
constexpr float gravity = 0.5f;
constexpr float jump_speed = 4.5f;
constexpr float max_fall_speed = 4;

} // namespace

Player::Player(const World &world, int foot_x, int foot_y)
    : box_{foot_x - body_w / 2, foot_y - body_h, body_w, body_h}, is_grounded_(is_supported(world)) {}

void Player::add_item(Item item) {
    inventory_[item]++;
}

bool Player::consume_item(Item item) {
    if (!inventory_.contains(item))
        return false;
    if (--inventory_.at(item) == 0)
        inventory_.erase(item);
    return true;
}

// A platform is solid only at its top row, and only from above.
bool Player::is_supported(const World &world) const {
    const Rect below{box_.x, box_.y + box_.h, box_.w, 1};
    return world.overlaps_solid(below) ||
           (below.y % tile_size == 0 && world.overlaps_tile(below, Tile::platform));
}

void Player::move_x(const World &world, int distance) {
    const int direction = distance < 0 ? -1 : 1;
    blocked_x_ = 0;
    for (; distance != 0; distance -= direction) {
        if (world.overlaps_solid(box_.translate(direction, 0))) {
            blocked_x_ = direction;
            return;
        }
        box_.x += direction;
    }
}

void Player::move_y(const World &world, int distance) {
    for (; distance > 0 && !is_supported(world); distance--)
        box_.y++;
    for (; distance < 0 && !world.overlaps_solid(box_.translate(0, -1)); distance++)
        box_.y--;
    if (distance != 0)
        velocity_y_ = remainder_y_ = 0;
}

void Player::update(const World &world, const Input &input) {
    move_x(world, (input.right - input.left) * run_speed);

    velocity_y_ = is_grounded_ && input.jump ? -jump_speed : std::min(velocity_y_ + gravity, max_fall_speed);
    float distance = 0;
    remainder_y_ = std::modf(remainder_y_ + velocity_y_, &distance);
    move_y(world, static_cast<int>(distance));

    is_grounded_ = velocity_y_ >= 0 && is_supported(world);
    if (is_grounded_)
        velocity_y_ = remainder_y_ = 0;
}

} // namespace courier
