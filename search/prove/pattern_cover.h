// Computes the tile patterns of a fault from the sets of maps on which it occurs.
#pragma once

#include "reports/model/pattern.h"
#include "search/prove/reachability.h"
#include "sim/process/isolated.h"

/// Returns patterns, allocated in `arena`, that together match every map of the `count` violations of one
/// group. Each pattern is prime: dropping a cell or adding a tile would match a map without the violation.
/// The most general patterns come first. The list is empty if the cover needs too many patterns or too much
/// memory.
cc_pattern_list cc_compute_patterns(const cc_reachability *reachability, const cc_violation *violations,
                                    uint32_t count, cc_arena *arena);
