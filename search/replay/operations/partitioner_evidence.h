// Collects the evidence of a partitioner's finding: its last operations, the boxes and the pool counts.
#pragma once

#include "reports/model/finding.h"
#include "search/replay/operations/sequence_runner.h"

/// Sets the evidence of `finding`, whose alarm was raised by the last operation of `sequence`.
[[nodiscard]] bool cc_collect_partitioner_evidence(cc_rule *rule, const cc_sequence *sequence,
                                                   const cc_failing_proxies *failing, cc_finding *finding,
                                                   GError **error);
