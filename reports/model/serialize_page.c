// The JSON form of the HTML report's data. It is only written; reports/web/data.js reads it.
#include "reports/model/page.h"
#include "reports/model/serialize_fields.h"

// clang-format off
static const cc_schema level_schema = CC_STRUCT_SCHEMA(cc_page_level,
    CC_FIELD(cc_page_level, cols, "cols"),
    CC_FIELD(cc_page_level, rows, "rows"),
    CC_FIELD(cc_page_level, tile_w, "tile_w"),
    CC_FIELD(cc_page_level, tile_h, "tile_h"),
    CC_FIELD(cc_page_level, start_x, "start_x"),
    CC_FIELD(cc_page_level, start_y, "start_y"),
    CC_LIST_FIELD(cc_page_level, glyphs, "glyphs", &cc_uint32_schema),
    CC_PACKED_FIELD(cc_page_level, pixels, "tiles"),
    CC_PACKED_FIELD(cc_page_level, cells, "cells"));

static const cc_schema finding_schema = CC_STRUCT_SCHEMA(cc_page_finding,
    CC_POINTER_FIELD(cc_page_finding, finding, CC_INLINE, &cc_finding_schema),
    CC_FIELD(cc_page_finding, subject, "subject"),
    CC_FIELD(cc_page_finding, script, "script"),
    CC_FIELD(cc_page_finding, queries, "queries"),
    CC_FIELD(cc_page_finding, level_index, "level_index"));

static const cc_schema plot_image_schema = CC_STRUCT_SCHEMA(cc_plot_image,
    CC_FIELD(cc_plot_image, script_path, "script"),
    CC_FIELD(cc_plot_image, svg, "svg"),
    CC_FIELD(cc_plot_image, error, "error"));

static const cc_schema check_schema = CC_STRUCT_SCHEMA(cc_page_check,
    CC_POINTER_FIELD(cc_page_check, check, CC_INLINE, &cc_check_schema),
    CC_FIELD(cc_page_check, subject, "subject"),
    CC_FIELD(cc_page_check, coverage_text, "coverage_text"),
    CC_FIELD(cc_page_check, section, "section", CC_OMIT_ZERO),
    CC_FIELD(cc_page_check, level_index, "level_index"),
    CC_LIST_FIELD(cc_page_check, plot_images, "plot_images", &plot_image_schema));

static const cc_schema property_schema = CC_STRUCT_SCHEMA(cc_page_property,
    CC_SCHEMA_FIELD(cc_page_property, property, "name", &cc_property_schema),
    CC_FIELD(cc_page_property, summary, "summary"));

const cc_schema cc_page_schema = CC_STRUCT_SCHEMA(cc_page,
    CC_FIELD(cc_page, version, "version"),
    CC_FIELD(cc_page, verdict, "verdict"),
    CC_FIELD(cc_page, verdict_text, "verdict_text"),
    CC_FIELD(cc_page, rule_verdicts, "by_rule"),
    CC_FIELD(cc_page, quoted_directory, "directory"),
    CC_LIST_FIELD(cc_page, properties, "properties", &property_schema),
    CC_LIST_FIELD(cc_page, findings, "findings", &finding_schema),
    CC_LIST_FIELD(cc_page, checks, "checks", &check_schema),
    CC_LIST_FIELD(cc_page, levels, "levels", &level_schema));
// clang-format on
