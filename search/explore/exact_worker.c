// One worker of the exact search: the main loop, and the deduplicate and commit phases.
#include "search/explore/exact_worker.h"

#include "sim/process/workers.h"

#include <string.h>

enum { PREFETCH_DISTANCE = 32, CHUNKS_PER_CLOCK_CHECK = 8 };
constexpr uint64_t RESIDENT_PERCENT = 95; // The percentage of the memory budget for resident data; the rest
                                          // is for successor lists and chunk indices.

typedef struct frontier_size {
    uint64_t states, words;
} frontier_size;

// Each worker computes the same counters independently, so they need no synchronization.
typedef struct worker {
    cc_exact_state *exact;
    uint32_t index;
    cc_expander *expander;
    cc_visited_set visited;
    const cc_successor **owned; // successors of this batch that `visited` owns
    uint32_t depth, chunk_count;
    frontier_size frontier, next;
    uint64_t expanded; // number of states of `frontier` expanded so far
    uint64_t states, edges;
    uint64_t peak_frontier_words[2]; // high-water mark of each of `exact->frontiers`
} worker;

static uint32_t get_owner(const cc_exact_state *exact, const cc_successor *successor) {
    return (uint32_t)((uint64_t)successor->fingerprint.low * exact->jobs >> 32);
}

static const cc_successor *get_successors(const cc_exact_state *exact, const cc_chunk *chunk) {
    return exact->worker_buffers[chunk->worker].successors + chunk->first;
}

static uint32_t get_record_words(const cc_exact_state *exact, uint32_t chunk, const cc_successor *successor) {
    if (successor->words < CC_SATURATED_WORDS)
        return successor->words;
    const uint64_t *records = exact->worker_buffers[exact->chunks[chunk].worker].records;
    return CC_RECORD_WORDS + ((const cc_state_record *)(records + successor->record))->words;
}

static const cc_state_record *find_record(const cc_frontier *frontier, uint64_t index) {
    const cc_state_record *record =
        (const cc_state_record *)(frontier->words + frontier->chunk_starts[index / CC_CHUNK_STATES]);
    for (uint64_t skipped = index % CC_CHUNK_STATES; skipped; skipped--)
        record = (const cc_state_record *)(record->snapshot + record->words);
    return record;
}

// Returns a batch size whose successors fit in `batch_words` even if snapshots double in size. If states are
// too large for a full chunk to fit, the chunk size is one state.
static uint64_t compute_batch_size(const worker *self, uint32_t *chunk_states) {
    const cc_exact_state *exact = self->exact;
    const uint64_t words_per_state = 2 * self->frontier.words / self->frontier.states + 16;
    const uint64_t capacity =
        MIN(exact->max_successors, exact->batch_words / words_per_state) / exact->inputs;
    *chunk_states = capacity < CC_CHUNK_STATES ? 1 : CC_CHUNK_STATES;
    const uint64_t chunks = capacity < CC_CHUNK_STATES ? CLAMP(exact->jobs, capacity, CC_CHUNK_STATES)
                                                       : MIN(capacity / CC_CHUNK_STATES, CC_BATCH_CHUNKS);
    return MIN(chunks * *chunk_states, self->frontier.states - self->expanded);
}

static void expand_batch(worker *self, uint64_t count, uint32_t chunk_states) {
    cc_exact_state *exact = self->exact;
    const cc_frontier *frontier = &exact->frontiers[self->depth % 2];
    const uint64_t first_order = self->states - self->next.states - self->frontier.states + self->expanded;
    self->chunk_count = (uint32_t)((count + chunk_states - 1) / chunk_states);
    cc_expander_begin_batch(self->expander);
    for (uint32_t chunk; !exact->stop_reason && (chunk = exact->next_chunk++) < self->chunk_count;) {
        const uint64_t skipped = (uint64_t)chunk * chunk_states;
        cc_expand_chunk(self->expander, find_record(frontier, self->expanded + skipped),
                        (uint32_t)MIN(chunk_states, count - skipped), self->depth, first_order + skipped,
                        &exact->chunks[chunk]);
        const cc_stop_reason stop_reason =
            chunk % CHUNKS_PER_CLOCK_CHECK ? CC_STOP_NONE : cc_search_poll_stop(exact->search);
        if (stop_reason)
            exact->stop_reason = stop_reason;
    }
}

