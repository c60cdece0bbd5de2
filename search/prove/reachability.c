// The breadth-first rounds of a proof's reachability analysis.
#include "search/prove/reachability.h"

#include "sim/process/barrier.h"
#include "sim/process/workers.h"

constexpr uint32_t RUNS_PER_CLOCK_CHECK = 256;
// The steps of the first EARLY_VISITS visits are always audited, because a random sample of a small proof can
// be empty.
constexpr uint32_t EARLY_VISITS = 64;
constexpr uint32_t AUDITS_PER_EARLY_VISIT = 16;

// Round state in shared memory. Worker 0 updates it between two barriers.
typedef struct round_state {
    cc_barrier barrier;
    _Atomic uint32_t next;
    _Atomic uint32_t cutoff; // visits from this index upward are discarded
    _Atomic cc_stop_reason stop_reason, cutoff_reason;
    uint32_t end; // index one past the last visit of this round
    uint32_t starts, depth;
    bool has_foreign_starts; // this round loads the other shards' starts
    bool done;
    struct {
        uint64_t runs;
        uint32_t expanded_count;
        cc_rect queried;
        cc_cell stride_px;
        bool depends_on_input;
    } workers[CC_MAX_JOBS];
} round_state;

typedef struct worker {
    cc_reachability *reachability;
    round_state *shared;
    uint32_t visit, successor_index, calls;
    cc_cell origin;
    cc_alarm_groups alarms; // alarms of the current visit
    cc_map_set alarm_maps[CC_MAX_GROUPS];
    uint32_t max_cycles;
    cc_map_set max_cycle_maps;
} worker;

cc_reachability *cc_reachability_new(const cc_reachability_options *options, GError **error) {
    g_autoptr(cc_reachability) self = g_new0(cc_reachability, 1);
    self->options = options;
    self->room = cc_room_new(options->rule, options->cols, options->rows, error);
    self->mdd =
        self->room ? cc_mdd_new(self->room->tile_count, options->memory_bytes / 5 * 2, error) : nullptr;
    if (!self->mdd)
        return nullptr;
    self->map = cc_symbolic_map_new(self->mdd, self->room);
    self->transition = cc_transition_new(options->rule, options->reference, self->map, error);
    self->table =
        self->transition ? cc_state_table_new(self->mdd, options->memory_bytes / 2, error) : nullptr;
    return self->table ? g_steal_pointer(&self) : nullptr;
}

void cc_reachability_free(cc_reachability *reachability) {
    if (!reachability)
        return;
    cc_state_table_free(reachability->table);
    cc_transition_free(reachability->transition);
    g_free(reachability->map);
    cc_mdd_free(reachability->mdd);
    cc_room_free(reachability->room);
    g_free(reachability);
}

cc_cell cc_reachability_get_origin(const cc_reachability *reachability, const cc_visit *visit) {
    return cc_room_get_foot_cell(reachability->room, visit->x, visit->y);
}

void cc_reachability_expand_visit(const cc_reachability *reachability, const cc_visit *visit,
                                  uint32_t buttons, uint32_t count, cc_map_set maps,
                                  const cc_transition_sink *sink) {
    if (visit->entry)
        cc_transition_step(reachability->transition, cc_state_table_get_state(reachability->table, visit),
                           buttons, count, maps, sink);
    else
        cc_transition_start(reachability->transition, visit->x, visit->y, maps, sink);
}

// Returns the shard of the start at (`x`, `y`). It depends on the offset within the cell, so that each shard
// has starts in every cell.
static uint32_t get_start_shard(const cc_level *level, int32_t x, int32_t y, uint32_t shards) {
    return (uint32_t)((y - 1) % level->tile_h * level->tile_w + x % level->tile_w) % shards;
}

// Returns the cells that the abstraction tracks, relative to `foot`. A wrapping axis is tracked in full.
static cc_rect get_tracked_window(const cc_reachability *reachability, cc_body_rect rect, cc_cell foot) {
    const cc_level *level = reachability->room->level;
    const cc_edge *edges = reachability->options->rule->contract.edges;
    const int32_t margin_px = reachability->options->margin_px;
    const cc_rect box = cc_rect_expand(
        rect.box, edges[CC_SIDE_LEFT] == CC_EDGE_WRAP ? cc_level_get_width_px(level) : margin_px,
        edges[CC_SIDE_TOP] == CC_EDGE_WRAP ? cc_level_get_height_px(level) : margin_px);
    const cc_cell first = cc_room_get_foot_cell(reachability->room, box.left, box.top + 1);
    const cc_cell last = cc_room_get_foot_cell(reachability->room, box.right - 1, box.bottom);
    return cc_rect_translate((cc_rect){first.col, first.row, last.col + 1, last.row + 1}, -foot.col,
                             -foot.row);
}

