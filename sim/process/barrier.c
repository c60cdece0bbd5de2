// A barrier for forked workers.
#include "sim/process/barrier.h"

#include <limits.h>
#include <linux/futex.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_SPIN_COUNT = 1 << 17 }; // spin iterations before sleeping; some tens of microseconds

void cc_barrier_wait(cc_barrier *barrier, uint32_t worker_count) {
    const uint32_t generation = barrier->generation;
    if (++barrier->arrived_count == worker_count) {
        barrier->arrived_count = 0;
        barrier->generation++;
        if (barrier->sleeper_count)
            syscall(SYS_futex, &barrier->generation, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
        return;
    }
    for (uint32_t spin = 0; spin < MAX_SPIN_COUNT; spin++)
        if (barrier->generation != generation)
            return;
    barrier->sleeper_count++;
    while (barrier->generation == generation)
        syscall(SYS_futex, &barrier->generation, FUTEX_WAIT, generation, nullptr, nullptr, 0);
    barrier->sleeper_count--;
}
