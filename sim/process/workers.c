// Forks workers, waits for them and collects their errors.
#include "sim/process/workers.h"

#include "sim/process/deadline.h"
#include "sim/process/fault_handler.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MESSAGE_SIZE = 1 << 18 };

// Exit record in shared memory. If `finished` is false, the worker terminated abnormally, whatever its exit
// status.
typedef struct worker_status {
    bool finished, failed;
    int32_t code;
    char message[MESSAGE_SIZE];
} worker_status;

static volatile sig_atomic_t *stop_flag;
static worker_status *own_status; // this worker's exit record; nullptr outside a worker
static GHashTable *record_sizes;  // maps the address of each live cc_record_pages_new mapping to its size

static void *map_pages(size_t size, int sharing, GError **error) {
    void *memory =
        mmap(nullptr, MAX(size, 1), PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory != MAP_FAILED)
        return memory;
    cc_fail(error, "cannot reserve %zu MB of memory: %s", size >> 20, g_strerror(errno));
    return nullptr;
}

void *cc_shared_pages_new(size_t size, GError **error) {
    return map_pages(size, MAP_SHARED, error);
}

void *cc_record_pages_new(size_t size, GError **error) {
    void *memory = cc_shared_pages_new(size, error);
    if (!record_sizes)
        record_sizes = g_hash_table_new(nullptr, nullptr);
    if (memory)
        g_hash_table_insert(record_sizes, memory, GSIZE_TO_POINTER(MAX(size, 1)));
    return memory;
}

bool cc_record_pages_detach(GError **error) {
    g_assert(cc_is_worker());
    g_autoptr(GList) records = record_sizes ? g_hash_table_get_keys(record_sizes) : nullptr;
    for (const GList *record = records; record; record = record->next) {
        const size_t size = GPOINTER_TO_SIZE(g_hash_table_lookup(record_sizes, record->data));
        void *copy = cc_private_pages_new(size, error);
        if (!copy)
            return false;
        memcpy(copy, record->data, size);
        if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, record->data) == MAP_FAILED)
            return cc_fail(error, "cannot remap %zu bytes: %s", size, g_strerror(errno));
    }
    return true;
}

void *cc_private_pages_new(size_t size, GError **error) {
    return map_pages(size, MAP_PRIVATE, error);
}

void cc_pages_free(void *memory, size_t size) {
    if (record_sizes)
        g_hash_table_remove(record_sizes, memory);
    if (memory)
        munmap(memory, MAX(size, 1));
}

static void initialize_worker(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    if (stop_flag)
        signal(SIGINT, SIG_IGN);
    const int null = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (stream == STDIN_FILENO || !g_getenv("CLIPCHECK_RULE_OUTPUT"))
            dup2(null, stream);
    cc_fault_handler_install();
}

[[noreturn]] static void exit_worker(bool failed, int32_t code, const char *message) {
    own_status->failed = failed;
    own_status->code = code;
    g_strlcpy(own_status->message, message, MESSAGE_SIZE);
    own_status->finished = true;
    fflush(nullptr);
    _exit(0);
}

[[noreturn]] static void run_worker(cc_worker_function work, void *context, uint32_t worker,
                                    worker_status *exit_record) {
    own_status = exit_record;
    GError *error = nullptr;
    const bool succeeded = work(context, worker, &error);
    exit_worker(!succeeded, error && error->domain == CC_ERROR ? error->code : CC_ERROR_INPUT,
                error ? error->message : "a worker failed");
}

bool cc_is_worker(void) {
    return own_status != nullptr;
}

void cc_worker_fail(const char *format, ...) {
    g_assert(own_status);
    va_list arguments;
    va_start(arguments, format);
    const char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    exit_worker(true, CC_ERROR_INPUT, message);
}

static bool reap_worker(pid_t worker, const worker_status *exit_record, GError **error) {
    int status = 0;
    while (waitpid(worker, &status, 0) < 0 && errno == EINTR) {
    }
    if (!exit_record->finished)
        g_set_error(error, CC_ERROR, CC_ERROR_WORKER_DIED, "a worker died (%s)",
                    WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it exited");
    else if (exit_record->failed)
        g_set_error_literal(error, CC_ERROR, exit_record->code, exit_record->message);
    return exit_record->finished && !exit_record->failed;
}

// Each worker holds the write end of a pipe, so its termination shows as POLLHUP on the read end.
static bool wait_for_workers(uint32_t count, const pid_t *pids, struct pollfd *pipes,
                             const worker_status *exit_record, bool ok, GError **error) {
    for (uint32_t remaining = count; remaining;) {
        if (ok && poll(pipes, count, -1) < 0)
            continue;
        for (uint32_t i = 0; i < count; i++) {
            if (pipes[i].fd < 0 || (ok && !pipes[i].revents))
                continue;
            if (!ok)
                kill(pids[i], SIGKILL);
            ok = reap_worker(pids[i], &exit_record[i], ok ? error : nullptr) && ok;
            close(pipes[i].fd);
            pipes[i].fd = -1;
            remaining--;
        }
    }
    return ok;
}

bool cc_workers_run(uint32_t count, cc_worker_function work, void *context, GError **error) {
    worker_status *exit_record = cc_shared_pages_new(count * sizeof *exit_record, error);
    if (!exit_record)
        return false;
    g_autofree pid_t *pids = g_new0(pid_t, count);
    g_autofree struct pollfd *pipes = g_new0(struct pollfd, count);
    const pid_t parent = getpid();
    fflush(nullptr);
    uint32_t started = 0;
    for (int ends[2]; started < count && pipe2(ends, O_CLOEXEC) == 0; started++) {
        pids[started] = fork();
        if (pids[started] == 0) {
            initialize_worker(parent);
            run_worker(work, context, started, &exit_record[started]);
        }
        close(ends[1]);
        pipes[started].fd = ends[0];
        if (pids[started] < 0) {
            close(ends[0]);
            break;
        }
    }
    bool ok = started == count || cc_fail(error, "cannot start a worker: %s", g_strerror(errno));
    ok = wait_for_workers(started, pids, pipes, exit_record, ok, error);
    cc_pages_free(exit_record, count * sizeof *exit_record);
    return ok;
}

static void on_interrupt(int signal_number) {
    *stop_flag = 1;
    signal(signal_number, SIG_DFL);
}

void cc_stop_on_interrupt(void) {
    stop_flag = cc_shared_pages_new(sizeof *stop_flag, nullptr);
    if (stop_flag) {
        signal(SIGINT, on_interrupt);
        signal(SIGTERM, on_interrupt);
    }
}

bool cc_is_stop_requested(void) {
    return (stop_flag && *stop_flag) || cc_deadline_is_requesting_stop();
}
