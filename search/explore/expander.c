// The expand phase of the exact search: iterates over a chunk of states, and resumes after a rule fault.
#include "search/explore/expander.h"

#include <stdlib.h>
#include <string.h>

// Holds `input` from the current state until the jitter oracle raises an alarm or jitter is impossible.
static void hold_input(cc_expander *self, uint32_t input) {
    cc_simulation *simulation = &self->simulation;
    cc_expander_restore(self);
    cc_simulation_resume(simulation, self->state->oracle_state, self->depth);
    const cc_body_rect from = simulation->pose->rect;
    for (uint32_t frame = 1; frame <= 2 * CC_JITTER_FRAMES; frame++) {
        if (cc_simulation_step(simulation, input) & CC_BIT(CC_JITTER)) {
            const cc_alarm alarm = cc_simulation_make_alarm(simulation, CC_JITTER);
            cc_expander_record_alarm(self, &alarm, input);
            return;
        }
        const cc_pose *pose = simulation->pose;
        if (cc_step_oracle_is_terminal(&simulation->oracle, pose) ||
            abs(pose->rect.foot_x - from.foot_x) > CC_JITTER_PX ||
            abs(pose->rect.box.bottom - from.box.bottom) > CC_JITTER_PX ||
            (frame == 1 &&
             !cc_jitter_may_start(&simulation->oracle.terrain, simulation->previous_pose, pose)) ||
            (frame > 2 * CC_JITTER_PAUSE && !(uint16_t)simulation->jitter.reversals))
            return;
    }
}

static void hold_steady_inputs(cc_expander *self) {
    const cc_rule *rule = self->simulation.rule;
    const uint32_t inputs = self->exact->inputs;
    if (!self->may_jitter || rule->off & CC_BIT(CC_JITTER))
        return;
    uint32_t *input =
        &self->buffers->current.input; // values from `inputs` to 2 * `inputs` mark the jitter check
    for (*input = MAX(*input, inputs); *input < 2 * inputs; ++*input)
        if (cc_rule_is_steady(rule, *input - inputs))
            hold_input(self, *input - inputs);
    cc_rule_fault.violated = 0;
}

// Restores `self->state` and makes it the oracle's previous state for the steps that follow.
static void begin_state(cc_expander *self) {
    cc_simulation *simulation = &self->simulation;
    self->buffers->current = (cc_path){self->order, self->state->node, 0, 1};
    cc_expander_restore(self);
    cc_rule_observe(simulation->rule, &simulation->body);
    simulation->previous_oracle_state = self->state->oracle_state;
    const cc_step_cache_entry *entry = cc_simulation_cache_body(simulation, simulation->previous_pose);
    self->cache_id = entry ? entry->id : 0;
    cc_step_oracle_save_cells(&simulation->oracle, simulation->previous_pose);
    simulation->frames = self->depth + 1;
    cc_rule_fault.violated = 0;
}

// Advances to the next state. First marks the outgoing edges for the `trapped` analysis, unless this state is
// an escape state (see trapped.c).
static void end_state(cc_expander *self) {
    cc_exact_state *exact = self->exact;
    if (self->can_exit && exact->tracks_edges && !exact->has_goal)
        exact->stop_reason = CC_STOP_RESTART_WITH_GOAL;
    if (cc_layout_is_pruning_invalidated(&self->simulation.rule->instance.layout))
        exact->stop_reason = CC_STOP_RESTART_WITH_STATE;
    if (exact->tracks_edges &&
        !(exact->has_goal ? self->can_exit || self->state->past_goal : self->can_move)) {
        if (self->first_sibling == self->successor_count)
            exact->is_dead_end[self->state->node] = true;
        for (uint32_t i = self->first_sibling; i < self->successor_count; i++, self->edges++)
            self->buffers->successors[i].is_edge = true;
    }
    self->state = (const cc_state_record *)(self->state->snapshot + self->state->words);
    self->order++;
    self->states_left--;
    self->first_sibling = self->successor_count;
    self->can_move = self->can_exit = self->may_jitter = self->is_state_begun = false;
    self->last_valid_body = nullptr;
}

