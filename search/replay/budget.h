// The limits on a search's time, work and memory.
#pragma once

#include <stdint.h>

typedef struct cc_budget {
    uint64_t seed;
    uint32_t jobs;          // number of parallel workers; at least 1
    double time_s;          // time limit; 0 selects the search's default
    uint64_t runs;          // work limit in the search's own unit; 0 selects the search's default
    uint64_t memory_mb;     // memory limit; at least 1
    uint32_t shard, shards; // this run processes the items whose index modulo `shards` is `shard`
} cc_budget;

/// Returns a budget of all cores and half of the physical memory, up to 4 GB and within cc_clamp_memory_mb.
cc_budget cc_budget_get_default(void);

/// Reduces `memory_mb` to two thirds of the address-space limit and of the cgroup memory limit, where set.
uint64_t cc_clamp_memory_mb(uint64_t memory_mb);
