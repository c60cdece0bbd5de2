// The percentage of a level's standing positions that a search reached, and the unreached regions.
#pragma once

#include "oracles/pose.h"
#include "search/explore/positions.h"
#include "sim/rule/rule.h"

typedef struct cc_reach_summary {
    int32_t percent;           // percentage of standing positions reached, rounded down
    GArray *unreached_regions; // array of cc_rect: bounds of foot positions, largest first; the caller frees
                               // the array
} cc_reach_summary;

/// Compares `positions` with the standing positions of `level`, in patches of CC_PATCH_PX. At a standing
/// position, a body of the size of `start` overlaps nothing and is supported, unless the rule is top-down or
/// the level has no floor. Unreached air that is not connected to the start is omitted, unless the rule can
/// change tiles.
[[nodiscard]] cc_reach_summary cc_measure_reach(const cc_level *level, const cc_rule *rule,
                                                cc_body_rect start, const cc_positions *positions);
