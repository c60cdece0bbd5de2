#include "tangle.h"

#include <assert.h>

typedef const unsigned char rom_byte;

const short ramp[] = {5, -BIAS};
static rom_byte sealed[] = {9};
static const struct {
    int speed;
    struct {
        char near, far;
    } reach;
} kinds[] = {{7, {'a', 2}}, [2] = {.speed = 6}};
static const int flat[2][2] = {1, 2, 3};
static const float gravity = 0.5f, pull = 2 * gravity;
static int weight_1 = 11;
static int history[SLOTS];

static void mix_tables(int tick) {
    static const char steps[] = {3, 8};
    static int calls = 20;
    int pair[] = {tick, 5};
    mix(ramp[tick & 1] + sealed[0] + steps[tick & 1] + pair[1]);
    mix(kinds[0].speed + kinds[0].reach.near + kinds[0].reach.far + kinds[2].speed + flat[1][0]);
    mix((long)(gravity * 10 + pull) + NAMED(1) + calls++);
}

void tangle_step(int tick) {
    const int *nothing = 0;
    int i;
    assert(tick >= 0);
    mix_tables(tick);
    history[tick % SLOTS] += tick * BIAS;
    for (i = 0; i < SLOTS; i++)
        if (history[i])
            MIX(history[i]);
        else
            continue;
    switch (tick) {
    case 2:
        MIX(LESSER(tick, 1) - CELL(tick));
        break;
    case RISING:
        mix(nothing ? tick - *nothing : twice(tick));
    }
#if MODE == 2
    mix(MODE);
#endif
    while (tick)
        tick--;
    mix(other_half(i));
}