static uint32_t collect_owned_successors(worker *self) {
    const cc_exact_state *exact = self->exact;
    uint32_t count = 0;
    for (uint32_t chunk = 0; chunk < self->chunk_count; chunk++) {
        const cc_successor *successors = get_successors(exact, &exact->chunks[chunk]);
        exact->worker_buffers[self->index].summaries[chunk] = (cc_chunk_summary){.first = count};
        for (uint32_t i = 0; i < exact->chunks[chunk].count; i++) {
            self->owned[count] = &successors[i];
            count += get_owner(exact, &successors[i]) == self->index;
        }
    }
    return count;
}

static void deduplicate_batch(worker *self) {
    cc_exact_state *exact = self->exact;
    cc_worker_buffers *buffers = &exact->worker_buffers[self->index];
    cc_visited_set *visited = &self->visited;
    const uint32_t count = collect_owned_successors(self);
    if (!cc_visited_set_reserve(visited, count)) {
        exact->deduplicate_stop_reason = CC_STOP_OUT_OF_MEMORY;
        return;
    }
    for (uint32_t i = 0; i < MIN(count, PREFETCH_DISTANCE); i++)
        __builtin_prefetch(cc_visited_set_get_bucket(visited, self->owned[i]->fingerprint), 1);
    uint32_t i = 0;
    for (uint32_t chunk = 0; chunk < self->chunk_count; chunk++) {
        cc_chunk_summary *summary = &buffers->summaries[chunk];
        for (const uint32_t end = chunk + 1 < self->chunk_count ? summary[1].first : count; i < end; i++) {
            if (i + PREFETCH_DISTANCE < count)
                __builtin_prefetch(
                    cc_visited_set_get_bucket(visited, self->owned[i + PREFETCH_DISTANCE]->fingerprint), 1);
            const cc_successor *successor = self->owned[i];
            const uint32_t previous_count = visited->count;
            const uint32_t node =
                self->index * exact->nodes_per_job + cc_visited_set_add(visited, successor->fingerprint);
            const bool is_new = visited->count != previous_count;
            if (is_new) {
                exact->parent_links[node] = (cc_parent_link){successor->parent, successor->input};
                summary->states++;
                summary->words += get_record_words(exact, chunk, successor);
            }
            buffers->lookups[i] = node * 2 + is_new;
        }
    }
}

// Copies the new states of `chunk` to `frontier`, and its edges to the edge list, at the current offsets.
static void commit_chunk(const worker *self, uint32_t chunk, const cc_frontier *frontier) {
    const cc_exact_state *exact = self->exact;
    const uint32_t *lookups[CC_MAX_JOBS];
    for (uint32_t job = 0; job < exact->jobs; job++)
        lookups[job] = exact->worker_buffers[job].lookups + exact->worker_buffers[job].summaries[chunk].first;
    const cc_successor *successor = get_successors(exact, &exact->chunks[chunk]);
    const uint64_t *records = exact->worker_buffers[self->index].records;
    frontier_size position = self->next;
    cc_graph_edge *edge = exact->edges + self->edges;
    for (uint32_t remaining = exact->chunks[chunk].count; remaining; remaining--, successor++) {
        const uint32_t lookup = *lookups[get_owner(exact, successor)]++;
        if (successor->is_edge)
            *edge++ = (cc_graph_edge){successor->parent, lookup / 2};
        if (!(lookup & CC_LOOKUP_IS_NEW))
            continue;
        if (position.states++ % CC_CHUNK_STATES == 0)
            frontier->chunk_starts[position.states / CC_CHUNK_STATES] = position.words;
        uint64_t *copy = frontier->words + position.words;
        const uint32_t words = get_record_words(exact, chunk, successor);
        for (uint32_t i = 0; i < words; i++)
            copy[i] = records[successor->record + i];
        memcpy(copy, &(uint32_t){lookup / 2}, sizeof(uint32_t)); // sets cc_state_record.node
        position.words += words;
    }
}

static uint64_t count_buffer_bytes(const cc_exact_state *exact) {
    uint64_t bytes = 0;
    for (uint32_t job = 0; job < exact->jobs; job++)
        bytes += exact->worker_buffers[job].peak_record_words * sizeof(uint64_t);
    return bytes;
}

