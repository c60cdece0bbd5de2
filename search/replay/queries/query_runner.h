// Runs a list of pure queries on a mover, and checks each result against the level's pixels.
#pragma once

#include "oracles/query_oracle.h"
#include "search/replay/outcome.h"

typedef struct cc_query_job {
    cc_rule *rule;
    const cc_level *level; // level to query; must satisfy the rule's contract
    const cc_query *queries;
    uint32_t count;
} cc_query_job;

/// Loads the level and runs the queries in this process, which must be a worker. An alarm's `frames` is the
/// number of its query, counted from 1.
void cc_queries_run(const cc_query_job *job, cc_case_outcome *outcome);

/// Runs `job` in a new worker. Abnormal termination is recorded as a `crash`, and a rejected level is an
/// error.
[[nodiscard]] bool cc_queries_run_isolated(const cc_query_job *job, cc_case_outcome *outcome, GError **error);
