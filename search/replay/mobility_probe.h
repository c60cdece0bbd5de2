// Determines whether any input moves a mover's body, and the maximum length of a run. A passing replay is
// vacuous if the body cannot move or the run ends immediately.
#pragma once

#include "sim/rule/rule.h"

constexpr uint32_t CC_MOBILITY_PROBE_FRAMES = 256;

typedef struct cc_mobility {
    /// No button moves the body, although the level has a tile's width of free space next to it.
    bool is_frozen;
    uint32_t longest_run_frames; // length of the longest run in which the body moves; at most
                                 // CC_MOBILITY_PROBE_FRAMES
} cc_mobility;

/// Holds each button in turn from the start of `level`, in a new worker, and stores the result in
/// `*mobility`.
[[nodiscard]] bool cc_probe_mobility(cc_rule *rule, const cc_level *level, cc_mobility *mobility,
                                     GError **error);
