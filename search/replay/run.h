// The context that every search receives: its budget, and the accumulated results.
#pragma once

#include "reports/model/results.h"
#include "search/replay/replayers.h"

typedef struct cc_run {
    cc_budget budget;
    cc_results *results;
    const cc_replayer_table *replayers;      // if nullptr, a finding that needs a replayer is an error
    void (*show_progress)(const char *line); // progress callback; nullptr if progress is not displayed
} cc_run;

/// Replaces the progress line. Must not be called in a worker.
void cc_run_show_progress(const cc_run *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

/// Adds a check of `rule` to the results, with its disabled and unchecked properties. `level` may be nullptr.
cc_check *cc_run_add_check(cc_run *run, cc_search_kind search, const cc_rule *rule, const cc_level *level);

/// Adds to `check` the properties that cannot be checked with the adapter of `rule`, so that every search
/// reports the same list. Call after the search, whose runs may show that the adapter reports a flag.
void cc_check_add_uncheckable(cc_check *check, const cc_rule *rule);

/// Adds to `check` any warning that running `rule` has produced, and calls cc_check_add_uncheckable.
void cc_run_end_check(cc_check *check, const cc_rule *rule);

/// Returns a finding for `alarm`, with the settings that reopen `rule`. The caller must add its case.
[[nodiscard]] cc_finding *cc_run_new_finding(const cc_check *check, const cc_rule *rule,
                                             const cc_alarm *alarm);
