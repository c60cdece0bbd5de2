// The JSON form of a calibration.
#include "reports/model/calibration.h"
#include "reports/model/serialize_fields.h"

// Has the layout of cc_calibration_summary.transient and .resting.
typedef struct overlaps_by_side {
    cc_overlaps sides[CC_SIDES];
} overlaps_by_side;

// clang-format off
static const cc_schema overlap_fields_schema = CC_STRUCT_SCHEMA(cc_overlaps,
    CC_FIELD(cc_overlaps, count, "count"),
    CC_FIELD(cc_overlaps, deepest_px, "deepest_px"),
    CC_FIELD(cc_overlaps, longest_frames, "longest_frames"),
    CC_FIELD(cc_overlaps, x, "x"),
    CC_FIELD(cc_overlaps, y, "y"));

// A side with no overlap has no key.
static json_t *overlaps_to_json(const void *overlaps) {
    return ((const cc_overlaps *)overlaps)->count ? cc_value_to_json(&overlap_fields_schema, overlaps) : nullptr;
}

static const cc_schema overlaps_schema = {
    CC_STRUCT_FIELDS(cc_overlaps,
        {.key = CC_INLINE, .schema = &overlap_fields_schema}),
    .to_json = overlaps_to_json};

static const cc_schema overlaps_by_side_schema = CC_STRUCT_SCHEMA(overlaps_by_side,
    CC_SCHEMA_FIELD(overlaps_by_side, sides[CC_SIDE_LEFT], "left", &overlaps_schema, CC_MAY_BE_MISSING),
    CC_SCHEMA_FIELD(overlaps_by_side, sides[CC_SIDE_RIGHT], "right", &overlaps_schema, CC_MAY_BE_MISSING),
    CC_SCHEMA_FIELD(overlaps_by_side, sides[CC_SIDE_TOP], "top", &overlaps_schema, CC_MAY_BE_MISSING),
    CC_SCHEMA_FIELD(overlaps_by_side, sides[CC_SIDE_BOTTOM], "bottom", &overlaps_schema, CC_MAY_BE_MISSING));

// The keys are those of a rule's [contract] section.
static const cc_schema proposal_schema = CC_STRUCT_SCHEMA(cc_tolerance,
    CC_FIELD(cc_tolerance, left_px, "overlap-left"),
    CC_FIELD(cc_tolerance, right_px, "overlap-right"),
    CC_FIELD(cc_tolerance, top_px, "overlap-top"),
    CC_FIELD(cc_tolerance, bottom_px, "overlap-bottom"),
    CC_FIELD(cc_tolerance, frames, "overlap-frames"),
    CC_FIELD(cc_tolerance, grounded_frames, "grounded-frames"),
    CC_FIELD(cc_tolerance, gap_px, "gap_px", CC_TRANSIENT));

static const cc_schema run_schema = CC_STRUCT_SCHEMA(cc_calibration_run,
    CC_FIELD(cc_calibration_run, name, "name", CC_REQUIRED),
    CC_FIELD(cc_calibration_run, is_tolerated, "tolerated"),
    CC_FIELD(cc_calibration_run, level_path, "level", CC_REQUIRED),
    CC_FIELD(cc_calibration_run, script_path, "script", CC_REQUIRED),
    CC_FIELD(cc_calibration_run, command, "command"));

const cc_schema cc_calibration_summary_schema = CC_STRUCT_SCHEMA(cc_calibration_summary,
    CC_SCHEMA_FIELD(cc_calibration_summary, proposal, "contract", &proposal_schema),
    CC_SCHEMA_FIELD(cc_calibration_summary, transient, "passing", &overlaps_by_side_schema),
    CC_SCHEMA_FIELD(cc_calibration_summary, resting, "resting", &overlaps_by_side_schema),
    CC_FIELD(cc_calibration_summary, crossings, "crossings"),
    CC_LIST_FIELD(cc_calibration_summary, runs, "examples", &run_schema, CC_OMIT_ZERO),
    CC_FIELD(cc_calibration_summary, frames, "sampled_frames", CC_TRANSIENT),
    CC_FIELD(cc_calibration_summary, grounded_frames, "grounded_frames", CC_TRANSIENT),
    CC_FIELD(cc_calibration_summary, sunk_frames, "sunk_frames", CC_TRANSIENT),
    CC_FIELD(cc_calibration_summary, hovering_frames, "hovering_frames", CC_TRANSIENT),
    CC_SCHEMA_FIELD(cc_calibration_summary, late_grounded, "late_grounded", &overlaps_schema, CC_TRANSIENT));
// clang-format on
