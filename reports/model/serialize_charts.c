// The JSON form of plots and tables.
#include "reports/model/charts.h"
#include "reports/model/serialize_fields.h"

#include <math.h>

/// Integral values are written without a fraction.
static json_t *number_to_json(const void *value) {
    const double number = *(const double *)value;
    return fabs(number) < 0x1p53 && number == (double)(json_int_t)number ? json_integer((json_int_t)number)
                                                                         : json_real(number);
}

static json_t *cell_to_json(const void *value) {
    const cc_table_cell *cell = value;
    return cell->text ? cc_json_new_string(cell->text) : number_to_json(&cell->number);
}

static bool cell_from_json(const json_t *json, void *value, GError **error) {
    *(cc_table_cell *)value = (cc_table_cell){g_strdup(json_string_value(json)), json_number_value(json)};
    return json_is_string(json) || json_is_number(json) || cc_fail(error, "expected a string or a number");
}

static bool check_row_width(size_t width, const cc_string_list *columns, GError **error) {
    return width == columns->count ||
           cc_fail(error, "a row has %zu values for %zu columns", width, columns->count);
}

static bool validate_plot(const void *value, GError **error) {
    const cc_plot *plot = value;
    CC_FOR_EACH (row, &plot->rows)
        if (!check_row_width(row->count, &plot->columns, error))
            return false;
    return true;
}

static bool validate_table(const void *value, GError **error) {
    const cc_table *table = value;
    CC_FOR_EACH (row, &table->rows)
        if (!check_row_width(row->count, &table->columns, error))
            return false;
    return true;
}

static const cc_schema number_schema = {
    .kind = CC_KIND_REAL, .size = sizeof(double), .to_json = number_to_json};
static const cc_schema plot_row_schema = CC_LIST_SCHEMA(cc_plot_row, &number_schema);

const cc_schema cc_plot_schema = {
    .validate = validate_plot,
    CC_STRUCT_FIELDS(cc_plot,
        CC_FIELD(cc_plot, name, "name", CC_REQUIRED),
        CC_FIELD(cc_plot, title, "title", CC_REQUIRED),
        CC_FIELD(cc_plot, x_label, "x_label", CC_REQUIRED),
        CC_FIELD(cc_plot, y_label, "y_label", CC_REQUIRED),
        CC_ENUM_FIELD(cc_plot, style, "style", cc_plot_style_names),
        CC_FIELD(cc_plot, columns, "columns"),
        CC_LIST_FIELD(cc_plot, rows, "rows", &plot_row_schema)),
};

static const cc_schema cell_schema = {
    .to_json = cell_to_json,
    .from_json = cell_from_json,
    CC_STRUCT_FIELDS(cc_table_cell,
        CC_FIELD(cc_table_cell, text, "text")),
};
static const cc_schema table_row_schema = CC_LIST_SCHEMA(cc_table_row, &cell_schema);

const cc_schema cc_table_schema = {
    .validate = validate_table,
    CC_STRUCT_FIELDS(cc_table,
        CC_FIELD(cc_table, title, "title", CC_REQUIRED),
        CC_FIELD(cc_table, columns, "columns"),
        CC_LIST_FIELD(cc_table, rows, "rows", &table_row_schema)),
};
