// The transition function of the SPIN model: the rule `slope`, linked statically, and clipcheck's step
// oracle.
#include "sim/rules/slope/adapter.c"

#include "benches/peers/explore/spin_rule.h"
#include "oracles/step_oracle.h"
#include "search/explore/positions.h"
#include "sim/import/level_reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t cc_unreported_extent;
void *const spin_walker = &slope_walker;
static cc_oracle_state oracle_state;
void *const spin_oracle_state = &oracle_state;

static cc_step_oracle oracle;
static cc_positions positions;

cc_i32 cc_report_read(cc_i32, cc_i32, cc_u32) {
    abort(); // only called for a read outside the level
}

void cc_constant(const void *, cc_size) {}

void *cc_store_map(const cc_level *level, const cc_map *map) {
    uint8_t *stored = g_malloc_n(level->cols, level->rows);
    for (int32_t i = 0; i < level->cols * level->rows; i++)
        stored[i] = (uint8_t)map->encode(&level->tiles[level->cells[i]]);
    cc_unreported_extent = (uint64_t)level->rows << 32 | (uint32_t)level->cols;
    return stored;
}

static void observe_pose(cc_pose *pose) {
    static cc_body body;
    observe_body(&body);
    cc_pose_from_body(&body, pose);
}

static void print_positions(void) {
    printf("%ju positions\n", (uintmax_t)cc_positions_count(&positions));
}

__attribute__((constructor)) static void load_model(void) {
    GPtrArray *levels = cc_levels_new();
    const cc_level *level =
        cc_levels_read(getenv("LEVEL"), &(cc_level_options){}, levels, nullptr) ? levels->pdata[0] : nullptr;
    if (!level || !cc_positions_init(&positions, level, nullptr))
        abort();
    load_level(level);
    cc_step_oracle_init(&oracle, level, &clipcheck_mover.contract, 0, nullptr);
    cc_positions_add(&positions, (uint32_t)level->start_x, (uint32_t)level->start_y);
    atexit(print_positions);
}

// Like the exact search, skips the oracle if the previous step had the same source and target state.
int spin_run_step(unsigned buttons) {
    static struct slope_state from, to;
    static cc_oracle_state oracle_state_from, oracle_state_to;
    static cc_pose before;
    const bool is_sibling = !memcmp(&from, &slope_walker, sizeof from) &&
                            !memcmp(&oracle_state_from, &oracle_state, sizeof oracle_state);
    if (!is_sibling) {
        from = slope_walker;
        oracle_state_from = oracle_state;
        observe_pose(&before);
    }
    step_frame(buttons);
    if (is_sibling && !memcmp(&to, &slope_walker, sizeof to)) {
        oracle_state = oracle_state_to;
        return true;
    }
    cc_pose after;
    observe_pose(&after);
    cc_positions_add(&positions, (uint32_t)after.rect.foot_x, (uint32_t)after.rect.box.bottom);
    const cc_properties violated = cc_step_oracle_check_step(&oracle, &before, &after, &oracle_state);
    to = slope_walker;
    oracle_state_to = oracle_state;
    return !violated;
}
