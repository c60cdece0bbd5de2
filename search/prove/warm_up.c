// Runs a rule with random input in random rooms, to find its live bytes before a proof.
#include "search/prove/warm_up.h"

#include "search/prove/room.h"
#include "search/replay/simulation.h"
#include "sim/process/isolated.h"

constexpr uint32_t RUN_COUNT = 400;
constexpr uint32_t FRAMES_PER_RUN = 64;
constexpr uint32_t FRAMES_PER_INPUT = 8;

typedef struct warm_up {
    cc_rule *rule;
    int32_t cols, rows;
    cc_room *room;
    cc_random random;
} warm_up;

static void randomize_room(cc_room *room, cc_random *random) {
    cc_level *level = room->level;
    cc_room_reset_cells(room);
    for (int32_t i = 0; i < level->cols * level->rows / 4; i++) {
        const int32_t col = cc_random_draw_between(random, 0, level->cols - 1);
        const int32_t row = cc_random_draw_between(random, 0, level->rows - 1);
        cc_room_set_tile(room, col, row,
                         cc_pick_random_tile(random, cc_room_get_allowed_tiles(room, col, row)));
    }
    level->start_x = cc_random_draw_between(random, 0, cc_level_get_width_px(level) - 1);
    level->start_y = cc_random_draw_between(random, 1, level->rows) * level->tile_h;
}

static void run_random_input(void *context) {
    warm_up *self = context;
    cc_simulation simulation;
    cc_simulation_init(&simulation, self->rule, self->room->level);
    simulation.oracle.skip_fill = true;
    bool is_valid = !cc_simulation_start(&simulation) && !simulation.bad_spawn;
    for (uint32_t buttons = 0; is_valid && simulation.frames < FRAMES_PER_RUN;) {
        if (simulation.frames % FRAMES_PER_INPUT == 0)
            buttons = cc_random_draw_below(&self->random, 1u << self->rule->button_count);
        is_valid = !cc_simulation_step(&simulation, buttons) &&
                   !cc_step_oracle_is_terminal(&simulation.oracle, simulation.pose);
    }
}

// The job has no output, because the rule's liveness table is in shared memory.
static bool run_warm_up_job(const void *arguments, void *, cc_arena *, GError **error) {
    warm_up self = *(const warm_up *)arguments;
    g_autoptr(cc_room) room = self.room = cc_room_new(self.rule, self.cols, self.rows, error);
    for (uint32_t i = 0; room && i < RUN_COUNT && !(cc_rule_fault.violated & CC_BIT(CC_HANG)); i++) {
        randomize_room(room, &self.random);
        cc_run_guarded(run_random_input, &self);
    }
    return room != nullptr;
}

bool cc_warm_up_liveness(cc_rule *rule, int32_t cols, int32_t rows, GError **error) {
    const warm_up arguments = {.rule = rule, .cols = cols, .rows = rows, .random = {1}};
    return !cc_rule_has_capability(rule, CC_CAPABILITY_LIVENESS_PRUNING) ||
           cc_run_isolated(&(cc_isolated_call){.job = run_warm_up_job, .arguments = &arguments}, error);
}
