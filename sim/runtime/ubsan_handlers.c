// Handlers for UBSan's checks. UBSan's own handlers report each source location only once per process, but
// the shrinker must observe the failure on every run.
#include "sim/runtime/link.h"

#include <stdio.h>
#include <string.h>

// The common prefix of the data that clang passes to every handler.
typedef struct source_location {
    const char *file;
    uint32_t line;
} source_location;

static void report_failed_check(const source_location *location, typeof(cc_rule_link.report_crash) report,
                                const char *key, const char *description) {
    const char *file = location->file ? basename(location->file) : "?";
    char signature_key[200];
    char detail[200];
    snprintf(signature_key, sizeof signature_key, "ubsan-%s-at-%s", key, file);
    snprintf(detail, sizeof detail, "UBSan: %s at %s:%u", description, file, location->line);
    report(cc_rule_link.host, signature_key, detail);
}

// `key` is part of a stored signature, and must not change.
#define DEFINE_HANDLER(check, report, key, description)                                                      \
    void __ubsan_handle_##check(const source_location *location);                                            \
    void __ubsan_handle_##check(const source_location *location) {                                           \
        report_failed_check(location, cc_rule_link.report, key, description);                                \
    }

DEFINE_HANDLER(add_overflow, report_undefined_behavior, "a-signed-overflowed", "a signed + overflowed")
DEFINE_HANDLER(sub_overflow, report_undefined_behavior, "a-signed-overflowed", "a signed - overflowed")
DEFINE_HANDLER(mul_overflow, report_undefined_behavior, "a-signed-overflowed", "a signed * overflowed")
DEFINE_HANDLER(negate_overflow, report_undefined_behavior, "a-negation-overflowed", "a negation overflowed")
DEFINE_HANDLER(shift_out_of_bounds, report_undefined_behavior, "a-shift-went-out-of-range",
               "a shift went out of range")
DEFINE_HANDLER(float_cast_overflow, report_undefined_behavior, "a-float-did-not-fit-its-integer",
               "a float did not fit its integer")
DEFINE_HANDLER(type_mismatch_v1, report_undefined_behavior, "it-used-a-misaligned-pointer",
               "it used a misaligned pointer")
DEFINE_HANDLER(load_invalid_value, report_undefined_behavior, "a-bool-was-neither-nor",
               "a bool was neither 0 nor 1")
DEFINE_HANDLER(invalid_builtin, report_undefined_behavior, "it-counted-the-zero-bits-of",
               "it counted the zero bits of 0")
DEFINE_HANDLER(divrem_overflow, report_crash, "a-division-was-by-zero-or-overflowed",
               "a division was by zero or overflowed")
DEFINE_HANDLER(vla_bound_not_positive, report_crash, "an-array-s-length-was-not-positive",
               "an array's length was not positive")
DEFINE_HANDLER(builtin_unreachable, report_crash, "it-reached-unreachable-code",
               "it reached unreachable code")
