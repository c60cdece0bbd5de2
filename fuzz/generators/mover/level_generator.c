// Generates and mutates the cells and start position of a mover case. Features scale with the body and
// cluster near the start, because most faults need the body to touch several kinds of tile at once.
#include "fuzz/generators/mover/level_generator.h"

#include "search/replay/level_limits.h"

#include <stdlib.h>
#include <string.h>

typedef struct level_generator {
    cc_mover_case *mover_case;
    const cc_tile_set *tile_set;
    cc_random *random;
    int32_t tile_w, tile_h;
    int32_t body_cols, body_rows;
    int32_t wall_cells, gap_cells,
        border_cells; // contract limits; `wall_cells` and `gap_cells` are at least 1
} level_generator;

static level_generator make_generator(cc_mover_case *mover_case, const cc_tile_set *tile_set,
                                      cc_random *random) {
    const cc_limits *limits = &tile_set->rule->contract.levels;
    const cc_rect box = tile_set->spawn.body.box;
    const int32_t w = tile_set->level->tile_w;
    const int32_t h = tile_set->level->tile_h;
    return (level_generator){.mover_case = mover_case,
                             .tile_set = tile_set,
                             .random = random,
                             .tile_w = w,
                             .tile_h = h,
                             .body_cols = (box.right - box.left + w - 1) / w,
                             .body_rows = (box.bottom - box.top + h - 1) / h,
                             .wall_cells = MAX(limits->thinnest_wall, 1),
                             .gap_cells = MAX(limits->narrowest_gap, 1),
                             .border_cells = cc_limits_get_border(limits)};
}

static int32_t generate_random_integer(const level_generator *self, int32_t low, int32_t high) {
    return cc_random_draw_between(self->random, low, MAX(low, high));
}

static bool roll_one_in(const level_generator *self, uint32_t count) {
    return cc_random_draw_below(self->random, count) == 0;
}

// Returns the index of a random tile of `tile_class`, or of the wall tile if the class is empty.
static uint8_t pick_tile(const level_generator *self, cc_tile_class tile_class) {
    const uint32_t count = self->tile_set->class_counts[tile_class];
    return count ? self->tile_set->by_class[tile_class][cc_random_draw_below(self->random, count)]
                 : self->tile_set->wall;
}

static void fill_cells(const level_generator *self, int32_t col, int32_t row, int32_t cols, int32_t rows,
                       uint8_t tile_index) {
    cc_mover_case *mover_case = self->mover_case;
    const cc_rect cells =
        cc_rect_intersect((cc_rect){col, row, col + cols, row + rows},
                          (cc_rect){0, 0, mover_case->header.cols, mover_case->header.rows});
    for (int32_t y = cells.top; y < cells.bottom; y++)
        for (int32_t x = cells.left; x < cells.right; x++)
            mover_case->cells[y * mover_case->header.cols + x] = tile_index;
}

static uint8_t get_cell(const level_generator *self, int32_t col, int32_t row) {
    const cc_mover_case *mover_case = self->mover_case;
    return mover_case->cells[CLAMP(row, 0, mover_case->header.rows - 1) * mover_case->header.cols +
                             CLAMP(col, 0, mover_case->header.cols - 1)];
}

// Returns the first row at or below `row` that is not air, or the window's row count if there is none.
static int32_t find_surface_row(const level_generator *self, int32_t col, int32_t row) {
    while (row < self->mover_case->header.rows && !get_cell(self, col, row))
        row++;
    return row;
}