static void on_successor(void *context, const cc_proof_state *state, cc_map_set maps) {
    worker *self = context;
    const cc_reachability *reachability = self->reachability;
    const cc_body_rect rect = cc_proof_state_get_rect(state);
    const cc_cell foot = cc_room_get_foot_cell(reachability->room, rect.foot_x, rect.box.bottom);
    maps =
        cc_mdd_translate(reachability->mdd, maps, foot.col - self->origin.col, foot.row - self->origin.row);
    maps = cc_mdd_project(reachability->mdd, maps, get_tracked_window(reachability, rect, foot));
    cc_state_table_add_successor(reachability->table, self->visit, self->successor_index++, state, maps);
}

static void set_cutoff(round_state *shared, uint32_t end, cc_stop_reason stop_reason) {
    uint32_t cutoff = shared->cutoff;
    while (end < cutoff && !atomic_compare_exchange_weak(&shared->cutoff, &cutoff, end)) {
    }
    shared->cutoff_reason = stop_reason;
}

static void on_alarm(void *context, const cc_alarm *alarm, cc_map_set maps) {
    worker *self = context;
    const uint32_t group_count = self->alarms.count;
    const uint32_t group = cc_alarm_groups_insert(&self->alarms, alarm);
    self->alarm_maps[group] =
        group == group_count ? maps : cc_mdd_union(self->reachability->mdd, self->alarm_maps[group], maps);
    if (CC_BIT(alarm->property) & (self->reachability->options->stop_at | CC_BIT(CC_HANG)))
        set_cutoff(self->shared, self->visit + 1,
                   self->reachability->options->stop_at ? CC_STOP_FIRST_FINDING : CC_STOP_HANG_LIMIT);
}

static void on_cost(void *context, uint32_t cycles, cc_map_set maps) {
    worker *self = context;
    if (cycles == self->max_cycles)
        maps = cc_mdd_union(self->reachability->mdd, maps, self->max_cycle_maps);
    if (cycles >= self->max_cycles) {
        self->max_cycles = cycles;
        self->max_cycle_maps = maps;
    }
}

static bool is_out_of_memory(const cc_reachability *reachability) {
    return cc_mdd_is_nearly_full(reachability->mdd) || cc_state_table_is_full(reachability->table);
}

static bool should_continue(void *context) {
    worker *self = context;
    if (self->calls++ % RUNS_PER_CLOCK_CHECK)
        return true;
    const cc_stop_reason stop_reason =
        is_out_of_memory(self->reachability)
            ? CC_STOP_OUT_OF_MEMORY
            : cc_search_poll_stop(&(cc_search){.deadline_us = self->reachability->options->deadline_us});
    if (stop_reason)
        self->shared->stop_reason = stop_reason;
    else if (cc_layout_is_pruning_invalidated(&self->reachability->options->rule->instance.layout))
        self->shared->stop_reason = CC_STOP_RESTART_WITH_STATE;
    if (self->shared->stop_reason)
        self->calls = 0;
    return !self->shared->stop_reason;
}

static void expand_visit(worker *self) {
    const cc_reachability *reachability = self->reachability;
    const cc_visit *visit = cc_state_table_get_visit(reachability->table, self->visit);
    self->origin = cc_reachability_get_origin(reachability, visit);
    self->successor_index = self->alarms.count = self->max_cycles = 0;
    const bool is_early_step = visit->entry && self->visit - self->shared->starts < EARLY_VISITS;
    cc_transition_plan_audits(reachability->transition, self->visit,
                              is_early_step ? AUDITS_PER_EARLY_VISIT : 0);
    cc_reachability_expand_visit(
        reachability, visit, 0, 1u << reachability->options->rule->button_count, visit->maps,
        &(cc_transition_sink){on_successor, on_alarm, on_cost, should_continue, self});
    if (self->max_cycles)
        cc_state_table_add_cost(reachability->table, self->visit, self->max_cycles, self->max_cycle_maps);
    for (uint32_t i = 0; i < self->alarms.count; i++)
        cc_state_table_add_alarm(reachability->table, self->visit, &self->alarms.alarms[i],
                                 self->alarm_maps[i]);
}

// Returns element `n` of the indices 0 to `size` - 1, ordered from the center outward, so that the first
// counterexample is far from the edges.
static int32_t get_index_from_center(int32_t n, int32_t size) {
    return n % 2 ? size / 2 - (n + 1) / 2 : size / 2 + n / 2;
}

static void add_starts(const cc_reachability *reachability, bool is_own) {
    const cc_level *level = reachability->room->level;
    const int32_t width = cc_level_get_width_px(level);
    const int32_t height = cc_level_get_height_px(level);
    for (int32_t i = 0; i < height; i++) {
        for (int32_t k = 0; k < width; k++) {
            const int32_t x = get_index_from_center(k, width);
            const int32_t y = get_index_from_center(i, height) + 1;
            if ((get_start_shard(level, x, y, reachability->options->shards) ==
                 reachability->options->shard) == is_own)
                cc_state_table_add_start(reachability->table, x, y);
        }
    }
}

