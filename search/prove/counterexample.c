// Builds a concrete counterexample by searching backward from a violation to a start.
#include "search/prove/counterexample.h"

// Budget of backtracking steps for one alarm group.
enum { EXTRA_STEPS = 2000 };

typedef struct tracer {
    cc_reachability *reachability;
    cc_script *script;
    int64_t steps_left;
    const cc_proof_state *state; // target state of the current step, or null
    const cc_alarm *alarm;       // target alarm if `state` is null, or null
    uint32_t cycles;             // target cycle count if `state` and `alarm` are null
    cc_map_set found;
} tracer;

static void on_successor(void *context, const cc_proof_state *state, cc_map_set maps) {
    tracer *self = context;
    if (self->state && cc_proof_state_equals(state, self->state))
        self->found = cc_mdd_union(self->reachability->mdd, self->found, maps);
}

static void on_alarm(void *context, const cc_alarm *alarm, cc_map_set maps) {
    tracer *self = context;
    if (!self->state && self->alarm && cc_alarm_is_same_group(alarm, self->alarm))
        self->found = cc_mdd_union(self->reachability->mdd, self->found, maps);
}

static void on_cost(void *context, uint32_t cycles, cc_map_set maps) {
    tracer *self = context;
    if (!self->state && cycles == self->cycles)
        self->found = cc_mdd_union(self->reachability->mdd, self->found, maps);
}

static bool should_continue(void *) {
    return true;
}

// Sets the room's level to the member of `maps` with the lowest tile index in each cell (air first), and its
// start to `start`. Returns false if no member satisfies the room's constraints.
static bool choose_map(const cc_reachability *reachability, const cc_visit *start, cc_map_set maps) {
    cc_level *level = reachability->room->level;
    const cc_cell origin = cc_reachability_get_origin(reachability, start);
    for (int32_t cell = 0; cell < level->cols * level->rows; cell++)
        maps = cc_mdd_constrain_cell(
            reachability->mdd, maps, cell % level->cols - origin.col, cell / level->cols - origin.row,
            cc_room_get_allowed_tiles(reachability->room, cell % level->cols, cell / level->cols));
    for (int32_t cell = 0; cell < level->cols * level->rows; cell++) {
        const cc_cell position = {cell % level->cols, cell / level->cols};
        cc_map_set constrained = CC_NO_MAPS;
        uint32_t tile = 0;
        for (; tile < reachability->room->tile_count && constrained == CC_NO_MAPS; tile++)
            constrained = cc_mdd_constrain_cell(reachability->mdd, maps, position.col - origin.col,
                                                position.row - origin.row, 1u << tile);
        if (constrained == CC_NO_MAPS)
            return false;
        cc_room_set_tile(reachability->room, position.col, position.row, tile - 1);
        maps = constrained;
    }
    level->start_x = start->x;
    level->start_y = start->y;
    return true;
}

static bool trace_visit(tracer *self, const cc_visit *visit, const cc_proof_state *target, cc_map_set maps);

// `maps` is the set on which the script's suffix leads from `visit` to the violation.
static bool trace_parents(tracer *self, const cc_visit *visit, cc_map_set maps) {
    const cc_reachability *reachability = self->reachability;
    const cc_cell origin = cc_reachability_get_origin(reachability, visit);
    g_autoptr(GArray) parents = cc_state_table_list_parents(reachability->table, visit);
    g_assert(parents->len > 0); // only a start has no parent
    const uint32_t *indices = &g_array_index(parents, uint32_t, 0);
    for (uint32_t i = 0; i < parents->len; i++) {
        const cc_visit *parent = cc_state_table_get_visit(reachability->table, indices[i]);
        const cc_cell from = cc_reachability_get_origin(reachability, parent);
        if ((!i || indices[i] != indices[i - 1]) &&
            trace_visit(
                self, parent, cc_state_table_get_state(reachability->table, visit),
                cc_mdd_translate(reachability->mdd, maps, from.col - origin.col, from.row - origin.row)))
            return true;
    }
    return false;
}

static bool trace_visit(tracer *self, const cc_visit *visit, const cc_proof_state *target, cc_map_set maps) {
    const cc_reachability *reachability = self->reachability;
    const uint32_t inputs = visit->entry ? 1u << reachability->options->rule->button_count : 1;
    maps = cc_mdd_intersect(reachability->mdd, maps, visit->maps);
    for (uint32_t buttons = 0; buttons < inputs && maps != CC_NO_MAPS && self->steps_left > 0; buttons++) {
        self->state = target;
        self->found = CC_NO_MAPS;
        cc_reachability_expand_visit(
            reachability, visit, buttons, 1, maps,
            &(cc_transition_sink){on_successor, on_alarm, on_cost, should_continue, self});
        const cc_map_set found = self->found;
        self->steps_left -= !buttons;
        if (found == CC_NO_MAPS)
            continue;
        if (!visit->entry)
            return choose_map(reachability, visit, found);
        self->script->buttons[visit->frames - 1] = buttons;
        if (trace_parents(self, visit, found))
            return true;
        maps = cc_mdd_subtract(reachability->mdd, maps, found);
    }
    return false;
}

cc_script *cc_trace_counterexample(cc_reachability *reachability, const cc_violation *violations,
                                   uint32_t count) {
    tracer self = {.reachability = reachability, .cycles = violations->cycles};
    self.alarm = self.cycles ? nullptr : cc_state_table_get_group(reachability->table, violations->group);
    int64_t extra_steps = EXTRA_STEPS;
    // Early violations give short scripts. Neighbors of a spurious one tend to be spurious, so the stride
    // grows.
    for (uint32_t i = 0, tries = 0; i < count && extra_steps > 0; i += 1 + tries * tries / 16, tries++) {
        const cc_visit *visit = cc_state_table_get_visit(reachability->table, violations[i].visit);
        g_autoptr(cc_script) script = self.script = cc_script_new(nullptr, visit->frames);
        const int64_t step_budget = self.steps_left = (int64_t)visit->frames * 4 + EXTRA_STEPS / 16;
        cc_room_reset_cells(reachability->room);
        if (trace_visit(&self, visit, nullptr, violations[i].maps))
            return g_steal_pointer(&script);
        extra_steps -= step_budget - self.steps_left;
    }
    return nullptr;
}
