// Courier's tile map and frame loop.
#include "world.h"

#include <utility>

namespace courier {
namespace {

// Divides `pixel` by tile_size, rounding down.
constexpr int get_cell_index(int pixel) {
    return pixel / tile_size - (pixel % tile_size < 0);
}

constexpr bool is_solid(Tile tile) {
    return tile == Tile::wall || tile == Tile::door || tile == Tile::crumbling_block;
}

bool has_matching_tile(const World &world, const Rect &box, auto predicate) {
    for (int row = get_cell_index(box.y); row <= get_cell_index(box.y + box.h - 1); row++)
        for (int col = get_cell_index(box.x); col <= get_cell_index(box.x + box.w - 1); col++)
            if (predicate(world.get_tile({col, row})))
                return true;
    return false;
}

} // namespace

World::World(int cols, int rows) : cols_(cols), rows_(rows), tiles_(static_cast<std::size_t>(cols) * rows) {}

void World::start(int foot_x, int foot_y) {
    player_ = std::make_unique<Player>(*this, foot_x, foot_y);
    for (int row = 0; row < rows_; row++)
        for (int col = 0; col < cols_; col++)
            if (auto entity = create_entity(get_tile({col, row}), {col, row}))
                entities_.push_back(std::move(entity));
}

void World::update(const Input &input) {
    std::erase_if(entities_, [this](const auto &entity) { return !entity->update(*this); });
    player_->update(*this, input);
}

std::size_t World::get_index(Cell cell) const {
    return static_cast<std::size_t>(cell.row) * cols_ + cell.col;
}

Tile World::get_tile(Cell cell) const {
    if (cell.col < 0 || cell.row < 0 || cell.col >= cols_ || cell.row >= rows_)
        return Tile::wall;
    return tiles_[get_index(cell)];
}

void World::set_tile(Cell cell, Tile tile) {
    tiles_.at(get_index(cell)) = tile;
}

bool World::overlaps_tile(const Rect &box, Tile tile) const {
    return has_matching_tile(*this, box, [tile](Tile other) { return other == tile; });
}

bool World::overlaps_solid(const Rect &box) const {
    return has_matching_tile(*this, box, is_solid);
}

} // namespace courier
