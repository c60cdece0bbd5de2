// Symbolic execution of one load or one step.
//
// A step has two phases: the rule runs under every input, and then the oracles check each distinct result on
// all the maps that produce it. A random sample of runs is audited: repeated on a concrete map, to check that
// the rule depends only on the cells whose reads were traced.
#include "search/prove/transition.h"

#include "sim/process/workers.h"
#include "sim/support/random.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = sizeof(uint64_t), STARTS_PER_AUDIT = 8, STEPS_PER_AUDIT = 128 };

// Prefix of a cc_proof_state. `pose.solids` is truncated to `pose.solid_count` elements.
typedef struct state_header {
    cc_oracle_state oracle_state;
    cc_pose pose;
} state_header;

// The result of one run of a phase.
typedef struct phase_result {
    bool continues, differs;
    cc_properties violated;
    uint32_t cycles;
    cc_proof_state *state; // after the rule phase: only length-prefixed snapshots
} phase_result;

typedef struct successor {
    size_t offset; // word offset in `snapshots`
    uint32_t words;
    cc_map_set maps;
} successor;

struct cc_transition {
    cc_symbolic_map *map;
    cc_symbolic_rule rules[2];
    uint32_t rule_count;
    cc_random random;
    uint32_t forced_audit_count;
    uint64_t runs;
    cc_cell stride_px;
    const char *violated_assumption;
    bool is_base_loaded; // the last load was the one that produced the base snapshot
    bool has_hung;
    bool depends_on_input;

    // The current run.
    const cc_transition_sink *sink;
    bool is_auditing;
    const uint64_t *from; // snapshots from which the run starts
    uint32_t from_words, buttons;
    state_header before;
    phase_result results[2]; // results of the symbolic run and of its audit
    size_t state_size;
    GArray *successors, *snapshots;
};

static size_t get_header_size(const cc_pose *pose) {
    return offsetof(state_header, pose.solids) + (size_t)pose->solid_count * sizeof(cc_moving_solid);
}

bool cc_proof_state_equals(const cc_proof_state *state, const cc_proof_state *other) {
    return state->key_words == other->key_words &&
           memcmp(state->data, other->data, state->key_words * WORD_BYTES) == 0;
}

cc_body_rect cc_proof_state_get_rect(const cc_proof_state *state) {
    cc_body_rect rect;
    memcpy(&rect, (const char *)state->data + offsetof(state_header, pose.rect), sizeof rect);
    return rect;
}

static void append_bytes(cc_proof_state *state, const void *bytes, size_t size) {
    state->data[state->words + size / WORD_BYTES] = 0;
    memcpy(state->data + state->words, bytes, size);
    state->words += (uint32_t)((size + WORD_BYTES - 1) / WORD_BYTES);
}

static bool has_key(const cc_transition *self) {
    return self->rules[0].rule->mover->key != nullptr;
}

static void append_snapshots(cc_transition *self, cc_proof_state *state) {
    for (uint32_t i = 0; i < self->rule_count; i++) {
        uint64_t *length = &state->data[state->words];
        *length = cc_symbolic_rule_save(&self->rules[i], length + 1);
        state->words += 1 + (uint32_t)*length;
    }
}

// Appends the header and the rules' keys to `state`. The caller appends the snapshots.
static void begin_state(cc_transition *self, cc_proof_state *state) {
    const cc_simulation *simulation = &self->rules[0].simulation;
    state_header first;
    first.oracle_state = simulation->oracle_state;
    memcpy(&first.pose, simulation->pose, get_header_size(simulation->pose) - offsetof(state_header, pose));
    append_bytes(state, &first, get_header_size(simulation->pose));
    for (uint32_t i = 0; has_key(self) && i < self->rule_count; i++) {
        uint8_t key[CC_MAX_KEY];
        const uint64_t size = self->rules[i].rule->mover->key(key);
        append_bytes(state, &size, WORD_BYTES);
        append_bytes(state, key, MIN(size, sizeof key));
    }
    state->key_words = state->words;
}

