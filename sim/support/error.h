// Errors for the user: a GError whose message names the file, the line, the cause and the fix.
#pragma once

#include <glib.h>

#include <stdint.h>

#define CC_ERROR g_quark_from_static_string("clipcheck")

typedef enum cc_error_code {
    CC_ERROR_INPUT,       // bad usage or input, or a missing tool
    CC_ERROR_WORKER_DIED, // a worker process terminated abnormally
} cc_error_code;

/// Sets `error` and returns false.
bool cc_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/// cc_fail with the prefix "FILE:LINE: ".
bool cc_fail_at(GError **error, const char *file, int32_t line, const char *format, ...) G_GNUC_PRINTF(4, 5);
