// The JSON form of `replay --inspect`.
#include "reports/model/inspection.h"
#include "reports/model/serialize_fields.h"

static const char *const border_names[] = {[CC_BORDER_NONE] = "none",
                                           [CC_BORDER_SOLID] = "solid",
                                           [CC_BORDER_SPECIAL] = "special",
                                           [CC_BORDER_SLOPE] = "slope",
                                           nullptr};

// clang-format off
static const cc_schema cell_schema = CC_STRUCT_SCHEMA(cc_inspected_cell,
    CC_FIELD(cc_inspected_cell, col, "col"),
    CC_FIELD(cc_inspected_cell, row, "row"),
    CC_ENUM_FIELD(cc_inspected_cell, view.border, "border", border_names),
    CC_FIELD(cc_inspected_cell, view.text, "text"),
    CC_FIELD(cc_inspected_cell, holds_body, "body"));
// clang-format on

static json_t *cells_to_json(const void *value) {
    const cc_inspection *inspection = value;
    json_t *cells = json_array();
    for (int32_t row = inspection->range.top; row < inspection->range.bottom; row++)
        for (int32_t col = inspection->range.left; col < inspection->range.right; col++)
            json_array_append_new(
                cells, cc_value_to_json(&cell_schema, cc_inspection_get_cell(inspection, col, row)));
    return cells;
}

// clang-format off
const cc_schema cc_inspection_schema = CC_STRUCT_SCHEMA(cc_inspection,
    CC_FIELD(cc_inspection, frame, "frame"),
    CC_FIELD(cc_inspection, x, "x"),
    CC_FIELD(cc_inspection, y, "y"),
    CC_FIELD(cc_inspection, label, "state"),
    CC_COMPUTED_FIELD("tiles", cells_to_json));
// clang-format on
