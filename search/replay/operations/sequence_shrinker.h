// Shrinks a failing sequence: first the operation count, then the proxy count, then the coordinates.
#pragma once

#include "search/replay/operations/sequence_runner.h"

/// Returns the simplest sequence found that raises an alarm in the group of `*alarm`, and stores that alarm
/// in `*alarm`. Must run in a worker. The work is bounded by a step count, not by time.
cc_sequence *cc_sequence_shrink(cc_sequence_runner *runner, const cc_rule *rule, const cc_sequence *sequence,
                                cc_alarm *alarm);
