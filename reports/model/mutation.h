// The results of a `mutate` check: a record for each mutant, and the totals.
#pragma once

#include "reports/model/results.h"

/// The subdirectory of the output directory that receives the suggested tests.
#define CC_SURVIVORS_DIRECTORY "survivors"
/// The `killed_in` of a mutant that the test suite missed and a proof killed.
#define CC_KILLED_IN_PROOF "the proof"
/// The `kind` of a named break.
#define CC_NAMED_MUTANT_KIND "named"

typedef enum cc_mutant_status {
    CC_MUTANT_UNTRIED,
    CC_MUTANT_KILLED,
    CC_MUTANT_TIMEOUT,
    CC_MUTANT_SURVIVED,
    CC_MUTANT_EQUIVALENT,
    CC_MUTANT_INVALID,
    CC_MUTANT_STATUS_COUNT
} cc_mutant_status;

/// The status names, indexed by cc_mutant_status; null-terminated.
extern const char *const cc_mutant_status_names[];

typedef struct cc_optional_property {
    bool is_set;
    cc_property value;
} cc_optional_property;

/// A mutant's expected result, from a break's patch or the list of expected survivors.
typedef struct cc_mutant_expectation {
    cc_mutant_status status; // CC_MUTANT_UNTRIED if nothing is expected
    cc_optional_property
        property; // the property that must kill the mutant; if set, `status` is CC_MUTANT_KILLED
} cc_mutant_expectation;

/// Each string is nullptr where it does not apply.
typedef struct cc_mutant_record {
    char *name, *kind;
    cc_mutant_status status;
    uint32_t index; // index among the mutants of all shards

    // The mutant's location in `file`. The location of a named break is its whole patch, and has no `line` or
    // `column`.
    char *file;
    cc_optional_int line, column;
    uint32_t end_line, end_column;

    char *before, *after, *description; // the change that an automatic mutant makes

    cc_mutant_expectation expected;
    char *note;         // note text from the patch or the list of expected survivors
    bool is_unexpected; // set by cc_mutation_compute_totals

    cc_optional_property killed_by;
    char *killed_in; // the name of a test, or CC_KILLED_IN_PROOF
    char *symptom;
    cc_optional_int error_px;

    bool is_uncovered; // survived, and no test ran the mutated code
    char *remark;      // why the mutant is equivalent or invalid, or how it differs from the original
    cc_string_map suggested_test; // file name -> text of a test that would kill the mutant
} cc_mutant_record;

typedef struct cc_mutation_totals {
    int64_t status_counts[CC_MUTANT_STATUS_COUNT];
    int64_t killed_by_oracles, killed_by_expectations, killed_in_proof;
    cc_optional_double score; // mutation score in percent; absent if no mutant is scored
} cc_mutation_totals;

typedef struct cc_mutation_details {
    cc_string_list tests;              // test names, in execution order
    cc_properties original_violations; // the properties that the original rule violates in `tests`
    CC_LIST(cc_mutant_record) mutants;
    cc_string_map sources; // the text of each record's `file`
    uint32_t total_count;  // number of mutants in all shards
    double min_score;      // minimum score in percent; 0 if there is no minimum
    cc_mutation_totals totals;
} cc_mutation_details;

/// The members of a cc_mutant_record that --json repeats at its top level.
typedef struct cc_mutant_summary {
    char *name;
    cc_mutant_status status;
    cc_optional_property killed_by;
    char *killed_in, *symptom, *note;
    bool is_unexpected;
} cc_mutant_summary;

typedef struct cc_mutation_summary {
    CC_LIST(cc_mutant_summary) mutants;
    cc_mutation_totals totals;
} cc_mutation_summary;

extern const cc_schema cc_mutant_record_schema, cc_mutation_details_schema, cc_mutation_summary_schema;

bool cc_mutant_record_is_named(const cc_mutant_record *record);

/// Returns the name of the expected property or status, or nullptr if nothing is expected.
const char *cc_mutant_expectation_get_name(cc_mutant_expectation expectation);

/// Parses the name of a property, or of a status that can be expected. Ignores case.
[[nodiscard]] bool cc_mutant_expectation_parse(const char *name, cc_mutant_expectation *expectation);

/// Computes each record's `is_unexpected`, the totals, the failure status of `check`, and `headline` from the
/// mutant records of `check`.
void cc_mutation_compute_totals(cc_check *check, cc_headline *headline);

/// Adds the mutants of `shard` to `check`, and recomputes the totals.
void cc_mutation_merge(cc_check *check, const cc_check *shard, cc_headline *headline);

/// Returns `details` as a JSON report in the format of mutation-testing-report-schema, which Stryker defines.
[[nodiscard]] char *cc_mutation_format_stryker_report(const cc_mutation_details *details);
