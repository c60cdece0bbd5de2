// A fuzzing campaign: runs an engine on a rule, and adds a check and its findings to the results.
#pragma once

#include "fuzz/engine/engine.h"
#include "search/replay/run.h"

constexpr int32_t CC_DEFAULT_FUZZ_TIME_S = 10;

typedef struct cc_campaign_options {
    cc_engine engine;
    bool unsanitized;
    char **inputs; // files or directories of cases to add to the corpus; null-terminated, or nullptr
} cc_campaign_options;

/// Returns a name for the rule and its break that is safe to use as a file name.
[[nodiscard]] char *cc_campaign_format_name(const cc_rule *rule);

/// Stores the corpus under the results' output directory, and resumes from the corpus that is already there.
/// `run->budget.runs` counts only new cases. Returns the check, which the results own, or nullptr on error.
[[nodiscard]] cc_check *cc_fuzz(cc_run *run, cc_rule *rule, const cc_campaign_options *options,
                                GError **error);
