// Errors for the user.
#include "sim/support/error.h"

bool cc_fail(GError **error, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(CC_ERROR, CC_ERROR_INPUT, format, args));
    va_end(args);
    return false;
}

bool cc_fail_at(GError **error, const char *file, int32_t line, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *cause = g_strdup_vprintf(format, args);
    va_end(args);
    return cc_fail(error, "%s:%d: %s", file, line, cause);
}
