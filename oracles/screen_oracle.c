// Compares screen memory with the expected image. Spectrum addresses are derived per pixel, independently of
// any rule.
#include "oracles/screen_oracle.h"

#include <string.h>

enum {
    SPECTRUM_COLS = 32,
    SPECTRUM_ROWS = 24,
    CELL_PX = 8,
    BAND_PX = 64,
    BITMAP_BYTES = SPECTRUM_COLS * SPECTRUM_ROWS * CELL_PX,
    MAX_CELL_BYTES = CELL_PX + 1,
};

typedef struct cell {
    int32_t col, row;
} cell;

static bool is_spectrum(const cc_screen *screen) {
    return screen->format == CC_SCREEN_SPECTRUM;
}

static cell get_screen_size(const cc_screen *screen) {
    return is_spectrum(screen) ? (cell){SPECTRUM_COLS, SPECTRUM_ROWS} : (cell){screen->cols, screen->rows};
}

// The bitmap has three bands of 64 scan lines. A band stores lines 0, 8, 16..., then lines 1, 9, 17..., and
// so on.
static size_t get_pixel_offset(uint32_t x, uint32_t y) {
    const uint32_t in_band = y % BAND_PX;
    const uint32_t lines_before = y - in_band + in_band % CELL_PX * (BAND_PX / CELL_PX) + in_band / CELL_PX;
    return (lines_before * SPECTRUM_COLS * CELL_PX + x) / CELL_PX;
}

static bool is_ink(uint8_t byte, uint32_t x) {
    return byte << x % CELL_PX & 0x80;
}

// Returns the offset of the cell's character, or of its attribute on a Spectrum.
static size_t get_cell_offset(const cc_screen *screen, cell position) {
    return (is_spectrum(screen) ? BITMAP_BYTES : 0) +
           (size_t)position.row * (size_t)get_screen_size(screen).col + (size_t)position.col;
}

// Writes the offsets of the cell's bytes in ascending order, and returns their count.
static uint32_t get_cell_offsets(const cc_screen *screen, cell position, size_t offsets[MAX_CELL_BYTES]) {
    uint32_t count = 0;
    for (; is_spectrum(screen) && count < CELL_PX; count++)
        offsets[count] =
            get_pixel_offset((uint32_t)position.col * CELL_PX, (uint32_t)position.row * CELL_PX + count);
    offsets[count] = get_cell_offset(screen, position);
    return count + 1;
}

// Sets `position` to the cell that contains the foot. Returns false if that cell is off screen.
static bool find_figure(const cc_screen *screen, const cc_level *level, const cc_pose *pose, cell *position) {
    const int32_t x = pose->rect.foot_x;
    const int32_t y = pose->rect.box.bottom - 1;
    *position = (cell){x / level->tile_w, y / level->tile_h};
    return x >= 0 && y >= 0 && position->col < get_screen_size(screen).col &&
           position->row < get_screen_size(screen).row;
}

static bool shows_figure(const cc_screen *screen, cell position) {
    const uint32_t rows = is_spectrum(screen) ? CELL_PX : 0;
    bool same = screen->memory[get_cell_offset(screen, position)] == screen->figure[rows];
    for (uint32_t dy = 0; dy < rows; dy++) {
        for (uint32_t dx = 0; dx < CELL_PX; dx++) {
            const uint32_t x = (uint32_t)position.col * CELL_PX + dx;
            const uint32_t y = (uint32_t)position.row * CELL_PX + dy;
            same &= is_ink(screen->memory[get_pixel_offset(x, y)], x) == is_ink(screen->figure[dy], dx);
        }
    }
    return same;
}

static bool shows_background(const cc_screen *screen, size_t from, size_t to) {
    return memcmp(screen->memory + from, screen->background + from, to - from) == 0;
}

bool cc_screen_is_damaged(const cc_screen *screen, const cc_level *level, const cc_pose *pose) {
    cell figure;
    size_t offsets[MAX_CELL_BYTES];
    const uint32_t count =
        find_figure(screen, level, pose, &figure) ? get_cell_offsets(screen, figure, offsets) : 0;
    if (count && !shows_figure(screen, figure))
        return true;
    size_t from = 0;
    for (uint32_t i = 0; i < count; from = offsets[i++] + 1)
        if (!shows_background(screen, from, offsets[i]))
            return true;
    return !shows_background(screen, from, get_cell_offset(screen, (cell){0, get_screen_size(screen).row}));
}

static bool is_cell_changed(const cc_screen *screen, cell position) {
    size_t offsets[MAX_CELL_BYTES];
    for (uint32_t i = get_cell_offsets(screen, position, offsets); i--;)
        if (screen->memory[offsets[i]] != screen->background[offsets[i]])
            return true;
    return false;
}

void cc_screen_describe_damage(const cc_screen *screen, const cc_level *level, const cc_pose *pose,
                               cc_alarm *alarm) {
    cell figure;
    const bool on_screen = find_figure(screen, level, pose, &figure);
    if (on_screen && !shows_figure(screen, figure)) {
        cc_alarm_set_signature(alarm, "figure-missing");
        g_snprintf(alarm->detail, sizeof alarm->detail,
                   "its own cell, in column %d of row %d, does not show the figure", figure.col, figure.row);
        return;
    }
    for (cell position = {0, 0}; position.row < get_screen_size(screen).row; position.row++) {
        for (position.col = 0; position.col < get_screen_size(screen).col; position.col++) {
            if ((on_screen && position.col == figure.col && position.row == figure.row) ||
                !is_cell_changed(screen, position))
                continue;
            cc_alarm_set_signature(alarm, shows_figure(screen, position) ? "trail" : "background-changed");
            g_snprintf(alarm->detail, sizeof alarm->detail, "the cell in column %d of row %d %s",
                       position.col, position.row,
                       shows_figure(screen, position) ? "shows a second figure"
                                                      : "is not as the rule found it");
            return;
        }
    }
}
