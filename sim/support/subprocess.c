// Runs external programs, and creates temporary directories for them.
#include "sim/support/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

char *cc_program_find(const char *program, const char *package, GError **error) {
    char *path = g_find_program_in_path(program);
    if (!path)
        cc_fail(error, "%s is not on PATH; install it (on Debian: apt install %s)", program, package);
    return path;
}

static char *describe_status(const char *program, int status) {
    return WIFSIGNALED(status)
               ? g_strdup_printf("%s was terminated by a signal (%s)", program, g_strsignal(WTERMSIG(status)))
               : g_strdup_printf("%s exited with status %d", program, WEXITSTATUS(status));
}

bool cc_subprocess_execute(const cc_subprocess *subprocess, GError **error) {
    g_autofree char *output = nullptr;
    g_autofree char *diagnostics = nullptr;
    int status = 0;
    if (!g_spawn_sync(subprocess->directory, (char **)subprocess->argv, subprocess->environment,
                      G_SPAWN_SEARCH_PATH, nullptr, nullptr, &output, &diagnostics, &status, error))
        return false;
    if (status != 0) {
        g_autofree char *message = *output || *diagnostics ? g_strconcat(output, diagnostics, nullptr)
                                                           : describe_status(subprocess->argv[0], status);
        return cc_fail(error, "%s", g_strchomp(message));
    }
    if (subprocess->output)
        *subprocess->output = g_steal_pointer(&output);
    if (subprocess->diagnostics)
        *subprocess->diagnostics = g_steal_pointer(&diagnostics);
    return true;
}

bool cc_subprocess_run(const char *const *argv, char **output, GError **error) {
    return cc_subprocess_execute(&(cc_subprocess){.argv = argv, .output = output}, error);
}

// A program cannot report that its standard error is unwritable, so this function detects that case by
// extending `log`.
static bool report_logged_failure(const char *program, int status, const char *log_path, int log,
                                  GError **error) {
    constexpr off_t PROBE_BYTES = 1 << 16;
    constexpr off_t TAIL_BYTES = 1000;
    const off_t size = lseek(log, 0, SEEK_END);
    const int cause = posix_fallocate(log, size, PROBE_BYTES);
    if (cause)
        return cc_fail(
            error, "%s: %s cannot write this file: %s; free disk space, or set TMPDIR to another directory",
            log_path, program, g_strerror(cause));
    char tail[TAIL_BYTES + 1] = {};
    const bool has_output = pread(log, tail, TAIL_BYTES, MAX(size - TAIL_BYTES, 0)) > 0 && *tail;
    g_autofree char *description = describe_status(program, status);
    return cc_fail(error, "%s%s%s", description, has_output ? "; end of stderr:\n" : "", g_strchomp(tail));
}

bool cc_subprocess_run_logged(const char *const *argv, const char *log_path, GError **error) {
    const int log = open(log_path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (log < 0)
        return cc_fail(error, "%s: %s", log_path, g_strerror(errno));
    GPid child = 0;
    const bool started = g_spawn_async_with_fds(nullptr, (char **)argv, nullptr,
                                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, nullptr,
                                                nullptr, &child, -1, -1, log, error);
    int status = 0;
    while (started && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    const bool succeeded =
        started && (status == 0 || report_logged_failure(argv[0], status, log_path, log, error));
    close(log);
    return succeeded;
}

cc_temp_directory *cc_temp_directory_new(GError **error) {
    g_autofree char *directory = g_dir_make_tmp("clipcheck-XXXXXX", error);
    return directory ? g_canonicalize_filename(directory, nullptr) : nullptr;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    remove(path);
    return 0;
}

void cc_temp_directory_remove(cc_temp_directory *directory) {
    if (directory)
        nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_free(directory);
}
