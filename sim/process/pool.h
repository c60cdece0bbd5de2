// Runs indexed items, each in a new process, several at a time.
#pragma once

#include "sim/process/workers.h"

typedef struct cc_pool_job {
    uint32_t item_count, worker_count;
    cc_worker_function run_item; // receives the item's index
    void *context;
    /// Called when the process for `item` dies on both attempts (one death may have an external cause);
    /// `description` names the signal. If `on_worker_death` is nullptr, cc_pool_run fails instead.
    void (*on_worker_death)(void *context, uint32_t item, const char *description);
    /// Called periodically with the number of items started. May be nullptr.
    void (*on_progress)(void *context, uint32_t started_count);
} cc_pool_job;

/// Starts no item once cc_is_stop_requested is true.
[[nodiscard]] bool cc_pool_run(const cc_pool_job *job, GError **error);
