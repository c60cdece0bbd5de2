// Redirects the map reads of a rule and its oracles to a symbolic map.
#include "search/prove/symbolic_rule.h"

#include "sim/process/workers.h"

#include <string.h>

enum { WORD_BYTES = sizeof(uint64_t), FIRST_BLANK = 0xDB, MAX_IDLE_FRAMES = 1 << 14 };

static const cc_room *get_room(const cc_symbolic_rule *self) {
    return self->map->room;
}

static bool is_written(const cc_symbolic_rule *self) {
    return self->rule->instance.map.layout.written;
}

// Returns the cache slot for the tiles that satisfy `predicate`. On a miss, clears the slot and sets
// `*is_cached` to false.
static cc_tile_mask *lookup_predicate(cc_symbolic_rule *self, uint64_t predicate, bool *is_cached) {
    const size_t slot = predicate * 0x9E3779B97F4A7C15u >> 32 & (CC_PREDICATE_CACHE_SIZE - 1);
    *is_cached = self->predicate_cache[slot].predicate == predicate;
    if (!*is_cached) {
        self->predicate_cache[slot].predicate = predicate;
        self->predicate_cache[slot].tiles = 0;
    }
    return &self->predicate_cache[slot].tiles;
}

static cc_tile_mask find_tiles_with_value(const cc_symbolic_rule *self, uint32_t value, uint32_t bits) {
    cc_tile_mask tiles = 0;
    for (uint32_t tile = 0; tile < get_room(self)->tile_count; tile++)
        tiles |= (cc_tile_mask) !((self->values[tile] ^ value) & bits) << tile;
    return tiles;
}

static cc_tile_mask find_matching_tiles(cc_symbolic_rule *self, uint32_t tile, uint32_t bits) {
    bool is_cached = false;
    cc_tile_mask *tiles = lookup_predicate(self, UINT64_C(1) << 63 | (uint64_t)tile << 32 | bits, &is_cached);
    if (!is_cached)
        *tiles = find_tiles_with_value(self, self->values[tile], bits);
    return *tiles;
}

static void on_read(void *context, int32_t col, int32_t row, uint32_t bits) {
    cc_symbolic_rule *self = context;
    const cc_stored_map *stored = &self->rule->instance.map;
    if (!stored->layout.cells)
        cc_fault_abort(CC_CRASH, "it-read-a-cell-before-it-called-cc-store-map",
                       "the rule read a cell before calling cc_store_map");
    if (is_written(self) && cc_stored_map_get_cell(stored, col, row) != stored->blank_value)
        return;
    uint32_t tile = 0;
    do
        tile = cc_get_first_tile(cc_symbolic_map_get_tiles(self->map, col, row));
    while (!cc_symbolic_map_test_cell(self->map, col, row,
                                      find_matching_tiles(self, tile, is_written(self) ? UINT32_MAX : bits)));
    cc_stored_map_set_cell(stored, col, row, self->values[tile]);
}

// Pixel test for a rule that has `glyph_at`: queries the rule for the cell's current glyph, for each tile
// that the cell may have been loaded with.
static bool test_mutable_pixels(void *context, int32_t col, int32_t row, cc_rect part, uint32_t kinds) {
    cc_symbolic_rule *self = context;
    const cc_stored_map *stored = &self->rule->instance.map;
    const cc_level *level = get_room(self)->level;
    const bool unchanged =
        !is_written(self) || cc_stored_map_get_cell(stored, col, row) == stored->blank_value;
    cc_tile_mask tiles = 0;
    for (cc_tile_mask left = cc_symbolic_map_get_tiles(self->map, col, row); left; left &= left - 1) {
        const uint32_t tile = cc_get_first_tile(left);
        if (unchanged)
            cc_stored_map_set_cell(stored, col, row, self->values[tile]);
        cc_room_set_tile(self->map->room, col, row, tile);
        const uint32_t glyph = self->rule->mover->glyph_at(col, row);
        const int32_t id = glyph ? cc_level_find_glyph(level, glyph) : -1;
        const cc_tile *current = id < 0 ? cc_room_get_tile(get_room(self), tile) : &level->tiles[id];
        tiles |= (cc_tile_mask)cc_tile_has_kind(level, current, part, kinds) << tile;
    }
    cc_room_set_tile(self->map->room, col, row,
                     cc_get_first_tile(cc_room_get_allowed_tiles(get_room(self), col, row)));
    if (unchanged && is_written(self))
        cc_stored_map_blank_cell(stored, col, row, true);
    return cc_symbolic_map_test_cell(self->map, col, row, tiles);
}

