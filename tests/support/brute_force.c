// Enumerates every map, start and state of a room, with no abstraction and no symbolic cells.
#include "tests/support/brute_force.h"

#include "search/replay/simulation.h"

#include <string.h>

// The properties that end a run, as docs/proofs.md lists them.
constexpr cc_properties TERMINAL_PROPERTIES = CC_BIT(CC_IN_WALL) | CC_BIT(CC_IN_GROUND) |
                                              CC_BIT(CC_THROUGH_WALL) | CC_BIT(CC_OUT_OF_BOUNDS) |
                                              CC_BIT(CC_SCREEN_DAMAGE);

// A breadth-first search of one map. A state is one word of oracle state followed by a snapshot.
typedef struct brute_force_search {
    cc_rule *rule;
    cc_level *level;
    cc_simulation simulation;
    cc_snapshots *snapshots;
    uint64_t *buffer;
    GHashTable *visited;
    GPtrArray *states;
    GBytes *current;
    uint32_t buttons;
    bool is_start_legal;
    cc_properties violated;
} brute_force_search;

static void add_state(brute_force_search *self) {
    self->buffer[0] = 0;
    memcpy(self->buffer, &self->simulation.oracle_state, sizeof(cc_oracle_state));
    const size_t words = 1 + cc_snapshot_save(self->snapshots, self->buffer + 1);
    GBytes *state = g_bytes_new(self->buffer, words * sizeof *self->buffer);
    if (g_hash_table_contains(self->visited, state)) {
        g_bytes_unref(state);
    } else {
        g_hash_table_add(self->visited, state);
        g_ptr_array_add(self->states, state);
    }
}

static void run_start(void *context) {
    brute_force_search *self = context;
    cc_simulation_init(&self->simulation, self->rule, self->level);
    if (cc_simulation_start(&self->simulation) || self->simulation.bad_spawn)
        return;
    if (!self->snapshots) {
        self->snapshots = cc_snapshots_new(&self->rule->instance.layout, nullptr);
        self->buffer = g_new(uint64_t, self->snapshots->max_words + 1);
    }
    if (!cc_step_oracle_is_terminal(&self->simulation.oracle, self->simulation.pose))
        add_state(self);
    self->is_start_legal = true;
}

static void run_step(void *context) {
    brute_force_search *self = context;
    size_t size = 0;
    const uint64_t *state = g_bytes_get_data(self->current, &size);
    cc_oracle_state oracle_state;
    memcpy(&oracle_state, state, sizeof oracle_state);
    cc_snapshot_restore(self->snapshots, state + 1, (uint32_t)(size / sizeof *state - 1));
    cc_simulation_resume(&self->simulation, oracle_state, 0);
    const cc_properties violated = cc_simulation_step(&self->simulation, self->buttons);
    self->violated |= violated;
    if (!(violated & TERMINAL_PROPERTIES) &&
        !cc_step_oracle_is_terminal(&self->simulation.oracle, self->simulation.pose))
        add_state(self);
}

static void search_map(brute_force_search *self) {
    cc_level *level = self->level;
    const int32_t width = cc_level_get_width_px(level);
    int32_t legal_start = -1;
    for (int32_t pixel = 0; pixel <= width * cc_level_get_height_px(level); pixel++) {
        // The final iteration repeats a legal start, which leaves the rule loaded.
        const int32_t start = pixel < width * cc_level_get_height_px(level) ? pixel : MAX(legal_start, 0);
        level->start_x = start % width;
        level->start_y = start / width + 1;
        self->is_start_legal = false;
        if (!cc_run_guarded(run_start, self))
            self->violated |= cc_rule_fault.violated & CC_BIT(CC_HANG);
        legal_start = self->is_start_legal ? start : legal_start;
        if (self->violated & CC_BIT(CC_HANG))
            return;
    }
    self->simulation.oracle.skip_fill = true;
    for (uint32_t i = 0; i < self->states->len; i++) {
        self->current = self->states->pdata[i];
        for (self->buttons = 0; self->buttons < 1u << self->rule->button_count; self->buttons++) {
            if (cc_run_guarded(run_step, self))
                continue;
            self->violated |= cc_rule_fault.violated;
            if (self->violated & CC_BIT(CC_HANG))
                return;
        }
    }
}

// Increments `tiles` as a mixed-radix counter, and updates the room. Returns false after the last map.
static bool advance_to_next_map(cc_room *room, uint32_t *tiles) {
    const int32_t cols = room->level->cols;
    for (int32_t cell = 0; cell < cols * room->level->rows; cell++) {
        const cc_tile_mask allowed = cc_room_get_allowed_tiles(room, cell % cols, cell / cols);
        const cc_tile_mask later = allowed & ~((2u << MAX(tiles[cell], cc_get_first_tile(allowed))) - 1);
        tiles[cell] = cc_get_first_tile(later ? later : allowed);
        cc_room_set_tile(room, cell % cols, cell / cols, tiles[cell]);
        if (later)
            return true;
    }
    return false;
}

cc_properties run_brute_force(cc_rule *rule, cc_room *room) {
    g_autofree uint32_t *tiles = g_new0(uint32_t, room->level->cols * room->level->rows);
    cc_properties violated = 0;
    do {
        g_autoptr(GHashTable) visited = g_hash_table_new(g_bytes_hash, g_bytes_equal);
        g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
        brute_force_search self = {rule, room->level, .visited = visited, .states = states};
        search_map(&self);
        violated |= self.violated;
        cc_snapshots_free(self.snapshots);
        g_free(self.buffer);
    } while (!(violated & CC_BIT(CC_HANG)) && advance_to_next_map(room, tiles));
    return violated;
}
