// Builds plots and tables.
#include "reports/model/charts.h"

const char *const cc_plot_style_names[] = {"lines", "steps", "boxes", nullptr};

cc_plot cc_plot_make(const char *name, const char *title, const char *x_label, const char *y_label) {
    cc_plot plot = {.name = g_strdup(name),
                    .title = g_strdup(title),
                    .x_label = g_strdup(x_label),
                    .y_label = g_strdup(y_label),
                    .style = CC_PLOT_STEPS};
    cc_string_list_add(&plot.columns, x_label);
    return plot;
}

void cc_plot_add_row(cc_plot *plot, const double *values) {
    cc_plot_row row = {};
    cc_list_assign(&row, values, plot->columns.count);
    cc_list_append(&plot->rows, row);
}

cc_table cc_table_make(const char *title, const char *const *columns) {
    cc_table table = {.title = g_strdup(title)};
    for (const char *const *column = columns; *column; column++)
        cc_string_list_add(&table.columns, *column);
    return table;
}

void cc_table_add_row(cc_table *table, const char *label, const double *numbers) {
    cc_table_row row = {};
    cc_list_append(&row, (cc_table_cell){.text = g_strdup(label)});
    for (size_t i = 1; i < table->columns.count; i++)
        cc_list_append(&row, (cc_table_cell){.number = numbers[i - 1]});
    cc_list_append(&table->rows, row);
}
