// A child process for an engine or a fuzz target. It has its own process group, so Ctrl-C does not reach it,
// and it is terminated when its parent exits.
#pragma once

#include "sim/support/error.h"

typedef struct cc_child {
    GPid pid;   // process id; 0 after the child has been reaped
    int status; // wait status from waitpid
    int log_fd; // file descriptor of the child's stdout and stderr log
} cc_child;

/// Spawns `argv` with `environment`. Unless `shared_state_fd` is -1, the child inherits that descriptor as
/// CC_SHARED_STATE_FD.
[[nodiscard]] bool cc_child_start(cc_child *child, const char *const *argv, char **environment,
                                  int shared_state_fd, GError **error);

/// Returns true if `child` has exited; blocks until then if `wait` is set. After the exit, closes the log and
/// stores its last lines in `*output_tail`, unless `output_tail` is nullptr.
bool cc_child_reap(cc_child *child, bool wait, char **output_tail);
