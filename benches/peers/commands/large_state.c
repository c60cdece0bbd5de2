// The rule `slope` with 75 KB more state, of which a step accesses one byte. Simulates a large engine's
// snapshot.
#define clipcheck_mover small_mover
#include "../../../sim/rules/slope/adapter.c"
#undef clipcheck_mover

static volatile cc_u8 world[75000];

static void large_step(cc_u32 held) {
    world[slope_walker.x] = 0;
    step_frame(held);
    world[slope_walker.x] = 1;
}

__attribute__((visibility("default"))) const cc_mover clipcheck_mover = {
    .contract = {.footing = CC_FOOTING_POINT, .step_up_px = 2},
    .load = load_level,
    .step = large_step,
    .observe = observe_body,
};
