// The JSON form of tile patterns, their figures, their matches and the cached catalog.
#include "reports/model/pattern.h"
#include "reports/model/serialize_fields.h"

static bool is_in_range(int32_t value, int32_t min) {
    return value >= min && value <= CC_MAX_PATTERN_OFFSET;
}

static bool validate_pattern(const void *value, GError **error) {
    const cc_pattern *pattern = value;
    for (int32_t side = 0; side < CC_SIDES; side++)
        if (!is_in_range(pattern->edge_distances[side], CC_ANY_EDGE_DISTANCE))
            return cc_fail(error, "edge distance %d is not from %d to %d", pattern->edge_distances[side],
                           CC_ANY_EDGE_DISTANCE, CC_MAX_PATTERN_OFFSET);
    CC_FOR_EACH (cell, &pattern->cells)
        if (!is_in_range(cell->col, -CC_MAX_PATTERN_OFFSET) ||
            !is_in_range(cell->row, -CC_MAX_PATTERN_OFFSET))
            return cc_fail(error, "cell (%d, %d) is more than %d cells from the foot", cell->col, cell->row,
                           CC_MAX_PATTERN_OFFSET);
    return true;
}

// Has the layout of cc_pattern.edge_distances.
typedef struct edge_distances {
    int32_t by_side[CC_SIDES];
} edge_distances;

// clang-format off
static const cc_schema edge_distances_schema = CC_TUPLE_SCHEMA(edge_distances,
    CC_FIELD(edge_distances, by_side[CC_SIDE_LEFT], "left"),
    CC_FIELD(edge_distances, by_side[CC_SIDE_RIGHT], "right"),
    CC_FIELD(edge_distances, by_side[CC_SIDE_TOP], "top"),
    CC_FIELD(edge_distances, by_side[CC_SIDE_BOTTOM], "bottom"));

static const cc_schema cell_schema = CC_TUPLE_SCHEMA(cc_pattern_cell,
    CC_FIELD(cc_pattern_cell, col, "col"),
    CC_FIELD(cc_pattern_cell, row, "row"),
    CC_FIELD(cc_pattern_cell, glyphs, "glyphs", CC_REQUIRED));

const cc_schema cc_pattern_schema = {
    .validate = validate_pattern,
    CC_STRUCT_FIELDS(cc_pattern,
        CC_SCHEMA_FIELD(cc_pattern, edge_distances, "edges", &edge_distances_schema),
        CC_LIST_FIELD(cc_pattern, cells, "cells", &cell_schema)),
};

const cc_schema cc_fault_patterns_schema = CC_STRUCT_SCHEMA(cc_fault_patterns,
    CC_SCHEMA_FIELD(cc_fault_patterns, property, "property", &cc_property_schema),
    CC_FIELD(cc_fault_patterns, signature, "signature"),
    CC_LIST_FIELD(cc_fault_patterns, patterns, "patterns", &cc_pattern_schema));

const cc_schema cc_pattern_catalog_schema = CC_STRUCT_SCHEMA(cc_pattern_catalog,
    CC_FIELD(cc_pattern_catalog, cols, "cols"),
    CC_FIELD(cc_pattern_catalog, rows, "rows"),
    CC_FIELD(cc_pattern_catalog, step_count, "steps"),
    CC_FIELD(cc_pattern_catalog, tile_w, "tile_w"),
    CC_FIELD(cc_pattern_catalog, tile_h, "tile_h"),
    CC_FIELD(cc_pattern_catalog, glyphs, "glyphs", CC_REQUIRED),
    CC_FIELD(cc_pattern_catalog, legend, "legend"),
    CC_FIELD(cc_pattern_catalog, is_framed, "framed"),
    CC_LIST_FIELD(cc_pattern_catalog, faults, "faults", &cc_fault_patterns_schema),
    CC_FIELD(cc_pattern_catalog, incomplete_reason, "incomplete_reason"));

const cc_schema cc_pattern_match_schema = CC_STRUCT_SCHEMA(cc_pattern_match,
    CC_FIELD(cc_pattern_match, col, "col"),
    CC_FIELD(cc_pattern_match, row, "row"),
    CC_SCHEMA_FIELD(cc_pattern_match, property, "property", &cc_property_schema),
    CC_FIELD(cc_pattern_match, signature, "signature"));

static const cc_schema position_schema = CC_TUPLE_SCHEMA(struct cc_figure_position,
    CC_FIELD(struct cc_figure_position, col, "col"),
    CC_FIELD(struct cc_figure_position, row, "row"));

const cc_schema cc_pattern_figure_schema = CC_STRUCT_SCHEMA(cc_pattern_figure,
    CC_FIELD(cc_pattern_figure, title, "title", CC_REQUIRED),
    CC_LIST_FIELD(cc_pattern_figure, rows, "rows", &cc_string_list_schema),
    CC_SCHEMA_FIELD(cc_pattern_figure, foot, "foot", &position_schema));
// clang-format on
