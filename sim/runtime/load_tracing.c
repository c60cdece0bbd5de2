// Implements cc_store_map, and the callbacks of clang's load tracing that report reads of that map.
#include "sim/runtime/link.h"

const bool cc_uses_map = true;

void *cc_store_map(const cc_level *level, const cc_map *map) {
    return cc_rule_link.store_map(cc_rule_link.host, level, map);
}

static __attribute__((noinline)) void report_with_stack(uintptr_t address, size_t size) {
    cc_rule_link.stack = __builtin_frame_address(0);
    cc_rule_link.read_address(cc_rule_link.host, address, size);
    __asm__ volatile(""); // prevents a tail call, which would remove this frame
}

static __attribute__((noinline)) void report_with_registers(uintptr_t address, size_t size) {
    __builtin_unwind_init();
    report_with_stack(address, size);
    __asm__ volatile("");
}

static inline void report_load(uintptr_t address, size_t size) {
    if (cc_rule_link.needs_stack)
        report_with_registers(address, size);
    else
        cc_rule_link.read_address(cc_rule_link.host, address, size);
}

#define TRACE_LOADS_OF(size)                                                                                 \
    void __sanitizer_cov_load##size(const void *address);                                                    \
    void __sanitizer_cov_load##size(const void *address) {                                                   \
        if ((uintptr_t)address - cc_rule_link.traced_start < cc_rule_link.traced_size)                       \
            report_load((uintptr_t)address, size);                                                           \
    }

TRACE_LOADS_OF(1)
TRACE_LOADS_OF(2)
TRACE_LOADS_OF(4)
TRACE_LOADS_OF(8)
TRACE_LOADS_OF(16)
