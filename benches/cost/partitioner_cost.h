// `cost` for a partitioner: work counts and host time for each kind of call.
#pragma once

#include "search/replay/operations/sequence.h"
#include "search/replay/run.h"

/// Adds a cost check for `sequence`, and sets the headline. A frame ends at each `pairs` or `check`
/// operation, and at the end of the sequence.
[[nodiscard]] bool cc_measure_sequence_cost(cc_run *run, cc_rule *rule, const cc_sequence *sequence,
                                            const char *name, GError **error);
