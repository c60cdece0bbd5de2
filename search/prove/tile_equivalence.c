// Partitions the candidate tiles of a traced read by the continuation that each one produces.
#include "search/prove/tile_equivalence.h"

#include "sim/process/workers.h"

#include <string.h>

enum { WORD_BYTES = sizeof(uint64_t), MAX_READS = 1024, CACHE_BITS = 10, WIPED_BYTES = 768 };

// A partition of `all` into equivalence classes. `classes` ends with an empty mask.
typedef struct partition {
    cc_tile_mask all, classes[CC_MAX_PROOF_TILES + 1];
} partition;

// Everything except the map that the rest of a step depends on: the cell being read, the rule's globals and
// its stack, which includes the saved registers.
typedef struct continuation {
    uint64_t *words;
    size_t count, capacity;
} continuation;

typedef struct cache_entry {
    continuation key;
    partition tile_classes;
} cache_entry;

struct cc_tile_equivalence {
    cc_rule *rule;
    cc_symbolic_map *map;
    const uint32_t *values;
    cc_snapshots *full_snapshots; // snapshots that include ignored memory, which is live within a step
    uint64_t *scratch;

    // The current step. It is aborted at a read that needs trial runs, and restarted after them.
    const cc_snapshots *snapshots;
    const uint64_t *snapshot;
    uint32_t words, buttons;
    uint32_t read_count; // number of reads whose value has been chosen
    uint32_t reread_count;
    bool is_partitioned; // the partition for the next read has been computed
    const char *stack_top;
    uint32_t read_values[MAX_READS];
    partition read_partitions[MAX_READS];

    // Trial runs. Each stores one tile for the current read and stops at the next read.
    cc_tile_mask requested, untried;
    cc_cell next_cell;
    cache_entry *cache_slot; // receives the partition; may be null
    continuation current, trials[CC_MAX_PROOF_TILES];
    cache_entry cache[1 << CACHE_BITS];
};

static size_t get_scratch_size(const cc_tile_equivalence *self) {
    return self->full_snapshots ? (self->full_snapshots->max_words + CC_MAX_PAUSED_WORDS) * WORD_BYTES : 0;
}

cc_tile_equivalence *cc_tile_equivalence_new(cc_rule *rule, cc_symbolic_map *map, const uint32_t *values,
                                             const cc_layout *layout, GError **error) {
    cc_tile_equivalence *self = g_new0(cc_tile_equivalence, 1);
    self->rule = rule;
    self->map = map;
    self->values = values;
    rule->instance.link->needs_stack = true;
    self->full_snapshots = cc_snapshots_new(layout, error);
    self->scratch = self->full_snapshots ? cc_private_pages_new(get_scratch_size(self), error) : nullptr;
    if (!self->scratch)
        g_clear_pointer(&self, cc_tile_equivalence_free);
    return self;
}

void cc_tile_equivalence_free(cc_tile_equivalence *equivalence) {
    if (!equivalence)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(equivalence->cache); i++)
        g_free(equivalence->cache[i].key.words);
    for (size_t i = 0; i < G_N_ELEMENTS(equivalence->trials); i++)
        g_free(equivalence->trials[i].words);
    g_free(equivalence->current.words);
    cc_pages_free(equivalence->scratch, get_scratch_size(equivalence));
    cc_snapshots_free(equivalence->full_snapshots);
    g_free(equivalence);
}

// Copies `global_words` words of `self->scratch`, and the stack from `stack` upward unless it is null, into
// `to`.
static void capture_continuation(cc_tile_equivalence *self, continuation *to, uint64_t location,
                                 size_t global_words, const char *stack) {
    g_assert(!stack || stack < self->stack_top);
    const size_t stack_words = stack ? (size_t)(self->stack_top - stack) / WORD_BYTES : 0;
    to->count = 2 + global_words + stack_words;
    if (to->count > to->capacity)
        to->words = g_renew(uint64_t, to->words, to->capacity = to->count);
    to->words[0] = global_words;
    to->words[1] = location;
    memcpy(to->words + 2, self->scratch, global_words * WORD_BYTES);
    if (stack)
        memcpy(to->words + 2 + global_words, stack, stack_words * WORD_BYTES);
}

static uint64_t encode_read_location(cc_cell cell) {
    return (uint64_t)(cell.col + 1) << 48 | (uint64_t)cell.row << 32;
}

