// A check: the record of one search on one rule and, for most searches, one level.
#pragma once

#include "reports/model/charts.h"
#include "reports/model/heat.h"

typedef enum cc_search_kind {
    CC_SEARCH_NONE, // only in the settings of a finding that does not specify how it was found
    CC_SEARCH_REPLAY,
    CC_SEARCH_EXPLORE,
    CC_SEARCH_FUZZ,
    CC_SEARCH_PROVE,
    CC_SEARCH_MUTATE,
    CC_SEARCH_COST,
    CC_SEARCH_SHARD, // represents a shard that was assigned no work
    CC_SEARCH_STOP,  // records that the run was interrupted
    CC_SEARCH_MERGE, // records that a shard is missing from merged results
    CC_SEARCH_KIND_COUNT
} cc_search_kind;

typedef enum cc_coverage {
    CC_COVERAGE_NONE,
    CC_COVERAGE_SCRIPT,   // one given input
    CC_COVERAGE_SAMPLED,  // some of the inputs
    CC_COVERAGE_DEPTH,    // every input of up to `depth` frames
    CC_COVERAGE_COMPLETE, // every reachable state
} cc_coverage;

/// Indexed by cc_search_kind and by cc_coverage; null-terminated. The name of a NONE value is "".
extern const char *const cc_search_names[], *const cc_coverage_names[];

typedef enum cc_reason_kind {
    CC_REASON_NONE,
    // Reasons for a failed check.
    CC_REASON_OVER_BUDGET,      // a measured cost exceeds --budget
    CC_REASON_MUTANTS_SURVIVED, // a mutant has an unexpected status, or the score is below --min-score
    CC_REASON_NOT_TOLERATED,    // `calibrate` measured an overlap that no contract should allow
    // Reasons for an inconclusive check.
    CC_REASON_INTERRUPTED,      // a signal stopped the run
    CC_REASON_INCOMPLETE,       // the search stopped without a result, e.g. at a time or memory limit
    CC_REASON_NOTHING_CHECKED,  // no step ran, or there was no input to check
    CC_REASON_NOT_REPRODUCED,   // an alarm or a measurement did not reproduce in a new process
    CC_REASON_NONDETERMINISTIC, // identical runs of the rule gave different results
    CC_REASON_UNSUPPORTED,      // the rule, as loaded, does not support this check
    CC_REASON_MISSING_SHARD,
    // For a failed or an inconclusive check. The reason was read from results.json, which stores only the
    // message.
    CC_REASON_STORED,
} cc_reason_kind;

typedef struct cc_reason {
    cc_reason_kind kind;
    char *message; // explanatory clause for the user; nullptr if and only if `kind` is CC_REASON_NONE
} cc_reason;

typedef struct cc_check {
    cc_search_kind search;
    char *rule;                       // the rule's name; nullptr for a shard, stop or merge check
    char *level, *script;             // level name and script name; each may be nullptr
    char *break_name, *cpu;           // values of --break and --cpu; each may be nullptr
    cc_optional_int item_index;       // work item index, set under --shard; see cc_results
    cc_optional_properties disabled;  // properties that the user disabled
    cc_optional_properties unchecked; // enabled properties that this search could not check
    cc_string_list notes;

    // The evidence for the verdict. Set it with cc_check_set_failed and cc_check_set_inconclusive.
    cc_reason failed, inconclusive;

    cc_coverage coverage;
    cc_optional_bool is_exhaustive;
    cc_optional_int depth, states, positions, patterns, maps, runs, operations, frames;
    cc_optional_int reached_percent; // percentage of the level's standing positions that `explore` reached

    // `heat` and `plots` are drawn in the HTML report, and omitted from --json.
    cc_heat_map *heat; // heat map, or nullptr
    CC_LIST(cc_plot) plots;
    CC_LIST(cc_table) tables;

    // The details specific to `search`. At most one pointer is set; all may be nullptr.
    struct cc_replay_details *replay;
    struct cc_explore_details *explore;
    struct cc_fuzz_details *fuzz;
    struct cc_proof_details *proof;
    struct cc_mutation_details *mutation;
    struct cc_cost_details *cost;

} cc_check;

extern const cc_schema cc_check_schema;

/// Returns a new check that no cc_results owns. `rule` and `level` may be nullptr.
[[nodiscard]] cc_check *cc_check_new(cc_search_kind search, const char *rule, const char *level);
void cc_check_free(cc_check *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_check, cc_check_free)

void cc_check_add_note(cc_check *check, const char *format, ...) G_GNUC_PRINTF(2, 3);
void cc_check_add_disabled(cc_check *check, cc_properties properties);
void cc_check_add_unchecked(cc_check *check, cc_properties properties);

/// These functions set `check->failed` and `check->inconclusive` respectively, replacing any earlier reason.
void cc_check_set_failed(cc_check *check, cc_reason_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
void cc_check_set_inconclusive(cc_check *check, cc_reason_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void cc_reason_clear(cc_reason *reason);

static inline bool cc_check_has_failed(const cc_check *check) {
    return check->failed.kind != CC_REASON_NONE;
}

static inline bool cc_check_is_inconclusive(const cc_check *check) {
    return check->inconclusive.kind != CC_REASON_NONE;
}
