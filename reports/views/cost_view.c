// Formats a cost check's summary line and tables for the terminal.
#include "reports/views/cost_view.h"

#include "reports/model/cost.h"
#include "reports/views/format.h"

#include <math.h>
#include <string.h>

constexpr size_t MAX_COLUMNS = 12;
constexpr size_t MAX_ROWS = 12;

void cc_cost_append_counts(GString *out, const cc_check *check) {
    const cc_cost_details *cost = check->cost;
    if (cost && cost->worst.is_set) {
        cc_append_count(g_string_append(out, "best "), cost->best.value, nullptr);
        cc_append_count(g_string_append(out, ", worst "), cost->worst.value, nullptr);
        g_string_append_printf(out, " %s", cost->unit ? cost->unit : "");
    }
    if (cost && cost->host_ns.is_set)
        g_string_append_printf(out, "%s%.1f host ns a frame", out->len ? "; " : "", cost->host_ns.value);
}

// A table that was read from a file may have short rows, whose missing cells are blank.
static cc_table_cell get_cell(const cc_table *table, size_t row, size_t column) {
    const cc_table_row *cells = &table->rows.items[row];
    return column < cells->count ? cells->items[column] : (cc_table_cell){.text = (char *)""};
}

static bool is_integer_column(const cc_table *table, size_t column) {
    for (size_t row = 0; row < table->rows.count; row++) {
        const double number = get_cell(table, row, column).number;
        if (number != trunc(number) || fabs(number) > 0x1p53)
            return false;
    }
    return true;
}

static char *format_cell(cc_table_cell cell, bool is_integer) {
    if (cell.text)
        return cc_escape_unprintable(cell.text);
    if (!is_integer)
        return g_strdup_printf("%.1f", cell.number);
    GString *text = g_string_new(nullptr);
    cc_append_count(text, (int64_t)cell.number, nullptr);
    return g_string_free(text, false);
}

// Writes `table` with the first column aligned left and the remaining columns aligned right.
static void write_table(cc_console *console, const cc_table *table) {
    const size_t row_count = MIN(table->rows.count, MAX_ROWS);
    const size_t column_count = MIN(table->columns.count, MAX_COLUMNS);
    char *texts[1 + MAX_ROWS][MAX_COLUMNS]; // the heading, and then the rows
    int widths[MAX_COLUMNS] = {};
    for (size_t column = 0; column < column_count; column++) {
        const bool is_integer = is_integer_column(table, column);
        texts[0][column] = cc_escape_unprintable(table->columns.items[column]);
        for (size_t row = 0; row < row_count; row++)
            texts[1 + row][column] = format_cell(get_cell(table, row, column), is_integer);
        for (size_t line = 0; line <= row_count; line++)
            widths[column] = MAX(widths[column], (int)strlen(texts[line][column]));
    }
    cc_console_end_line(console);
    cc_console_write_line(console, CC_STYLE_BOLD, "  %s", table->title ? table->title : "");
    for (size_t line = 0; line <= row_count; line++) {
        for (size_t column = 0; column < column_count; column++) {
            cc_console_write(console, line ? CC_STYLE_PLAIN : CC_STYLE_DIM, "  %*s",
                             column ? widths[column] : -widths[0], texts[line][column]);
            g_free(texts[line][column]);
        }
        cc_console_end_line(console);
    }
    if (table->rows.count > MAX_ROWS)
        cc_console_write_line(console, CC_STYLE_DIM, "  and %zu more in the report",
                              table->rows.count - MAX_ROWS);
}

void cc_cost_write_section(cc_console *console, const cc_check *check) {
    CC_FOR_EACH (table, &check->tables)
        write_table(console, table);
    if (!check->cost || !check->cost->worst_script)
        return;
    cc_console_end_line(console);
    cc_console_write_line(console, CC_STYLE_PLAIN, "  The worst is frame %jd, the last of %s",
                          (intmax_t)check->cost->worst_frame.value, check->cost->worst_script);
}
