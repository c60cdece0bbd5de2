// The measurements of `calibrate`, and the proposed tolerances.
#pragma once

#include "reports/model/schema.h"
#include "reports/model/values.h"
#include "sim/rule/contract.h"

/// Statistics of the overlaps of one kind on one side of the body.
typedef struct cc_overlaps {
    uint64_t count;
    int32_t deepest_px, longest_frames;
    int32_t x, y; // foot position at the deepest overlap
} cc_overlaps;

/// A saved run that ends with an example of one `calibrate` measurement.
typedef struct cc_calibration_run {
    char *name;        // a [contract] key, "resting-" and a side, or "crossing"
    bool is_tolerated; // the example is within the proposed tolerances
    char *level_path, *script_path;
    char *command; // the replay command; set by the view layer
} cc_calibration_run;

typedef struct cc_calibration_summary {
    uint64_t frames, grounded_frames;
    uint64_t sunk_frames,
        hovering_frames; // Number of grounded frames with the body inside the ground, and above the ground.
    cc_overlaps transient[CC_SIDES]; // overlaps that ended on their entry side with no change of input
    cc_overlaps resting[CC_SIDES];   // overlaps that stayed at a constant depth
    uint64_t crossings;              // number of overlaps through a wall, or deeper than half the body's size
    cc_overlaps late_grounded;       // the grounded flag stayed set for a few frames without support
    cc_tolerance proposal;
    CC_LIST(cc_calibration_run)
    runs; // one run per nonzero value of `proposal`, and per overlap that `proposal` rejects
} cc_calibration_summary;

extern const cc_schema cc_calibration_summary_schema;
