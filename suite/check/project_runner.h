// Runs the suites of a project: stored findings, operation sequences, scripts, exploration and fuzzing.
#pragma once

#include "search/replay/run.h"
#include "sim/import/level_reader.h"
#include "suite/check/project.h"

typedef struct cc_project_options {
    const cc_rule_options *rule; // rule options; `break_name` applies to every rule that has that break
    const cc_level_options *level;
    bool should_accept;                     // append the new findings to the project's known list
    cc_optional_double min_reached_percent; // if set, overrides each suite's minimum reached percentage
} cc_project_options;

/// Adds the project's checks and findings to `run->results`, marking the findings that its known list
/// contains. A time limit or a run count in `run->budget` overrides those of each suite.
[[nodiscard]] bool cc_check_project(cc_run *run, const cc_project *project, const cc_project_options *options,
                                    GError **error);