static void unpack_state(cc_transition *self, const cc_proof_state *state) {
    memcpy(&self->before, state->data, offsetof(state_header, pose.solids));
    memcpy(&self->before, state->data, get_header_size(&self->before.pose));
    self->from =
        state->data + (has_key(self) ? state->key_words
                                     : (get_header_size(&self->before.pose) + WORD_BYTES - 1) / WORD_BYTES);
}

static void restore_rules(cc_transition *self) {
    const uint64_t *length = self->from;
    for (uint32_t i = 0; i < self->rule_count; i++, length += 1 + *length) {
        cc_symbolic_rule_restore(&self->rules[i], length + 1, (uint32_t)*length);
        if (self->is_auditing)
            cc_symbolic_rule_concretize(&self->rules[i]);
    }
}

static void end_audit(cc_transition *self) {
    for (uint32_t i = 0; self->is_auditing && i < self->rule_count; i++)
        if (!cc_symbolic_rule_make_symbolic(&self->rules[i]))
            self->violated_assumption =
                "it writes to its map or to memory passed to cc_constant, or that memory depends on the map "
                "or the start; set '.written = 1' in the cc_map, or remove the cc_constant call";
}

static bool are_bodies_different(const cc_symbolic_rule *a, const cc_symbolic_rule *b) {
    const cc_body *x = &a->simulation.body;
    const cc_body *y = &b->simulation.body;
    bool differ = x->x != y->x || x->y != y->y || x->w != y->w || x->h != y->h || x->flags != y->flags ||
                  x->refused_x != y->refused_x || x->refused_y != y->refused_y ||
                  g_strcmp0(x->label, y->label) != 0 || x->solid_count != y->solid_count ||
                  memcmp(a->simulation.pose->solids, b->simulation.pose->solids,
                         (size_t)a->simulation.pose->solid_count * sizeof(cc_moving_solid)) != 0;
    for (int32_t i = 0; a->rule->names.counters[i]; i++)
        differ |= a->rule->mover->counter(i) != b->rule->mover->counter(i);
    return differ;
}

static void run_start(void *context) {
    cc_transition *self = context;
    phase_result *out = &self->results[self->is_auditing];
    out->continues = cc_symbolic_rule_start(&self->rules[0], !self->is_auditing);
    out->violated = out->continues ? cc_rule_fault.violated : 0;
    if (self->rule_count > 1)
        out->differs = out->violated ||
                       cc_symbolic_rule_start(&self->rules[1], !self->is_auditing) != out->continues ||
                       (out->continues && are_bodies_different(&self->rules[0], &self->rules[1]));
    out->continues &= !out->differs && !cc_step_oracle_is_terminal(&self->rules[0].simulation.oracle,
                                                                   self->rules[0].simulation.pose);
    if (!out->continues)
        return;
    begin_state(self, out->state);
    end_audit(self);
    append_snapshots(self, out->state);
}

static void run_rule(void *context) {
    cc_transition *self = context;
    phase_result *out = &self->results[self->is_auditing];
    restore_rules(self);
    for (uint32_t i = 0; i < self->rule_count; i++)
        cc_symbolic_rule_step(&self->rules[i], self->buttons);
    out->cycles = (uint32_t)cc_rule_get_cycle_count(self->rules[0].rule);
    out->continues = true;
    out->violated = cc_rule_fault.violated;
    end_audit(self);
    append_snapshots(self, out->state);
}

static cc_properties check_step(const cc_transition *self, cc_simulation *simulation) {
    memcpy(simulation->previous_pose, &self->before.pose,
           get_header_size(&self->before.pose) - offsetof(state_header, pose));
    simulation->previous_oracle_state = self->before.oracle_state;
    return cc_simulation_check_state(simulation);
}

