// The terminal output of `calibrate`.
#pragma once

#include "reports/model/calibration.h"

/// Sets the `command` of each of `calibration->runs`, for the RULE argument `rule`. `break_name` may be
/// nullptr.
void cc_calibration_describe_runs(cc_calibration_summary *calibration, const char *rule,
                                  const char *break_name);

/// Returns the measurements, the proposed [contract] section, and the commands that replay the examples.
[[nodiscard]] char *cc_calibration_format(const cc_calibration_summary *calibration);
