// The complete replayer table.
#include "suite/check/all_replayers.h"

#include "fuzz/engine/sanitizer_replay.h"
#include "search/explore/claims.h"
#include "search/explore/explore.h"
#include "search/explore/property_search.h"

const cc_replayer_table cc_all_replayers = {
    .trapped = cc_reproduce_trapped,
    .unreached = cc_reproduce_unreached,
    .sanitized = cc_reproduce_with_sanitizers,
    .search_for_property = cc_search_for_property,
};