static void capture_read(cc_tile_equivalence *self, continuation *to, cc_cell cell) {
    capture_continuation(self, to, encode_read_location(cell),
                         cc_snapshot_save(self->full_snapshots, self->scratch),
                         self->rule->instance.link->stack);
}

// A continuation that was never captured (count 0) is unequal to every continuation.
static bool are_continuations_equal(const continuation *a, const continuation *b) {
    return a->count && a->count == b->count && memcmp(a->words, b->words, a->count * WORD_BYTES) == 0;
}

// Zeroes the stack below the caller. Stale bytes in the padding of the rule's frames would make equal
// continuations compare unequal.
[[gnu::noinline]] static void wipe_stack(void) {
    char below[WIPED_BYTES];
    explicit_bzero(below, sizeof below);
}

[[gnu::noinline]] static void call_step(void *context) {
    cc_tile_equivalence *self = context;
    self->stack_top = __builtin_frame_address(0);
    self->reread_count = 0;
    wipe_stack();
    self->rule->mover->step(self->buttons);
    __asm__ volatile(""); // prevents a tail call, which would invalidate stack_top
}

static continuation *get_current_trial(cc_tile_equivalence *self) {
    return &self->trials[cc_get_first_tile(self->untried)];
}

static void on_pause(void *context) {
    cc_tile_equivalence *self = context;
    capture_continuation(self, get_current_trial(self), encode_read_location(self->next_cell),
                         cc_rule_save_paused_state(self->rule, self->scratch), nullptr);
    cc_exit_guarded_call();
}

static void on_trial_read(void *context, int32_t col, int32_t row, uint32_t) {
    cc_tile_equivalence *self = context;
    if (self->reread_count <= self->read_count) {
        cc_stored_map_set_cell(&self->rule->instance.map, col, row, self->read_values[self->reread_count++]);
        return;
    }
    self->next_cell = (cc_cell){col, row};
    if (cc_rule_pause_after_read(self->rule, col, row, on_pause, self))
        return;
    if (self->rule->instance.link->stack && !cc_rule_fault.violated)
        capture_read(self, get_current_trial(self), self->next_cell);
    cc_exit_guarded_call();
}

// Not inlined, so that the trial's tile is in no callee-saved register that the rule would spill to its
// stack.
[[gnu::noinline]] static void prepare_trial(cc_tile_equivalence *self) {
    get_current_trial(self)->count = 0;
    self->read_values[self->read_count] = self->values[cc_get_first_tile(self->untried)];
    cc_rule_fault.violated = 0;
    cc_snapshot_restore(self->snapshots, self->snapshot, self->words);
}

[[gnu::noinline]] static void capture_end(cc_tile_equivalence *self) {

    if (!cc_rule_fault.violated)
        capture_continuation(self, get_current_trial(self), (uint32_t)cc_rule_get_cycle_count(self->rule),
                             cc_snapshot_save(self->full_snapshots, self->scratch), nullptr);
}

static void partition_tiles(const cc_tile_equivalence *self, cc_tile_mask tiles, bool has_trials,
                            partition *tile_classes) {
    cc_tile_mask *next = tile_classes->classes;
    for (tile_classes->all = tiles; tiles; tiles &= ~*next++) {
        const uint32_t first = cc_get_first_tile(tiles);
        *next = 0;
        for (cc_tile_mask others = tiles; others; others &= others - 1) {
            const uint32_t other = cc_get_first_tile(others);
            if (self->values[other] == self->values[first] ||
                (has_trials && are_continuations_equal(&self->trials[first], &self->trials[other])))
                *next |= 1u << other;
        }
    }
    *next = 0;
}

// Restricts partition `all` to `tiles`, in canonical order. The result must not depend on which other tiles
// are cached, because that differs between workers.
static void restrict_partition(partition *tile_classes, const partition *all, cc_tile_mask tiles) {
    cc_tile_mask *next = tile_classes->classes;
    for (tile_classes->all = tiles; tiles; tiles &= ~*next++) {
        const cc_tile_mask *found = all->classes;
        while (!(*found >> cc_get_first_tile(tiles) & 1))
            found++;
        *next = *found & tiles;
    }
    *next = 0;
}

