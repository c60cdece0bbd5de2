// Writes the results of a `mutate` check in the format of mutation-testing-report-schema, which Stryker's
// viewers and other tools display.
#include "reports/model/mutation.h"

#include "sim/rule/spec.h"
#include "sim/support/json.h"

#include <math.h>

// The scores, in percent, at which a viewer changes color unless there is a --min-score.
constexpr int DEFAULT_HIGH_THRESHOLD = 80;
constexpr int DEFAULT_LOW_THRESHOLD = 60;

static const char *const stryker_status_names[CC_MUTANT_STATUS_COUNT] = {
    [CC_MUTANT_UNTRIED] = "Pending",    [CC_MUTANT_KILLED] = "Killed",
    [CC_MUTANT_TIMEOUT] = "Timeout",    [CC_MUTANT_SURVIVED] = "Survived",
    [CC_MUTANT_EQUIVALENT] = "Ignored", [CC_MUTANT_INVALID] = "CompileError"};

// A named break has no start position, so its location starts at the beginning of its patch.
static json_t *position_to_json(int64_t line, int64_t column) {
    return json_pack("{s:I, s:I}", "line", (json_int_t)MAX(line, 1), "column", (json_int_t)MAX(column, 1));
}

static json_t *mutant_to_json(const cc_mutant_record *record) {
    const bool has_no_coverage = record->is_uncovered && record->status == CC_MUTANT_SURVIVED;
    json_t *json = json_object();
    cc_json_set_string(json, "id", record->name);
    cc_json_set_string(json, "mutatorName", record->kind);
    cc_json_set_string(json, "status", has_no_coverage ? "NoCoverage" : stryker_status_names[record->status]);
    json_object_set_new(json, "location",
                        json_pack("{s:o, s:o}", "start",
                                  position_to_json(record->line.value, record->column.value), "end",
                                  position_to_json(record->end_line, record->end_column)));
    cc_json_set_string(json, "replacement", record->after);
    cc_json_set_string(json, "description", record->description);
    cc_json_set_string(json, "statusReason",
                       record->symptom ? record->symptom
                       : record->note  ? record->note
                                       : record->remark);
    if (record->killed_in)
        json_object_set_new(json, "killedBy", json_pack("[o]", cc_json_new_string(record->killed_in)));
    return json;
}

static const char *get_language_name(const char *path) {
    static const char *const cxx_header_suffixes[] = {".hpp", ".hh", ".hxx"};
    bool is_cxx = cc_get_source_language(path) == CC_LANGUAGE_CXX;
    for (size_t i = 0; i < G_N_ELEMENTS(cxx_header_suffixes); i++)
        is_cxx |= g_str_has_suffix(path, cxx_header_suffixes[i]);
    return g_str_has_suffix(path, ".patch") ? "diff" : is_cxx ? "cpp" : "c";
}

static json_t *files_to_json(const cc_mutation_details *details) {
    json_t *files = json_object();
    CC_FOR_EACH (record, &details->mutants) {
        g_autofree char *name = g_utf8_make_valid(record->file, -1);
        const char *text = cc_string_map_get(&details->sources, record->file);
        if (!json_object_get(files, name))
            json_object_set_new(files, name,
                                json_pack("{s:s, s:o, s:[]}", "language", get_language_name(name), "source",
                                          cc_json_new_string(text ? text : ""), "mutants"));
        json_array_append_new(json_object_get(json_object_get(files, name), "mutants"),
                              mutant_to_json(record));
    }
    return files;
}

// Suites may share a test's name, but the format requires unique ids.
static json_t *tests_to_json(const cc_mutation_details *details) {
    g_auto(cc_string_map) names = {};
    CC_FOR_EACH (name, &details->tests)
        cc_string_map_set(&names, *name, "");
    if (details->totals.killed_in_proof)
        cc_string_map_set(&names, CC_KILLED_IN_PROOF, "");
    json_t *tests = json_array();
    CC_FOR_EACH (name, &names)
        json_array_append_new(tests, json_pack("{s:o, s:o}", "id", cc_json_new_string(name->key), "name",
                                               cc_json_new_string(name->key)));
    return tests;
}

char *cc_mutation_format_stryker_report(const cc_mutation_details *details) {
    const int min_score = (int)ceil(details->min_score);
    g_autoptr(json_t) report = json_pack(
        "{s:s, s:{s:i, s:i}, s:{s:s, s:s}, s:o, s:{s:{s:o}}}", "schemaVersion", "2", "thresholds", "high",
        MAX(min_score, DEFAULT_HIGH_THRESHOLD), "low", min_score ? min_score : DEFAULT_LOW_THRESHOLD,
        "framework", "name", "clipcheck", "version", CC_VERSION, "files", files_to_json(details), "testFiles",
        "", "tests", tests_to_json(details));
    return cc_json_format(report);
}
