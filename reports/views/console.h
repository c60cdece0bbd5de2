// A buffer of styled terminal output. All text is escaped, so it cannot move the cursor or insert a line
// break.
#pragma once

#include "sim/support/error.h"

typedef enum cc_text_style : uint8_t {
    CC_STYLE_PLAIN,
    CC_STYLE_BOLD,
    CC_STYLE_DIM,
    CC_STYLE_ERROR,
    CC_STYLE_SUCCESS,
    CC_STYLE_WARNING
} cc_text_style;

typedef struct cc_console {
    GString *text;
    bool use_color;
} cc_console;

/// Appends formatted text in `style`. Every control character is escaped, newlines included.
void cc_console_write(cc_console *console, cc_text_style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/// Removes trailing spaces and appends a newline.
void cc_console_end_line(cc_console *console);

/// Calls cc_console_write and then cc_console_end_line.
#define cc_console_write_line(console, ...)                                                                  \
    (cc_console_write(console, __VA_ARGS__), cc_console_end_line(console))
