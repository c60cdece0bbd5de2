// The JSON form of alarms and findings.
#include "reports/model/finding.h"
#include "reports/model/serialize_fields.h"

static json_t *error_px_to_json(const void *value) {
    const int32_t error_px = *(const int32_t *)value;
    return error_px == CC_NO_ERROR_PX ? nullptr : json_integer(error_px);
}

static void set_default_error_px(void *value) {
    *(int32_t *)value = CC_NO_ERROR_PX;
}

static const cc_schema error_px_schema = {.kind = CC_KIND_SIGNED,
                                          .size = sizeof(int32_t),
                                          .to_json = error_px_to_json,
                                          .set_default = set_default_error_px};

const cc_schema cc_alarm_schema = CC_STRUCT_SCHEMA(cc_alarm,
    CC_SCHEMA_FIELD(cc_alarm, property, "property", &cc_property_schema),
    CC_FIELD(cc_alarm, frames, "frames"),
    CC_FIELD(cc_alarm, x, "x"),
    CC_FIELD(cc_alarm, y, "y"),
    CC_SCHEMA_FIELD(cc_alarm, error_px, "error_px", &error_px_schema, CC_MAY_BE_MISSING),
    CC_FIELD(cc_alarm, signature, "signature"),
    CC_FIELD(cc_alarm, detail, "detail", CC_OMIT_ZERO),
    CC_FIELD(cc_alarm, count, "alarms"));

static json_t *settings_to_json(const void *settings) {
    g_auto(cc_string_map) map = cc_finding_settings_to_map(settings);
    return cc_value_to_json(&cc_string_map_schema, &map);
}

static bool settings_from_json(const json_t *json, void *value, GError **error) {
    cc_finding_settings *settings = value;
    g_auto(cc_string_map) map = {};
    if (!cc_value_from_json(&cc_string_map_schema, json, &map, error))
        return false;
    CC_FOR_EACH (pair, &map)
        if (!cc_finding_settings_set(settings, pair->key, pair->value, error))
            return false;
    return (settings->rule && settings->name) || cc_fail(error, "the keys 'rule' and 'name' are required");
}

// The fields only list the owning members of cc_finding_settings. Their keys are defined in finding_file.c
// and shared with the text format.
static const cc_schema settings_schema = {
    .to_json = settings_to_json,
    .from_json = settings_from_json,
    CC_STRUCT_FIELDS(cc_finding_settings,
        CC_FIELD(cc_finding_settings, rule, nullptr, CC_TRANSIENT),
        CC_FIELD(cc_finding_settings, name, nullptr, CC_TRANSIENT),
        CC_FIELD(cc_finding_settings, break_name, nullptr, CC_TRANSIENT),
        CC_FIELD(cc_finding_settings, cpu, nullptr, CC_TRANSIENT),
        CC_FIELD(cc_finding_settings, compiler, nullptr, CC_TRANSIENT),
        CC_FIELD(cc_finding_settings, level, nullptr, CC_TRANSIENT),
        CC_FIELD(cc_finding_settings, unreached_claim, nullptr, CC_TRANSIENT),
        CC_FIELD(cc_finding_settings, other, nullptr, CC_TRANSIENT)),
};

static json_t *sections_to_json(const void *value) {
    const cc_finding *finding = value;
    json_t *object = json_object();
    cc_json_set_string(object, "level", finding->level.text);
    cc_json_set_string(object, cc_case_section_names[finding->case_kind], finding->input.text);
    return object;
}

static bool sections_from_json(const json_t *json, void *finding, GError **error) {
    g_auto(cc_string_map) sections = {};
    if (!cc_value_from_json(&cc_string_map_schema, json, &sections, error))
        return false;
    for (cc_case_kind kind = 0; kind < CC_CASE_KIND_COUNT; kind++) {
        const char *input = cc_string_map_get(&sections, cc_case_section_names[kind]);
        if (input || kind == CC_CASE_SCRIPT)
            cc_finding_set_case(finding, kind, cc_string_map_get(&sections, "level"), input);
    }
    return true;
}

// Describes a whole cc_finding, because the key of the input depends on `case_kind`.
static const cc_schema sections_schema = {
    .to_json = sections_to_json,
    .from_json = sections_from_json,
    CC_STRUCT_FIELDS(cc_finding,
        CC_FIELD(cc_finding, level.text, nullptr, CC_TRANSIENT),
        CC_FIELD(cc_finding, input.text, nullptr, CC_TRANSIENT)),
};

static json_t *after_effect_to_json(const void *finding) {
    return json_boolean(cc_finding_is_after_effect(finding));
}

static bool is_partitioner_finding(const void *finding) {
    return ((const cc_finding *)finding)->case_kind == CC_CASE_OPERATIONS;
}

static bool is_mover_finding(const void *finding) {
    return !is_partitioner_finding(finding);
}

static void free_finding(void *finding) {
    cc_finding_free(finding);
}

const cc_schema cc_finding_schema = {
    .free_function = free_finding,
    CC_STRUCT_FIELDS(cc_finding,
        CC_SCHEMA_FIELD(cc_finding, alarm, CC_INLINE, &cc_alarm_schema),
        CC_FIELD(cc_finding, file, "file"),
        CC_FIELD(cc_finding, is_known, "known"),
        CC_FIELD(cc_finding, is_secondary, "secondary"),
        CC_COMPUTED_FIELD("after_effect", after_effect_to_json),
        CC_SCHEMA_FIELD(cc_finding, settings, "settings", &settings_schema),
        {.key = "sections", .schema = &sections_schema},
        CC_POINTER_FIELD(cc_finding, mover_evidence, "evidence", &cc_mover_evidence_schema,
            .is_applicable = is_mover_finding),
        CC_POINTER_FIELD(cc_finding, partitioner_evidence, "evidence", &cc_partitioner_evidence_schema,
            .is_applicable = is_partitioner_finding),
        CC_FIELD(cc_finding, alarm.x_fraction, "evidence.x_fraction", CC_OMIT_ZERO),
        CC_FIELD(cc_finding, alarm.y_fraction, "evidence.y_fraction", CC_OMIT_ZERO),
        CC_FIELD(cc_finding, alarm.error_fraction, "evidence.error_fraction", CC_OMIT_ZERO),
        CC_FIELD(cc_finding, sentence, "sentence"),
        CC_FIELD(cc_finding, command, "command"),
        CC_FIELD(cc_finding, item_index, "item")),
};