static void expand_states(void *context) {
    cc_expander *self = context;
    while (self->states_left) {
        if (!self->is_state_begun)
            begin_state(self);
        self->is_state_begun = true;
        cc_expander_try_inputs(self);
        hold_steady_inputs(self);
        end_state(self);
    }
}

// Records the fault and skips the input that caused it. A fault during the jitter check is not recorded,
// because the search reaches the same step at a greater depth.
static void recover_from_fault(cc_expander *self) {
    cc_exact_state *exact = self->exact;
    if (self->buffers->current.input < exact->inputs &&
        !(cc_rule_fault.violated & self->simulation.rule->off)) {
        const cc_alarm alarm = cc_simulation_make_fault_alarm(&self->simulation);
        cc_expander_record_alarm(self, &alarm, self->buffers->current.input);
    }
    if (cc_rule_fault.violated & (CC_BIT(CC_CRASH) | CC_BIT(CC_HANG)))
        exact->has_faulted = true;
    if (cc_search_count_hang(&self->hang_count)) {
        exact->stop_reason = CC_STOP_HANG_LIMIT;
        self->states_left = 0;
    }
    cc_rule_fault.violated = 0;
    self->is_saved = false;
    self->last_valid_body = nullptr;
    self->can_move = true;
    self->buffers->current.input++;
    if (!self->is_state_begun && self->states_left)
        end_state(self);
}

void cc_expand_chunk(cc_expander *self, const cc_state_record *first, uint32_t count, uint32_t depth,
                     uint64_t order, cc_chunk *chunk) {
    const uint32_t first_successor = self->first_sibling = self->successor_count;
    self->state = first;
    self->states_left = count;
    self->depth = depth;
    self->order = order;
    self->edges = 0;
    while (!cc_run_guarded(expand_states, self))
        recover_from_fault(self);
    self->buffers->peak_record_words = MAX(self->buffers->peak_record_words, self->record_words);
    self->buffers->frames += (uint64_t)count * self->exact->inputs;
    *chunk = (cc_chunk){self->worker, first_successor, self->successor_count - first_successor, self->edges};
}

void cc_expander_begin_batch(cc_expander *self) {
    self->successor_count = 0;
    self->record_words = 0;
    memset(self->siblings, 0, ((UINT64_MAX >> self->sibling_shift) + 1) * sizeof *self->siblings);
}

static void reach_initial_state(void *context) {
    cc_expander *self = context;
    const cc_script *prefix = self->exact->search->prefix;
    cc_simulation *simulation = &self->simulation;
    bool past_goal = cc_expander_is_at_goal(self);
    while (prefix && simulation->frames < prefix->frame_count &&
           !cc_step_oracle_is_terminal(&simulation->oracle, simulation->pose)) {
        cc_simulation_step(simulation, prefix->buttons[simulation->frames]);
        past_goal |= cc_expander_is_at_goal(self);
    }
    self->exact->start = simulation->pose->rect;
    cc_expander_add_root(self, past_goal);
}

cc_expander *cc_expander_new(cc_exact_state *exact, uint32_t worker, GError **error) {
    const cc_search *search = exact->search;
    cc_expander *self = g_new0(cc_expander, 1); // freed when the worker process exits
    self->exact = exact;
    self->worker = worker;
    self->buffers = &exact->worker_buffers[worker];

    self->sibling_shift = 64 - (search->rule->button_count + 2);
    self->siblings = g_new0(uint32_t, 4 * (size_t)exact->inputs);
    self->snapshots = cc_search_init_worker(search, &self->simulation, &self->saved, error);
    if (!self->snapshots)
        return nullptr;
    exact->has_ignored_state = self->snapshots->has_ignored;
    if (!cc_search_run_guarded(search, reach_initial_state, self, error))
        return nullptr;
    if (worker == 0)
        exact->chunks[0] = (cc_chunk){.count = self->successor_count};
    return self;
}

bool cc_expander_finish(cc_expander *self, GError **error) {
    return cc_snapshots_check_constants(self->snapshots, error);
}
