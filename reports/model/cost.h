// The results of a `cost` check. Costs are in the check's `unit`; means and percentages are rounded to 0.1.
#pragma once

#include "reports/model/schema.h"
#include "reports/model/values.h"

/// The distribution of cost over the frames that end with one body label.
typedef struct cc_label_cost {
    char *label;
    uint64_t frame_count;
    uint32_t best, median, p99, worst;
    double mean;
} cc_label_cost;

/// One routine's self time in the worst frame.
typedef struct cc_routine_cost {
    char *name;
    uint16_t address;
    uint32_t entry_count;
    int64_t cycles;
    double percent; // percentage of the worst frame's cycles
} cc_routine_cost;

/// The worst frame's duration on one display standard.
typedef struct cc_raster_cost {
    char *display;
    double lines;
    double percent;     // percentage of the display's frame time
    bool exceeds_frame; // the duration exceeds the display's frame
} cc_raster_cost;

/// The mean cost of one kind of partitioner call. The work counts are absent if the adapter has no `effort`.
typedef struct cc_call_cost {
    char *name;
    uint64_t call_count;
    double host_ns;
    cc_optional_double cells_read, entries_walked, bounds_tests;
    cc_optional_int max_entries_walked; // maximum of `entries_walked` in a single call
} cc_call_cost;

typedef struct cc_cost_details {
    char *unit;                        // cost unit; nullptr for a partitioner that counts no work
    cc_optional_int best, worst;       // minimum and maximum cost over all measured frames
    cc_optional_int budget;            // the --budget option
    cc_optional_double host_ns;        // mean host time per frame; absent if cycles were counted
    char *worst_script;                // path of a script whose last frame is the worst, or nullptr
    cc_optional_int worst_frame;       // length of `worst_script`, in frames
    CC_LIST(cc_label_cost) labels;     // sorted by label
    CC_LIST(cc_routine_cost) routines; // sorted by descending cycles
    CC_LIST(cc_raster_cost) raster;
    CC_LIST(cc_call_cost) calls;
} cc_cost_details;

extern const cc_schema cc_cost_details_schema;
