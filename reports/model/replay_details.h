// The check details that are specific to the replay of a partitioner.
#pragma once

#include "reports/model/schema.h"
#include "reports/model/values.h"

/// Every member is absent in a mover's replay.
typedef struct cc_replay_details {
    cc_optional_int actors; // actor count; set only if actors generated the sequence
    cc_optional_int queries, pair_lists, pool_checks; // the number checked of each kind
    cc_optional_int overlaps;                         // number of overlaps that the linear scan found
    cc_optional_int extra_results;                    // number of the rule's results that do not overlap
} cc_replay_details;

extern const cc_schema cc_replay_details_schema;
