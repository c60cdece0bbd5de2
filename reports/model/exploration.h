// The check details that are specific to `explore`.
#pragma once

#include "reports/model/schema.h"
#include "reports/model/values.h"

/// A rectangle of foot positions, in pixels.
typedef struct cc_unreached_region {
    int32_t x, y, w, h;
} cc_unreached_region;

/// Present only if the archive search ran to the end of its budget.
typedef struct cc_explore_details {
    CC_LIST(cc_unreached_region) unreached; // regions that appear reachable, largest first
} cc_explore_details;

extern const cc_schema cc_explore_details_schema;
