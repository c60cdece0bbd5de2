// A test case of any kind, and the interface that each kind implements. case_types.h has the table.
#pragma once

#include "oracles/pose.h"
#include "oracles/query_oracle.h"
#include "reports/model/finding.h"
#include "search/replay/operations/sequence_runner.h"

/// A case that was parsed or shrunk owns its members. A case that is built on the stack borrows its members.
typedef struct cc_test_case {
    cc_case_kind kind;
    const cc_level *level;       // for a script or queries
    const cc_script *script;     // for a script
    const cc_body_rect *body;    // for a script; optional and never owned. See cc_script_shrink_job
    const cc_sequence *sequence; // for operations
    const cc_query *queries;     // for queries
    uint32_t query_count;
} cc_test_case;

[[nodiscard]] cc_test_case *cc_test_case_new(cc_case_kind kind);
void cc_test_case_free(cc_test_case *test_case);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_test_case, cc_test_case_free)

/// The outcome of any kind of case. `common` is always valid, because every member starts with it.
typedef union cc_case_result {
    cc_case_outcome common;
    cc_sequence_outcome sequence;
} cc_case_result;

static_assert(offsetof(cc_sequence_outcome, common) == 0);

typedef struct cc_case_run_options {
    bool checks_determinism; // if false, a case type may skip the second run that checks `nondeterministic`
    bool stops_at_deadline;  // false for a confirmation, which must reach the failing step
} cc_case_run_options;

typedef struct cc_case_type {
    /// Fills the empty `test_case` from the sections of `finding`, and validates it against `rule`.
    bool (*parse)(const cc_finding *finding, const cc_rule *rule, cc_test_case *test_case, GError **error);

    /// Stores `test_case` in the sections of `finding`, up to the step of the finding's alarm.
    void (*format)(const cc_test_case *test_case, const cc_rule *rule, cc_finding *finding);

    /// Runs `test_case` in a new worker.
    bool (*run)(const cc_test_case *test_case, cc_rule *rule, cc_case_run_options options,
                cc_case_result *result, GError **error);

    /// Fills the empty `shrunk` with the simplest case found that raises an alarm in the group of `alarm`.
    /// May replace `*alarm` with that alarm. Must run in a worker.
    bool (*shrink)(const cc_test_case *test_case, cc_rule *rule, cc_alarm *alarm, cc_test_case *shrunk,
                   GError **error);

    /// Returns the alarm of `outcome` that counts as a reproduction of `stored`, or nullptr.
    const cc_alarm *(*find_alarm)(const cc_case_outcome *outcome, const cc_alarm *stored);

    /// Sets the evidence of `finding`, whose alarm was reproduced by the run that produced `result`.
    bool (*collect_evidence)(const cc_test_case *test_case, cc_rule *rule, const cc_case_result *result,
                             cc_finding *finding, GError **error);

    /// Adds the counts and notes of a run to a replay `check`. May be nullptr.
    void (*summarize)(const cc_test_case *test_case, const cc_case_result *result, cc_check *check);
} cc_case_type;

/// Parses the [level] section of `finding`, and checks that the contract of `rule` accepts the level.
[[nodiscard]] cc_level *cc_finding_parse_level(const cc_finding *finding, const cc_rule *rule,
                                               GError **error);
