// The text that describes a finding in every view: its subject, its sentence and its replay command.
#pragma once

#include "reports/model/results.h"

/// Returns the rule, its options and the level: "c64-slope --break snap-zero on hills.map".
/// Any argument may be nullptr.
[[nodiscard]] char *cc_format_subject(const char *rule, const char *break_name, const char *cpu,
                                      const char *level);
[[nodiscard]] char *cc_format_finding_subject(const cc_finding *finding);

/// Returns a sentence such as "On frame 25 the foot sank 1 px into solid ground at (63, 169), after
/// down+fire."
[[nodiscard]] char *cc_format_finding_sentence(const cc_finding *finding);

/// Returns the sentence of cc_format_finding_sentence, without the last input, for an `alarm` that has no
/// finding.
[[nodiscard]] char *cc_format_alarm_sentence(const cc_alarm *alarm, cc_case_kind case_kind);

/// Sets the `sentence` and the `command` of each finding in `results`. Must be called before the views and
/// the serializer, which read those members.
void cc_results_describe_findings(cc_results *results);
