// Preloaded into compilers and linkers. Logs every path that they open or probe, and every environment
// variable that they read. Dependency files omit failed lookups, such as a header that could shadow another.
#include "sim/runtime/trace/access_log.h"

// The C library's headers are not included, since they redirect or redeclare the functions defined here.
#include <dlfcn.h>
#include <errno.h>
#include <linux/fcntl.h>
#include <linux/limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>

#define EXPORT __attribute__((visibility("default")))

extern char **environ;
long syscall(long number, ...);
int snprintf(char *buffer, size_t size, const char *format, ...);

static char log_path[PATH_MAX], base_directory[PATH_MAX];

static char *find_variable(const char *name) {
    const size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return nullptr;
}

// Saves the settings on first use, since a program may later change its environment.
static bool load_settings(void) {
    const char *path = *log_path ? nullptr : find_variable(CC_ACCESS_LOG_VARIABLE);
    const char *directory = path ? find_variable(CC_ACCESS_DIRECTORY_VARIABLE) : nullptr;
    if (directory) {
        snprintf(base_directory, sizeof base_directory, "%s", directory);
        snprintf(log_path, sizeof log_path, "%s", path);
    }
    return *log_path;
}

// Reopens the log for each record, since a program may close file descriptors that it did not open.
static void append_record(cc_access_kind kind, const char *directory, const char *name) {
    char record[2 * PATH_MAX + 3];
    snprintf(record, sizeof record, "%c%s%s%s", kind, directory, *directory ? "/" : "", name);
    const long log = syscall(SYS_openat, AT_FDCWD, log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    syscall(SYS_write, log, record, strlen(record) + 1);
    syscall(SYS_close, log);
}

static void log_access(cc_access_kind kind, int directory_descriptor, const char *name) {
    if (!name || !*name || !load_settings())
        return;
    const int saved_errno = errno;
    char directory[PATH_MAX] = "";
    if (kind != CC_ACCESS_VARIABLE && *name != '/') {
        char link[32] = "/proc/self/cwd";
        if (directory_descriptor != AT_FDCWD)
            snprintf(link, sizeof link, "/proc/self/fd/%d", directory_descriptor);
        syscall(SYS_readlinkat, AT_FDCWD, link, directory, sizeof directory - 1);
    }
    append_record(kind, strcmp(directory, base_directory) == 0 ? "" : directory, name);
    errno = saved_errno;
}

__attribute__((constructor)) static void log_program(void) {
    char program[PATH_MAX] = "";
    syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", program, sizeof program - 1);
    log_access(CC_ACCESS_FILE, AT_FDCWD, program);
}

EXPORT char *getenv(const char *name);
char *getenv(const char *name) {
    log_access(CC_ACCESS_VARIABLE, AT_FDCWD, name);
    return find_variable(name);
}

#define RETURN_FROM_LIBC(name, arguments)                                                                    \
    static typeof(name) *original;                                                                           \
    if (!original)                                                                                           \
        original = dlsym(RTLD_NEXT, #name);                                                                  \
    return original arguments

// Wraps a function that has the parameter `path`, relative to the descriptor `directory`.
#define WRAP(type, name, parameters, arguments, is_read, kind, directory)                                    \
    EXPORT type name parameters;                                                                             \
    type name parameters {                                                                                   \
        if (is_read)                                                                                         \
            log_access(kind, directory, path);                                                               \
        RETURN_FROM_LIBC(name, arguments);                                                                   \
    }

#define WRAP_OPEN(name, directory, arguments, ...)                                                           \
    EXPORT int name(__VA_ARGS__, int flags, ...);                                                            \
    int name(__VA_ARGS__, int flags, ...) {                                                                  \
        va_list optional;                                                                                    \
        va_start(optional);                                                                                  \
        const uint32_t mode = flags & (O_CREAT | __O_TMPFILE) ? va_arg(optional, uint32_t) : 0;              \
        va_end(optional);                                                                                    \
        if ((flags & O_ACCMODE) != O_WRONLY)                                                                 \
            log_access(CC_ACCESS_FILE, directory, path);                                                     \
        RETURN_FROM_LIBC(name, arguments);                                                                   \
    }

#define WRAP_PROBE(name, parameters, arguments, directory)                                                   \
    WRAP(int, name, parameters, arguments, true, CC_ACCESS_FILE, directory)

// `bits` is the suffix of the large-file variants. Programs built for glibc before 2.33 call __xstat.
#define WRAP_FAMILY(bits)                                                                                    \
    WRAP_OPEN(open##bits, AT_FDCWD, (path, flags, mode), const char *path)                                   \
    WRAP_OPEN(openat##bits, at, (at, path, flags, mode), int at, const char *path)                           \
    WRAP_PROBE(__open##bits##_2, (const char *path, int flags), (path, flags), AT_FDCWD)                     \
    WRAP_PROBE(__openat##bits##_2, (int at, const char *path, int flags), (at, path, flags), at)             \
    WRAP(void *, fopen##bits, (const char *path, const char *mode), (path, mode), *mode == 'r',              \
         CC_ACCESS_FILE, AT_FDCWD)                                                                           \
    WRAP_PROBE(stat##bits, (const char *path, void *status), (path, status), AT_FDCWD)                       \
    WRAP_PROBE(lstat##bits, (const char *path, void *status), (path, status), AT_FDCWD)                      \
    WRAP_PROBE(fstatat##bits, (int at, const char *path, void *status, int flags),                           \
               (at, path, status, flags), at)                                                                \
    WRAP_PROBE(__xstat##bits, (int abi, const char *path, void *status), (abi, path, status), AT_FDCWD)      \
    WRAP_PROBE(__lxstat##bits, (int abi, const char *path, void *status), (abi, path, status), AT_FDCWD)     \
    WRAP_PROBE(__fxstatat##bits, (int abi, int at, const char *path, void *status, int flags),               \
               (abi, at, path, status, flags), at)

WRAP_FAMILY()
WRAP_FAMILY(64)
WRAP_PROBE(statx, (int at, const char *path, int flags, uint32_t mask, void *status),
           (at, path, flags, mask, status), at)
WRAP_PROBE(access, (const char *path, int mode), (path, mode), AT_FDCWD)
WRAP_PROBE(eaccess, (const char *path, int mode), (path, mode), AT_FDCWD)
WRAP_PROBE(faccessat, (int at, const char *path, int mode, int flags), (at, path, mode, flags), at)
WRAP(void *, opendir, (const char *path), (path), true, CC_ACCESS_LISTING, AT_FDCWD)
