// The archive search, in the style of Go-Explore. Each worker archives one snapshot for every patch of
// positions that it has reached, and runs random input bursts from the newest and the least visited entries.
// An input sequence is stored as a linked list of burst seeds. Once new patches become rare, half of the
// bursts start from the flag archive instead (see flag_archive.h).
#include "search/explore/burst.h"
#include "search/explore/flag_archive.h"
#include "search/explore/search.h"
#include "sim/process/workers.h"
#include "sim/support/random.h"

#include <string.h>

enum {
    NO_SEGMENT = 0, // segment indices start at 1
    MAX_RUN_FRAMES = 200000,
    SCRIPT_CAPACITY_FRAMES = 1 << 22,
    BURSTS_PER_CLOCK_CHECK = 16,
    REGION_PX = 128,
    STALLED_BURSTS = 64, // consecutive bursts without a new patch, after which the flag archive is used
    FLAG_PATCH_PX = 16,
    FRONTIER_BURSTS = 24, // number of bursts that favor the newest entries after a new region is entered
    ENTRY_OVERHEAD_BYTES = 128, // estimated hash table and malloc overhead per entry
};

// The first `frames` frames of the burst generated from `seed`, run after segment `previous`.
typedef struct segment {
    uint64_t seed;
    uint32_t previous, frames, last_input;
} segment;

typedef struct entry {
    uint64_t *snapshot;
    uint32_t words, capacity;
    cc_oracle_state oracle_state;
    uint32_t segment, frames, min_frames, last_input;
    uint32_t visits;
} entry;

// One worker's result, in shared memory.
typedef struct worker_result {
    alignas(64) cc_stop_reason stop_reason;
    bool has_faulted;
    uint64_t patches, frames;
    uint32_t longest_run_frames;
    cc_body_rect start;
    cc_alarm_groups alarms;
    uint32_t script_starts[CC_MAX_GROUPS];
    uint32_t scripts_used;
    uint32_t scripts[SCRIPT_CAPACITY_FRAMES];
} worker_result;

typedef struct shared_state {
    const cc_search *search;
    _Atomic bool found;
    worker_result results[];
} shared_state;

typedef struct archive {
    shared_state *shared;
    worker_result *worker_result;
    cc_simulation simulation;
    cc_snapshots *snapshots;
    uint64_t *saved;
    cc_random random;
    GHashTable *by_patch; // patch key -> entry's index + 1
    GHashTable *regions;
    uint32_t frontier_entry, frontier_bursts; // entry index, and the remaining bursts that favor it
    GArray *entries, *segments;
    cc_flag_archive *flag_archive; // nullptr until the search first stalls
    GArray *flag_entries;          // array of `entry`, indexed by flag archive id
    GArray *start_snapshot;        // array of uint64_t: a copy of the state from which the burst began
    uint32_t stalled_bursts;       // number of bursts since the last new patch
    uint64_t bytes;
    uint32_t hang_count, longest_run_frames;
    segment current_burst; // `frames` counts the frames run so far
    uint32_t buttons[CC_BURST_FRAMES];
} archive;

static void write_script(const archive *self, uint32_t *script, uint32_t frames) {
    for (segment current = self->current_burst;;
         current = g_array_index(self->segments, segment, current.previous)) {
        uint32_t buttons[CC_BURST_FRAMES];
        cc_burst_generate(self->simulation.rule, current.seed, current.last_input, buttons);
        g_assert(current.frames <= frames);
        frames -= current.frames;
        memcpy(script + frames, buttons, current.frames * sizeof *buttons);
        if (current.previous == NO_SEGMENT)
            return;
    }
}

void cc_archive_copy_script(const cc_simulation *simulation, uint32_t *buttons) {
    write_script((const archive *)((const char *)simulation - offsetof(archive, simulation)), buttons,
                 simulation->frames);
}

static void record_alarm(archive *self, const cc_alarm *alarm) {
    worker_result *result = self->worker_result;
    cc_positions_add_violation(self->shared->search->positions, alarm->x, alarm->y, CC_BIT(alarm->property));
    if (result->scripts_used + alarm->frames > SCRIPT_CAPACITY_FRAMES && result->alarms.count) {
        result->stop_reason = CC_STOP_OUT_OF_MEMORY;
        return;
    }
    const uint32_t group = cc_alarm_groups_insert(&result->alarms, alarm);
    cc_alarm *group_alarm = &result->alarms.alarms[group];
    const uint64_t count = group_alarm->count;
    if (!count ||
        (alarm->frames < group_alarm->frames * 3 / 4 && result->scripts_used < SCRIPT_CAPACITY_FRAMES / 2)) {
        write_script(self, result->scripts + result->scripts_used, alarm->frames);
        result->script_starts[group] = result->scripts_used;
        result->scripts_used += alarm->frames;
        *group_alarm = *alarm;
    }
    group_alarm->count = count + 1;
    self->shared->found = true;
}

