// A finding: an alarm together with everything needed to reproduce it.
#pragma once

#include "oracles/alarm.h"
#include "reports/model/check.h"
#include "reports/model/evidence.h"

/// The kind of input that reproduces a finding.
typedef enum cc_case_kind {
    CC_CASE_SCRIPT,     // a level and a script, for a mover
    CC_CASE_OPERATIONS, // an operation sequence, for a partitioner
    CC_CASE_QUERIES,    // a level and queries on it, for a mover
    CC_CASE_KIND_COUNT
} cc_case_kind;

/// The name of the section that holds each kind's input. Indexed by cc_case_kind; null-terminated.
extern const char *const cc_case_section_names[];

/// The options for running a finding's rule, and the finding's origin. Each string may be nullptr unless
/// noted.
typedef struct cc_finding_settings {
    char *rule; // a RULE argument; always set
    char *name; // the rule's name; always set once the finding is in results
    char *break_name, *cpu, *compiler;
    cc_properties disabled;
    cc_search_kind search;
    char *level;           // the name of the level that was searched
    bool needs_sanitizers; // reproduces only in a sanitized build
    char *unreached_claim; // the text of the cc_reach claim that no run satisfied
    cc_string_map other;   // settings that this version does not interpret
} cc_finding_settings;

typedef struct cc_finding_section {
    char *text;         // the section's text, or nullptr
    int32_t first_line; // line number in the finding's file; 0 if `text` was not read from a file
} cc_finding_section;

typedef struct cc_finding {
    cc_alarm alarm;
    cc_finding_settings settings;
    cc_case_kind case_kind;
    cc_finding_section level; // a text map; has no text for CC_CASE_OPERATIONS
    cc_finding_section input; // the script, the operations or the queries

    // The data recorded by the confirming replay, for the views. At most one pointer is set.
    cc_mover_evidence *mover_evidence;
    cc_partitioner_evidence *partitioner_evidence;

    bool is_secondary;          // another finding of the same check represents its property
    bool is_known;              // matches an entry of the known list
    cc_optional_int item_index; // work item index, set under --shard; see cc_results
    char *file;                 // path of the .finding file, or nullptr
    char *sentence, *command;   // set by the view layer before the results are saved; each may be nullptr
} cc_finding;

extern const cc_schema cc_alarm_schema, cc_finding_schema;

[[nodiscard]] cc_finding *cc_finding_new(const cc_alarm *alarm);
void cc_finding_free(cc_finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_finding, cc_finding_free)

/// Replaces the finding's case with copies of `level_text` (nullptr for operations) and `input_text`.
void cc_finding_set_case(cc_finding *finding, cc_case_kind kind, const char *level_text,
                         const char *input_text);

/// Returns the file name to cite in an error about `section`, and sets `first_line`.
const char *cc_finding_get_origin(const cc_finding *finding, const cc_finding_section *section,
                                  int32_t *first_line);

/// Returns whether the alarm of `finding` was raised while the body already overlapped a solid.
bool cc_finding_is_after_effect(const cc_finding *finding);

/// Returns whether `a` and `b` have the same rule, break and CPU.
bool cc_finding_has_same_rule(const cc_finding *a, const cc_finding *b);

/// Returns the RULE argument of a finding that was read from a file. A relative path is resolved against the
/// current directory, and then against each ancestor directory of the file.
[[nodiscard]] char *cc_finding_resolve_rule(const cc_finding *finding);

// The text format (.finding), which finding_file.c implements.

[[nodiscard]] char *cc_finding_format(const cc_finding *finding);
[[nodiscard]] cc_finding *cc_finding_parse(const char *text, const char *file, GError **error);
[[nodiscard]] cc_finding *cc_finding_read(const char *path, GError **error);

/// Returns the settings as the keys and values that both .finding files and JSON store.
[[nodiscard]] cc_string_map cc_finding_settings_to_map(const cc_finding_settings *settings);

/// Sets the member of `settings` that is stored under `key`. Fails if `value` is not valid for that member.
[[nodiscard]] bool cc_finding_settings_set(cc_finding_settings *settings, const char *key, const char *value,
                                           GError **error);
