// The JSON form of a cost check's details.
#include "reports/model/cost.h"
#include "reports/model/serialize_fields.h"

// clang-format off
static const cc_schema label_schema = CC_STRUCT_SCHEMA(cc_label_cost,
    CC_FIELD(cc_label_cost, label, "label", CC_REQUIRED),
    CC_FIELD(cc_label_cost, frame_count, "frames"),
    CC_FIELD(cc_label_cost, best, "best"),
    CC_FIELD(cc_label_cost, median, "median"),
    CC_FIELD(cc_label_cost, mean, "mean"),
    CC_FIELD(cc_label_cost, p99, "p99"),
    CC_FIELD(cc_label_cost, worst, "worst"));

static const cc_schema routine_schema = CC_STRUCT_SCHEMA(cc_routine_cost,
    CC_FIELD(cc_routine_cost, name, "name", CC_REQUIRED),
    CC_FIELD(cc_routine_cost, address, "address"),
    CC_FIELD(cc_routine_cost, entry_count, "entries"),
    CC_FIELD(cc_routine_cost, cycles, "cycles"),
    CC_FIELD(cc_routine_cost, percent, "percent"));

static const cc_schema raster_schema = CC_STRUCT_SCHEMA(cc_raster_cost,
    CC_FIELD(cc_raster_cost, display, "display", CC_REQUIRED),
    CC_FIELD(cc_raster_cost, lines, "lines"),
    CC_FIELD(cc_raster_cost, percent, "percent"),
    CC_FIELD(cc_raster_cost, exceeds_frame, "exceeds_frame", CC_OMIT_ZERO));

static const cc_schema call_schema = CC_STRUCT_SCHEMA(cc_call_cost,
    CC_FIELD(cc_call_cost, name, "call", CC_REQUIRED),
    CC_FIELD(cc_call_cost, call_count, "count"),
    CC_FIELD(cc_call_cost, host_ns, "host_ns"),
    CC_FIELD(cc_call_cost, cells_read, "cells_read"),
    CC_FIELD(cc_call_cost, entries_walked, "entries_walked"),
    CC_FIELD(cc_call_cost, bounds_tests, "bounds_tests"),
    CC_FIELD(cc_call_cost, max_entries_walked, "worst"));

const cc_schema cc_cost_details_schema = CC_STRUCT_SCHEMA(cc_cost_details,
    CC_FIELD(cc_cost_details, unit, "unit"),
    CC_FIELD(cc_cost_details, best, "best"),
    CC_FIELD(cc_cost_details, worst, "worst"),
    CC_LIST_FIELD(cc_cost_details, labels, "labels", &label_schema, CC_OMIT_ZERO),
    CC_FIELD(cc_cost_details, worst_frame, "worst_frame"),
    CC_FIELD(cc_cost_details, worst_script, "worst_script"),
    CC_LIST_FIELD(cc_cost_details, routines, "routines", &routine_schema, CC_OMIT_ZERO),
    CC_LIST_FIELD(cc_cost_details, raster, "raster", &raster_schema, CC_OMIT_ZERO),
    CC_LIST_FIELD(cc_cost_details, calls, "calls", &call_schema, CC_OMIT_ZERO),
    CC_FIELD(cc_cost_details, budget, "budget"),
    CC_FIELD(cc_cost_details, host_ns, "host_ns"));
// clang-format on
