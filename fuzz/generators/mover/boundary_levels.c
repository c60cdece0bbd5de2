// Enumerates the boundary coordinates of a tile set, and builds the smallest level that contains each.
#include "fuzz/generators/mover/boundary_levels.h"

#include "search/replay/level_limits.h"

#include <string.h>

static constexpr int32_t FIRST_BOUNDARY_PX = 256;

// At column and row CORNER_CELLS, a cell's offset in the map exceeds 16 bits.
static constexpr int32_t CORNER_CELLS = 320;

// Returns the boundary coordinate for `index`: 256, 384, 512, 768, 1024 and so on. A case at a power of two
// crosses that power, and a case at a midpoint lies entirely beyond it.
static int32_t get_boundary_px(uint32_t index) {
    return (index % 2 ? FIRST_BOUNDARY_PX * 3 / 2 : FIRST_BOUNDARY_PX) << index / 2;
}

// Returns the number of boundaries on one axis, including the first at or beyond `extent_px`, which
// represents the level's far end.
static uint32_t count_axis_boundaries(int32_t extent_px) {
    if (extent_px < FIRST_BOUNDARY_PX)
        return 0;
    uint32_t count = 1;
    while (get_boundary_px(count - 1) < extent_px)
        count++;
    return count;
}

static uint32_t count_horizontal_boundaries(const cc_tile_set *tile_set) {
    return count_axis_boundaries(tile_set->large_limits.cols * tile_set->level->tile_w);
}

static uint32_t count_vertical_boundaries(const cc_tile_set *tile_set) {
    return count_axis_boundaries(tile_set->large_limits.rows * tile_set->level->tile_h);
}

// The horizontal boundaries have the lowest indices, followed by the vertical boundaries and one corner that
// is far on both axes.
uint32_t cc_count_boundaries(const cc_tile_set *tile_set) {
    const uint32_t horizontal = count_horizontal_boundaries(tile_set);
    const uint32_t vertical = count_vertical_boundaries(tile_set);
    return horizontal + vertical + (horizontal && vertical);
}

// Returns the window position, in cells, that puts `start_px` within a cell of `target_px`.
static int32_t align_window(int32_t target_px, int32_t start_px, int32_t tile_px, cc_random *random) {
    const int32_t offset = cc_random_draw_between(random, -1, 1);
    return MAX((target_px - start_px) / tile_px + offset, 0);
}

void cc_mover_case_move_to_boundary(cc_mover_case *mover_case, const cc_tile_set *tile_set, uint32_t index,
                                    cc_random *random) {
    g_assert(index < cc_count_boundaries(tile_set));
    struct cc_mover_case_header *header = &mover_case->header;
    const uint32_t horizontal = count_horizontal_boundaries(tile_set);
    const uint32_t vertical = count_vertical_boundaries(tile_set);
    int32_t col = 0;
    int32_t row = 0;
    if (index < horizontal)
        col = align_window(get_boundary_px(index), header->start_x, tile_set->level->tile_w, random);
    else if (index < horizontal + vertical)
        row = align_window(get_boundary_px(index - horizontal), header->start_y, tile_set->level->tile_h,
                           random);
    else
        col = row = CORNER_CELLS;
    // Decoding clamps the level to the contract's limits, and then the window to the level.
    header->flags |= CC_MOVER_CASE_LARGE;
    header->window_col = (uint16_t)MIN(col, CC_MAX_LEVEL_SIDE);
    header->window_row = (uint16_t)MIN(row, CC_MAX_LEVEL_SIDE);
    header->level_cols = (uint16_t)(header->window_col + header->cols);
    header->level_rows = (uint16_t)(header->window_row + header->rows);
}

// A crossing along one axis. The window has one empty cell, a wall, and the body's start, and ends at the
// boundary. A position that wraps around therefore passes through the wall. All members are in cells.
typedef struct crossing {
    int32_t wall_end, window_size, window_position, level_size;
} crossing;