// Draws a continuous surface of slopes and blocks that starts at the top of `row`, `depth` blocks deep.
static void draw_hills(const level_generator *self, int32_t col, int32_t row, int32_t cols, int32_t depth) {
    const int32_t h = self->tile_h;
    const uint8_t block = pick_tile(self, CC_TILE_CLASS_BLOCK);
    const uint32_t flatness = (uint32_t)generate_random_integer(self, 2, 5);
    const int32_t lowest = MAX(row, self->mover_case->header.rows - self->border_cells);
    int32_t y = (row + CC_MAX_WINDOW) * h; // y of the surface in pixels, offset to stay positive
    for (int32_t x = col; x < col + cols; x++) {
        uint8_t top = block;
        int32_t top_row =
            (y + h / 2) / h + (roll_one_in(self, 12) ? generate_random_integer(self, -2, 2) : 0);
        for (int32_t tries = y % h > h / 4 || !roll_one_in(self, flatness) ? 4 : 0; tries > 0; tries--) {
            const uint8_t slope = pick_tile(self, CC_TILE_CLASS_SLOPE);
            const int32_t bottom = y + self->tile_set->tiles[slope].left_px;
            const int32_t slope_row = (bottom + h / 2) / h - 1;
            if (abs((slope_row + 1) * h - bottom) <= h / 4 && slope_row - CC_MAX_WINDOW < lowest) {
                top = slope;
                top_row = slope_row;
                break;
            }
        }
        top_row = CLAMP(top_row, CC_MAX_WINDOW, CC_MAX_WINDOW + lowest);
        y = (top_row + 1) * h - self->tile_set->tiles[top].right_px;
        y = (y + h / 4) / MAX(h / 2, 1) * MAX(h / 2, 1);
        fill_cells(self, x, top_row - CC_MAX_WINDOW, 1, 1, top);
        fill_cells(self, x, top_row - CC_MAX_WINDOW + 1, 1, depth, block);
    }
}

static void draw_ramp(const level_generator *self, int32_t col, int32_t row) {
    const int32_t cols = generate_random_integer(self, self->wall_cells, self->wall_cells + 5);
    const int32_t depth =
        roll_one_in(self, 2)
            ? CC_MAX_WINDOW
            : generate_random_integer(self, self->wall_cells > 1 ? self->wall_cells : 0, self->wall_cells);
    draw_hills(self, col - cols / 2, row, cols, depth);
}

static void draw_ledge(const level_generator *self, int32_t col, int32_t row) {
    const int32_t cols = generate_random_integer(self, self->wall_cells, self->wall_cells + 3);
    const int32_t rows = generate_random_integer(self, self->wall_cells, self->wall_cells + 2);
    fill_cells(self, col - cols / 2, row, cols, rows, pick_tile(self, CC_TILE_CLASS_BLOCK));
}

// Draws a thin floor or ceiling. With probability 1/2, it is about one body height above the ground.
static void draw_shelf(const level_generator *self, int32_t col, int32_t row) {
    const int32_t cols = roll_one_in(self, 3)
                             ? 2 * CC_MAX_WINDOW
                             : generate_random_integer(self, self->wall_cells, self->wall_cells + 6);
    if (roll_one_in(self, 2))
        row = find_surface_row(self, col, row) - self->wall_cells -
              MAX(self->gap_cells, self->body_rows + generate_random_integer(self, -1, 2));
    fill_cells(self, col - cols / 2, row, cols, self->wall_cells, pick_tile(self, CC_TILE_CLASS_BLOCK));
}

// Draws a one-way platform. With probability 1/2, the platform has a block at one end.
static void draw_platform(const level_generator *self, int32_t col, int32_t row) {
    const int32_t cols = generate_random_integer(self, 1, 5);
    const int32_t left = col - cols / 2;
    if (roll_one_in(self, 2))
        row = find_surface_row(self, col, row) - generate_random_integer(self, 0, self->body_rows + 1);
    fill_cells(self, left, row, cols, 1, pick_tile(self, CC_TILE_CLASS_PLATFORM));
    const int32_t end = roll_one_in(self, 2) ? left - self->wall_cells : left + cols;
    if (roll_one_in(self, 2))
        fill_cells(self, end, row, self->wall_cells, self->wall_cells, pick_tile(self, CC_TILE_CLASS_BLOCK));
}

static void draw_wall(const level_generator *self, int32_t col, int32_t row) {
    const int32_t rows =
        generate_random_integer(self, self->wall_cells, self->wall_cells + self->body_rows + 3);
    const int32_t bottom = roll_one_in(self, 3)
                               ? row + 1
                               : find_surface_row(self, col, row) + generate_random_integer(self, 0, 1);
    fill_cells(self, col, bottom - rows, self->wall_cells, rows, pick_tile(self, CC_TILE_CLASS_BLOCK));
}

static void draw_pit(const level_generator *self, int32_t col, int32_t row) {
    const int32_t cols =
        generate_random_integer(self, self->gap_cells, self->gap_cells + self->body_cols + 1);
    fill_cells(self, col, row, cols,
               roll_one_in(self, 3)
                   ? CC_MAX_WINDOW
                   : generate_random_integer(self, self->gap_cells, self->gap_cells + self->body_rows),
               0);
}

