// The JSON forms of a command's results: results.json, and the summary that --json prints.
#include "reports/model/calibration.h"
#include "reports/model/mutation.h"
#include "reports/model/results.h"
#include "reports/model/serialize_fields.h"
#include "sim/support/text.h"

constexpr int32_t RESULTS_VERSION = 1;

const cc_schema cc_headline_schema = CC_STRUCT_SCHEMA(cc_headline,
    CC_FIELD(cc_headline, best, "best"),
    CC_FIELD(cc_headline, worst, "worst"),
    CC_FIELD(cc_headline, is_exhaustive, "exhaustive"),
    CC_FIELD(cc_headline, states, "states"),
    CC_FIELD(cc_headline, positions, "positions"),
    CC_FIELD(cc_headline, reached_percent, "reached_percent"),
    CC_FIELD(cc_headline, unit, "unit"),
    CC_FIELD(cc_headline, worst_script, "worst_script"),
    CC_FIELD(cc_headline, host_ns, "host_ns"),
    CC_FIELD(cc_headline, engine, "engine"),
    CC_FIELD(cc_headline, runs, "runs"),
    CC_FIELD(cc_headline, maps, "maps"),
    CC_FIELD(cc_headline, declined, "declined"),
    CC_FIELD(cc_headline, frames, "frames"),
    CC_FIELD(cc_headline, operations, "operations"),
    CC_FIELD(cc_headline, corpus, "corpus"),
    CC_POINTER_FIELD(cc_headline, calibration, CC_INLINE, &cc_calibration_summary_schema),
    CC_POINTER_FIELD(cc_headline, mutation, CC_INLINE, &cc_mutation_summary_schema));

static bool validate_shard(const void *value, GError **error) {
    const cc_shard *shard = value;
    return (shard->index >= 1 && shard->index <= shard->count) ||
           cc_fail(error, "index must be from 1 to count (%d), not %d", shard->count, shard->index);
}

static const cc_schema shard_schema = {
    .validate = validate_shard,
    CC_STRUCT_FIELDS(cc_shard,
        CC_FIELD(cc_shard, command, "of", CC_REQUIRED),
        CC_FIELD(cc_shard, index, "index"),
        CC_FIELD(cc_shard, count, "count")),
};

static json_t *version_to_json(const void *) {
    return json_integer(RESULTS_VERSION);
}

static json_t *verdict_to_json(const void *results) {
    return json_string(cc_verdict_get_name(cc_results_get_verdict(results)));
}

const cc_schema cc_results_schema = CC_STRUCT_SCHEMA(cc_results,
    CC_FIELD(cc_results, output_directory, nullptr, CC_TRANSIENT),
    CC_COMPUTED_FIELD("version", version_to_json),
    CC_COMPUTED_FIELD("verdict", verdict_to_json),
    CC_POINTER_FIELD(cc_results, shard, "shard", &shard_schema),
    CC_SCHEMA_FIELD(cc_results, headline, "headline", &cc_headline_schema),
    CC_PTR_ARRAY_FIELD(cc_results, checks, "checks", &cc_check_schema, CC_REQUIRED),
    CC_PTR_ARRAY_FIELD(cc_results, findings, "findings", &cc_finding_schema, CC_REQUIRED));

static json_t *get_sections(const json_t *findings, size_t index) {
    return json_object_get(json_array_get(findings, index), "sections");
}

/// Replaces each repeated level in `findings` with the index of the first finding that has that level,
/// because many findings may share a large level.
static void deduplicate_levels(const json_t *findings) {
    g_autoptr(GHashTable) first_indices = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *sections = get_sections(findings, i);
        const char *level = json_string_value(json_object_get(sections, "level"));
        void *first_index = nullptr;
        if (level && g_hash_table_lookup_extended(first_indices, level, nullptr, &first_index))
            json_object_set_new(sections, "level", json_integer((json_int_t)GPOINTER_TO_SIZE(first_index)));
        else if (level)
            g_hash_table_insert(first_indices, (void *)level, GSIZE_TO_POINTER(i));
    }
}

