// Each worker claims the next item and forks for it, so no item inherits an earlier item's state.
#include "sim/process/pool.h"

#include <stdatomic.h>

enum { PROGRESS_STEPS = 25, MIN_ITEMS_PER_WORKER = 8 };

typedef struct pool {
    const cc_pool_job *job;
    atomic_uint *next_item; // index of the next unclaimed item, shared by the workers
    uint32_t end, item;
} pool;

static bool run_current_item(void *context, uint32_t, GError **error) {
    const pool *self = context;
    return self->job->run_item(self->job->context, self->item, error);
}

static bool run_items(void *context, uint32_t, GError **error) {
    pool *self = context;
    const cc_pool_job *job = self->job;
    while (!cc_is_stop_requested() && (self->item = atomic_fetch_add(self->next_item, 1)) < self->end) {
        g_autoptr(GError) failure = nullptr;
        cc_workers_run(1, run_current_item, self, &failure);
        if (g_error_matches(failure, CC_ERROR, CC_ERROR_WORKER_DIED)) {
            g_clear_error(&failure);
            cc_workers_run(1, run_current_item, self, &failure);
        }
        if (job->on_worker_death && g_error_matches(failure, CC_ERROR, CC_ERROR_WORKER_DIED)) {
            job->on_worker_death(job->context, self->item, failure->message);
        } else if (failure) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
    }
    return true;
}

bool cc_pool_run(const cc_pool_job *job, GError **error) {
    pool self = {.job = job, .next_item = cc_shared_pages_new(sizeof *self.next_item, error)};
    const uint32_t batch =
        job->on_progress ? MAX(job->item_count / PROGRESS_STEPS, job->worker_count * MIN_ITEMS_PER_WORKER)
                         : job->item_count;
    bool ok = self.next_item != nullptr;
    for (uint32_t started_count = 0; ok && started_count < job->item_count && !cc_is_stop_requested();
         started_count = self.end) {
        if (job->on_progress)
            job->on_progress(job->context, started_count);
        *self.next_item = started_count;
        self.end = MIN(started_count + batch, job->item_count);
        ok = cc_workers_run(MIN(job->worker_count, self.end - started_count), run_items, &self, error);
    }
    cc_pages_free(self.next_item, sizeof *self.next_item);
    return ok;
}