static void update_stride(cc_transition *self, const cc_simulation *simulation) {
    const cc_body_rect to = simulation->pose->rect;
    const cc_body_rect from = cc_step_oracle_unwrap_body(&simulation->oracle, self->before.pose.rect, to);
    self->stride_px.col = MAX(self->stride_px.col, abs(to.foot_x - from.foot_x));
    self->stride_px.row = MAX(self->stride_px.row, abs(to.box.bottom - from.box.bottom));
}

static void run_oracle(void *context) {
    cc_transition *self = context;
    phase_result *out = &self->results[self->is_auditing];
    cc_simulation *simulation = &self->rules[0].simulation;
    restore_rules(self);
    out->violated = check_step(self, simulation);
    if (self->rule_count > 1)
        out->differs = check_step(self, &self->rules[1].simulation) != out->violated ||
                       are_bodies_different(&self->rules[0], &self->rules[1]);
    out->continues = !cc_step_oracle_is_terminal(&simulation->oracle, simulation->pose) &&
                     !(self->rule_count > 1 ? out->differs : out->violated & CC_TERMINAL_PROPERTIES);
    out->violated |= cc_rule_fault.violated;
    if (out->continues && !(simulation->pose->flags & CC_TELEPORTED))
        update_stride(self, simulation);
    begin_state(self, out->state);
    append_bytes(out->state, self->from, self->from_words * WORD_BYTES);
    end_audit(self);
}

// Runs `phase` under the fault handler. Returns false if the rule faulted.
static bool run_phase(cc_transition *self, void (*phase)(void *context)) {
    phase_result *out = &self->results[self->is_auditing];
    *out = (phase_result){.state = out->state};
    *out->state = (cc_proof_state){};
    cc_rule_fault.violated = 0;
    const bool finished = cc_run_guarded(phase, self);
    if (!has_key(self) || phase == run_rule)
        out->state->key_words = out->state->words;
    if (!finished)
        *out = (phase_result){.violated = cc_rule_fault.violated, .state = out->state};
    if (!finished && phase == run_start && !cc_symbolic_rule_is_start_free(&self->rules[0])) {
        if (out->violated & CC_BIT(CC_HANG))
            cc_watchdog_set_timeout_ms(CC_EXPECTED_HANG_TIMEOUT_MS);
        out->violated = 0;
    }
    self->has_hung |= (out->violated & CC_BIT(CC_HANG)) != 0;
    return finished;
}

static void pick_concrete_map(cc_transition *self) {
    cc_room *room = self->map->room;
    for (int32_t row = 0; row < room->level->rows; row++) {
        for (int32_t col = 0; col < room->level->cols; col++) {
            const uint32_t tile =
                cc_pick_random_tile(&self->random, cc_symbolic_map_get_tiles(self->map, col, row));
            cc_symbolic_map_assign_cell(self->map, col, row, tile);
            cc_room_set_tile(room, col, row, tile);
        }
    }
}

static void audit_phase(cc_transition *self, void (*phase)(void *context)) {
    const phase_result *first = &self->results[0];
    const phase_result *concrete = &self->results[1];
    pick_concrete_map(self);
    self->is_auditing = true;
    const bool finished = run_phase(self, phase);
    self->is_auditing = false;
    cc_room_reset_cells(self->map->room);
    if (phase == run_start && finished && !concrete->continues && !concrete->violated)
        return; // load may reject any concrete map
    if (!self->violated_assumption &&
        (!finished || first->continues != concrete->continues || first->violated != concrete->violated ||
         first->cycles != concrete->cycles || !cc_proof_state_equals(first->state, concrete->state)))
        self->violated_assumption =
            phase == run_start
                ? "load depends on cells that it does not read individually from the stored map: it copies "
                  "the map, builds a table from the level, or is nondeterministic"
                : "a step depends on untraced cell reads, or is nondeterministic: look for a block copy of "
                  "the map, a read without cc_read or with too few bits, or a call to rand or the clock";
}

