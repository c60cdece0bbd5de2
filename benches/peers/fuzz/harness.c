// The peer: a plain libFuzzer harness for `slope`, with clipcheck's step oracle on every frame.
// An input is a start column, holds of two bytes each, and then a byte for each cell.
#include "sim/rules/slope/slope.c"

#include "oracles/jitter_oracle.h"
#include "oracles/step_oracle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HOLDS = 16, HEADER_BYTES = 1 + 2 * HOLDS, MAX_SIDE = 64, STEADY = CC_LEFT | CC_RIGHT | CC_DOWN };

static const cc_contract contract = {.footing = CC_FOOTING_POINT, .step_up_px = 2};

struct slope_extent slope_size;
static int32_t side;
static unsigned char cells[MAX_SIDE * MAX_SIDE];
static cc_level *level;
static uint64_t frames;

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

unsigned char slope_cell_bits(short col, short row, unsigned char bits) {
    if (col < 0 || row < 0 || col >= side || row >= side)
        abort(); // an out-of-bounds read
    return cells[row * side + col] & bits;
}

static void print_frames(void) {
    printf("%ju\n", (uintmax_t)frames);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    const long requested_side = strtol(getenv("SIDE"), nullptr, 10);
    side = (int32_t)CLAMP(requested_side, 8, MAX_SIDE);
    slope_size.cols = slope_size.rows = (unsigned)side;
    level = cc_level_new("", side, side, 8, 8);
    level->cells = cc_level_add_layer(level, "", true);
    return atexit(print_frames);
}

// Most byte values map to air; otherwise few start positions would be free.
static void load_level(const uint8_t *bytes, size_t size) {
    static const unsigned char attrs[] = {0,
                                          SLOPE_GROUND,
                                          SLOPE_WALL,
                                          SLOPE_ONE_WAY,
                                          SLOPE_GROUND | 1 << 4,
                                          SLOPE_GROUND | 2 << 4,
                                          SLOPE_GROUND | 3 << 4,
                                          SLOPE_GROUND | 4 << 4,
                                          SLOPE_GROUND | 5 << 4,
                                          SLOPE_GROUND | 6 << 4};
    const size_t count = (size_t)side * (size_t)side;
    memset(level->cells, 0, count * sizeof *level->cells);
    memset(cells, 0, count);
    for (size_t i = 0; i < MIN(size, count); i++) {
        const uint8_t tile = bytes[i] % 32 < sizeof attrs ? bytes[i] % 32 : 0;
        level->cells[count - 1 - i] = tile;
        cells[count - 1 - i] = attrs[tile];
    }
}

static void observe_pose(cc_pose *pose) {
    static cc_body body = {.w = 5, .h = 21};
    const unsigned char action = slope_walker.action;
    body.x = slope_walker.x - 2;
    body.y = slope_walker.y - 21;
    body.flags = action < SLOPE_FALL ? CC_GROUNDED : action == SLOPE_DROP ? CC_DROPPING : 0;
    body.refused_x = (action == SLOPE_STOP_RIGHT) - (action == SLOPE_STOP_LEFT);
    cc_pose_from_body(&body, pose);
}

static void run_holds(cc_step_oracle *oracle, const uint8_t *holds) {
    static cc_pose poses[2];
    static cc_jitter jitter;
    cc_pose *before = &poses[0];
    cc_pose *after = &poses[1];
    cc_oracle_state memory;
    observe_pose(before);
    if (cc_step_oracle_check_spawn(oracle, before, &memory))
        return;
    for (const uint8_t *hold = holds; hold < holds + 2 * HOLDS; hold += 2) {
        const uint8_t buttons = hold[0] % 32;
        cc_jitter_restart(&jitter);
        for (int32_t left = 1 + hold[1] % 40; left > 0; left--, frames++) {
            slope_update(buttons);
            observe_pose(after);
            if (cc_step_oracle_check_step(oracle, before, after, &memory) ||
                (!(buttons & ~STEADY) && cc_jitter_check_step(&jitter, &oracle->terrain, before, after)))
                abort();
            cc_pose *spare = before;
            before = after;
            after = spare;
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < HEADER_BYTES)
        return 0;
    load_level(bytes + HEADER_BYTES, size - HEADER_BYTES);
    slope_start((short)(2 + bytes[0] % (side * 8 - 4)), (short)(side * 8 - 5 * 8));
    cc_step_oracle oracle;
    cc_step_oracle_init(&oracle, level, &contract, 0, nullptr);
    run_holds(&oracle, bytes + 1);
    cc_step_oracle_clear(&oracle);
    return 0;
}