static crossing plan_crossing(const cc_tile_set *tile_set, int32_t boundary_px, int32_t body_px,
                              int32_t tile_px, int32_t max_window) {
    const cc_limits *limits = &tile_set->rule->contract.levels;
    const int32_t body_cells = body_px / tile_px + 3;
    const int32_t boundary_cell = MIN(boundary_px / tile_px, CC_MAX_LEVEL_SIDE);
    const int32_t wall_end = 1 + MAX(limits->thinnest_wall, 1);
    const int32_t window_size = MIN(wall_end + body_cells, MIN(max_window, CC_MAX_WINDOW));
    return (crossing){wall_end, window_size, MAX(boundary_cell - window_size, 0),
                      MAX(boundary_cell, window_size) + body_cells + 1 + cc_limits_get_border(limits)};
}

static void build_corridor(cc_mover_case *mover_case, const cc_tile_set *tile_set, int32_t boundary_px) {
    struct cc_mover_case_header *header = &mover_case->header;
    const cc_level *level = tile_set->level;
    const cc_rect body = tile_set->spawn.body.box;
    const crossing plan =
        plan_crossing(tile_set, boundary_px, body.right - body.left, level->tile_w, tile_set->limits.cols);
    const int32_t floor_row = header->rows - MAX(tile_set->rule->contract.levels.thinnest_wall, 1);
    header->cols = (uint8_t)plan.window_size;
    for (int32_t row = 0; row < header->rows; row++)
        for (int32_t col = 0; col < header->cols; col++)
            mover_case->cells[row * header->cols + col] =
                row >= floor_row || (col > 0 && col < plan.wall_end) ? tile_set->wall : 0;
    header->window_col = (uint16_t)plan.window_position;
    header->window_row = 0;
    header->level_cols = (uint16_t)plan.level_size;
    header->level_rows = header->rows;
    header->start_x = (header->cols - 1) * level->tile_w - body.right;
    header->start_y = floor_row * level->tile_h;
    header->flags = CC_MOVER_CASE_LARGE | CC_MOVER_CASE_GROUNDED;
}

static void build_shaft(cc_mover_case *mover_case, const cc_tile_set *tile_set, int32_t boundary_px) {
    struct cc_mover_case_header *header = &mover_case->header;
    const cc_level *level = tile_set->level;
    const cc_rect body = tile_set->spawn.body.box;
    const crossing plan =
        plan_crossing(tile_set, boundary_px, body.bottom - body.top, level->tile_h, tile_set->limits.rows);
    header->rows = (uint8_t)plan.window_size;
    for (int32_t row = 0; row < header->rows; row++)
        memset(mover_case->cells + row * header->cols, row > 0 && row < plan.wall_end ? tile_set->wall : 0,
               header->cols);
    header->window_col = 0;
    header->window_row = (uint16_t)plan.window_position;
    header->level_cols = header->cols;
    header->level_rows = (uint16_t)plan.level_size;
    header->start_x = header->cols * level->tile_w / 2;
    header->start_y = (header->rows - 1) * level->tile_h - body.bottom;
    header->flags = CC_MOVER_CASE_LARGE;
}

bool cc_mover_case_cross_boundary(cc_mover_case *mover_case, const cc_tile_set *tile_set, uint32_t index,
                                  const cc_button_roles *roles) {
    const uint32_t horizontal = count_horizontal_boundaries(tile_set);
    const bool is_horizontal = index < horizontal;
    const uint32_t axis_index = is_horizontal ? index : index - horizontal;
    if (axis_index % 2 || index >= horizontal + count_vertical_boundaries(tile_set))
        return false;
    (is_horizontal ? build_corridor : build_shaft)(mover_case, tile_set, get_boundary_px(axis_index));
    mover_case->holds[0] = (cc_hold){is_horizontal ? roles->right : roles->down, UINT8_MAX};
    mover_case->holds[1] = (cc_hold){roles->left, UINT8_MAX};
    mover_case->header.hold_count = 2;
    return true;
}
