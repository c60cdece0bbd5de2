// The JSON forms of `level` and `level --rule`.
#include "reports/model/level_report.h"
#include "reports/model/serialize_fields.h"

static json_t *verdict_to_json(const void *report) {
    return json_string(cc_verdict_get_name(((const cc_level_pattern_report *)report)->verdict));
}

// clang-format off
static const cc_schema summary_schema = CC_STRUCT_SCHEMA(cc_level_summary,
    CC_FIELD(cc_level_summary, name, "level"),
    CC_FIELD(cc_level_summary, format_name, "format"),
    CC_FIELD(cc_level_summary, cols, "cols"),
    CC_FIELD(cc_level_summary, rows, "rows"),
    CC_FIELD(cc_level_summary, tile_w, "tile_w"),
    CC_FIELD(cc_level_summary, tile_h, "tile_h"),
    CC_FIELD(cc_level_summary, start_x, "start.x"),
    CC_FIELD(cc_level_summary, start_y, "start.y"),
    CC_FIELD(cc_level_summary, air_cell_count, "cells.air"),
    CC_FIELD(cc_level_summary, cell_counts[0], "cells.ground"),
    CC_FIELD(cc_level_summary, cell_counts[1], "cells.wall"),
    CC_FIELD(cc_level_summary, cell_counts[2], "cells.one-way"),
    CC_FIELD(cc_level_summary, cell_counts[3], "cells.ladder"),
    CC_FIELD(cc_level_summary, cell_counts[4], "cells.hazard"),
    CC_FIELD(cc_level_summary, cell_counts[5], "cells.goal"),
    CC_FIELD(cc_level_summary, notes, "notes"),
    CC_FIELD(cc_level_summary, picture_path, "picture"));

const cc_schema cc_level_report_schema = CC_STRUCT_SCHEMA(cc_level_report,
    CC_LIST_FIELD(cc_level_report, levels, "levels", &summary_schema));

static const cc_schema matches_schema = CC_STRUCT_SCHEMA(cc_level_matches,
    CC_FIELD(cc_level_matches, name, "level"),
    CC_FIELD(cc_level_matches, matches.total_count, "mark_count"),
    CC_LIST_FIELD(cc_level_matches, matches.list, "marks", &cc_pattern_match_schema));

const cc_schema cc_level_pattern_report_schema = CC_STRUCT_SCHEMA(cc_level_pattern_report,
    CC_COMPUTED_FIELD("verdict", verdict_to_json),
    CC_LIST_FIELD(cc_level_pattern_report, levels, "levels", &matches_schema),
    CC_FIELD(cc_level_pattern_report, inconclusive_reason, "inconclusive"));
// clang-format on
