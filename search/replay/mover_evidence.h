// Collects the evidence of a mover's finding: its last frames, and the marks that the views draw on them.
#pragma once

#include "reports/model/finding.h"
#include "sim/rule/rule.h"

/// Runs `script` up to the frame of the alarm in a new worker, and sets the evidence of `finding`.
[[nodiscard]] bool cc_collect_mover_evidence(cc_rule *rule, const cc_level *level, const cc_script *script,
                                             cc_finding *finding, GError **error);

/// Sets the evidence of a `finding` that has no script: one frame, which shows `box` as the body.
void cc_set_box_evidence(const cc_rule *rule, cc_rect box, cc_finding *finding);
