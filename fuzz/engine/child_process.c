// Spawns an engine or a fuzz target, and captures the end of its output.
#include "fuzz/engine/child_process.h"

#include "fuzz/engine/target_shared_state.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_TAIL_BYTES = 1200, MAX_LOG_BYTES = 1 << 20 };

// The parent-death signal is SIGTERM rather than SIGKILL, so that afl-fuzz can release its shared memory.
static void prepare_child(void *parent) {
    setpgid(0, 0);
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != GPOINTER_TO_INT(parent))
        _exit(1);
}

// The log is a memory file sealed at MAX_LOG_BYTES, so that a rule's output cannot exhaust memory or disk.
static int open_log(void) {
    const int log_fd = memfd_create("log", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (log_fd >= 0 &&
        (ftruncate(log_fd, MAX_LOG_BYTES) != 0 || fcntl(log_fd, F_ADD_SEALS, F_SEAL_GROW) != 0)) {
        close(log_fd);
        return -1;
    }
    return log_fd;
}

bool cc_child_start(cc_child *child, const char *const *argv, char **environment, int shared_state_fd,
                    GError **error) {
    *child = (cc_child){.log_fd = open_log()};
    if (child->log_fd < 0)
        return cc_fail(error, "cannot start %s: %s", argv[0], g_strerror(errno));
    if (g_spawn_async_with_pipes_and_fds(
            nullptr, argv, (const char *const *)environment, G_SPAWN_DO_NOT_REAP_CHILD, prepare_child,
            GINT_TO_POINTER(getpid()), -1, child->log_fd, child->log_fd, &shared_state_fd,
            &(int){CC_SHARED_STATE_FD}, shared_state_fd >= 0, &child->pid, nullptr, nullptr, nullptr, error))
        return true;
    close(child->log_fd);
    child->pid = 0;
    return false;
}

// Returns the last lines of the log, without AFL++'s terminal escape sequences.
static char *read_log_tail(int log_fd) {
    char text[LOG_TAIL_BYTES + 1] = {0};
    const off_t start = MAX(lseek(log_fd, 0, SEEK_CUR) - LOG_TAIL_BYTES, 0);
    const char *line = pread(log_fd, text, LOG_TAIL_BYTES, start) > 0 && start ? strchr(text, '\n') : nullptr;
    g_autofree char *valid = g_utf8_make_valid(line ? line : text, -1);
    g_autoptr(GRegex) controls =
        g_regex_new("\\e[[(][0-9;?]*[A-Za-z]|[\\x01-\\x08\\x0b-\\x1f]", 0, 0, nullptr);
    return g_strstrip(g_regex_replace_literal(controls, valid, -1, 0, "", 0, nullptr));
}

bool cc_child_reap(cc_child *child, bool wait, char **output_tail) {
    pid_t reaped_pid = 0;
    do
        reaped_pid = waitpid(child->pid, &child->status, wait ? 0 : WNOHANG);
    while (reaped_pid < 0 && errno == EINTR);
    if (!reaped_pid)
        return false;
    if (output_tail)
        *output_tail = read_log_tail(child->log_fd);
    close(child->log_fd);
    child->pid = 0;
    return true;
}
