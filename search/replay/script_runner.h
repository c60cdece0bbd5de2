// Runs one script on one level, with every enabled oracle.
#pragma once

#include "search/replay/outcome.h"
#include "search/replay/simulation.h"

typedef struct cc_script_job {
    cc_rule *rule;
    const cc_level *level; // must satisfy the rule's contract
    const cc_script *script;
    bool checks_determinism; // runs the script a second time from a snapshot, to check `nondeterministic`
    bool skips_details;      // faster: keeps each group's first alarm and does not measure errors
    bool tracks_motion;      // sets `has_moved` in the outcome
    bool stops_at_deadline;  // may set `is_timed_out` in the outcome
    /// Called for the start (frame 0) and after each step, inside cc_run_guarded. May be nullptr.
    void (*on_frame)(void *context, const cc_simulation *simulation, cc_properties violated);
    void *context;                   // passed to `on_frame` and `step_hooks`
    const cc_step_hooks *step_hooks; // called in the first pass only; may be nullptr
} cc_script_job;

/// Runs `job` in this process, which must be a worker. Fails only if the rule's state cannot be snapshotted.
bool cc_script_run(const cc_script_job *job, cc_case_outcome *outcome, GError **error);

/// Runs `job` in a new worker. Abnormal termination is recorded as a `crash`, and a rejected level is an
/// error.
[[nodiscard]] bool cc_script_run_isolated(const cc_script_job *job, cc_case_outcome *outcome, GError **error);
