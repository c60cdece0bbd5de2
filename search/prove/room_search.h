// Runs the reachability analysis of one room in a worker, and traces its alarms back to counterexamples.
#pragma once

#include "reports/model/proof.h"
#include "search/prove/reachability.h"
#include "sim/process/isolated.h"

/// A concrete map and script, as text. Both are nullptr if tracing found none.
typedef struct cc_traced_run {
    const char *level_text, *script_text;
} cc_traced_run;

/// One alarm group that the search raised. It may be spurious unless `is_confirmed`.
typedef struct cc_room_alarm {
    cc_alarm alarm;
    cc_traced_run counterexample;
    cc_pattern_list patterns; // empty unless patterns were requested and could be computed
    bool is_confirmed;        // set by the caller, after it has replayed `counterexample`
} cc_room_alarm;

/// The result of searching one room. All its pointers point into `arena`.
typedef struct cc_room_result {
    cc_arena *arena;
    cc_proof_room room;
    cc_stop_reason stop_reason;
    uint32_t depth; // maximum length up to which all input sequences were checked
    int64_t state_count;
    uint64_t step_count;
    bool has_ignored_state; // the adapter called cc_ignore
    /// Whether the number of states per column, or per row, has reached a plateau. If so, a larger room is
    /// unlikely to add new kinds of state, such as higher speeds.
    bool is_wide_enough, is_tall_enough;
    bool has_moved;        // a step moved the body without ending its run
    bool depends_on_input; // two inputs led to different states
    CC_LIST(cc_room_alarm) alarms;
    uint32_t worst_cycles; // highest cycle count; 0 unless the rule counts cycles and the search was complete
    cc_traced_run worst_run;
} cc_room_result;

/// Searches the room in `options` and overwrites `*result`, which must be zeroed or hold an earlier result.
[[nodiscard]] bool cc_search_room(const cc_reachability_options *options, bool needs_patterns,
                                  cc_room_result *result, GError **error);

void cc_room_result_clear(cc_room_result *result);

/// Sets `*size` to the size of the rule's body in cells, measured in an empty room of the size in `options`.
[[nodiscard]] bool cc_measure_body_cells(const cc_reachability_options *options, cc_cell *size,
                                         GError **error);

/// Sets `*is_rejected` to whether `load` rejects an empty room of `size` at every start, without a fault.
[[nodiscard]] bool cc_is_size_rejected(cc_rule *rule, cc_cell size, bool *is_rejected, GError **error);
