// Replayers for the findings that one run of a case cannot reproduce. They belong to higher layers, so they
// are passed in as a table (see cc_run).
#pragma once

#include "reports/model/finding.h"
#include "search/replay/budget.h"
#include "sim/rule/rule.h"

typedef struct cc_property_search_result {
    cc_script *script;  // a counterexample, which the caller owns; or nullptr
    cc_alarm alarm;     // alarm that `script` raises
    bool is_complete;   // every reachable state was checked
    bool is_conclusive; // the search was complete, or reached its planned sample size
} cc_property_search_result;

/// Each function returns false only on an error.
typedef struct cc_replayer_table {
    /// Searches every state that is reachable after `script` for an exit, and updates `alarm`.
    bool (*trapped)(const cc_budget *budget, cc_rule *rule, const cc_level *level, const cc_script *script,
                    cc_alarm *alarm, bool *reproduced, GError **error);

    /// Searches every reachable state of `level` for one that satisfies the cc_reach `claim`.
    bool (*unreached)(const cc_budget *budget, cc_rule *rule, const cc_level *level, const char *claim,
                      bool *reproduced, GError **error);

    /// Calls cc_finding_reproduce in a process that has loaded a sanitized build of `rule`.
    bool (*sanitized)(const cc_rule *rule, cc_finding *finding, bool *reproduced, GError **error);

    /// Searches `level` for any violation of the property of `stored`.
    bool (*search_for_property)(const cc_budget *budget, cc_rule *rule, const cc_level *level,
                                const cc_alarm *stored, cc_property_search_result *result, GError **error);
} cc_replayer_table;
