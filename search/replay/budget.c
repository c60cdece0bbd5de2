// The default budget, and the memory limits of this process.
#include "search/replay/budget.h"

#include "sim/support/text.h"

#include <sys/resource.h>
#include <unistd.h>

constexpr uint64_t MAX_DEFAULT_MEMORY_MB = 4096;
constexpr uint64_t PROGRAM_MB = 96; // address space used by the program and its libraries

uint64_t cc_clamp_memory_mb(uint64_t memory_mb) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        memory_mb = MIN(memory_mb, (MAX(limit.rlim_cur >> 20, PROGRAM_MB) - PROGRAM_MB) * 2 / 3);
    g_autofree char *cgroup_limit = cc_file_read("/sys/fs/cgroup/memory.max", nullptr, nullptr);
    if (cgroup_limit && g_ascii_isdigit(*cgroup_limit))
        memory_mb = MIN(memory_mb, (g_ascii_strtoull(cgroup_limit, nullptr, 10) >> 20) * 2 / 3);
    return MAX(memory_mb, 1);
}

cc_budget cc_budget_get_default(void) {
    const uint64_t physical_mb = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) >> 20;
    return (cc_budget){.seed = 1,
                       .jobs = g_get_num_processors(),
                       .memory_mb = cc_clamp_memory_mb(MIN(physical_mb / 2, MAX_DEFAULT_MEMORY_MB)),
                       .shards = 1};
}
