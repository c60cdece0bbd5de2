// Courier: a platformer in the style of a small C++ engine. It has a tile map in a std::vector, polymorphic
// entities on the heap, a key, a locked door and a block that crumbles. It does not depend on clipcheck.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace courier {

inline constexpr int tile_size = 8;

enum class Tile : std::uint8_t { air, wall, platform, key, door, crumbling_block, exit };
enum class Item { key };

struct Cell {
    int col, row;
};

/// In pixels.
struct Rect {
    int x, y, w, h;

    [[nodiscard]] constexpr Rect translate(int dx, int dy) const {
        return {x + dx, y + dy, w, h};
    }
    [[nodiscard]] constexpr bool overlaps(const Rect &other) const {
        return x < other.x + other.w && other.x < x + w && y < other.y + other.h && other.y < y + h;
    }
};

struct Input {
    bool left, right, jump;
};

class World;

class Player {
public:
    Player(const World &world, int foot_x, int foot_y);

    void update(const World &world, const Input &input);
    void add_item(Item item);
    /// Removes one `item` from the inventory. Returns false if there is none.
    [[nodiscard]] bool consume_item(Item item);

    [[nodiscard]] const Rect &get_box() const {
        return box_;
    }
    [[nodiscard]] bool is_grounded() const {
        return is_grounded_;
    }
    /// Returns the direction that a wall blocked on the last frame: -1, 0 or 1.
    [[nodiscard]] int get_blocked_x() const {
        return blocked_x_;
    }

private:
    [[nodiscard]] bool is_supported(const World &world) const;
    void move_x(const World &world, int distance);
    void move_y(const World &world, int distance);

    Rect box_;
    float velocity_y_ = 0;
    float remainder_y_ = 0; // the fraction of a pixel that is not yet applied to box_.y
    int blocked_x_ = 0;
    bool is_grounded_;
    std::map<Item, int> inventory_;
};

/// The behavior of one special tile.
class Entity {
public:
    explicit Entity(Cell cell) : cell_(cell) {}
    virtual ~Entity() = default;

    /// Runs one frame. Returns false to have the entity destroyed.
    [[nodiscard]] virtual bool update(World &world) = 0;

protected:
    [[nodiscard]] Rect get_box() const {
        return {cell_.col * tile_size, cell_.row * tile_size, tile_size, tile_size};
    }

    Cell cell_;
};

/// Returns the entity for `tile`, or nullptr if the tile has no behavior.
[[nodiscard]] std::unique_ptr<Entity> create_entity(Tile tile, Cell cell);

class World {
public:
    World(int cols, int rows);

    /// Creates the player and the entities. Call it after the tiles are set.
    void start(int foot_x, int foot_y);
    void update(const Input &input);

    /// Returns Tile::wall outside the map.
    [[nodiscard]] Tile get_tile(Cell cell) const;
    void set_tile(Cell cell, Tile tile);
    [[nodiscard]] bool overlaps_tile(const Rect &box, Tile tile) const;
    [[nodiscard]] bool overlaps_solid(const Rect &box) const;

    /// Row by row.
    [[nodiscard]] std::vector<Tile> &get_tiles() {
        return tiles_;
    }
    [[nodiscard]] Player &get_player() {
        return *player_;
    }

private:
    [[nodiscard]] std::size_t get_index(Cell cell) const;

    int cols_, rows_;
    std::vector<Tile> tiles_;
    std::unique_ptr<Player> player_;
    std::vector<std::unique_ptr<Entity>> entities_;
};

} // namespace courier