/// Reverses deduplicate_levels on `findings`. An index that refers to no level is left unchanged, and the
/// reader then rejects it.
static void restore_levels(const json_t *findings) {
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *sections = get_sections(findings, i);
        const json_t *index = json_object_get(sections, "level");
        if (json_is_integer(index))
            json_object_set(
                sections, "level",
                json_object_get(get_sections(findings, (size_t)json_integer_value(index)), "level"));
    }
}

char *cc_results_format_file(const cc_results *results) {
    g_autoptr(json_t) json = cc_value_to_json(&cc_results_schema, results);
    deduplicate_levels(json_object_get(json, "findings"));
    return cc_json_format_in_style(json, CC_JSON_STORED);
}

static bool read_results(const char *path, const char *text, cc_results *results, GError **error) {
    json_error_t syntax_error;
    g_autoptr(json_t) json = json_loads(text, 0, &syntax_error);
    if (!json)
        return cc_fail_at(error, path, MAX(syntax_error.line, 1), "the file is damaged (%s); repeat the run",
                          syntax_error.text);
    const int64_t version = json_integer_value(json_object_get(json, "version"));
    if (version > RESULTS_VERSION)
        return cc_fail_at(error, path, 1, "these results have format %jd; they need a newer clipcheck",
                          (intmax_t)version);
    if (version < 1)
        return cc_fail_at(error, path, 1,
                          "these are not results that clipcheck saved; name the --out directory of a run");
    restore_levels(json_object_get(json, "findings"));
    g_autoptr(GError) schema_error = nullptr;
    return cc_value_from_json(&cc_results_schema, json, results, &schema_error) ||
           cc_fail_at(error, path, 1, "the file is damaged (%s); repeat the run", schema_error->message);
}

cc_results *cc_results_load(const char *directory, GError **error) {
    g_autofree char *path = g_build_filename(directory, CC_RESULTS_FILE, nullptr);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        cc_fail(error,
                "%s: there is no " CC_RESULTS_FILE " here; name the --out directory of a run that finished",
                directory);
        return nullptr;
    }
    g_autofree char *text = cc_text_read(path, error);
    g_autoptr(cc_results) results = g_new0(cc_results, 1);
    return text && read_results(path, text, results, error) ? g_steal_pointer(&results) : nullptr;
}

/// Returns the JSON form of a check or a finding, without the keys that --json omits.
static json_t *summary_item_to_json(const cc_schema *schema, const void *value) {
    json_t *object = cc_value_to_json(schema, value);
    json_object_del(object, "evidence");
    json_object_del(object, "sections");
    json_object_del(object, "secondary");
    return object;
}

char *cc_results_format_summary(const cc_results *results, const char *report_path,
                                const char *pictures_directory) {
    g_autoptr(json_t) summary =
        json_pack("{s:o, s:[], s:[]}", "verdict", verdict_to_json(results), "findings", "related");
    json_object_update_new(summary, cc_value_to_json(&cc_headline_schema, &results->headline));
    for (size_t i = 0; i < results->findings->len; i++) {
        const cc_finding *finding = cc_results_get_finding(results, i);
        json_array_append_new(json_object_get(summary, finding->is_secondary ? "related" : "findings"),
                              summary_item_to_json(&cc_finding_schema, finding));
    }
    for (size_t i = 0; i < results->checks->len; i++)
        json_array_append_new(cc_json_ensure_array(summary, "checks"),
                              summary_item_to_json(&cc_check_schema, cc_results_get_check(results, i)));
    cc_json_set_string(summary, "report", report_path);
    cc_json_set_string(summary, "pictures", pictures_directory);
    return cc_json_format_in_style(summary, CC_JSON_PRINTED);
}
