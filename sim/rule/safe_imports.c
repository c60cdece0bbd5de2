// Lists of the C library's functions and variables that are safe to use during a search.
#include "sim/rule/safe_imports.h"

#include <dlfcn.h>
#include <glib.h>
#include <string.h>

// Names are compared after normalize_name. A final * matches any suffix.
// clang-format off
static const char *const safe_names[] = {
    // Memory and strings
    "memcpy", "memmove", "memset", "memcmp", "memchr", "memrchr", "memccpy", "memmem", "mempcpy", "rawmemchr",
    "bcmp", "bcopy", "bzero", "explicit_bzero", "strlen", "strnlen", "strcpy", "strncpy", "strlcpy", "stpcpy",
    "stpncpy", "strcat", "strncat", "strlcat", "strcmp", "strncmp", "strcasecmp", "strncasecmp", "strcoll", "strxfrm",
    "strchr", "strchrnul", "strrchr", "index", "rindex", "strstr", "strcasestr", "strspn", "strcspn", "strpbrk",
    "strsep", "strtok_r", "strerror", "strerror_r", "basename", "xpg_basename", "dirname", "swab",
    "wmem*", "wcslen", "wcsnlen", "wcscmp", "wcsncmp", "wcscpy", "wcsncpy", "wcschr", "wcscoll", "wcsxfrm",
    // Conversion and classification
    "atoi", "atol", "atoll", "atof", "strtol", "strtoll", "strtoul", "strtoull", "strtoimax", "strtoumax", "strtof",
    "strtod", "strtold", "sscanf", "vsscanf", "ctype_*", "isalnum", "isalpha", "isascii", "isblank", "iscntrl",
    "isdigit", "isgraph", "islower", "isprint", "ispunct", "isspace", "isupper", "isxdigit", "iswctype", "tolower",
    "toupper", "towlower", "towupper", "btowc", "wctob", "wctype", "htonl", "htons", "ntohl", "ntohs",
    "nl_langinfo", "localeconv", "uselocale", "gettext", "dgettext",
    // Arithmetic outside libm, and algorithms
    "abs", "labs", "llabs", "imaxabs", "div", "ldiv", "lldiv", "imaxdiv", "ffs", "ffsl", "ffsll", "copysign*", "frexp*",
    "ldexp*", "modf*", "scalbn*", "finite*", "isinf*", "isnan*", "signbit*", "difftime", "qsort", "qsort_r", "bsearch",
    "rand_r", "random_r", "srandom_r", "initstate_r", "erand48", "nrand48", "jrand48",
    // Output, which the rule cannot read back without a call that is not listed here
    "printf", "fprintf", "sprintf", "snprintf", "dprintf", "vprintf", "vfprintf", "vsprintf", "vsnprintf", "vdprintf",
    "puts", "fputs", "putchar", "putc", "fputc", "putwc", "fwrite", "write", "writev", "fflush", "perror", "overflow",
    "stdin", "stdout", "stderr", "fileno",
    // Seeding, which only affects calls that are not listed here
    "srand", "srandom", "srand48",
    // Control flow and language support
    "abort", "stack_chk_fail", "setjmp", "sigsetjmp", "longjmp", "siglongjmp", "cxa_finalize",
    "Unwind_*", "libc_single_threaded", "getpagesize",
    // Synchronization whose state is in the rule's own memory
    "pthread_once", "pthread_mutex_*", "pthread_mutexattr_*", "pthread_rwlock_*", "pthread_spin_*",
    "pthread_cond_init", "pthread_cond_destroy", "pthread_cond_signal", "pthread_cond_broadcast", "mtx_*", "call_once",
    nullptr};

static const char *const safe_in_load_names[] = {
    // Reading data files; sim/runtime/file_calls.c checks what is opened
    "fdopen", "fmemopen", "fclose", "close", "fread", "read", "pread", "fgets", "fgetc", "getc", "ungetc", "uflow",
    "fscanf", "vfscanf", "fseek", "fseeko", "ftell", "ftello", "rewind", "lseek", "fgetpos",
    "fsetpos", "feof", "ferror", "clearerr", "setbuf", "setvbuf", "stat", "lstat", "fstat", "access", "opendir",
    "readdir", "closedir", "getcwd", "realpath", "isatty",
    // Configuration
    "getenv", "secure_getenv", "sysconf", "setlocale", "newlocale", "duplocale", "freelocale", "signal", "sigaction",
    "sigemptyset", "sigaddset", "sysv_signal", "register_atfork",
    // Functions whose static state is not used after `load` returns
    "errno_location", "strtok", "rand", "random", "drand48", "lrand48", "mrand48",
    nullptr};
// clang-format on

// Reduces a variant to its base function: __isoc23_strtol, __memcpy_chk, fputs_unlocked, strtod_l and lseek64
// become strtol, memcpy, fputs, strtod and lseek.
static char *normalize_name(const char *name) {
    static const char *const prefixes[] = {"isoc99_", "isoc23_", "IO_"};
    static const char *const suffixes[] = {"_chk", "_unlocked", "_l", "64"};
    name += strspn(name, "_");
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        name += g_str_has_prefix(name, prefixes[i]) ? strlen(prefixes[i]) : 0;
    char *base = g_strdup(name);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(base, suffixes[i]))
            base[strlen(base) - strlen(suffixes[i])] = '\0';
    return base;
}

static bool is_listed(const char *const *names, const char *name) {
    for (; *names; names++)
        if (g_str_has_suffix(*names, "*") ? strncmp(*names, name, strlen(*names) - 1) == 0
                                          : g_str_equal(*names, name))
            return true;
    return false;
}

cc_import_safety cc_classify_import(const char *name, const void *address) {
    Dl_info definition = {};
    const char *library = dladdr(address, &definition) ? basename(definition.dli_fname) : "";
    g_autofree char *base_name = normalize_name(name);
    // libm is pure except for the floating-point environment. libgcc_s has arithmetic helpers and the
    // unwinder.
    if (g_str_has_prefix(library, "libm.so") || g_str_has_prefix(library, "libmvec.so"))
        return g_str_has_prefix(base_name, "fe") || g_str_equal(base_name, "signgam") ? CC_IMPORT_UNKNOWN
                                                                                      : CC_IMPORT_SAFE;
    if (g_str_has_prefix(library, "libgcc_s.so"))
        return CC_IMPORT_SAFE;
    // A listed name that clipcheck itself cannot resolve comes from one of the rule's own libraries.
    if (!dlsym(RTLD_DEFAULT, name))
        return CC_IMPORT_UNKNOWN;
    return is_listed(safe_names, base_name)           ? CC_IMPORT_SAFE
           : is_listed(safe_in_load_names, base_name) ? CC_IMPORT_SAFE_IN_LOAD
                                                      : CC_IMPORT_UNKNOWN;
}
