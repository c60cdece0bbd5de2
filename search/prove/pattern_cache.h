// Stores each rule's pattern catalog in the build cache, so that matching a level does not repeat the proof.
#pragma once

#include "search/prove/proof.h"

/// Caches the catalog of `proof`. Does nothing unless the proof was conclusive, unsharded and of the host
/// build.
[[nodiscard]] bool cc_pattern_cache_store(const cc_proof *proof, GError **error);

/// Returns the catalog of `rule` in an automatically chosen room. On a cache miss, runs a proof within the
/// budget of `run`. If that proof is inconclusive, only `incomplete_reason` is set.
[[nodiscard]] cc_pattern_catalog *cc_pattern_cache_get(const cc_run *run, cc_rule *rule, GError **error);

/// Returns the catalog of the room that has the size of `level`. That catalog has the patterns of every fault
/// that can occur in `level`. `base` is the result of cc_pattern_cache_get. If the catalog is not cached and
/// its proof would be long or is inconclusive, only `incomplete_reason` is set.
[[nodiscard]] cc_pattern_catalog *cc_pattern_cache_get_for_level(const cc_run *run, cc_rule *rule,
                                                                 const cc_pattern_catalog *base,
                                                                 const cc_level *level, GError **error);