static bool test_pixels(void *context, int32_t col, int32_t row, cc_rect part, uint32_t kinds) {
    cc_symbolic_rule *self = context;
    const cc_room *room = get_room(self);
    const uint64_t corners =
        (uint64_t)(part.left << 9 | part.top) << 18 | (uint64_t)(part.right << 9 | part.bottom);
    bool is_cached = false;
    cc_tile_mask *tiles = lookup_predicate(self, corners << 8 | kinds, &is_cached);
    for (uint32_t tile = 0; !is_cached && tile < room->tile_count; tile++)
        *tiles |= (cc_tile_mask)cc_tile_has_kind(room->level, cc_room_get_tile(room, tile), part, kinds)
                  << tile;
    return cc_symbolic_map_test_cell(self->map, col, row, *tiles);
}

static bool test_tile_class(void *context, cc_rect cells, uint32_t kinds, cc_contact_class contact_class) {
    const cc_symbolic_rule *self = context;
    cc_tile_mask tiles = 0;
    for (uint32_t tile = 0; tile < get_room(self)->tile_count; tile++)
        tiles |= (cc_tile_mask)cc_tile_has_class(cc_room_get_tile(get_room(self), tile), kinds, contact_class)
                 << tile;
    return tiles && cc_symbolic_map_test_any_cell(self->map, cells, tiles);
}

static void set_symbolic_reads(cc_symbolic_rule *self, bool is_symbolic) {
    self->rule->instance.map.is_symbolic = is_symbolic;
    cc_stored_map_set_observer(&self->rule->instance.map, is_symbolic ? on_read : nullptr, self);
}

static void init_simulation(cc_symbolic_rule *symbolic) {
    cc_simulation *simulation = &symbolic->simulation;
    cc_simulation_init(simulation, symbolic->rule, get_room(symbolic)->level);
    simulation->oracle.terrain.pixels.test_cell =
        symbolic->rule->mover->glyph_at ? test_mutable_pixels : test_pixels;
    simulation->oracle.terrain.pixels.test_context = symbolic;
    simulation->oracle.test_contact_class = test_tile_class;
    simulation->oracle.skip_fill = true;
}

bool cc_symbolic_rule_start(cc_symbolic_rule *symbolic, bool is_symbolic) {
    init_simulation(symbolic);
    set_symbolic_reads(symbolic, is_symbolic);
    return !cc_simulation_start(&symbolic->simulation) && !symbolic->simulation.bad_spawn;
}

bool cc_symbolic_rule_is_start_free(cc_symbolic_rule *symbolic) {
    const cc_level *level = get_room(symbolic)->level;
    cc_terrain terrain = symbolic->simulation.oracle.terrain;
    terrain.pixels.test_cell = test_pixels;
    const cc_body_rect rect = cc_body_rect_translate(symbolic->start_rect, level->start_x, level->start_y);
    return symbolic->rule->off & CC_BIT(CC_BAD_SPAWN) ||
           !cc_terrain_check_overlap(&terrain, cc_terrain_get_core(&terrain, rect));
}

void cc_symbolic_rule_reload(cc_symbolic_rule *symbolic) {
    cc_level *level = get_room(symbolic)->level;
    level->start_x = symbolic->start_x;
    level->start_y = symbolic->start_y;
    set_symbolic_reads(symbolic, false);
    cc_rule_load(symbolic->rule, level);
    set_symbolic_reads(symbolic, true);
}

void cc_symbolic_rule_restore(cc_symbolic_rule *symbolic, const uint64_t *snapshot, uint32_t words) {
    symbolic->restored = snapshot;
    symbolic->restored_words = words;
    cc_snapshot_restore(symbolic->snapshots, snapshot, words);
    const cc_stored_map *stored = &symbolic->rule->instance.map;
    // If snapshots do not include the background buffer, the buffer is reset to the blank value.
    const bool needs_reset = stored->layout.background &&
                             !cc_rule_has_capability(symbolic->rule, CC_CAPABILITY_BACKGROUND_SNAPSHOT);
    for (int32_t row = 0; needs_reset && row < stored->rows; row++)
        for (int32_t col = 0; col < stored->cols; col++)
            cc_stored_map_blank_cell(stored, col, row, false);
    if (stored->observer != on_read)
        set_symbolic_reads(symbolic, true);
}

