// Merges saved runs, and the shards of a run, into one set of results.
#pragma once

#include "reports/model/results.h"

/// Adds the runs saved in the null-terminated `directories` to the empty `results`. Merging all the shards of
/// a command yields the results of one unsharded run. If a shard is missing, the results are inconclusive.
[[nodiscard]] bool cc_merge_runs(cc_results *results, const char *const *directories, GError **error);
