// Handlers for ASan's checks. ASan's own handlers would terminate the process or permit the access; these
// handlers abort the step before the access. Only a sanitized rule links them.
#include "sim/runtime/link.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

CC_EXPORT const char *__asan_locate_address(void *address, char *name, size_t name_size, void **region,
                                            size_t *region_size);
CC_EXPORT void __sanitizer_symbolize_pc(void *pc, const char *format, char *text, size_t size);

enum { NAME_SIZE = 64, NEAR_BYTES = 64, PROBE_BYTES = 8 };

// ASan reports an arbitrary global within NEAR_BYTES of an address, so this function probes around `address`
// for the nearest global.
static void find_object_name(char *address, char *name) {
    char *start = nullptr;
    size_t size = 0;
    if (strcmp(__asan_locate_address(address, name, NAME_SIZE, (void **)&start, &size), "global") != 0)
        return;
    ptrdiff_t min_distance = PTRDIFF_MAX;
    for (ptrdiff_t offset = -NEAR_BYTES; offset <= NEAR_BYTES; offset += PROBE_BYTES) {
        char other[NAME_SIZE] = "";
        const char *kind = __asan_locate_address(address + offset, other, NAME_SIZE, (void **)&start, &size);
        if (strcmp(kind, "global") != 0)
            continue;
        const ptrdiff_t distance = address < start ? start - address : address - (start + size);
        if (distance < min_distance) {
            min_distance = distance;
            memcpy(name, other, NAME_SIZE);
        }
    }
}

static void report_bad_access(void *address, const char *access, void *pc) {
    char name[NAME_SIZE] = "";
    char location[512] = "";
    char description[200];
    const cc_heap *heap = &cc_rule_link.heap;
    const bool in_heap = (uintptr_t)address - (uintptr_t)heap->base < heap->size;
    if (!in_heap)
        find_object_name(address, name);
    __sanitizer_symbolize_pc(pc, "%s:%l", location, sizeof location);
    const char *line = strrchr(location, ':');
    const bool has_location = line && strcmp(line, ":0") != 0;
    snprintf(description, sizeof description, "ASan: it %s %s%s%s%.80s", access,
             in_heap ? "freed memory or outside a block of its heap" : "outside ",
             in_heap ? ""
             : *name ? name
                     : "its object",
             has_location ? "; at " : "", has_location ? basename(location) : "");
    char signature_key[200];
    snprintf(signature_key, sizeof signature_key, "asan-it-%s-%s%s", access,
             in_heap ? "freed-memory-or-outside-a-block-of-its-heap" : "outside-",
             in_heap ? ""
             : *name ? name
                     : "its-object");
    cc_rule_link.report_crash(cc_rule_link.host, signature_key, description);
}

#define REPORT(function, access)                                                                             \
    void __asan_report_##function(void *address);                                                            \
    void __asan_report_##function(void *address) {                                                           \
        report_bad_access(address, access, __builtin_return_address(0));                                     \
    }
#define REPORT_BOTH(size) REPORT(load##size, "read") REPORT(store##size, "wrote")

REPORT_BOTH(1)
REPORT_BOTH(2)
REPORT_BOTH(4)
REPORT_BOTH(8)
REPORT_BOTH(16)
REPORT_BOTH(_n)
