// Shrinks a mover's failing case: the frame count, the level size, the tile count and the buttons. The work
// is bounded by a frame count, not by time, so the result is the same on every machine.
#pragma once

#include "oracles/alarm.h"
#include "oracles/pose.h"
#include "sim/rule/rule.h"

/// Returns whether a candidate still fails. `*frames` is the script's length on entry, and may be reduced to
/// the failing frame. Called in a worker, outside cc_run_guarded.
typedef bool (*cc_failure_predicate)(void *context, const cc_level *level, const cc_script *script,
                                     uint32_t *frames);

typedef struct cc_script_shrink_job {
    cc_rule *rule;         // the rule, whose contract accepts every candidate
    const cc_level *level; // if `level` satisfies level_limits.h, so does every candidate
    const cc_script *script;
    bool keep_level; // if true, only `script` is shrunk
    /// The body relative to the start position, or nullptr. Required to shrink a level on which `load` fails.
    const cc_body_rect *body;

    /// A candidate must raise an alarm in the group of `alarm`, unless `still_fails` is set.
    const cc_alarm *alarm;
    cc_failure_predicate still_fails;
    void *context;
} cc_script_shrink_job;

/// Sets `*level` and `*script` to the shrunk case, or to copies if the case does not fail. The script ends on
/// the failing frame and has no expectations. Must run in a worker.
void cc_script_shrink(const cc_script_shrink_job *job, cc_level **level, cc_script **script);

/// Calls cc_script_shrink in a new worker. If the worker terminates abnormally, the results are copies.
[[nodiscard]] bool cc_script_shrink_isolated(const cc_script_shrink_job *job, cc_level **level,
                                             cc_script **script, GError **error);
