// The schemas of the types that CC_FIELD deduces.
#include "reports/model/serialize_fields.h"

const cc_schema cc_bool_schema = {.kind = CC_KIND_BOOL, .size = sizeof(bool)};
const cc_schema cc_int8_schema = {.kind = CC_KIND_SIGNED, .size = sizeof(int8_t)};
const cc_schema cc_int16_schema = {.kind = CC_KIND_SIGNED, .size = sizeof(int16_t)};
const cc_schema cc_int32_schema = {.kind = CC_KIND_SIGNED, .size = sizeof(int32_t)};
const cc_schema cc_int64_schema = {.kind = CC_KIND_SIGNED, .size = sizeof(int64_t)};
const cc_schema cc_uint8_schema = {.kind = CC_KIND_UNSIGNED, .size = sizeof(uint8_t)};
const cc_schema cc_uint16_schema = {.kind = CC_KIND_UNSIGNED, .size = sizeof(uint16_t)};
const cc_schema cc_uint32_schema = {.kind = CC_KIND_UNSIGNED, .size = sizeof(uint32_t)};
const cc_schema cc_uint64_schema = {.kind = CC_KIND_UNSIGNED, .size = sizeof(uint64_t)};
const cc_schema cc_float_schema = {.kind = CC_KIND_REAL, .size = sizeof(float)};
const cc_schema cc_double_schema = {.kind = CC_KIND_REAL, .size = sizeof(double)};
const cc_schema cc_string_schema = {.kind = CC_KIND_STRING, .size = sizeof(char *)};
const cc_schema cc_strv_schema = {.kind = CC_KIND_STRV, .size = sizeof(char **)};
const cc_schema cc_property_schema = {.kind = CC_KIND_PROPERTY, .size = sizeof(cc_property)};
const cc_schema cc_properties_schema = {.kind = CC_KIND_PROPERTIES, .size = sizeof(cc_properties)};
const cc_schema cc_string_list_schema = CC_LIST_SCHEMA(cc_string_list, &cc_string_schema);

// The only field of an optional value's schema is `value`; `is_set` is at offset 0.
#define OPTIONAL_SCHEMA(type, value_schema)                                                                  \
    {                                                                                                        \
        .kind = CC_KIND_OPTIONAL, .size = sizeof(type), .fields = (const cc_field[]) {                       \
            CC_SCHEMA_FIELD(type, value, "value", value_schema), {}                                          \
        }                                                                                                    \
    }

const cc_schema cc_optional_int_schema = OPTIONAL_SCHEMA(cc_optional_int, &cc_int64_schema);
const cc_schema cc_optional_bool_schema = OPTIONAL_SCHEMA(cc_optional_bool, &cc_bool_schema);
const cc_schema cc_optional_double_schema = OPTIONAL_SCHEMA(cc_optional_double, &cc_double_schema);
const cc_schema cc_optional_properties_schema =
    OPTIONAL_SCHEMA(cc_optional_properties, &cc_properties_schema);

static json_t *string_map_to_json(const void *value) {
    json_t *object = json_object();
    CC_FOR_EACH (pair, (const cc_string_map *)value) {
        g_autofree char *key = g_utf8_make_valid(pair->key, -1);
        cc_json_set_string(object, key, pair->value);
    }
    return object;
}

static bool string_map_from_json(const json_t *json, void *value, GError **error) {
    if (!json_is_object(json))
        return cc_fail(error, "expected an object");
    const char *key = nullptr;
    const json_t *item = nullptr;
    json_object_foreach ((json_t *)json, key, item) {
        if (!json_is_string(item))
            return cc_fail(error, "%s: expected a string", key);
        cc_list_append((cc_string_map *)value,
                       (cc_string_pair){g_strdup(key), g_strdup(json_string_value(item))});
    }
    return true;
}

static const cc_schema string_pair_schema = CC_STRUCT_SCHEMA(cc_string_pair,
    CC_FIELD(cc_string_pair, key, "key"),
    CC_FIELD(cc_string_pair, value, "value"));

const cc_schema cc_string_map_schema = {.kind = CC_KIND_LIST,
                                        .size = sizeof(cc_string_map),
                                        .element = &string_pair_schema,
                                        .element_size = sizeof(cc_string_pair),
                                        .to_json = string_map_to_json,
                                        .from_json = string_map_from_json};