// Hashes the archive key: the foot's patch, the grounded and climbing flags, and the rule's counters.
static uint64_t compute_patch_key(const cc_simulation *simulation) {
    const cc_pose *pose = simulation->pose;
    cc_random mixer = {(uint64_t)(uint32_t)(pose->rect.foot_x / CC_PATCH_PX) << 32 |
                       (uint32_t)(pose->rect.box.bottom / CC_PATCH_PX) << 2 |
                       (pose->flags & (CC_GROUNDED | CC_CLIMBING))};
    for (int32_t i = 0; simulation->rule->names.counters[i]; i++)
        mixer.state = cc_random_next(&mixer) + (uint32_t)simulation->rule->mover->counter(i);
    return cc_random_next(&mixer);
}

// Stores the current state in `target`. Its snapshot of `words` words must be in `self->saved`.
static void store_entry(archive *self, entry *target, uint32_t words) {
    target->words = words;
    if (target->words > target->capacity) {
        self->bytes += (target->words - target->capacity) * sizeof(uint64_t);
        target->snapshot = g_renew(uint64_t, target->snapshot, target->capacity = target->words);
    }
    for (uint32_t i = 0; i < target->words; i++)
        target->snapshot[i] = self->saved[i];
    target->oracle_state = self->simulation.oracle_state;
    target->last_input = self->simulation.buttons;
    target->frames = self->simulation.frames;
    target->min_frames = MIN(target->min_frames, target->frames);
    target->segment = self->current_burst.frames ? self->segments->len : NO_SEGMENT;
    g_array_append_val(self->segments, self->current_burst);
    self->bytes += 2 * sizeof(segment);
}

static bool has_capacity(const archive *self) {
    const cc_search *search = self->shared->search;
    const uint64_t flag_bytes = self->flag_archive ? cc_flag_archive_count_bytes(self->flag_archive) : 0;
    return self->bytes + flag_bytes <= search->memory_bytes / search->jobs &&
           self->simulation.frames <= MAX_RUN_FRAMES;
}

// Adds the current state under `key`, unless the archive is at its memory limit. An existing entry is
// replaced by a state reached in clearly fewer frames, and at random by a state with a similar frame count:
// such states differ in velocity and sub-pixel position, which can decide whether a jump succeeds.
static void update_archive(archive *self, uint64_t key) {
    const uint32_t frames = self->simulation.frames;
    if (!has_capacity(self))
        return;
    const uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(self->by_patch, (void *)key));
    if (index) {
        entry *patch = &g_array_index(self->entries, entry, index - 1);
        if (frames < patch->min_frames * 7 / 8 ||
            (frames < patch->min_frames * 5 / 4 + CC_BURST_FRAMES &&
             cc_random_draw_below(&self->random, 32 + patch->visits) == 0))
            store_entry(self, patch, cc_snapshot_save(self->snapshots, self->saved));
        return;
    }
    entry new_entry = {.min_frames = frames};
    store_entry(self, &new_entry, cc_snapshot_save(self->snapshots, self->saved));
    self->stalled_bursts = 0;
    g_array_append_val(self->entries, new_entry);
    g_hash_table_insert(self->by_patch, (void *)key, GUINT_TO_POINTER(self->entries->len));
    self->bytes += 2 * sizeof(entry) + ENTRY_OVERHEAD_BYTES;
    const cc_body_rect rect = self->simulation.pose->rect;
    const uint32_t region =
        (uint32_t)(rect.box.bottom / REGION_PX) << 16 ^ (uint32_t)(rect.foot_x / REGION_PX);
    if (g_hash_table_add(self->regions, GUINT_TO_POINTER(region)))
        self->frontier_bursts = FRONTIER_BURSTS;
    if (self->frontier_bursts == FRONTIER_BURSTS)
        self->frontier_entry = self->entries->len - 1;
}

