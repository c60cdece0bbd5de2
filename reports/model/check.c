// Builds checks.
#include "reports/model/check.h"

#include "sim/support/text.h"

const char *const cc_search_names[] = {"",     "replay", "explore", "fuzz",  "prove", "mutate",
                                       "cost", "shard",  "stop",    "merge", nullptr};
const char *const cc_coverage_names[] = {"", "script", "sampled", "depth", "complete", nullptr};

static_assert(G_N_ELEMENTS(cc_search_names) == CC_SEARCH_KIND_COUNT + 1);

cc_check *cc_check_new(cc_search_kind search, const char *rule, const char *level) {
    cc_check *check = g_new(cc_check, 1);
    *check = (cc_check){.search = search, .rule = g_strdup(rule), .level = g_strdup(level)};
    return check;
}

void cc_check_free(cc_check *check) {
    cc_value_free(&cc_check_schema, check);
}

void cc_check_add_note(cc_check *check, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cc_list_append(&check->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void cc_check_add_disabled(cc_check *check, cc_properties properties) {
    check->disabled = CC_OPTIONAL_PROPERTIES(check->disabled.value | properties);
}

void cc_check_add_unchecked(cc_check *check, cc_properties properties) {
    check->unchecked = CC_OPTIONAL_PROPERTIES(check->unchecked.value | properties);
}

G_GNUC_PRINTF(3, 0)
static void set_reason(cc_reason *reason, cc_reason_kind kind, const char *format, va_list arguments) {
    g_assert(kind != CC_REASON_NONE);
    reason->kind = kind;
    cc_replace_string(&reason->message, g_strdup_vprintf(format, arguments));
}

void cc_check_set_failed(cc_check *check, cc_reason_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_reason(&check->failed, kind, format, arguments);
    va_end(arguments);
}

void cc_check_set_inconclusive(cc_check *check, cc_reason_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_reason(&check->inconclusive, kind, format, arguments);
    va_end(arguments);
}

void cc_reason_clear(cc_reason *reason) {
    g_free(reason->message);
    *reason = (cc_reason){};
}
