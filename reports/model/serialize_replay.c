// The JSON form of a replay check's details.
#include "reports/model/replay_details.h"
#include "reports/model/serialize_fields.h"

const cc_schema cc_replay_details_schema = CC_STRUCT_SCHEMA(cc_replay_details,
    CC_FIELD(cc_replay_details, actors, "actors"),
    CC_FIELD(cc_replay_details, queries, "queries"),
    CC_FIELD(cc_replay_details, pair_lists, "pair_lists"),
    CC_FIELD(cc_replay_details, pool_checks, "pool_checks"),
    CC_FIELD(cc_replay_details, overlaps, "overlaps"),
    CC_FIELD(cc_replay_details, extra_results, "extra_results"));
