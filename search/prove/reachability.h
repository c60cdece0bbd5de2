// Reachability analysis for a proof: a breadth-first search from every start on every map of a room.
//
// Each state carries the set of maps on which it is reached, projected onto the cells near the body. The
// projection over-approximates, so no run is missed, but an alarm may be spurious until it has been traced
// back to a start.
#pragma once

#include "search/explore/search.h"
#include "search/prove/state_table.h"

typedef struct cc_reachability_options {
    cc_rule *rule;
    cc_rule *reference; // rule to compare with `rule` (see cc_transition_new), or nullptr
    int32_t cols, rows;
    int32_t margin_px;     // cells within this distance of the body are tracked
    cc_properties stop_at; // property mask; stop at the first alarm of a property in the mask
    uint32_t shard, shards;
    uint32_t jobs;
    uint64_t max_visits; // maximum visit count; 0 for no limit
    int64_t deadline_us; // deadline on the monotonic clock; 0 for no deadline
    uint64_t memory_bytes;
} cc_reachability_options;

typedef struct cc_reachability {
    const cc_reachability_options *options;
    cc_room *room;
    cc_mdd *mdd;
    cc_symbolic_map *map;
    cc_transition *transition;
    cc_state_table *table;

    cc_stop_reason stop_reason;
    uint32_t depth;        // input length up to which all sequences were checked
    uint32_t end;          // exclusive upper bound of the valid visit indices
    uint64_t runs;         // number of rule executions
    cc_rect queried;       // bounds of all cells read, relative to the foot cell
    cc_cell stride_px;     // largest displacement of a step; see cc_transition_get_stride_px
    bool depends_on_input; // result of cc_transition_depends_on_input
} cc_reachability;

/// Allocates the search. Runs rule code, so call it in a worker.
cc_reachability *cc_reachability_new(const cc_reachability_options *options, GError **error);
void cc_reachability_free(cc_reachability *reachability);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_reachability, cc_reachability_free)

/// Runs the search in `options->jobs` new workers. The result does not depend on the worker count.
[[nodiscard]] bool cc_reachability_run(cc_reachability *reachability, GError **error);

/// Returns the origin of `visit->maps`, which is the cell of the foot.
cc_cell cc_reachability_get_origin(const cc_reachability *reachability, const cc_visit *visit);

/// Runs the load of a start visit, or else the steps with inputs `buttons` to `buttons + count - 1`, on
/// `maps`.
void cc_reachability_expand_visit(const cc_reachability *reachability, const cc_visit *visit,
                                  uint32_t buttons, uint32_t count, cc_map_set maps,
                                  const cc_transition_sink *sink);