// Draws a rectangle of a non-solid tile, such as a ladder or a hazard.
static void draw_non_solid_area(const level_generator *self, int32_t col, int32_t row) {
    if (!self->tile_set->class_counts[CC_TILE_CLASS_OTHER]) {
        draw_ramp(self, col, row);
        return;
    }
    const int32_t rows = generate_random_integer(self, 1, self->body_rows + 4);
    const int32_t cols = roll_one_in(self, 2) ? 1 : generate_random_integer(self, 1, self->body_cols + 4);
    fill_cells(self, col, find_surface_row(self, col, row) - rows, cols, rows,
               pick_tile(self, CC_TILE_CLASS_OTHER));
}

static void draw_scatter(const level_generator *self, int32_t col, int32_t row) {
    for (int32_t count = roll_one_in(self, 2) ? 1 : generate_random_integer(self, 2, 6); count > 0; count--) {
        const uint8_t tile_index = (uint8_t)cc_random_draw_below(self->random, self->tile_set->tile_count);
        fill_cells(self, col, row, self->wall_cells, self->wall_cells, tile_index);
        col += generate_random_integer(self, -1, 1) * self->wall_cells;
        row += generate_random_integer(self, -1, 1) * self->wall_cells;
    }
}

static void draw_feature(const level_generator *self) {
    static void (*const features[])(const level_generator *, int32_t, int32_t) = {
        draw_ramp, draw_ledge, draw_shelf,          draw_platform, draw_wall,
        draw_wall, draw_pit,   draw_non_solid_area, draw_scatter,  draw_scatter};
    const struct cc_mover_case_header *header = &self->mover_case->header;
    int32_t col = generate_random_integer(self, 0, header->cols - 1);
    int32_t row = generate_random_integer(self, 0, header->rows - 1);
    if (roll_one_in(self, 2)) {
        const int32_t start_col = header->start_x / self->tile_w;
        const int32_t reach = self->body_cols + self->gap_cells + 1;
        col = start_col + generate_random_integer(self, -reach, reach);
        row = find_surface_row(self, start_col, MAX(header->start_y / self->tile_h, 0)) -
              generate_random_integer(self, 0, self->body_rows + 2);
    }
    features[cc_random_draw_below(self->random, G_N_ELEMENTS(features))](self, col, row);
}

static void choose_start(const level_generator *self) {
    struct cc_mover_case_header *header = &self->mover_case->header;
    int32_t col = 0;
    int32_t row = 0;
    for (int32_t tries = 0; tries < 4 && (!tries || get_cell(self, col, row)); tries++) {
        col = generate_random_integer(self, 0, header->cols - 1);
        row = generate_random_integer(self, 0, header->rows - 1);
    }
    header->start_x = col * self->tile_w + generate_random_integer(self, 0, self->tile_w - 1);
    header->start_y = (row + 1) * self->tile_h -
                      (roll_one_in(self, 2) ? 0 : generate_random_integer(self, 0, self->tile_h - 1));
    header->flags = (uint8_t)((header->flags & ~CC_MOVER_CASE_GROUNDED) |
                              (roll_one_in(self, 3) ? 0 : CC_MOVER_CASE_GROUNDED));
}

// Returns a value in [low, high], biased towards the bounds, where indices and coordinates overflow.
static uint16_t pick_boundary_value(const level_generator *self, int32_t low, int32_t high) {
    return (uint16_t)(roll_one_in(self, 3)   ? generate_random_integer(self, low, high)
                      : roll_one_in(self, 2) ? low
                                             : MAX(low, high));
}

