// The interface between clipcheck and the runtime inside a compiled rule.
#pragma once

#include "clipcheck.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CC_EXPORT __attribute__((visibility("default")))

typedef struct cc_heap {
    uint8_t *base; // start address; the bytes from offset `high_water_mark` on are zero
    size_t size, high_water_mark;
    bool has_redzones; // ASan poisons redzones, so no snapshot may copy this heap
} cc_heap;

typedef void (*cc_constructor)(void);

typedef struct cc_link {
    // Set by the rule: the bounds of its globals. Each bound is a multiple of 8.
    uint8_t *data, *data_end, *bss, *bss_end;
    const char *const *claims, *const *claims_end; // bounds of the array of cc_reach claims
    const cc_constructor *constructors, *constructors_end;

    // Start address of the rule's saved registers and stack frames. Valid during `read_address`, if
    // `needs_stack` is true.
    const char *stack;

    // Set by clipcheck. Each callback takes `host` first. See cc_fault for `signature_key`.
    void *host;
    void *(*store_map)(void *host, const cc_level *level, const cc_map *map);
    void (*declare_span)(void *host, const void *memory, size_t size, bool constant);
    bool (*read_cell)(void *host, int32_t col, int32_t row, uint32_t bits);
    void (*read_address)(void *host, uintptr_t address, size_t size);
    void (*report_bad_index)(void *host, const char *file, uint32_t line, const char *array, int64_t index);
    void (*report_failed_claim)(void *host, const char *claim);
    void (*report_undefined_behavior)(void *host, const char *signature_key,
                                      const char *detail); // reports a non-fatal `crash`
    void (*report_crash)(void *host, const char *signature_key, const char *detail); // does not return
    void (*report_external_call)(void *host, const char *description, bool is_safe_in_load);
    void *(*find_libc_function)(const char *name);
    uintptr_t traced_start, traced_size; // the address range reported to `read_address`
    uint8_t *reached;                    // one flag for each claim, shared by all workers
    bool needs_stack;
    cc_heap heap;
} cc_link;

// Every rule exports cc_rule_link. It exports each other symbol only if it uses that part of the runtime.
extern CC_EXPORT cc_link cc_rule_link;
extern CC_EXPORT const bool cc_uses_heap;
extern CC_EXPORT const bool cc_uses_map;
extern CC_EXPORT uint64_t *const cc_unreported_extent_address; // points to cc_unreported_extent

#ifdef __cplusplus
}
#endif
