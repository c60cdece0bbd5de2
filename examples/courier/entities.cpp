// Courier's entities, and the table that maps a tile to its entity class.
#include "world.h"

#include <functional>

namespace courier {
namespace {

class Key final : public Entity {
public:
    using Entity::Entity;

    bool update(World &world) override {
        if (!get_box().overlaps(world.get_player().get_box()))
            return true;
        world.get_player().add_item(Item::key);
        world.set_tile(cell_, Tile::air);
        return false;
    }
};

// Opens when the player pushes against it with a key.
class Door final : public Entity {
public:
    using Entity::Entity;

    bool update(World &world) override {
        Player &player = world.get_player();
        const bool is_pushed = get_box().overlaps(player.get_box().translate(player.get_blocked_x(), 0));
        if (!is_pushed || !player.consume_item(Item::key))
            return true;
        world.set_tile(cell_, Tile::air);
        return false;
    }
};

// Disappears shortly after the player stands on it, and respawns later.
class CrumblingBlock final : public Entity {
public:
    using Entity::Entity;

    bool update(World &world) override {
        const Rect &player = world.get_player().get_box();
        if (elapsed_frames_ == 0 && !get_box().overlaps(player.translate(0, 1)))
            return true;
        if (elapsed_frames_ < respawn_frame)
            elapsed_frames_++;
        if (elapsed_frames_ == crumble_frame)
            world.set_tile(cell_, Tile::air);
        if (elapsed_frames_ == respawn_frame && !get_box().overlaps(player)) {
            world.set_tile(cell_, Tile::crumbling_block);
            elapsed_frames_ = 0;
        }
        return true;
    }

private:
    static constexpr int crumble_frame = 6;
    static constexpr int respawn_frame = 24;

    int elapsed_frames_ = 0; // since the player touched the top of the block
};

template <typename Type> std::unique_ptr<Entity> construct_entity(Cell cell) {
    return std::make_unique<Type>(cell);
}

// A static constructor builds this table on the heap.
const std::map<Tile, std::function<std::unique_ptr<Entity>(Cell)>> factories{
    {Tile::key, construct_entity<Key>},
    {Tile::door, construct_entity<Door>},
    {Tile::crumbling_block, construct_entity<CrumblingBlock>},
};

} // namespace

std::unique_ptr<Entity> create_entity(Tile tile, Cell cell) {
    const auto factory = factories.find(tile);
    return factory == factories.end() ? nullptr : factory->second(cell);
}

} // namespace courier
