// Internal data structures of the exact search, a parallel explicit-state breadth-first search.
//
// A frontier holds the states at one depth, in the order in which a sequential search would find them. It is
// processed in batches. Each batch has three phases, with a barrier after each:
//   expand       workers claim chunks of states, apply every input, check each step and list the successors;
//   deduplicate  each worker looks up, in order, the successors that its part of the visited set owns;
//   commit       the new successors are copied, in order, to the next frontier.
// The result therefore does not depend on the worker count, on scheduling, or on a snapshot's bytes.
#pragma once

#include "search/explore/search.h"
#include "search/explore/visited_set.h"
#include "sim/process/barrier.h"

enum {
    CC_MAX_EXACT_BUTTONS = 12,
    CC_CHUNK_STATES = 32,
    CC_BATCH_CHUNKS = 256,
    CC_SATURATED_WORDS = (1 << 19) - 1,
    // Bytes per node: a fingerprint, a parent link, a dead-end flag, and hash buckets that may have just
    // doubled.
    CC_NODE_BYTES = 32,
    CC_NO_PARENT = 0x7FFFFFFF, // parent of the initial state
};

/// A state in a frontier, or a successor that has not been deduplicated yet.
typedef struct cc_state_record {
    uint32_t node; // owner's index * nodes_per_job + index in the owner's visited set
    cc_oracle_state oracle_state;
    uint32_t words;
    uint32_t past_goal;
    uint64_t snapshot[];
} cc_state_record;

enum { CC_RECORD_WORDS = sizeof(cc_state_record) / sizeof(uint64_t) };

typedef struct cc_successor {
    cc_fingerprint fingerprint;
    uint32_t parent;
    uint32_t record;     // offset in the expanding worker's `records`, in words
    uint32_t words : 19; // size of the record, saturated at CC_SATURATED_WORDS
    uint32_t input : CC_MAX_EXACT_BUTTONS, is_edge : 1;
} cc_successor;

/// The transition that first reached a node. Counterexamples are rebuilt from parent links.
typedef struct cc_parent_link {
    uint32_t parent;
    uint16_t input;
} __attribute__((packed)) cc_parent_link;

/// A transition recorded for the `trapped` analysis.
typedef struct cc_graph_edge {
    uint32_t from, to;
} cc_graph_edge;

/// An input sequence: the parent links up to `node`, followed by `input` held for `frames` frames.
typedef struct cc_path {
    uint64_t order; // the node's breadth-first index
    uint32_t node, input, frames;
} cc_path;

typedef struct cc_chunk {
    uint32_t worker, first, count; // `first` and `count` are a range in the `successors` of `worker`
    uint32_t edges;
} cc_chunk;

/// The number and size of the new states that one worker found in one chunk.
typedef struct cc_chunk_summary {
    uint32_t first; // index of the chunk's first entry in `lookups`
    uint32_t states, words;
} cc_chunk_summary;

enum { CC_LOOKUP_IS_NEW = 1 }; // a lookup result is node * 2 + CC_LOOKUP_IS_NEW if it was inserted

/// One worker's buffers and counters, in shared memory.
typedef struct cc_worker_buffers {
    alignas(64) cc_successor *successors;
    uint64_t *records;
    uint32_t *lookups;
    cc_chunk_summary summaries[CC_BATCH_CHUNKS];
    alignas(64) cc_path current; // the step in progress; read after a fault or a worker crash
    uint64_t frames;
    uint64_t peak_record_words; // high-water mark of `records`; written only in the expand phase
    uint32_t visited_count;     // final size of this worker's part of the visited set
    uint64_t peak_score;
    cc_path
        peak; // path to the step with `peak_score`; `peak.frames` is 0 until the meter has measured a step
    uint64_t continued[CC_PROPERTY_COUNT]; // per property: number of violations that continue an overlap from
                                           // the previous frame
    cc_alarm_groups alarms;
    cc_path paths[CC_MAX_GROUPS];
} cc_worker_buffers;

typedef struct cc_frontier {
    uint64_t *words;
    uint64_t *chunk_starts;
} cc_frontier;

typedef struct cc_exact_state {
    const cc_search *search;
    uint32_t jobs, inputs;
    bool has_goal, tracks_edges;
    // Capacities of the regions, in address space. Their resident pages together are limited by the budget.
    uint32_t max_successors, nodes_per_job;
    uint64_t record_words, frontier_words, max_edges;
    uint64_t batch_words; // the part of `record_words` that a batch is sized to fill

    cc_worker_buffers *worker_buffers;
    cc_frontier frontiers[2];
    cc_parent_link *parent_links;
    cc_graph_edge *edges;
    uint8_t *is_dead_end; // per node: true if every transition ends the run without reaching the goal

    cc_barrier barrier;
    alignas(64) _Atomic uint32_t next_chunk;
    alignas(64) _Atomic cc_stop_reason stop_reason; // written only in the expand phase
    _Atomic cc_stop_reason deduplicate_stop_reason; // written only in the deduplicate phase
    _Atomic bool has_faulted, has_ignored_state, has_alarm;
    uint64_t states, edge_count, state_bytes;
    uint32_t depth;
    cc_body_rect start;
    cc_chunk chunks[CC_BATCH_CHUNKS];
} cc_exact_state;

/// One worker's private state for the expand phase.
typedef struct cc_expander cc_expander;

/// Loads the level, runs the search's prefix, and adds the initial state as the only successor of chunk 0.
cc_expander *cc_expander_new(cc_exact_state *exact, uint32_t worker, GError **error);
[[nodiscard]] bool cc_expander_finish(cc_expander *self, GError **error);

/// Discards the successors of the previous batch.
void cc_expander_begin_batch(cc_expander *self);

/// Expands `count` consecutive records from `first`, whose breadth-first index is `order`.
void cc_expand_chunk(cc_expander *self, const cc_state_record *first, uint32_t count, uint32_t depth,
                     uint64_t order, cc_chunk *chunk);

/// Stores the first trapped node in `*node` and the number of trapped nodes in `*count`. Returns false if
/// there are none. Requires a complete search.
bool cc_find_trapped(const cc_exact_state *exact, uint32_t *node, uint64_t *count);