static void run_trials(cc_tile_equivalence *self) {
    self->rule->instance.map.observer = on_trial_read;
    for (self->untried = self->requested; self->untried; self->untried &= self->untried - 1) {
        prepare_trial(self);
        if (cc_run_guarded(call_step, self))
            capture_end(self);
    }
    partition all;
    partition *tile_classes = &self->read_partitions[self->read_count];
    partition_tiles(self, self->requested, true, &all);
    restrict_partition(tile_classes, &all, tile_classes->all);
    if (self->cache_slot) {
        const continuation spare = self->cache_slot->key;
        *self->cache_slot = (cache_entry){self->current, all};
        self->current = spare;
    }
    self->is_partitioned = true;
}

static cache_entry *get_cache_slot(cc_tile_equivalence *self, const continuation *key) {
    uint64_t hash = 0;
    for (size_t i = 0; i < key->count; i++)
        hash = (hash << 7 | hash >> 57) + key->words[i];
    return &self->cache[hash * 0x9E3779B97F4A7C15u >> (64 - CACHE_BITS)];
}

// Computes the partition for a read of `cell`. On a cache miss, sets `requested` and aborts the step.
static void find_classes(cc_tile_equivalence *self, cc_cell cell, partition *tile_classes) {
    const cc_tile_mask tiles = cc_symbolic_map_get_feasible_tiles(self->map, cell.col, cell.row);
    const bool is_native = cc_rule_has_capability(self->rule, CC_CAPABILITY_NATIVE);
    partition_tiles(self, tiles, false, tile_classes);
    if (!tiles || !tile_classes->classes[1] || (is_native && !self->rule->instance.link->stack) ||
        cc_rule_fault.violated)
        return;
    cc_tile_mask cached_tiles = 0;
    if (is_native) {
        capture_read(self, &self->current, cell);
        self->cache_slot = get_cache_slot(self, &self->current);
        cached_tiles = are_continuations_equal(&self->cache_slot->key, &self->current)
                           ? self->cache_slot->tile_classes.all
                           : 0;
    }
    if (tiles & ~cached_tiles) {
        self->requested = tiles | cached_tiles;
        cc_exit_guarded_call();
    }
    restrict_partition(tile_classes, &self->cache_slot->tile_classes, tiles);
}

static uint32_t choose_value(cc_tile_equivalence *self, cc_cell cell) {
    partition by_value;
    partition *tile_classes =
        self->read_count < MAX_READS ? &self->read_partitions[self->read_count] : &by_value;
    if (tile_classes == &by_value)
        partition_tiles(self, cc_symbolic_map_get_tiles(self->map, cell.col, cell.row), false, tile_classes);
    else if (!self->is_partitioned && !cc_symbolic_map_is_replaying(self->map))
        find_classes(self, cell, tile_classes);
    self->is_partitioned = false;
    for (const cc_tile_mask *tiles = tile_classes->classes;
         *tiles && !cc_symbolic_map_test_cell(self->map, cell.col, cell.row, *tiles);)
        tiles++;
    const uint32_t value =
        self->values[cc_get_first_tile(cc_symbolic_map_get_tiles(self->map, cell.col, cell.row))];
    if (tile_classes != &by_value) {
        self->read_values[self->read_count++] = value;
        self->reread_count++;
    }
    return value;
}

static void on_read(void *context, int32_t col, int32_t row, uint32_t) {
    cc_tile_equivalence *self = context;
    const uint32_t value = self->reread_count < self->read_count ? self->read_values[self->reread_count++]
                                                                 : choose_value(self, (cc_cell){col, row});
    cc_stored_map_set_cell(&self->rule->instance.map, col, row, value);
}

void cc_tile_equivalence_step(cc_tile_equivalence *equivalence, const cc_snapshots *snapshots,
                              const uint64_t *snapshot, uint32_t words, uint32_t buttons) {
    equivalence->snapshots = snapshots;
    equivalence->snapshot = snapshot;
    equivalence->words = words;
    equivalence->buttons = buttons;
    equivalence->read_count = 0;
    equivalence->is_partitioned = false;
    for (;;) {
        equivalence->requested = 0;
        cc_stored_map_set_observer(&equivalence->rule->instance.map, on_read, equivalence);
        if (cc_run_guarded(call_step, equivalence))
            return;
        if (!equivalence->requested)
            cc_exit_guarded_call();
        run_trials(equivalence);
        cc_rule_fault.violated = 0;
        cc_snapshot_restore(snapshots, snapshot, words);
    }
}