static void raise_alarms(const cc_transition *self) {
    const cc_simulation *simulation = &self->rules[0].simulation;
    const phase_result *out = &self->results[0];
    cc_alarm alarms[CC_PROPERTY_COUNT];
    uint32_t count = 0;
    if (self->rule_count > 1 && (out->differs || cc_rule_fault.violated))
        alarms[count++] = cc_alarm_make(CC_EXPECTATION, 0);
    // A hang truncates the search, so it is reported even if CC_HANG is disabled.
    const cc_properties enabled = ~simulation->rule->off | CC_BIT(CC_HANG);
    for (cc_properties left = self->rule_count > 1 ? 0 : out->violated & enabled; left;)
        alarms[count++] = cc_simulation_make_alarm(simulation, cc_properties_pop(&left));
    for (uint32_t i = 0; i < count; i++)
        self->sink->on_alarm(self->sink->context, &alarms[i], self->map->maps);
}

static void add_successor(cc_transition *self, const cc_proof_state *state) {
    for (uint32_t i = self->successors->len; i--;) {
        successor *existing = &g_array_index(self->successors, successor, i);
        if (existing->words == state->words &&
            memcmp(&g_array_index(self->snapshots, uint64_t, existing->offset), state->data,
                   state->words * WORD_BYTES) == 0) {
            const cc_map_set maps = cc_mdd_union(self->map->mdd, existing->maps, self->map->maps);
            self->depends_on_input |= self->buttons && maps != existing->maps;
            existing->maps = maps;
            return;
        }
    }
    self->depends_on_input |= self->buttons != 0;
    const successor added = {self->snapshots->len, state->words, self->map->maps};
    g_array_append_val(self->successors, added);
    g_array_append_vals(self->snapshots, state->data, state->words);
}

static bool should_audit(cc_transition *self, uint32_t runs_per_audit) {
    if (!self->forced_audit_count)
        return !cc_random_draw_below(&self->random, runs_per_audit);
    self->forced_audit_count--;
    return true;
}

static void run_on_every_map(cc_transition *self, void (*phase)(void *context), cc_cell origin,
                             cc_map_set maps) {
    const phase_result *out = &self->results[0];
    if (self->violated_assumption || self->has_hung)
        return;
    cc_symbolic_map_begin(self->map, origin, maps);
    do {
        self->runs += phase != run_oracle;
        const bool finished = run_phase(self, phase);
        if (self->map->maps == CC_NO_MAPS)
            continue; // this path is infeasible once the frame of walls is applied
        if (out->violated || out->differs)
            raise_alarms(self);
        if (out->cycles)
            self->sink->on_cost(self->sink->context, out->cycles, self->map->maps);
        if (out->continues && phase == run_rule)
            add_successor(self, out->state);
        else if (out->continues)
            self->sink->on_successor(self->sink->context, out->state, self->map->maps);
        if (finished && should_audit(self, phase == run_start ? STARTS_PER_AUDIT : STEPS_PER_AUDIT))
            audit_phase(self, phase);
    } while (!self->violated_assumption && !self->has_hung && !cc_mdd_has_overflowed(self->map->mdd) &&
             self->sink->should_continue(self->sink->context) && cc_symbolic_map_next(self->map));
}

void cc_transition_start(cc_transition *transition, int32_t x, int32_t y, cc_map_set maps,
                         const cc_transition_sink *sink) {
    cc_room *room = transition->map->room;
    room->level->start_x = x;
    room->level->start_y = y;
    transition->sink = sink;
    transition->is_base_loaded = transition->has_hung = false;
    run_on_every_map(transition, run_start, cc_room_get_foot_cell(room, x, y), maps);
}

static void reload_rules(void *context) {
    cc_transition *self = context;
    for (uint32_t i = 0; i < self->rule_count; i++)
        cc_symbolic_rule_reload(&self->rules[i]);
}

