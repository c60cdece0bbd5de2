// A project file (clipcheck.ini): the suites that `check` runs and `mutate` tests against.
#pragma once

#include "fuzz/engine/engine.h"
#include "reports/model/values.h"
#include "sim/process/property.h"
#include "sim/rule/spec.h"
#include "sim/support/ini.h"

constexpr int32_t CC_DEFAULT_ACTORS = 16;

typedef enum cc_explore_mode { CC_EXPLORE_NO, CC_EXPLORE_YES, CC_EXPLORE_EXHAUSTIVE } cc_explore_mode;

/// A script and the level that it runs on.
typedef struct cc_replay_item {
    const char *script, *level;
} cc_replay_item;

/// One [suite NAME] section. Paths are relative to the current directory.
typedef struct cc_suite {
    const char *name;
    int32_t line; // line number of the section's first key
    char *rule;   // a RULE argument
    cc_properties off;
    GPtrArray *levels, *scripts, *findings, *sequences; // arrays of file paths
    GArray *replays;                                    // array of cc_replay_item
    cc_explore_mode explore;
    cc_optional_double min_reached_percent;
    int32_t explore_time_s, explore_runs; // time and run limits of `explore`; 0 unless given
    int32_t fuzz_time_s, fuzz_runs;       // time and run limits of `fuzz`, which is skipped if both are 0
    cc_engine engine;
    char *partitioner; // a RULE argument, or nullptr; if set, each script also drives `actors` proxies in it
    int32_t actors;
} cc_suite;

typedef struct cc_project {
    cc_ini *ini;
    char *known_list_path; // path of the list of known findings, or nullptr
    GPtrArray *suites;     // array of cc_suite
} cc_project;

[[nodiscard]] cc_project *cc_project_read(const char *path, GError **error);

/// Reads the project at `path` for a command that needs only its legend. Reads only the rule of each suite,
/// so that an error in a suite's files does not fail that command.
[[nodiscard]] cc_project *cc_project_read_legend(const char *path, GError **error);

void cc_project_free(cc_project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_project, cc_project_free)