// Tournament selection: returns the less visited of two entries, each sampled from the newest 8 * 2^k entries
// for a random k.
static entry *select_entry(archive *self) {
    const uint32_t count = self->entries->len;
    self->frontier_bursts -= self->frontier_bursts > 0;
    if (self->frontier_bursts % 4) {
        const uint32_t age =
            cc_random_draw_below(&self->random, 2 * (FRONTIER_BURSTS - self->frontier_bursts));
        return &g_array_index(self->entries, entry, self->frontier_entry - MIN(age, self->frontier_entry));
    }
    entry *best = nullptr;
    for (int32_t draw = 0; draw < 2; draw++) {
        const uint32_t scale = cc_random_draw_below(&self->random, (g_bit_storage(count) + 2) * 5 / 4);
        const uint32_t newest = (uint32_t)MIN(count, UINT64_C(8) << scale);
        entry *candidate =
            &g_array_index(self->entries, entry, count - 1 - cc_random_draw_below(&self->random, newest));
        if (!best || candidate->visits < best->visits)
            best = candidate;
    }
    best->visits++;
    return best;
}

static const entry *select_start(archive *self) {
    uint32_t id = 0;
    if (++self->stalled_bursts <= STALLED_BURSTS)
        return select_entry(self);
    if (!self->flag_archive)
        self->flag_archive = cc_flag_archive_new(self->snapshots);
    return self->stalled_bursts % 2 && cc_flag_archive_select_state(self->flag_archive, &self->random, &id)
               ? &g_array_index(self->flag_entries, entry, id)
               : select_entry(self);
}

// Adds the state at the end of a burst to the flag archive if the state is novel. The flag archive stops
// growing when half of the worker's memory budget is used.
static void update_flag_archive(archive *self) {
    const cc_search *search = self->shared->search;
    const cc_pose *pose = self->simulation.pose;
    const uint32_t words = cc_snapshot_save(self->snapshots, self->saved);
    cc_flag_archive_observe_burst(self->flag_archive, (const uint64_t *)self->start_snapshot->data,
                                  self->start_snapshot->len, self->saved, words);
    const uint64_t position_key = (uint64_t)(uint32_t)(pose->rect.foot_x / FLAG_PATCH_PX) << 32 |
                                  (uint32_t)(pose->rect.box.bottom / FLAG_PATCH_PX) << 2 |
                                  (pose->flags & (CC_GROUNDED | CC_CLIMBING));
    if (self->bytes + cc_flag_archive_count_bytes(self->flag_archive) >
            search->memory_bytes / search->jobs / 2 ||
        !has_capacity(self) ||
        !cc_flag_archive_offer_state(self->flag_archive, position_key, self->flag_entries->len))
        return;
    entry new_entry = {};
    store_entry(self, &new_entry, words);
    g_array_append_val(self->flag_entries, new_entry);
    self->bytes += 2 * sizeof(entry) + ENTRY_OVERHEAD_BYTES;
}

static void record_violations(archive *self, cc_properties violated) {
    while (violated) {
        const cc_property property = cc_properties_pop(&violated);
        if (!cc_is_continued_overlap(property, self->simulation.previous_oracle_state)) {
            const cc_alarm alarm = cc_simulation_make_alarm(&self->simulation, property);
            record_alarm(self, &alarm);
        }
    }
}

static void run_burst(void *context) {
    archive *self = context;
    cc_simulation *simulation = &self->simulation;
    const cc_search *search = self->shared->search;
    const entry *from = select_start(self);
    const bool tracks_flags = self->stalled_bursts > STALLED_BURSTS;
    if (tracks_flags) // the snapshot is copied, because the burst may replace `from`
        g_array_append_vals(g_array_set_size(self->start_snapshot, 0), from->snapshot, from->words);
    self->current_burst = (segment){cc_random_next(&self->random), from->segment, 0, from->last_input};
    cc_burst_generate(simulation->rule, self->current_burst.seed, from->last_input, self->buttons);
    cc_snapshot_restore(self->snapshots, from->snapshot, from->words);
    cc_simulation_resume(simulation, from->oracle_state, from->frames);
    uint64_t key = compute_patch_key(simulation);
    if (search->on_step)
        search->on_step(search->on_step_context, simulation, 0, 0);
    for (uint32_t hold_frames = 0; self->current_burst.frames < CC_BURST_FRAMES;) {
        const uint32_t buttons = self->buttons[self->current_burst.frames++];
        hold_frames = buttons == simulation->buttons ? hold_frames + 1 : 1;
        const cc_properties violated = cc_simulation_step(simulation, buttons);
        record_violations(self, violated);
        if (search->on_step)
            search->on_step(search->on_step_context, simulation, violated, hold_frames);
        if (search->positions &&
            cc_step_oracle_is_foot_counted(&simulation->oracle, simulation->pose, simulation->oracle_state))
            cc_positions_add(search->positions, simulation->pose->rect.foot_x,
                             simulation->pose->rect.box.bottom);
        if (cc_step_oracle_is_terminal(&simulation->oracle, simulation->pose))
            return;
        self->longest_run_frames = MAX(self->longest_run_frames, simulation->frames);
        const uint64_t last_key = key;
        key = compute_patch_key(simulation);
        if (key != last_key)
            update_archive(self, key);
    }
    if (tracks_flags)
        update_flag_archive(self);
}

