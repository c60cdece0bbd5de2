// The part of the runtime that every rule has: the bounds of its globals, and its callbacks into clipcheck.
#include "sim/runtime/link.h"

// Section bounds, defined by sim/runtime/data/state.ld and by the linker itself.
#pragma GCC visibility push(hidden)
extern uint8_t cc_data_start[], cc_data_end[], cc_bss_start[], cc_bss_end[];
extern __attribute__((weak)) const char *const __start_cc_claims[], *const __stop_cc_claims[];
extern const cc_constructor cc_constructors_start[], cc_constructors_end[];
#pragma GCC visibility pop

cc_link cc_rule_link = {.data = cc_data_start,
                        .data_end = cc_data_end,
                        .bss = cc_bss_start,
                        .bss_end = cc_bss_end,
                        .claims = __start_cc_claims,
                        .claims_end = __stop_cc_claims,
                        .constructors = cc_constructors_start,
                        .constructors_end = cc_constructors_end};

void cc_constant(const void *memory, cc_size size) {
    cc_rule_link.declare_span(cc_rule_link.host, memory, size, true);
}

void cc_ignore(const void *memory, cc_size size) {
    cc_rule_link.declare_span(cc_rule_link.host, memory, size, false);
}

void cc_always(cc_i32 holds, const char *claim) {
    if (!holds)
        cc_rule_link.report_failed_claim(cc_rule_link.host, claim);
}

void cc_mark_reached(const char *const *claim) {
    uint8_t *reached = &cc_rule_link.reached[claim - cc_rule_link.claims];
    if (!*reached) // an unconditional store would cause cache-line contention between workers
        *reached = true;
}

// The data that clang's -fsanitize=array-bounds passes to its handler.
typedef struct checked_type {
    uint16_t kind, width_and_sign;
    char name[];
} checked_type;

typedef struct checked_index {
    const char *file;
    uint32_t line, column;
    const checked_type *array, *index;
} checked_index;

void __ubsan_handle_out_of_bounds(const checked_index *site, uintptr_t index);
void __ubsan_handle_out_of_bounds(const checked_index *site, uintptr_t index) {
    const uint32_t unused_bits = 64 - (1u << (site->index->width_and_sign >> 1));
    const bool is_signed = site->index->width_and_sign & 1;
    const int64_t value =
        is_signed ? (int64_t)((uint64_t)index << unused_bits) >> unused_bits : (int64_t)index;
    cc_rule_link.report_bad_index(cc_rule_link.host, site->file, site->line, site->array->name, value);
}
