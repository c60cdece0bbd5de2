// The results of one command: its checks and its findings. Every view is generated from this struct.
#pragma once

#include "reports/model/known_list.h"
#include "reports/model/verdict.h"

#define CC_RESULTS_FILE "results.json"

/// The command's own totals, which --json prints at its top level. Each command sets only its own members.
typedef struct cc_headline {
    cc_optional_bool is_exhaustive;    // set by `explore` and `cost`
    cc_optional_int states, positions; // state and position counts; set by `explore`
    cc_optional_int reached_percent;   // minimum percentage over the levels; set by `explore`
    char *engine;                      // engine name; set by `fuzz`, as are the counts below
    cc_optional_int runs, maps, declined, frames, operations, corpus;
    cc_optional_int best, worst; // frame costs; set by `cost`; `prove` sets `worst` for a binary
    char *unit, *worst_script;   // set by `cost`
    cc_optional_double host_ns;  // host time in nanoseconds; set by `cost`
    struct cc_calibration_summary *calibration;
    struct cc_mutation_summary *mutation;
} cc_headline;

typedef struct cc_shard {
    char *command; // the command, with every argument that selects its work
    int32_t index; // 1-based shard index
    int32_t count;
} cc_shard;

typedef struct cc_results {
    char *output_directory;          // nullptr disables file output
    const cc_known_list *known_list; // borrowed; may be nullptr
    GPtrArray *checks;               // array of cc_check
    GPtrArray *findings;             // array of cc_finding
    cc_headline headline;
    cc_shard *shard; // nullptr without --shard
    /// The index of the current work item in the unsharded run. Under --shard, each check and finding records
    /// this index, so that a merge can restore their order.
    int64_t item_index;
} cc_results;

extern const cc_schema cc_headline_schema, cc_results_schema;

[[nodiscard]] cc_results *cc_results_new(const char *output_directory);
void cc_results_free(cc_results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_results, cc_results_free)

static inline cc_check *cc_results_get_check(const cc_results *results, size_t index) {
    g_assert(index < results->checks->len);
    return results->checks->pdata[index];
}

static inline cc_finding *cc_results_get_finding(const cc_results *results, size_t index) {
    g_assert(index < results->findings->len);
    return results->findings->pdata[index];
}

/// Appends and returns a new check, which `results` owns. `rule` and `level` may be nullptr.
cc_check *cc_results_add_check(cc_results *results, cc_search_kind search, const char *rule,
                               const char *level);

/// Returns the finding that has the rule, level, property and signature of `finding`, or nullptr.
cc_finding *cc_results_find_group(const cc_results *results, const cc_finding *finding);

/// Takes ownership of a confirmed `finding`, and writes its .finding file unless `finding->file` is set. If
/// `results` already has a finding of the same group, only adds the alarm count of `finding` to the existing
/// finding.
[[nodiscard]] bool cc_results_add_finding(cc_results *results, cc_finding *finding, GError **error);

/// Sorts the findings for the views: new before known, after-effects last, and then by severity. Stable.
void cc_results_sort_findings(cc_results *results);

/// Returns whether the views show the finding at sorted `index` in full. That finding must not be an
/// after-effect, and must be the first of its property for its rule and, if the finding is new, for its
/// level.
bool cc_results_is_leading_finding(const cc_results *results, size_t index);

[[nodiscard]] cc_verdict cc_results_get_verdict(const cc_results *results);

// The stored forms, which serialize_results.c implements.

/// Returns the text of results.json.
[[nodiscard]] char *cc_results_format_file(const cc_results *results);

/// Returns the results read from results.json in `directory`. Their `output_directory` is nullptr.
[[nodiscard]] cc_results *cc_results_load(const char *directory, GError **error);

/// Returns the text that --json prints: `results` without evidence and sections. `report_path` and
/// `pictures_directory` may be nullptr.
[[nodiscard]] char *cc_results_format_summary(const cc_results *results, const char *report_path,
                                              const char *pictures_directory);