static void recover_from_fault(archive *self) {
    if (self->current_burst.frames && !(cc_rule_fault.violated & self->simulation.rule->off)) {
        const cc_alarm alarm = cc_simulation_make_fault_alarm(&self->simulation);
        record_alarm(self, &alarm);
    }
    self->worker_result->has_faulted |= (cc_rule_fault.violated & (CC_BIT(CC_CRASH) | CC_BIT(CC_HANG))) != 0;
    if (cc_search_count_hang(&self->hang_count))
        self->worker_result->stop_reason = CC_STOP_HANG_LIMIT;
}

static void add_initial_entry(void *context) {
    archive *self = context;
    self->worker_result->start = self->simulation.pose->rect;
    update_archive(self, compute_patch_key(&self->simulation));
}

static bool run_worker(void *context, uint32_t worker, GError **error) {
    shared_state *shared = context;
    const cc_search *search = shared->search;
    worker_result *result = &shared->results[worker];
    archive self = {.shared = shared,
                    .worker_result = result,
                    .random = {search->seed << 16 | worker},
                    .by_patch = g_hash_table_new(nullptr, nullptr),
                    .regions = g_hash_table_new(nullptr, nullptr),
                    .entries = g_array_new(false, false, sizeof(entry)),
                    .flag_entries = g_array_new(false, false, sizeof(entry)),
                    .start_snapshot = g_array_new(false, false, sizeof(uint64_t)),
                    .segments = g_array_new(false, false, sizeof(segment))};
    self.snapshots = cc_search_init_worker(search, &self.simulation, &self.saved, error);
    if (!self.snapshots || !cc_search_run_guarded(search, add_initial_entry, &self, error))
        return false;
    for (uint64_t burst = 0; !result->stop_reason; burst++) {
        if (!cc_run_guarded(run_burst, &self))
            recover_from_fault(&self);
        result->frames += self.current_burst.frames;
        result->patches = self.entries->len;
        result->longest_run_frames = self.longest_run_frames;
        if (search->stop_at_first && shared->found)
            result->stop_reason = CC_STOP_FIRST_FINDING;
        else if (search->runs && (burst + 1) * search->jobs >= search->runs)
            result->stop_reason = CC_STOP_RUN_LIMIT;
        else if (!result->stop_reason && burst % BURSTS_PER_CLOCK_CHECK == 0)
            result->stop_reason = cc_search_poll_stop(search);
    }
    return cc_snapshots_check_constants(self.snapshots, error);
}

bool cc_run_archive_search(const cc_search *search, cc_search_result *result, GError **error) {
    const size_t size = sizeof(shared_state) + search->jobs * sizeof(worker_result);
    shared_state *shared = cc_shared_pages_new(size, error);
    if (!shared)
        return false;
    shared->search = search;
    g_autoptr(GError) failure = nullptr;
    const bool finished = cc_workers_run(search->jobs, run_worker, shared, &failure);
    const bool died = g_error_matches(failure, CC_ERROR, CC_ERROR_WORKER_DIED);
    for (const worker_result *worker = shared->results; worker < shared->results + search->jobs; worker++) {
        result->stop_reason = died ? CC_STOP_WORKER_DIED : MAX(result->stop_reason, worker->stop_reason);
        result->has_faulted |= worker->has_faulted;
        result->states = MAX(result->states, worker->patches);
        result->longest_run_frames = MAX(result->longest_run_frames, worker->longest_run_frames);
        result->start = worker->start;
        result->frames += worker->frames;
        for (uint32_t i = 0; i < worker->alarms.count; i++) {
            const cc_alarm *alarm = &worker->alarms.alarms[i];
            if (alarm->count)
                cc_search_result_add(
                    result, alarm, cc_script_new(worker->scripts + worker->script_starts[i], alarm->frames));
        }
    }
    cc_pages_free(shared, size);
    if (!finished && !died)
        g_propagate_error(error, g_steal_pointer(&failure));
    return finished || died;
}
