// The JSON form of an exploration's details.
#include "reports/model/exploration.h"
#include "reports/model/serialize_fields.h"

// clang-format off
static const cc_schema region_schema = CC_STRUCT_SCHEMA(cc_unreached_region,
    CC_FIELD(cc_unreached_region, x, "x"),
    CC_FIELD(cc_unreached_region, y, "y"),
    CC_FIELD(cc_unreached_region, w, "w"),
    CC_FIELD(cc_unreached_region, h, "h"));

const cc_schema cc_explore_details_schema = CC_STRUCT_SCHEMA(cc_explore_details,
    CC_LIST_FIELD(cc_explore_details, unreached, "unreached", &region_schema));
// clang-format on
