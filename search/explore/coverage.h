// Determines whether the searches of a level achieved enough coverage for a pass to be non-vacuous.
#pragma once

#include "search/explore/search.h"

/// The default of --min-reached.
constexpr double CC_DEFAULT_MIN_REACHED_PERCENT = 50;

/// Coverage data from the searches of one level, in addition to `search->positions`.
typedef struct cc_coverage_evidence {
    const cc_search *search;
    cc_body_rect start;
    bool is_complete;
    uint32_t longest_run_frames; // lower bound on the longest run's frame count, from the runs sampled so far
    double min_reached_percent;
    bool needs_regions; // whether to list the unreached regions
} cc_coverage_evidence;

/// Records the reached percentage and the unreached regions in `check`. Marks `check` as inconclusive, unless
/// it already is, if every run ends immediately, no input affects the body's path, or sampling reached less
/// than `evidence->min_reached_percent`.
[[nodiscard]] bool cc_assess_coverage(const cc_coverage_evidence *evidence, cc_check *check, GError **error);