// Returns false, in every worker, if the batch does not fit in its regions or in the memory budget.
static bool commit_batch(worker *self, uint32_t next_depth) {
    const cc_exact_state *exact = self->exact;
    const uint64_t buffer_bytes = count_buffer_bytes(exact);
    uint64_t *peak_words = self->peak_frontier_words;
    for (uint32_t chunk = 0; chunk < self->chunk_count; chunk++) {
        frontier_size added = {};
        for (uint32_t job = 0; job < exact->jobs; job++) {
            added.states += exact->worker_buffers[job].summaries[chunk].states;
            added.words += exact->worker_buffers[job].summaries[chunk].words;
        }
        const uint64_t edge_count = self->edges + exact->chunks[chunk].edges;
        peak_words[next_depth % 2] = MAX(peak_words[next_depth % 2], self->next.words + added.words);
        const uint64_t resident_bytes = buffer_bytes + (peak_words[0] + peak_words[1]) * sizeof(uint64_t) +
                                        (self->states + added.states) * CC_NODE_BYTES +
                                        edge_count * sizeof(cc_graph_edge);
        if (peak_words[next_depth % 2] > exact->frontier_words || edge_count > exact->max_edges ||
            resident_bytes > exact->search->memory_bytes / 100 * RESIDENT_PERCENT)
            return false;
        if (exact->chunks[chunk].worker == self->index)
            commit_chunk(self, chunk, &exact->frontiers[next_depth % 2]);
        g_assert(added.states <= exact->chunks[chunk].count);
        self->next.states += added.states;
        self->next.words += added.words;
        self->states += added.states;
        self->edges += exact->chunks[chunk].edges;
    }
    return true;
}

static void wait_for_workers(const worker *self) {
    cc_barrier_wait(&self->exact->barrier, self->exact->jobs);
}

// Runs the deduplicate and commit phases. Each shared flag is read only in a phase that does not write it, so
// that all workers return the same stop reason.
static cc_stop_reason finish_batch(worker *self, uint32_t next_depth) {
    cc_exact_state *exact = self->exact;
    wait_for_workers(self);
    if (exact->stop_reason)
        return exact->stop_reason;
    const bool has_alarm = exact->has_alarm;
    if (self->index == 0)
        exact->next_chunk = 0;
    deduplicate_batch(self);
    wait_for_workers(self);
    if (exact->deduplicate_stop_reason || !commit_batch(self, next_depth))
        return CC_STOP_OUT_OF_MEMORY;
    wait_for_workers(self);
    return has_alarm && exact->search->stop_at_first ? CC_STOP_FIRST_FINDING : CC_STOP_NONE;
}

static cc_stop_reason search_breadth_first(worker *self) {
    const uint64_t max_states = self->exact->search->runs;
    self->chunk_count = 1;
    cc_stop_reason stop_reason = finish_batch(self, 0);
    for (; !stop_reason && self->next.states; self->depth++) {
        if (max_states && self->states > max_states)
            return CC_STOP_RUN_LIMIT;
        self->frontier = self->next;
        self->next = (frontier_size){};
        for (self->expanded = 0; self->expanded < self->frontier.states;) {
            uint32_t chunk_states = 0;
            const uint64_t count = compute_batch_size(self, &chunk_states);
            expand_batch(self, count, chunk_states);
            stop_reason = finish_batch(self, self->depth + 1);
            if (stop_reason)
                return stop_reason;
            self->expanded += count;
        }
    }
    return stop_reason;
}

bool cc_exact_run_worker(void *context, uint32_t index, GError **error) {
    cc_exact_state *exact = context;
    worker self = {.exact = exact, .index = index, .expander = cc_expander_new(exact, index, error)};
    if (!self.expander)
        return false;
    self.visited.capacity = exact->nodes_per_job;
    self.owned = g_new(const cc_successor *, (size_t)exact->max_successors + 1);
    const cc_stop_reason stop_reason = search_breadth_first(&self);
    wait_for_workers(&self);
    // A complete search has expanded its whole last frontier and found no new state in it.
    g_assert(stop_reason || (!self.next.states && self.expanded == self.frontier.states));
    exact->worker_buffers[index].visited_count = self.visited.count;
    if (index == 0) {
        exact->stop_reason = stop_reason;
        exact->states = self.states;
        exact->edge_count = self.edges;
        exact->state_bytes = self.frontier.words * sizeof(uint64_t) / MAX(self.frontier.states, 1);
        exact->depth = self.depth;
    }
    return cc_expander_finish(self.expander, error);
}
