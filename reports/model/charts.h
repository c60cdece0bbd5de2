// The plots and tables that the HTML report draws for a check of any search.
#pragma once

#include "reports/model/schema.h"
#include "reports/model/values.h"

typedef enum cc_plot_style { CC_PLOT_LINES, CC_PLOT_STEPS, CC_PLOT_BOXES } cc_plot_style;

/// Plot style names, indexed by cc_plot_style; null-terminated.
extern const char *const cc_plot_style_names[];

typedef CC_LIST(double) cc_plot_row;

typedef struct cc_plot {
    char *name; // plot name, used in the file names under plots/
    char *title, *x_label, *y_label;
    cc_plot_style style;
    cc_string_list columns;    // the name of x, then the name of each series
    CC_LIST(cc_plot_row) rows; // each row has one value per column
} cc_plot;

/// A cell holds `text`, or `number` if `text` is nullptr.
typedef struct cc_table_cell {
    char *text;
    double number;
} cc_table_cell;

typedef CC_LIST(cc_table_cell) cc_table_row;

typedef struct cc_table {
    char *title;
    cc_string_list columns;
    CC_LIST(cc_table_row) rows; // each row has one cell per column
} cc_table;

extern const cc_schema cc_plot_schema, cc_table_schema;

/// Returns a plot in the steps style with one column, `x_label`. The caller adds a column for each series.
[[nodiscard]] cc_plot cc_plot_make(const char *name, const char *title, const char *x_label,
                                   const char *y_label);

/// Appends a row of `plot->columns.count` values.
void cc_plot_add_row(cc_plot *plot, const double *values);

/// Returns a table with no rows. `columns` is null-terminated.
[[nodiscard]] cc_table cc_table_make(const char *title, const char *const *columns);

/// Appends a row of `label`, followed by one of `numbers` for each remaining column.
void cc_table_add_row(cc_table *table, const char *label, const double *numbers);
