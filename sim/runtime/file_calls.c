// Reports the files that a rule opens. `load` may read a regular file, which is a constant input like the
// level, but not a device such as /dev/urandom.
#undef _FORTIFY_SOURCE // fortification would define `open` inline
#include "sim/runtime/libc_forwarding.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool is_volatile_file(const char *path) {
    struct stat status;
    return path &&
           (strncmp(path, "/proc/", strlen("/proc/")) == 0 || strncmp(path, "/sys/", strlen("/sys/")) == 0 ||
            (strcmp(path, "/dev/null") != 0 && LIBC(stat)(path, &status) == 0 && !S_ISREG(status.st_mode) &&
             !S_ISDIR(status.st_mode)));
}

static void report_open(const char *function, const char *path) {
    char description[100];
    snprintf(description, sizeof description, "%s on %s", function, path ? path : "a null path");
    report_external_call(description, !is_volatile_file(path));
}

REPLACEMENT FILE *fopen(const char *restrict filename, const char *restrict modes) {
    report_open("fopen", filename);
    return LIBC(fopen)(filename, modes);
}

REPLACEMENT FILE *fopen64(const char *restrict filename, const char *restrict modes) {
    return fopen(filename, modes);
}

#define DEFINE_OPEN(name)                                                                                    \
    REPLACEMENT int name(const char *file, int oflag, ...) {                                                 \
        va_list arguments;                                                                                   \
        va_start(arguments);                                                                                 \
        const mode_t mode =                                                                                  \
            oflag & O_CREAT || (oflag & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;             \
        va_end(arguments);                                                                                   \
        report_open("open", file);                                                                           \
        return LIBC(name)(file, oflag, mode);                                                                \
    }

DEFINE_OPEN(open)
DEFINE_OPEN(open64)