// Prepares the next round. A shard loads the other shards' starts after its own, and marks them visited
// without expanding them: the owning shard covers their successors.
static void plan_round(const cc_reachability *reachability, round_state *shared) {
    const cc_visit *last =
        shared->end ? cc_state_table_get_visit(reachability->table, shared->end - 1) : nullptr;
    if (is_out_of_memory(reachability))
        shared->stop_reason = CC_STOP_OUT_OF_MEMORY;
    if (!shared->stop_reason && shared->cutoff <= shared->end)
        shared->stop_reason = shared->cutoff_reason;
    shared->done = shared->stop_reason;
    if (shared->done)
        return;
    shared->depth = last ? last->frames : 0;
    cc_state_table_end_round(reachability->table, shared->depth + 1, !shared->has_foreign_starts);
    shared->next = shared->end;
    shared->has_foreign_starts = shared->end < shared->starts;
    shared->end =
        shared->has_foreign_starts ? shared->starts : cc_state_table_count_visits(reachability->table);
    shared->done = shared->next == shared->end;
    if (cc_state_table_is_full(reachability->table))
        shared->stop_reason = CC_STOP_OUT_OF_MEMORY;
}

static bool run_worker(void *context, uint32_t index, GError **error) {
    worker *self = context;
    round_state *shared = self->shared;
    const cc_reachability *reachability = self->reachability;
    uint32_t expanded_count = 0;
    while (!shared->done) {
        while (!shared->stop_reason && (self->visit = shared->next++) < MIN(shared->end, shared->cutoff)) {
            expand_visit(self);
            expanded_count++;
            if (!cc_transition_check_assumptions(reachability->transition, error))
                return false;
        }
        cc_barrier_wait(&shared->barrier, reachability->options->jobs);
        if (!index)
            plan_round(reachability, shared);
        cc_barrier_wait(&shared->barrier, reachability->options->jobs);
    }
    shared->workers[index].expanded_count = expanded_count;
    shared->workers[index].runs = cc_transition_get_run_count(reachability->transition);
    shared->workers[index].depends_on_input = cc_transition_depends_on_input(reachability->transition);
    shared->workers[index].queried = reachability->map->queried;
    shared->workers[index].stride_px = cc_transition_get_stride_px(reachability->transition);
    return true;
}

static uint32_t count_expanded_visits(const round_state *shared, uint32_t jobs) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < jobs; i++)
        count += shared->workers[i].expanded_count;
    return count;
}

bool cc_reachability_run(cc_reachability *reachability, GError **error) {
    const cc_reachability_options *options = reachability->options;
    round_state *shared = cc_shared_pages_new(sizeof *shared, error);
    if (!shared)
        return false;
    add_starts(reachability, true);
    shared->end = cc_state_table_count_visits(reachability->table);
    add_starts(reachability, false);
    shared->starts = cc_state_table_count_visits(reachability->table);
    shared->cutoff = UINT32_MAX;
    if (options->max_visits)
        set_cutoff(shared, (uint32_t)MIN(options->max_visits + shared->starts, UINT32_MAX),
                   CC_STOP_RUN_LIMIT);
    g_autofree worker *self = g_new0(worker, 1);
    self->reachability = reachability;
    self->shared = shared;
    const bool ok = cc_workers_run(options->jobs, run_worker, self, error);
    reachability->stop_reason =
        cc_mdd_has_overflowed(reachability->mdd) ? CC_STOP_OUT_OF_MEMORY : shared->stop_reason;
    if (!reachability->stop_reason && (cc_rule_find_hidden_state(options->rule) ||
                                       (options->reference && cc_rule_find_hidden_state(options->reference))))
        reachability->stop_reason = CC_STOP_NONDETERMINISTIC;
    if (ok && !reachability->stop_reason) { // a fixed point: every visit was expanded, and none was lost
        g_assert(shared->end == cc_state_table_count_visits(reachability->table) &&
                 shared->end < shared->cutoff);
        g_assert(count_expanded_visits(shared, options->jobs) == shared->end &&
                 !cc_state_table_is_full(reachability->table));
    }
    reachability->depth = shared->depth;
    reachability->end = MIN(shared->end, shared->cutoff);
    for (uint32_t i = 0; i < options->jobs; i++) {
        reachability->runs += shared->workers[i].runs;
        reachability->depends_on_input |= shared->workers[i].depends_on_input;
        reachability->queried = cc_rect_union(reachability->queried, shared->workers[i].queried);
        reachability->stride_px.col = MAX(reachability->stride_px.col, shared->workers[i].stride_px.col);
        reachability->stride_px.row = MAX(reachability->stride_px.row, shared->workers[i].stride_px.row);
    }
    cc_pages_free(shared, sizeof *shared);
    return ok;
}
