// Checks the liveness property `trapped` on the edges recorded by a complete exact search. An escape state is
// a state that is past a goal or has a transition to an exit or, in a level with no goal, a state from which
// the body can move. The search records the outgoing edges of every other state. A state is trapped if it
// cannot reach an escape state and has an infinite path.
#include "search/explore/exact_state.h"

// The states that have recorded edges, numbered from 1 in breadth-first order.
typedef struct graph {
    const cc_exact_state *exact;
    uint32_t *numbers; // state number of each node; 0 if the node has no recorded edge
    uint32_t count;
    uint32_t *first_incoming,
        *sources; // predecessors of n: sources[first_incoming[n]..first_incoming[n + 1])
    uint32_t
        *live_edges; // per state: count of outgoing edges that may be on an infinite path; 0 if not trapped
    GArray *cleared;
} graph;

static void build_reverse_graph(graph *self) {
    const cc_graph_edge *edges = self->exact->edges;
    const uint64_t edge_count = self->exact->edge_count;
    for (uint64_t i = 0; i < edge_count; i++)
        if (!self->numbers[edges[i].from])
            self->numbers[edges[i].from] = ++self->count;
    self->first_incoming = g_new0(uint32_t, (size_t)self->count + 2);
    self->live_edges = g_new0(uint32_t, (size_t)self->count + 1);
    for (uint64_t i = 0; i < edge_count; i++) {
        self->first_incoming[self->numbers[edges[i].to]]++;
        self->live_edges[self->numbers[edges[i].from]]++;
    }
    for (uint32_t n = 0; n <= self->count; n++)
        self->first_incoming[n + 1] += self->first_incoming[n];
    self->sources = g_new(uint32_t, edge_count);
    for (uint64_t i = 0; i < edge_count; i++)
        self->sources[--self->first_incoming[self->numbers[edges[i].to]]] = self->numbers[edges[i].from];
}

// Removes one live edge of `state`, or all its live edges if `reaches_escape`. Queues `state` when no live
// edge remains.
static void remove_live_edge(graph *self, uint32_t state, bool reaches_escape) {
    if (!self->live_edges[state])
        return;
    self->live_edges[state] = reaches_escape ? 0 : self->live_edges[state] - 1;
    if (!self->live_edges[state])
        g_array_append_val(self->cleared, state);
}

static void clear_states(graph *self, bool reaches_escape) {
    const cc_exact_state *exact = self->exact;
    for (const cc_graph_edge *edge = exact->edges; edge < exact->edges + exact->edge_count; edge++)
        if (!self->numbers[edge->to] && exact->is_dead_end[edge->to] != reaches_escape)
            remove_live_edge(self, self->numbers[edge->from], reaches_escape);
    while (self->cleared->len) {
        const uint32_t state = g_array_index(self->cleared, uint32_t, self->cleared->len - 1);
        g_array_set_size(self->cleared, self->cleared->len - 1);
        for (uint32_t i = self->first_incoming[state]; i < self->first_incoming[state + 1]; i++)
            remove_live_edge(self, self->sources[i], reaches_escape);
    }
}

bool cc_find_trapped(const cc_exact_state *exact, uint32_t *node, uint64_t *count) {
    g_assert(exact->stop_reason == CC_STOP_NONE && exact->edge_count <= exact->max_edges);
    *count = 0;
    if (!exact->edge_count)
        return false;
    g_autofree uint32_t *numbers = g_new0(uint32_t, (size_t)exact->nodes_per_job * exact->jobs);
    g_autoptr(GArray) cleared = g_array_new(false, false, sizeof(uint32_t));
    graph self = {.exact = exact, .numbers = numbers, .cleared = cleared};
    build_reverse_graph(&self);
    clear_states(&self, true);
    clear_states(&self, false);
    for (uint64_t i = exact->edge_count; i-- > 0;)
        if (self.live_edges[numbers[exact->edges[i].from]])
            *node = exact->edges[i].from;
    for (uint32_t n = 1; n <= self.count; n++)
        *count += self.live_edges[n] != 0;
    g_free(self.first_incoming);
    g_free(self.sources);
    g_free(self.live_edges);
    return *count != 0;
}
