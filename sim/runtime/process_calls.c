// Replaces the libc functions that would terminate or block the process. A rule's own definitions take
// precedence.
#include "sim/runtime/libc_forwarding.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

[[noreturn]] static void report_crash(const char *signature_key, const char *detail) {
    cc_rule_link.report_crash(cc_rule_link.host, signature_key, detail);
    __builtin_trap();
}

REPLACEMENT void exit(int status) {
    char detail[32];
    snprintf(detail, sizeof detail, "it called exit(%d)", status);
    report_crash("it-called-exit", detail);
}

REPLACEMENT void _exit(int status) {
    exit(status);
}

REPLACEMENT void _Exit(int status) {
    exit(status);
}

REPLACEMENT void __assert_fail(const char *assertion, const char *, unsigned line, const char *function) {
    char signature_key[200];
    char detail[200];
    snprintf(signature_key, sizeof signature_key, "assert-%s-failed-in-%s-line", assertion, function);
    snprintf(detail, sizeof detail, "assert(%s) failed in %s, line %u", assertion, function, line);
    report_crash(signature_key, detail);
}

// Constructors run before every load, and a reset discards their objects, so no exit handler is registered.
int __cxa_atexit(void (*destructor)(void *), void *object, void *library);
REPLACEMENT int __cxa_atexit(void (*)(void *), void *, void *) {
    return 0;
}

int __cxa_thread_atexit(void (*destructor)(void *), void *object, void *library);
REPLACEMENT int __cxa_thread_atexit(void (*)(void *), void *, void *) {
    return 0;
}

REPLACEMENT unsigned sleep(unsigned) {
    return 0;
}

REPLACEMENT int usleep(useconds_t) {
    return 0;
}

REPLACEMENT int nanosleep(const struct timespec *, struct timespec *) {
    return 0;
}

REPLACEMENT int pause(void) {
    return -1;
}