void cc_symbolic_rule_step(cc_symbolic_rule *symbolic, uint32_t buttons) {
    if (symbolic->equivalence && symbolic->rule->instance.map.is_symbolic)
        cc_tile_equivalence_step(symbolic->equivalence, symbolic->snapshots, symbolic->restored,
                                 symbolic->restored_words, buttons);
    else
        symbolic->rule->mover->step(buttons);
}

static uint32_t get_cell_value(const cc_symbolic_rule *self, int32_t col, int32_t row) {
    return self->values[cc_get_first_tile(cc_symbolic_map_get_tiles(self->map, col, row))];
}

void cc_symbolic_rule_concretize(cc_symbolic_rule *symbolic) {
    const cc_stored_map *stored = &symbolic->rule->instance.map;
    set_symbolic_reads(symbolic, false);
    for (int32_t row = 0; row < stored->rows; row++)
        for (int32_t col = 0; col < stored->cols; col++)
            if (!is_written(symbolic) || cc_stored_map_get_cell(stored, col, row) == stored->blank_value)
                cc_stored_map_set_cell(stored, col, row, get_cell_value(symbolic, col, row));
}

// Resets a read-only map to the values that it had in the base snapshot. Returns false if the rule modified
// it.
static bool clear_cells(const cc_symbolic_rule *self) {
    const cc_stored_map *stored = &self->rule->instance.map;
    bool is_intact = true;
    for (int32_t row = 0; !is_written(self) && row < stored->rows; row++) {
        for (int32_t col = 0; col < stored->cols; col++) {
            is_intact &= cc_stored_map_get_cell(stored, col, row) == get_cell_value(self, col, row);
            cc_stored_map_set_cell(stored, col, row, self->values[0]);
        }
    }
    return is_intact;
}

bool cc_symbolic_rule_make_symbolic(cc_symbolic_rule *symbolic) {
    const bool is_intact =
        clear_cells(symbolic) && cc_snapshots_check_constants(symbolic->snapshots, nullptr);
    if (!is_written(symbolic))
        cc_symbolic_rule_concretize(symbolic);
    set_symbolic_reads(symbolic, true);
    return is_intact;
}

static void blank_unchanged_cells(cc_symbolic_rule *self) {
    const cc_stored_map *stored = &self->rule->instance.map;
    for (int32_t row = 0; row < stored->rows; row++) {
        for (int32_t col = 0; col < stored->cols; col++) {
            const uint32_t value = cc_stored_map_get_cell(stored, col, row);
            if (value != stored->blank_value)
                cc_stored_map_blank_cell(
                    stored, col, row,
                    cc_symbolic_map_test_cell(self->map, col, row,
                                              find_tiles_with_value(self, value, UINT32_MAX)));
        }
    }
}

uint32_t cc_symbolic_rule_save(cc_symbolic_rule *symbolic, uint64_t *snapshot) {
    if (is_written(symbolic))
        blank_unchanged_cells(symbolic);
    return cc_snapshot_save(symbolic->snapshots, snapshot);
}

static void encode_tiles(void *context) {
    cc_symbolic_rule *self = context;
    const cc_map *layout = &self->rule->instance.map.layout;
    const uint32_t bits = UINT32_MAX >> (32 - 8 * MAX(layout->cell_bytes, 1));
    for (uint32_t tile = 0; tile < get_room(self)->tile_count; tile++)
        self->values[tile] = layout->encode(cc_room_get_tile(get_room(self), tile)) & bits;
}

// Loads the room at any accepted start, and reads the rule's encoding of each tile.
static bool load_base_level(cc_symbolic_rule *self, GError **error) {
    cc_rule *rule = self->rule;
    set_symbolic_reads(self, false);
    if (!cc_room_find_start(self->map->room, rule, &self->start_rect, error))
        return false;
    self->start_x = get_room(self)->level->start_x;
    self->start_y = get_room(self)->level->start_y;
    init_simulation(self);
    if (!rule->instance.map.layout.cells)
        return cc_fail(
            error,
            "%s: a proof must trace cell reads, so the adapter's load must fill the game's map with "
            "cc_store_map (for a binary, the .ini must have a [map] section); see docs/proofs.md",
            rule->spec->argument);
    return cc_run_guarded(encode_tiles, self) ||
           cc_fail(error, "%s: the encode function of its cc_map failed: %s", rule->spec->argument,
                   cc_rule_fault.detail);
}