void cc_transition_step(cc_transition *transition, const cc_proof_state *state, uint32_t buttons,
                        uint32_t count, cc_map_set maps, const cc_transition_sink *sink) {
    if (!transition->is_base_loaded && !cc_run_guarded(reload_rules, transition))
        transition->violated_assumption = "load faulted when it was repeated, so it is nondeterministic";
    transition->is_base_loaded = true;
    transition->has_hung = false;
    transition->sink = sink;
    unpack_state(transition, state);
    const cc_body_rect rect = transition->before.pose.rect;
    const cc_cell origin = cc_room_get_foot_cell(transition->map->room, rect.foot_x, rect.box.bottom);
    g_array_set_size(transition->successors, 0);
    g_array_set_size(transition->snapshots, 0);
    for (transition->buttons = buttons; transition->buttons - buttons < count; transition->buttons++)
        run_on_every_map(transition, run_rule, origin, maps);
    for (uint32_t i = 0; i < transition->successors->len; i++) {
        const successor *next = &g_array_index(transition->successors, successor, i);
        transition->from = &g_array_index(transition->snapshots, uint64_t, next->offset);
        transition->from_words = next->words;
        run_on_every_map(transition, run_oracle, origin, next->maps);
    }
}

cc_transition *cc_transition_new(cc_rule *rule, cc_rule *reference, cc_symbolic_map *map, GError **error) {
    g_autoptr(cc_transition) self = g_new0(cc_transition, 1);
    self->map = map;
    self->rule_count = reference ? 2 : 1;
    self->successors = g_array_new(false, false, sizeof(successor));
    self->snapshots = g_array_new(false, false, WORD_BYTES);
    self->state_size = sizeof(cc_proof_state) + sizeof(state_header) + 2 * WORD_BYTES;
    for (uint32_t i = 0; i < self->rule_count; i++) {
        if (!cc_symbolic_rule_init(&self->rules[i], i ? reference : rule, map, error))
            return nullptr;
        self->state_size += CC_MAX_KEY + (self->rules[i].snapshots->max_words + 2) * WORD_BYTES;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(self->results); i++) {
        self->results[i].state = cc_private_pages_new(self->state_size, error);
        if (!self->results[i].state)
            return nullptr;
    }
    return g_steal_pointer(&self);
}

void cc_transition_free(cc_transition *transition) {
    if (!transition)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(transition->results); i++) {
        cc_pages_free(transition->results[i].state, transition->state_size);
        cc_symbolic_rule_clear(&transition->rules[i]);
    }
    g_array_unref(transition->successors);
    g_array_unref(transition->snapshots);
    g_free(transition);
}

const cc_symbolic_rule *cc_transition_get_rule(const cc_transition *transition) {
    return &transition->rules[0];
}

void cc_transition_plan_audits(cc_transition *transition, uint64_t seed, uint32_t forced_count) {
    transition->forced_audit_count = forced_count;
    transition->random.state = seed;
}

uint64_t cc_transition_get_run_count(const cc_transition *transition) {
    return transition->runs;
}

cc_cell cc_transition_get_stride_px(const cc_transition *transition) {
    return transition->stride_px;
}

bool cc_transition_depends_on_input(const cc_transition *transition) {
    return transition->depends_on_input;
}

bool cc_transition_check_assumptions(const cc_transition *transition, GError **error) {
    const char *violated_assumption = transition->violated_assumption;
    if (transition->map->has_too_many_branches)
        violated_assumption =
            "one load or step reads too many cells; look for a copy or a scan of the whole map";
    else if (transition->map->has_diverged && !violated_assumption)
        violated_assumption =
            "a repeated step read different cells, so the rule has untraced reads or is nondeterministic";
    return !violated_assumption || cc_fail(error, "%s cannot be proved: %s; see docs/proofs.md",
                                           transition->rules[0].rule->spec->argument, violated_assumption);
}
