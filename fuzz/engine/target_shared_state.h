// The memory that a campaign shares with the fuzz target of one job. It persists when the target restarts.
#pragma once

#include "fuzz/generators/generator_set.h"
#include "reports/model/fuzz_details.h"

#include <stdatomic.h>

/// The file descriptor of the shared memory in an engine and its target.
constexpr int CC_SHARED_STATE_FD = 100;

constexpr uint32_t CC_MAX_CRASHING_CASES = 32;

typedef struct cc_target_shared_state {
    // Written by the campaign.
    _Atomic int32_t engine_pid; // process that the target sends SIGTERM when the budget is exhausted
    uint64_t max_runs;          // the limit on `new_runs`
    int64_t time_limit_us;      // time limit, measured from the first case
    /// Deadline on the monotonic clock; 0 until the target runs its first case or the campaign requests a
    /// stop.
    _Atomic int64_t deadline_us;

    // Written by the target and its mutator.
    _Atomic bool mutating;     // the engine has finished running the initial corpus
    _Atomic bool finished;     // the budget is exhausted
    _Atomic uint64_t new_runs; // number of cases run since `mutating` was set
    _Atomic uint64_t runs, declined, frames;
    _Atomic uint64_t large_declined;       // number of `declined` cases with an unusually large level
    cc_level_extent largest_level;         // maximum level extent of the accepted cases
    _Atomic uint32_t observed_flags;       // CC_OBSERVED_* mask; see cc_rule
    char rule_warning[2 * CC_DETAIL_SIZE]; // warning text, valid once `finished` is set; may be empty
    char decline_reason[CC_DETAIL_SIZE];   // most common decline reason, if it has a majority
    int64_t decline_reason_votes;

    /// True while `current_input` runs. If `running` is true when a process starts, `current_input`
    /// terminated the previous process.
    bool running;
    cc_fuzz_input current_input;
    uint32_t crashing_hashes[CC_MAX_CRASHING_CASES]; // ring buffer of hashes of crashing cases to skip
    uint32_t crashing_count;

    _Atomic uint32_t published_count; // number of `alarms` and `group_inputs` entries the campaign may read
    cc_alarm_groups alarms;
    cc_fuzz_input group_inputs[CC_MAX_GROUPS]; // the first case that raised each alarm
} cc_target_shared_state;
