// Measures and classifies a mover's overlaps, by observing every step of an archive search.
#pragma once

#include "reports/model/calibration.h"
#include "search/explore/search.h"

/// The cases for which the sampler keeps an example run.
typedef enum cc_example_kind {
    CC_EXAMPLE_DEEPEST,            // plus a cc_side: the deepest transient overlap
    CC_EXAMPLE_LONGEST = CC_SIDES, // the longest transient overlap
    CC_EXAMPLE_LATE_GROUNDED,      // the longest time grounded without support
    CC_EXAMPLE_RESTING,            // plus a cc_side: the deepest resting overlap
    CC_EXAMPLE_CROSSING = CC_EXAMPLE_RESTING + CC_SIDES,
    CC_EXAMPLE_KIND_COUNT
} cc_example_kind;

/// The capacity of cc_example_run.buttons, which exceeds the frame count of any run of the archive search.
constexpr uint32_t CC_MAX_EXAMPLE_FRAMES = 1 << 18;

typedef struct cc_example_run {
    const cc_level *level; // the example's level; nullptr if the case was not observed
    int32_t magnitude;     // the example's depth or duration
    uint32_t frame_count;
    uint32_t buttons[CC_MAX_EXAMPLE_FRAMES];
} cc_example_run;

/// Must be in shared memory, because the search runs in a worker.
typedef struct cc_overlap_samples {
    cc_calibration_summary statistics;
    cc_example_run examples[CC_EXAMPLE_KIND_COUNT];
} cc_overlap_samples;

/// Searches `level` with zero tolerance in one worker, and adds its observations to `samples`. `result`
/// receives the alarms of that search.
[[nodiscard]] bool cc_sample_overlaps(const cc_budget *budget, const cc_rule *rule, const cc_level *level,
                                      cc_overlap_samples *samples, cc_search_result *result, GError **error);
