// `cost` for a mover: cycles per frame on an emulated CPU, or otherwise cells read and host time.
#pragma once

#include "search/replay/run.h"

#define CC_WORST_SCRIPT_FILE "worst.joy"

typedef struct cc_cost_options {
    const cc_script *script; // script to measure; nullptr measures every input from every reachable state
    const char *script_name;
    uint32_t budget; // cycle budget per frame, or 0
    bool exhaustive; // no default time limit, and an incomplete search is inconclusive
} cc_cost_options;

/// Adds the replay or explore check of the frames, and then a cost check, which also sets the headline.
/// Writes the script that ends with the worst frame to the output directory.
[[nodiscard]] bool cc_measure_mover_cost(cc_run *run, cc_rule *rule, const cc_level *level,
                                         const cc_cost_options *options, GError **error);
