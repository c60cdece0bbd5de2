// The replay search: runs one script, one sequence or one stored finding as a check.
#pragma once

#include "search/replay/outcome.h"
#include "search/replay/run.h"

/// Runs all of `script`. For each violated property, the finding with the largest error is the primary one.
/// The check is inconclusive if a script without expectations ends immediately, or if no input moves the
/// body.
[[nodiscard]] bool cc_replay_script(cc_run *run, cc_rule *rule, const cc_level *level,
                                    const cc_script *script, const char *script_name, GError **error);

/// Reads the operation sequence at `path` and runs it.
[[nodiscard]] bool cc_replay_sequence_file(cc_run *run, cc_rule *rule, const char *path, GError **error);

/// Takes ownership of `finding`, which was read from a file, and reports it if it reproduces. Otherwise
/// reports any other violation that its case causes.
/// Sets `*has_passed` if there was nothing to report.
[[nodiscard]] bool cc_replay_stored_case(cc_run *run, cc_rule *rule, cc_finding *finding, bool *has_passed,
                                         GError **error);

/// Marks `check` as inconclusive if the deadline stopped the run that produced `outcome`.
void cc_check_record_timeout(cc_check *check, const cc_case_outcome *outcome);
