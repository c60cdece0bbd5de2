// The JSON form of the results of a `mutate` check.
#include "reports/model/mutation.h"

#include "reports/model/serialize_fields.h"

static json_t *expectation_to_json(const void *value) {
    const char *name = cc_mutant_expectation_get_name(*(const cc_mutant_expectation *)value);
    return name ? json_string(name) : nullptr;
}

static bool expectation_from_json(const json_t *json, void *value, GError **error) {
    return (json_is_string(json) && cc_mutant_expectation_parse(json_string_value(json), value)) ||
           cc_fail(error, "expected the name of a property or of a mutant status");
}

// clang-format off
static const cc_schema optional_property_schema = {
    .kind = CC_KIND_OPTIONAL,
    .size = sizeof(cc_optional_property),
    .fields = (const cc_field[]){CC_SCHEMA_FIELD(cc_optional_property, value, "value", &cc_property_schema), {}},
};

static const cc_schema expectation_schema = {
    .to_json = expectation_to_json,
    .from_json = expectation_from_json,
    CC_STRUCT_FIELDS(cc_mutant_expectation,
        CC_ENUM_FIELD(cc_mutant_expectation, status, "status", cc_mutant_status_names),
        CC_SCHEMA_FIELD(cc_mutant_expectation, property, "property", &optional_property_schema)),
};

const cc_schema cc_mutant_record_schema = CC_STRUCT_SCHEMA(cc_mutant_record,
    CC_FIELD(cc_mutant_record, name, "name", CC_REQUIRED),
    CC_ENUM_FIELD(cc_mutant_record, status, "status", cc_mutant_status_names),
    CC_FIELD(cc_mutant_record, index, "index"),
    CC_FIELD(cc_mutant_record, kind, "kind", CC_REQUIRED),
    CC_FIELD(cc_mutant_record, file, "file", CC_REQUIRED),
    CC_FIELD(cc_mutant_record, line, "line"),
    CC_FIELD(cc_mutant_record, column, "column"),
    CC_FIELD(cc_mutant_record, end_line, "end_line"),
    CC_FIELD(cc_mutant_record, end_column, "end_column"),
    CC_FIELD(cc_mutant_record, before, "before"),
    CC_FIELD(cc_mutant_record, after, "after"),
    CC_FIELD(cc_mutant_record, description, "description"),
    CC_SCHEMA_FIELD(cc_mutant_record, expected, "expected", &expectation_schema, CC_MAY_BE_MISSING),
    CC_FIELD(cc_mutant_record, note, "note"),
    CC_SCHEMA_FIELD(cc_mutant_record, killed_by, "killed_by", &optional_property_schema),
    CC_FIELD(cc_mutant_record, killed_in, "killed_in"),
    CC_FIELD(cc_mutant_record, symptom, "symptom"),
    CC_FIELD(cc_mutant_record, error_px, "error_px"),
    CC_FIELD(cc_mutant_record, is_uncovered, "unreached", CC_OMIT_ZERO),
    CC_FIELD(cc_mutant_record, remark, "remark"),
    CC_FIELD(cc_mutant_record, suggested_test, "test", CC_OMIT_ZERO),
    CC_FIELD(cc_mutant_record, is_unexpected, "unexpected", CC_OMIT_ZERO));

static const cc_schema totals_schema = CC_STRUCT_SCHEMA(cc_mutation_totals,
    CC_FIELD(cc_mutation_totals, status_counts[CC_MUTANT_KILLED], "counts.killed"),
    CC_FIELD(cc_mutation_totals, status_counts[CC_MUTANT_TIMEOUT], "counts.timeout"),
    CC_FIELD(cc_mutation_totals, status_counts[CC_MUTANT_SURVIVED], "counts.survived"),
    CC_FIELD(cc_mutation_totals, status_counts[CC_MUTANT_EQUIVALENT], "counts.equivalent"),
    CC_FIELD(cc_mutation_totals, status_counts[CC_MUTANT_INVALID], "counts.invalid"),
    CC_FIELD(cc_mutation_totals, killed_by_oracles, "counts.killed_by_oracles"),
    CC_FIELD(cc_mutation_totals, killed_by_expectations, "counts.killed_by_expectations"),
    CC_FIELD(cc_mutation_totals, killed_in_proof, "counts.killed_in_proof"),
    CC_FIELD(cc_mutation_totals, score, "score", CC_NULL_IF_ABSENT));

const cc_schema cc_mutation_details_schema = CC_STRUCT_SCHEMA(cc_mutation_details,
    CC_FIELD(cc_mutation_details, tests, "tests", CC_OMIT_ZERO),
    CC_SCHEMA_FIELD(cc_mutation_details, original_violations, "unbroken_findings", &cc_properties_schema),
    CC_LIST_FIELD(cc_mutation_details, mutants, "mutants", &cc_mutant_record_schema),
    CC_FIELD(cc_mutation_details, sources, "evidence.sources", CC_OMIT_ZERO),
    CC_FIELD(cc_mutation_details, total_count, "total"),
    CC_FIELD(cc_mutation_details, min_score, "min_score", CC_OMIT_ZERO),
    CC_SCHEMA_FIELD(cc_mutation_details, totals, CC_INLINE, &totals_schema));

static const cc_schema mutant_summary_schema = CC_STRUCT_SCHEMA(cc_mutant_summary,
    CC_FIELD(cc_mutant_summary, name, "name", CC_REQUIRED),
    CC_ENUM_FIELD(cc_mutant_summary, status, "status", cc_mutant_status_names),
    CC_SCHEMA_FIELD(cc_mutant_summary, killed_by, "killed_by", &optional_property_schema),
    CC_FIELD(cc_mutant_summary, killed_in, "killed_in"),
    CC_FIELD(cc_mutant_summary, symptom, "symptom"),
    CC_FIELD(cc_mutant_summary, note, "note"),
    CC_FIELD(cc_mutant_summary, is_unexpected, "unexpected", CC_OMIT_ZERO));

const cc_schema cc_mutation_summary_schema = CC_STRUCT_SCHEMA(cc_mutation_summary,
    CC_LIST_FIELD(cc_mutation_summary, mutants, "mutants", &mutant_summary_schema),
    CC_SCHEMA_FIELD(cc_mutation_summary, totals, CC_INLINE, &totals_schema));
// clang-format on
