// The engine processes of a campaign: one libFuzzer or afl-fuzz process per job, each with shared memory.
#pragma once

#include "fuzz/engine/child_process.h"
#include "fuzz/engine/corpus.h"
#include "fuzz/engine/target_build.h"
#include "fuzz/engine/target_shared_state.h"
#include "search/replay/run.h"

typedef struct cc_engine_job {
    cc_child engine;
    cc_target_shared_state *shared_state;
    int shared_state_fd;
    uint32_t start_count;
    uint64_t runs_at_start;
} cc_engine_job;

typedef struct cc_engine_pool {
    const cc_fuzz_target *target;
    const cc_corpus *corpus;
    char *afl_fuzz;
    char **environment;
    uint64_t seed;
    uint32_t restart_count;
    bool restart_limit_reached; // a job was abandoned, because its engine kept terminating
    uint32_t count;
    cc_engine_job jobs[];
} cc_engine_pool;

/// Starts up to `budget->jobs` engines. They exit when the time or run count of `budget` is exhausted.
[[nodiscard]] cc_engine_pool *cc_engine_pool_start(const cc_fuzz_target *target, const cc_rule *rule,
                                                   const cc_corpus *corpus, const cc_budget *budget,
                                                   GError **error);

/// Restarts engines that terminated early, and sets `*running` if any engine is still running.
/// Fails if an engine exited before it ran a case.
[[nodiscard]] bool cc_engine_pool_poll(cc_engine_pool *pool, bool *running, GError **error);

/// Requests that each engine exit after its current case.
void cc_engine_pool_stop(cc_engine_pool *pool);

/// Terminates and reaps the engines that are still running.
void cc_engine_pool_free(cc_engine_pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_engine_pool, cc_engine_pool_free)
