// Forked workers: the only processes that run a rule's code. They are killed when their parent exits.
#pragma once

#include "sim/support/error.h"

enum { CC_MAX_JOBS = 256 };

/// Maps zeroed memory that is shared with workers forked later. Untouched pages use no physical memory.
void *cc_shared_pages_new(size_t size, GError **error);
/// Like cc_shared_pages_new, for a small record of the behaviour observed in a rule's runs, which a verdict
/// may depend on.
void *cc_record_pages_new(size_t size, GError **error);
/// Call it in a worker whose runs must not count as evidence. Replaces every record with a private copy.
[[nodiscard]] bool cc_record_pages_detach(GError **error);
/// Maps zeroed memory that is private to each process.
void *cc_private_pages_new(size_t size, GError **error);
/// Unmaps shared or private pages. `memory` may be nullptr.
void cc_pages_free(void *memory, size_t size);

typedef bool (*cc_worker_function)(void *context, uint32_t worker, GError **error);

/// Runs `work` in `count` new processes, with the fault handler installed and the standard streams redirected
/// to /dev/null, and waits. If one fails or terminates abnormally, the others are killed and its error is
/// returned.
bool cc_workers_run(uint32_t count, cc_worker_function work, void *context, GError **error);

bool cc_is_worker(void);
/// Terminates the calling worker, so that cc_workers_run returns an error with the message from `format`.
[[noreturn]] void cc_worker_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/// Makes SIGINT and SIGTERM set the flag that cc_is_stop_requested reads, in workers too. A second signal
/// terminates the program.
void cc_stop_on_interrupt(void);
bool cc_is_stop_requested(void);
