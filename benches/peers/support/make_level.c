// Prints a seeded level for the benchmarks: make-level tower|course COLS ROWS SEED.
//
// A tower is floors of platforms and ground, five cells apart and with gaps, under one long platform.
// A course is a corridor of steps and spike pits for the example engine Drifter. It ends in a deep shaft
// with a thin floor, which is the only place where a fall gets fast.
#include "sim/level/text_map.h"
#include "sim/support/random.h"

#include <stdio.h>

static void set_cell(cc_level *level, int32_t col, int32_t row, char glyph) {
    level->cells[row * level->cols + col] = (uint16_t)cc_level_find_glyph(level, (uint32_t)glyph);
}

static void build_tower(cc_level *level, cc_random *random) {
    for (int32_t row = 4; row < level->rows - 4; row += 5) {
        for (int32_t col = 1; col < level->cols - 1;
             col += row == 4 ? 0 : cc_random_draw_between(random, 0, 2)) {
            const bool is_ground = row > 4 && cc_random_draw_below(random, 5) == 0;
            const int32_t end = col + cc_random_draw_between(random, 3, 14);
            for (; col < MIN(end, level->cols - 1); col++)
                set_cell(level, col, row, is_ground ? '#' : '=');
            if (is_ground && col == end) {
                set_cell(level, col - 3, row - 1, '/');
                set_cell(level, col - 2, row - 1, '\\');
            }
        }
    }
    level->start_x = 20;
    level->start_y = 32;
}

static void build_course(cc_level *level, cc_random *random) {
    enum { MIN_FLOOR_ROW = 6, MAX_FLOOR_ROW = 9, SHAFT_COLS = 8 };
    const int32_t shaft = level->cols - SHAFT_COLS;
    int32_t floor = MAX_FLOOR_ROW;
    for (int32_t col = 1; col < shaft;) {
        const int32_t length = cc_random_draw_between(random, 4, 10);
        const int32_t end = MIN(col + length, shaft);
        const int32_t pit = col > 1 && cc_random_draw_below(random, 3) == 0 ? end - 2 : level->cols;
        for (; col < end; col++)
            for (int32_t row = floor; row < level->rows; row++)
                set_cell(level, col, row, col == pit && row == floor ? '^' : 'W');
        floor += cc_random_draw_between(random, -1, 1);
        floor = CLAMP(floor, MIN_FLOOR_ROW, MAX_FLOOR_ROW);
    }
    for (int32_t col = shaft; col < level->cols; col++)
        set_cell(level, col, level->rows - 3 - (col - shaft) / 2,
                 'W'); // the floor is stepped, to vary the phase of a fall
    level->start_x = 2 * level->tile_w;
    level->start_y = MAX_FLOOR_ROW * level->tile_h;
}

int main(int argc, char **argv) {
    int32_t cols = 0;
    int32_t rows = 0;
    int32_t seed = 0;
    if (argc != 5 || !cc_token_parse_int(argv[2], 16, 4000, &cols) ||
        !cc_token_parse_int(argv[3], 16, 4000, &rows) || !cc_token_parse_int(argv[4], 0, INT32_MAX, &seed))
        return 2;
    const bool is_tower = cc_token_equals(argv[1], "tower");
    const int32_t tile = is_tower ? 8 : 16;
    g_autoptr(cc_level) level = cc_level_new("", cols, rows, tile, tile);
    cc_level_add_layer(level, "", true);
    cc_level_merge_layers(level, nullptr);
    cc_random random = {(uint64_t)seed};
    (is_tower ? build_tower : build_course)(level, &random);
    for (int32_t row = 0; row < rows; row++)
        for (int32_t col = 0; col < cols; col += row == rows - 1 ? 1 : cols - 1)
            set_cell(level, col, row, 'W');
    level->has_start = true;
    g_autofree char *text = cc_text_map_format(level);
    return fputs(text, stdout) < 0;
}
