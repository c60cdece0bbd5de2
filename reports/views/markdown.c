// Formats results as Markdown. Text from the user appears only as code, so it cannot become a link or a
// mention.
#include "reports/views/markdown.h"

#include "reports/views/finding_text.h"
#include "reports/views/format.h"
#include "reports/views/terminal.h"
#include "reports/views/verdict_text.h"

#include <string.h>

// The MAX_* limits keep the Markdown text under the 65,536 characters of a GitHub comment.
constexpr uint32_t MAX_ROWS = 30;
constexpr uint32_t MAX_FULL_FINDINGS = 8;
constexpr size_t MAX_CELL_BYTES = 200;
constexpr size_t MAX_BLOCK_BYTES = 2000;
constexpr size_t MAX_CHECKS_BYTES = 12000;

static void append_code_cell(GString *out, const char *text) {
    g_autofree char *prefix = g_strndup(text, MAX_CELL_BYTES);
    g_autofree char *printable = cc_escape_unprintable(prefix);
    g_autoptr(GString) fence = g_string_new("`");
    while (strstr(printable, fence->str))
        g_string_append_c(fence, '`');
    g_autoptr(GString) code = g_string_new(printable);
    // A pipe character would terminate the table cell, and Markdown renderers differ in how it is escaped
    // inside code.
    g_string_replace(code, "|", "\u00A6", 0);
    g_string_append_printf(out, " %s %s %s |", fence->str, code->str, fence->str);
}

// Appends the lines of `text` as an indented code block, truncated to about `max_bytes`.
static void append_code_block(GString *out, const GString *text, size_t max_bytes) {
    const size_t end = out->len + max_bytes;
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line && line[1]; line++) {
        if (out->len + strlen(*line) > end) {
            g_string_append(out, "    ...\n");
            break;
        }
        g_string_append_printf(out, "    %s\n", *line);
    }
    g_string_append_c(out, '\n');
}

static void append_finding_row(GString *out, const cc_finding *finding) {
    g_autofree char *subject = cc_format_finding_subject(finding);
    g_string_append_printf(out, "| %s |", cc_property_get_name(finding->alarm.property));
    append_code_cell(out, subject);
    append_code_cell(out, finding->sentence);
    g_string_append_c(out, '\n');
}

static void append_full_finding(GString *out, const cc_finding *finding) {
    g_autoptr(GString) text = g_string_new(nullptr);
    cc_terminal_write_finding(&(cc_console){.text = text}, finding);
    g_string_append_printf(out, "#### %s\n\n", cc_property_get_name(finding->alarm.property));
    append_code_block(out, text, MAX_BLOCK_BYTES);
}

static void append_findings(GString *out, const cc_results *results, bool is_known) {
    g_autoptr(GString) details = g_string_new(nullptr);
    uint32_t row_count = 0;
    uint32_t full_count = 0;
    for (size_t i = 0; i < results->findings->len; i++) {
        const cc_finding *finding = cc_results_get_finding(results, i);
        if (finding->is_known != is_known)
            continue;
        if (++row_count == 1)
            g_string_append_printf(out,
                                   "### %s findings\n\n| Property | Where | What happened |\n|---|---|---|\n",
                                   is_known ? "Known" : "New");
        if (row_count <= MAX_ROWS)
            append_finding_row(out, finding);
        if (!is_known && full_count < MAX_FULL_FINDINGS &&
            (row_count == 1 || cc_results_is_leading_finding(results, i))) {
            append_full_finding(details, finding);
            full_count++;
        }
    }
    if (row_count > MAX_ROWS)
        g_string_append_printf(out, "\nThe report has %u more.\n", row_count - MAX_ROWS);
    if (row_count)
        g_string_append_printf(out, "\n%s", details->str);
}

char *cc_format_markdown(const cc_results *results) {
    GString *out = g_string_new(nullptr);
    g_autoptr(GString) text = g_string_new(nullptr);
    cc_console console = {.text = text};
    g_autofree char *verdict_text = cc_format_verdict(results);
    g_string_append_printf(out, "## clipcheck: %s\n\n", cc_verdict_get_name(cc_results_get_verdict(results)));
    cc_console_write_line(&console, CC_STYLE_PLAIN, "%s", verdict_text);
    append_code_block(out, text, MAX_BLOCK_BYTES);
    append_findings(out, results, false);
    append_findings(out, results, true);

    g_string_truncate(text, 0);
    for (size_t i = 0; i < results->checks->len; i++)
        cc_terminal_write_check(&console, cc_results_get_check(results, i));
    g_string_append(out, "### What was checked\n\n");
    append_code_block(out, text, MAX_CHECKS_BYTES);
    return g_string_free(out, false);
}
