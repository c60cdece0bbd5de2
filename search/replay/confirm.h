// Confirms a finding by replaying its stored text in a new process. Only confirmed findings are reported.
#pragma once

#include "search/replay/run.h"
#include "search/replay/script_case.h"

/// Replays `finding` on `rule` and sets `*reproduced`. If `*reproduced` is true, the alarm and evidence of
/// `finding` are replaced with those of this replay. Uses only the budget and the replayers of `run`.
[[nodiscard]] bool cc_finding_reproduce(const cc_run *run, cc_rule *rule, cc_finding *finding,
                                        bool *reproduced, GError **error);

/// If the deadline has passed, notes once in `check` that shrinking and confirmation were stopped early.
void cc_check_note_deadline(cc_check *check);

/// Returns whether there is no time to confirm `alarm`, and calls cc_check_note_deadline.
/// An alarm is skipped only if the results already fail on its property, so the verdict does not change.
bool cc_should_skip_confirmation(const cc_run *run, cc_check *check, const cc_alarm *alarm);

/// Takes ownership of `finding`, and adds it to the results of `run` if it reproduces. Otherwise marks
/// `check` as inconclusive.
[[nodiscard]] bool cc_confirm_finding(cc_run *run, cc_check *check, cc_rule *rule, cc_finding *finding,
                                      GError **error);

/// Builds the finding for an `alarm` that `script` raised on `level`, and calls cc_confirm_finding.
[[nodiscard]] bool cc_confirm_script_alarm(cc_run *run, cc_check *check, cc_rule *rule, const cc_level *level,
                                           const cc_script *script, const cc_alarm *alarm, bool is_secondary,
                                           GError **error);