// Most levels are the size of their window, so that they load quickly. A few have the maximum size.
static void choose_window_position(const level_generator *self) {
    struct cc_mover_case_header *header = &self->mover_case->header;
    const cc_tile_set *tile_set = self->tile_set;
    const int32_t cols = MAX(header->cols, tile_set->min_cols);
    const int32_t rows = MAX(header->rows, tile_set->min_rows);
    header->flags &= (uint8_t)~CC_MOVER_CASE_LARGE;
    const bool wide = roll_one_in(self, 128);
    const bool tall = roll_one_in(self, 128);
    header->level_cols = pick_boundary_value(
        self, cols, wide ? MIN(tile_set->limits.cols, tile_set->limits.cells / rows) : cols);
    header->level_rows = pick_boundary_value(
        self, rows, tall ? MIN(tile_set->limits.rows, tile_set->limits.cells / header->level_cols) : rows);
    header->window_col = pick_boundary_value(self, 0, header->level_cols - header->cols);
    header->window_row = pick_boundary_value(self, 0, header->level_rows - header->rows);
    if (header->window_row && roll_one_in(self, 4)) {
        header->start_y =
            -generate_random_integer(self, 0, MIN(header->window_row, 4 * CC_MAX_WINDOW) * self->tile_h);
        header->flags &= (uint8_t)~CC_MOVER_CASE_GROUNDED;
    }
}

// One window in ten is wide and one is tall, so that the body can reach its top speed on each axis.
static void choose_window_size(const level_generator *self) {
    struct cc_mover_case_header *header = &self->mover_case->header;
    const int32_t scale = MAX(self->wall_cells, self->gap_cells);
    const int32_t cols = MAX(self->body_cols, self->gap_cells) + 2 * self->border_cells + scale;
    const int32_t rows = MAX(self->body_rows, self->gap_cells) + 2 * self->border_cells + scale;
    const int32_t shape = generate_random_integer(self, 0, 9);
    const int32_t requested_cols = generate_random_integer(
        self, cols + 1, shape == 0 ? CC_MAX_WINDOW : cols + (shape == 1 ? 3 : 9) * scale);
    const int32_t requested_rows =
        generate_random_integer(self, rows + 1, shape == 1 ? CC_MAX_WINDOW : rows + 7 * scale);
    header->cols = (uint8_t)MIN(requested_cols, MIN(CC_MAX_WINDOW, self->tile_set->limits.cols));
    header->rows = (uint8_t)MIN(requested_rows, MIN(CC_MAX_WINDOW, self->tile_set->limits.rows));
}

void cc_mover_case_generate_level(cc_mover_case *mover_case, const cc_tile_set *tile_set, cc_random *random) {
    const level_generator self = make_generator(mover_case, tile_set, random);
    choose_window_size(&self);
    const int32_t cols = mover_case->header.cols;
    const int32_t rows = mover_case->header.rows;
    memset(mover_case->cells, 0, (size_t)cols * (size_t)rows);
    const int32_t floor_row = rows - MAX(self.border_cells, self.wall_cells) -
                              generate_random_integer(&self, 0, MIN(2, rows - self.body_rows - 3));
    const int32_t floor_rows = roll_one_in(&self, 2) ? self.wall_cells : rows;
    if (roll_one_in(&self, 2))
        draw_hills(&self, 0, floor_row, cols, CC_MAX_WINDOW);
    else if (!roll_one_in(&self, 8))
        fill_cells(&self, 0, floor_row, cols, floor_rows, pick_tile(&self, CC_TILE_CLASS_BLOCK));
    if (!self.border_cells && !roll_one_in(&self, 3)) {
        fill_cells(&self, 0, 0, self.wall_cells, rows, tile_set->wall);
        fill_cells(&self, cols - self.wall_cells, 0, self.wall_cells, rows, tile_set->wall);
    }
    choose_start(&self);
    for (int32_t count = generate_random_integer(&self, 1, 6); count > 0; count--)
        draw_feature(&self);
    if (roll_one_in(&self, 2))
        choose_start(&self);
    choose_window_position(&self);
}

void cc_mover_case_mutate_level(cc_mover_case *mover_case, const cc_tile_set *tile_set, cc_random *random) {
    const level_generator self = make_generator(mover_case, tile_set, random);
    const int32_t choice = generate_random_integer(&self, 0, 9);
    if (choice == 0) {
        choose_start(&self);
    } else if (choice == 1) {
        mover_case->header.start_x += generate_random_integer(&self, -self.tile_w, self.tile_w);
        mover_case->header.start_y += generate_random_integer(&self, -self.tile_h, self.tile_h);
    } else if (choice > 2) {
        draw_feature(&self);
    }
    const bool large =
        mover_case->header.level_cols * mover_case->header.level_rows > CC_MAX_WINDOW * CC_MAX_WINDOW;
    if (choice == 2 || (large && !roll_one_in(&self, 8)))
        choose_window_position(&self);
}
