// A barrier for forked workers. A search waits on it thousands of times a second, so unlike
// pthread_barrier_wait it spins before it sleeps.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef struct cc_barrier {
    alignas(64) _Atomic uint32_t arrived_count;
    _Atomic uint32_t generation, sleeper_count;
} cc_barrier;

void cc_barrier_wait(cc_barrier *barrier, uint32_t worker_count);
