// Runs one job in a worker process and returns its typed result.
#include "sim/process/isolated.h"

#include <stddef.h>
#include <string.h>
#include <sys/resource.h>

constexpr size_t MAX_ARENA_BYTES = (size_t)4 << 30;

struct cc_arena {
    size_t capacity, used; // sizes in bytes, each including this header
    alignas(max_align_t) uint8_t bytes[];
};

// Untouched pages use no memory, but count against 'ulimit -v', so an arena is at most 1/8 of that limit.
cc_arena *cc_arena_new(GError **error) {
    struct rlimit address_space = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    const size_t capacity = MIN(MAX_ARENA_BYTES, address_space.rlim_cur / 8);
    cc_arena *arena = cc_shared_pages_new(capacity, error);
    if (arena)
        *arena = (cc_arena){.capacity = capacity, .used = sizeof *arena};
    return arena;
}

void cc_arena_free(cc_arena *arena) {
    if (arena)
        cc_pages_free(arena, arena->capacity);
}

void *cc_arena_allocate(cc_arena *arena, size_t size) {
    const size_t offset = arena->used + -arena->used % alignof(max_align_t);
    if (offset > arena->capacity || size > arena->capacity - offset)
        cc_worker_fail("a worker's result exceeds the limit of %zu MB", arena->capacity >> 20);
    arena->used = offset + size;
    return (uint8_t *)arena + offset;
}

void *cc_arena_copy(cc_arena *arena, const void *bytes, size_t size) {
    void *copy = cc_arena_allocate(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *cc_arena_copy_string(cc_arena *arena, const char *string) {
    return string ? cc_arena_copy(arena, string, strlen(string) + 1) : nullptr;
}

static bool run_job(void *context, uint32_t, GError **error) {
    const cc_isolated_call *call = context;
    return call->job(call->arguments, call->result, call->arena, error);
}

bool cc_run_isolated(const cc_isolated_call *call, GError **error) {
    cc_isolated_call shared = *call;
    shared.result = cc_shared_pages_new(call->result_size, error);
    if (!shared.result)
        return false;
    g_autoptr(GError) failure = nullptr;
    const bool succeeded = cc_workers_run(1, run_job, &shared, &failure);
    if (call->result_size)
        memcpy(call->result, shared.result, call->result_size);
    cc_pages_free(shared.result, call->result_size);
    const bool is_tolerated = call->termination && g_error_matches(failure, CC_ERROR, CC_ERROR_WORKER_DIED);
    if (call->termination)
        *call->termination = is_tolerated ? g_strdup(failure->message) : nullptr;
    if (!succeeded && !is_tolerated)
        g_propagate_error(error, g_steal_pointer(&failure));
    return succeeded || is_tolerated;
}
