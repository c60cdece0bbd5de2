// Runs one job in a worker process and returns its typed result.
#pragma once

#include "sim/process/workers.h"

/// Shared memory for the variable-size parts of a result. It has the same address in the worker and in its
/// parent, so pointers into it stay valid until cc_arena_free.
typedef struct cc_arena cc_arena;

cc_arena *cc_arena_new(GError **error);
void cc_arena_free(cc_arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_arena, cc_arena_free)

/// Returns `size` zeroed bytes from `arena`. Only the worker may allocate; the worker fails with an error if
/// `arena` is full.
void *cc_arena_allocate(cc_arena *arena, size_t size);
void *cc_arena_copy(cc_arena *arena, const void *bytes, size_t size);
/// Copies `string` into `arena`. Returns nullptr if `string` is nullptr.
char *cc_arena_copy_string(cc_arena *arena, const char *string);

/// Fills `result`, which starts zeroed. Any pointer stored there must point into `arena`, or to memory that
/// the parent had before the call.
typedef bool (*cc_isolated_job)(const void *arguments, void *result, cc_arena *arena, GError **error);

typedef struct cc_isolated_call {
    cc_isolated_job job;
    const void *arguments;
    void *result;
    size_t result_size;
    cc_arena *arena; ///< Storage for the result's variable-size parts; nullptr if it has a fixed size.
    /// If not nullptr, abnormal termination of the worker is not an error: `*termination` receives its
    /// description (to be freed), and `result` holds the job's partial output. On normal termination,
    /// `*termination` is set to nullptr.
    char **termination;
} cc_isolated_call;

[[nodiscard]] bool cc_run_isolated(const cc_isolated_call *call, GError **error);
