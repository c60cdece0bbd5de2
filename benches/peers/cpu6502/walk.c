/* For cc65: the slope walker on seeded ground, under seeded input. It exits with a sum of its positions. */
#include "sim/rules/slope/slope.c"

#define COLS 40
#define ROWS 25

struct slope_extent slope_size = {COLS, ROWS};
static unsigned char cells[ROWS][COLS];
static unsigned short seed = 1;

unsigned char slope_cell_bits(short col, short row, unsigned char bits) {
    return cells[row][col] & bits;
}

static unsigned char next_random(void) {
    seed = seed * 25173u + 13849u;
    return (unsigned char)(seed >> 8);
}

int main(void) {
    unsigned char col, sum = 0, joy = 0;
    unsigned long frame;
    for (col = 0; col < COLS; ++col)
        cells[20][col] = SLOPE_GROUND | next_random() % 7 << 4;
    for (frame = 0; frame < 250000ul; ++frame) {
        if (!(frame & 127))
            slope_start(8 + next_random(), 120);
        if (!(frame & 15))
            joy = next_random();
        slope_update(joy);
        sum = (unsigned char)(sum * 3 + slope_walker.x + slope_walker.y);
    }
    return sum & 63;
}
