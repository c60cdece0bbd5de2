// Runs an operation sequence on a partitioner, with every oracle enabled.
//
// Every sequence ends with an implicit `check`. All proxies are then removed and the empty index is checked.
#pragma once

#include "oracles/broadphase_oracle.h"
#include "search/replay/operations/sequence.h"
#include "search/replay/outcome.h"

enum { CC_POOL_HISTORY = 256 };

typedef struct cc_pool_count {
    uint32_t operation_number;
    uint32_t live,
        expected; // pool entry counts of the tested instance, and of a new instance with the same proxies
} cc_pool_count;

/// Contains no pointers, so it can be stored in shared memory.
typedef struct cc_sequence_outcome {
    cc_case_outcome common; // each group has its first alarm, whose `frames` counts operations
    cc_broadphase_counts result_counts;
    uint64_t pool_checks, refusals;
    cc_pool_count pools[CC_POOL_HISTORY];      // ring buffer of the latest pool checks
    cc_failing_proxies failing[CC_MAX_GROUPS]; // indexed like `common.groups`
} cc_sequence_outcome;

typedef struct cc_sequence_runner cc_sequence_runner;

cc_sequence_runner *cc_sequence_runner_new(cc_rule *rule, GError **error);
void cc_sequence_runner_free(cc_sequence_runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_sequence_runner, cc_sequence_runner_free)

/// Runs `sequence` in this process, which must be a worker. With `is_thorough`, it also checks the pair
/// filter on sample masks and runs a second pass to check `nondeterministic`.
void cc_sequence_runner_run(cc_sequence_runner *runner, const cc_sequence *sequence, bool is_thorough,
                            cc_sequence_outcome *outcome);

/// Runs `sequence` with `is_thorough` in a new worker. Abnormal termination of the worker is recorded as a
/// `crash`.
[[nodiscard]] bool cc_sequence_run_isolated(cc_rule *rule, const cc_sequence *sequence,
                                            bool stops_at_deadline, cc_sequence_outcome *outcome,
                                            GError **error);
