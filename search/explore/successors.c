// Successor generation, the exact search's hot loop: applies every input to one state and checks each
// distinct step once.
#include "search/explore/expander.h"

#include <string.h>

void cc_expander_record_alarm(cc_expander *self, const cc_alarm *alarm, uint32_t input) {
    cc_worker_buffers *buffers = self->buffers;
    cc_positions_add_violation(self->exact->search->positions, alarm->x, alarm->y, CC_BIT(alarm->property));
    const uint32_t group = cc_alarm_groups_insert(&buffers->alarms, alarm);
    const uint64_t count = buffers->alarms.alarms[group].count;
    if (!count || alarm->frames < buffers->alarms.alarms[group].frames) {
        buffers->alarms.alarms[group] = *alarm;
        buffers->paths[group] = (cc_path){self->order, self->state->node, input, alarm->frames - self->depth};
    }
    buffers->alarms.alarms[group].count = count + 1;
    if (!count)
        self->exact->has_alarm = true;
}

static void record_violations(cc_expander *self, cc_properties violated, uint32_t input) {
    while (violated) {
        const cc_property property = cc_properties_pop(&violated);
        if (cc_is_continued_overlap(property, self->simulation.previous_oracle_state)) {
            self->buffers->continued[property]++;
        } else {
            const cc_alarm alarm = cc_simulation_make_alarm(&self->simulation, property);
            cc_expander_record_alarm(self, &alarm, input);
        }
    }
}

static cc_fingerprint compute_key_fingerprint(const cc_mover *mover, uint64_t extra) {
    uint64_t words[CC_MAX_KEY / sizeof(uint64_t)] = {};
    const size_t size = mover->key((cc_u8 *)words);
    return cc_fingerprint_compute(words, (MIN(size, CC_MAX_KEY) + sizeof *words - 1) / sizeof *words, extra);
}

static void mark_position(const cc_expander *self) {
    const cc_pose *pose = self->simulation.pose;
    if (self->exact->search->positions &&
        cc_step_oracle_is_foot_counted(&self->simulation.oracle, pose, self->simulation.oracle_state))
        cc_positions_add(self->exact->search->positions, pose->rect.foot_x, pose->rect.box.bottom);
}

static inline bool add_successor(cc_expander *self, const uint64_t *snapshot, uint32_t words, uint32_t parent,
                                 uint32_t input, bool past_goal) {
    const uint32_t size = CC_RECORD_WORDS + words;
    if (self->record_words + size > self->exact->record_words) {
        self->exact->stop_reason = CC_STOP_OUT_OF_MEMORY;
        return false;
    }
    cc_state_record *record = (cc_state_record *)(self->buffers->records + self->record_words);
    *record = (cc_state_record){0, self->simulation.oracle_state, words, past_goal};
    for (uint32_t i = 0; i < words; i++)
        record->snapshot[i] = snapshot[i];
    const cc_mover *mover = self->simulation.rule->mover;
    const uint64_t extra = (uint64_t)past_goal << 32 | cc_oracle_state_to_bits(self->simulation.oracle_state);
    self->buffers->successors[self->successor_count++] = (cc_successor){
        mover->key ? compute_key_fingerprint(mover, extra) : cc_fingerprint_compute(snapshot, words, extra),
        parent,
        (uint32_t)self->record_words,
        MIN(size, CC_SATURATED_WORDS) & CC_SATURATED_WORDS,
        input & ((1 << CC_MAX_EXACT_BUTTONS) - 1),
        false};
    self->record_words += size;
    return true;
}

// Runs the oracles on the step just taken with `input`. Returns false if the step ends the run.
static bool check_step(cc_expander *self, uint32_t input) {
    cc_simulation *simulation = &self->simulation;
    cc_rule_observe(simulation->rule, &simulation->body);
    // Sibling states often have the same body and differ only in hidden state, such as the previous input.
    if (self->last_valid_body && !cc_rule_fault.violated &&
        cc_step_cache_matches_body(self->last_valid_body, &simulation->body))
        return true;
    cc_step_cache_entry *entry = cc_simulation_cache_body(simulation, simulation->pose);
    const cc_properties violated =
        cc_simulation_check_pose_cached(simulation, self->cache_id, entry) | cc_rule_fault.violated;
    if (violated)
        record_violations(self, violated, input);
    cc_rule_fault.violated = 0;
    const cc_pose *before = simulation->previous_pose;
    const cc_pose *pose = simulation->pose;
    const bool moved =
        pose->rect.foot_x != before->rect.foot_x || pose->rect.box.bottom != before->rect.box.bottom;
    const bool ends = cc_step_oracle_is_terminal(&simulation->oracle, pose);
    if (moved)
        mark_position(self);
    self->can_move |= moved || ends;
    self->can_exit |= (pose->flags & CC_EXITED) != 0;
    self->may_jitter =
        self->may_jitter || (!ends && cc_jitter_may_start(&simulation->oracle.terrain, before, pose));
    self->last_valid_body = violated || ends ? nullptr : entry;
    return !ends;
}

