// Measures the cost of a script's frames in a new worker. A run that ends early is measured up to that point.
#pragma once

#include "benches/cost/cost_statistics.h"
#include "benches/cost/profile.h"

/// Returns the cost of each frame, as an array of uint32_t. Also records the frames in `statistics`, unless
/// that is nullptr.
[[nodiscard]] GArray *cc_measure_script_costs(cc_rule *rule, const cc_level *level, const cc_script *script,
                                              cc_cost_statistics *statistics, GError **error);

/// Profiles the last frame of `script`. The rule must have CC_CAPABILITY_CYCLE_COUNT. `result` points into
/// `arena`.
[[nodiscard]] bool cc_profile_last_frame(cc_rule *rule, const cc_level *level, const cc_script *script,
                                         cc_arena *arena, cc_profile_result *result, GError **error);

/// Measures the mean host CPU time of a frame of `script`, without oracles, as the minimum over many runs.
[[nodiscard]] bool cc_measure_host_time(cc_rule *rule, const cc_level *level, const cc_script *script,
                                        double *nanoseconds, GError **error);