// Ignores the unaligned bytes at the ends of an excluded map, which snapshots may include because they copy
// aligned words.
static void ignore_ends_of_map(const cc_symbolic_rule *self, cc_layout *layout) {
    const cc_map *map = &self->rule->instance.map.layout;
    const uintptr_t start = (uintptr_t)map->cells;
    if (!cc_rule_has_capability(self->rule, CC_CAPABILITY_SOURCE)) // only host memory is copied in words
        return;
    const size_t head = MIN(-start % WORD_BYTES, map->size);
    const size_t tail = MIN((start + map->size) % WORD_BYTES, map->size);
    if (head)
        cc_spans_add(&layout->ignored, map->cells, head);
    if (tail)
        cc_spans_add(&layout->ignored, (uint8_t *)map->cells + map->size - tail, tail);
}

typedef struct idle_check {
    cc_symbolic_rule *symbolic;
    uint64_t *current, *checkpoint; // snapshots
    bool is_unbounded;
} idle_check;

// Steps with no buttons until the state repeats (Brent's cycle detection). Sets `is_unbounded` if it does not
// within MAX_IDLE_FRAMES.
static void run_idle_frames(void *context) {
    idle_check *self = context;
    cc_simulation *simulation = &self->symbolic->simulation;
    uint32_t checkpoint_words = UINT32_MAX;
    cc_symbolic_rule_concretize(self->symbolic);
    for (uint32_t frame = 1; frame <= MAX_IDLE_FRAMES; frame++) {
        cc_watchdog_reset();
        simulation->rule->mover->step(0);
        cc_simulation_resume(simulation, (cc_oracle_state){}, 0);
        const uint32_t words = cc_snapshot_save(self->symbolic->snapshots, self->current);
        if (cc_step_oracle_is_terminal(&simulation->oracle, simulation->pose) ||
            (words == checkpoint_words && memcmp(self->current, self->checkpoint, words * WORD_BYTES) == 0))
            return;
        if (!(frame & (frame - 1))) {
            memcpy(self->checkpoint, self->current, words * WORD_BYTES);
            checkpoint_words = words;
        }
    }
    self->is_unbounded = true;
}

static bool check_finite_state(cc_symbolic_rule *self, GError **error) {
    const size_t words = self->snapshots->max_words;
    uint64_t *buffer = cc_private_pages_new(2 * words * WORD_BYTES, error);
    if (!buffer)
        return false;
    idle_check test = {self, buffer, buffer + words, false};
    if (!self->rule->mover->key)
        cc_run_guarded(run_idle_frames, &test);
    cc_pages_free(buffer, 2 * words * WORD_BYTES);
    return !test.is_unbounded ||
           cc_fail(error,
                   "%s cannot be proved: no state repeated within %d frames with no button held; "
                   "pass its frame counter or random seed to cc_ignore, or give the adapter a key",
                   self->rule->spec->argument, MAX_IDLE_FRAMES);
}

bool cc_symbolic_rule_init(cc_symbolic_rule *symbolic, cc_rule *rule, cc_symbolic_map *map, GError **error) {
    symbolic->rule = rule;
    symbolic->map = map;
    cc_rule_begin_proof(rule);
    if (!load_base_level(symbolic, error))
        return false;
    cc_stored_map *stored = &rule->instance.map;
    for (stored->blank_value = FIRST_BLANK; find_tiles_with_value(symbolic, stored->blank_value, UINT32_MAX);)
        stored->blank_value++;
    cc_layout layout = rule->instance.layout;
    symbolic->has_ignored_state = cc_layout_has_ignored(&layout);
    if (!is_written(symbolic))
        ignore_ends_of_map(symbolic, &layout);
    clear_cells(symbolic);
    cc_stored_map_blank_all(stored);
    cc_rule_set_snapshot_base(rule);
    symbolic->snapshots = cc_snapshots_new(&layout, error);
    // Tile equivalence captures the state of one implementation, so it excludes a rule that runs two.
    if (symbolic->snapshots && stored->is_traced && !is_written(symbolic) &&
        !cc_rule_has_capability(rule, CC_CAPABILITY_REFERENCE_IN_PROOF)) {
        layout.ignored.count = 0;
        ignore_ends_of_map(symbolic, &layout);
        symbolic->equivalence = cc_tile_equivalence_new(rule, map, symbolic->values, &layout, error);
        if (!symbolic->equivalence)
            return false;
    }
    return symbolic->snapshots && check_finite_state(symbolic, error);
}

void cc_symbolic_rule_clear(cc_symbolic_rule *symbolic) {
    g_clear_pointer(&symbolic->equivalence, cc_tile_equivalence_free);
    g_clear_pointer(&symbolic->snapshots, cc_snapshots_free);
}