// Checks a step that differs from all its siblings, and returns whether it was added as a successor.
static bool check_and_add_successor(cc_expander *self, const uint64_t *snapshot, uint32_t words,
                                    uint32_t input) {
    return check_step(self, input) && add_successor(self, snapshot, words, self->state->node, input,
                                                    self->state->past_goal || cc_expander_is_at_goal(self));
}

static inline bool are_words_equal(const uint64_t *a, const uint64_t *b, uint32_t words) {
    uint64_t difference = 0;
    for (uint32_t i = 0; i < words; i++)
        difference |= a[i] ^ b[i];
    return !difference;
}

// Skips `snapshot` if another input already produced it from the current state.
static inline void add_if_distinct(cc_expander *self, const uint64_t *snapshot, uint32_t words,
                                   uint32_t input) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < words; i++)
        hash = (hash + snapshot[i]) * 0x9E3779B97F4A7C15u;
    const uint32_t mask = (uint32_t)(UINT64_MAX >> self->sibling_shift);
    uint32_t slot = (uint32_t)(hash >> self->sibling_shift);
    for (; self->siblings[slot] > self->first_sibling; slot = (slot + 1) & mask) {
        const cc_state_record *sibling =
            (const cc_state_record *)(self->buffers->records +
                                      self->buffers->successors[self->siblings[slot] - 1].record);
        if (!cc_rule_fault.violated && sibling->words == words &&
            are_words_equal(sibling->snapshot, snapshot, words))
            return;
    }
    if (check_and_add_successor(self, snapshot, words, input))
        self->siblings[slot] = self->successor_count;
}

// Inlined once for each small constant `words`, so that the snapshot stays in registers.
static inline __attribute__((always_inline)) void try_flat_inputs(cc_expander *self, const uint32_t words) {
    void (*const step)(cc_u32 buttons) = self->simulation.rule->mover->step;
    const uint32_t inputs = self->exact->inputs;
    uint64_t *live[CC_MAX_FLAT_WORDS];
    uint64_t start[CC_MAX_FLAT_WORDS];
    uint64_t last[CC_MAX_FLAT_WORDS];
    for (uint32_t i = 0; i < words; i++) {
        live[i] = self->snapshots->flat[i];
        last[i] = start[i] = self->state->snapshot[i];
    }
    uint32_t *const current_input = &self->buffers->current.input;
    const uint32_t first = *current_input;
    for (uint32_t input = first; input < inputs; input++) {
        *current_input = input;
#pragma GCC unroll 4
        for (uint32_t i = 0; i < words; i++)
            *live[i] = start[i];
        cc_watchdog_reset();
        step(input);
        uint64_t changes = cc_rule_fault.violated | (input == first);
#pragma GCC unroll 4
        for (uint32_t i = 0; i < words; i++) {
            changes |= last[i] ^ *live[i];
            last[i] = *live[i];
        }
        if (changes) {
            memcpy(self->saved, last, words * sizeof *last);
            add_if_distinct(self, self->saved, words, input);
        }
    }
}

void cc_expander_restore(cc_expander *self) {
    if (self->is_saved)
        cc_snapshot_switch(self->snapshots, self->saved, self->saved_words, self->state->snapshot,
                           self->state->words);
    else
        cc_snapshot_restore(self->snapshots, self->state->snapshot, self->state->words);
    self->is_saved = false;
}

static void measure_step(cc_expander *self, const cc_meter *meter, uint32_t input) {
    cc_worker_buffers *buffers = self->buffers;
    const uint64_t score = meter->step(meter->context, self->worker, &self->simulation, input);
    if (score > buffers->peak_score || !buffers->peak.frames) {
        buffers->peak_score = score;
        buffers->peak = buffers->current;
    }
}

static void try_general_inputs(cc_expander *self) {
    for (uint32_t *input = &self->buffers->current.input; *input < self->exact->inputs; ++*input) {
        cc_expander_restore(self);
        cc_watchdog_reset();
        if (self->exact->search->meter)
            measure_step(self, self->exact->search->meter, *input);
        else
            self->simulation.rule->mover->step(*input);
        self->saved_words = cc_snapshot_save(self->snapshots, self->saved);
        add_if_distinct(self, self->saved, self->saved_words, *input);
        self->is_saved = true;
    }
}

void cc_expander_try_inputs(cc_expander *self) {
    const uint32_t words =
        self->snapshots->has_ignored || self->exact->search->meter ? 0 : self->snapshots->flat_words;
    if (words == 1)
        try_flat_inputs(self, 1);
    else if (words == 2)
        try_flat_inputs(self, 2);
    else if (words == 3)
        try_flat_inputs(self, 3);
    else if (words == 4)
        try_flat_inputs(self, 4);
    else if (words)
        try_flat_inputs(self, words);
    else
        try_general_inputs(self);
}

void cc_expander_add_root(cc_expander *self, bool past_goal) {
    mark_position(self);
    if (self->worker == 0 && !cc_step_oracle_is_terminal(&self->simulation.oracle, self->simulation.pose))
        add_successor(self, self->saved, cc_snapshot_save(self->snapshots, self->saved), CC_NO_PARENT, 0,
                      past_goal);
}
