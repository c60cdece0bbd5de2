// The progress line on standard error.
#include "cli/cli.h"

#include "reports/views/format.h"

#include <sys/ioctl.h>
#include <unistd.h>

bool cc_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void cc_show_progress(const char *line) {
    static bool is_line_shown;
    if (!line && !is_line_shown)
        return;
    is_line_shown = line != nullptr;
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autofree char *printable = cc_escape_unprintable(line ? line : "");
    // Truncate by bytes: no UTF-8 character is wider in columns than in bytes, so the line cannot wrap.
    const char *end = nullptr;
    g_utf8_validate(printable, MIN((gssize)strlen(printable), size.ws_col ? size.ws_col - 1 : 79), &end);
    fprintf(stderr, "\r%.*s\033[K", (int)(end - printable), printable);
}
