// Appends escaped text to a terminal buffer, with ANSI color sequences if they are enabled.
#include "reports/views/console.h"

#include "reports/views/format.h"

void cc_console_write(cc_console *console, cc_text_style style, const char *format, ...) {
    static const char *const sgr_codes[] = {[CC_STYLE_BOLD] = "1",
                                            [CC_STYLE_DIM] = "2",
                                            [CC_STYLE_ERROR] = "1;31",
                                            [CC_STYLE_SUCCESS] = "1;32",
                                            [CC_STYLE_WARNING] = "33"};
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *printable = cc_escape_unprintable(text);
    if (console->use_color && style != CC_STYLE_PLAIN)
        g_string_append_printf(console->text, "\033[%sm%s\033[0m", sgr_codes[style], printable);
    else
        g_string_append(console->text, printable);
}

void cc_console_end_line(cc_console *console) {
    GString *text = console->text;
    while (text->len && text->str[text->len - 1] == ' ')
        g_string_truncate(text, text->len - 1);
    g_string_append_c(text, '\n');
}
