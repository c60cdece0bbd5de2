// The `calibrate` search: measures an engine's overlaps under random input, and proposes tolerances for them.
#pragma once

#include "reports/model/calibration.h"
#include "search/replay/run.h"

/// The subdirectory of the output directory that holds the example runs.
#define CC_CALIBRATION_DIRECTORY "calibration"

/// Samples each of `levels` with zero tolerance, and proposes the smallest tolerance that allows the
/// transient overlaps. Stores the measurements in the headline of `run->results`, and saves a run for each
/// proposed value. Then explores each level with the proposal and `min_reached_percent`. A resting overlap or
/// a crossing fails the run, even if the proposal happens to allow it.
[[nodiscard]] bool cc_calibrate_rule(cc_run *run, cc_rule *rule, const GPtrArray *levels,
                                     cc_optional_double min_reached_percent, GError **error);
