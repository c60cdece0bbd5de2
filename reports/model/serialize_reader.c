// Reads a value from JSON, following its schema. An error names the path to the offending key.
#include "reports/model/serialize_fields.h"
#include "reports/model/serialize_packed.h"

#include <string.h>

static const char *get_path_separator(GError *const *error) {
    return error && *error && *(*error)->message == '[' ? "" : ": ";
}

static bool fail_at_key(GError **error, const char *key) {
    if (key)
        g_prefix_error(error, "%s%s", key, get_path_separator(error));
    return false;
}

static bool fail_at_index(GError **error, size_t index) {
    g_prefix_error(error, "[%zu]%s", index, get_path_separator(error));
    return false;
}

static bool read_integer(const cc_schema *schema, const json_t *json, void *value, GError **error) {
    if (!json_is_integer(json))
        return cc_fail(error, "expected an integer");
    const int64_t number = json_integer_value(json);
    if (schema->size < sizeof number) {
        const int64_t range = INT64_C(1) << (8 * schema->size);
        const int64_t min = schema->kind == CC_KIND_SIGNED ? -range / 2 : 0;
        if (number < min || number >= min + range)
            return cc_fail(error, "expected an integer from %jd to %jd, not %jd", (intmax_t)min,
                           (intmax_t)(min + range - 1), (intmax_t)number);
    }
    memcpy(value, &number, schema->size);
    return true;
}

static bool read_real(const cc_schema *schema, const json_t *json, void *value, GError **error) {
    if (!json_is_number(json))
        return cc_fail(error, "expected a number");
    if (schema->size == sizeof(float))
        *(float *)value = (float)json_number_value(json);
    else
        *(double *)value = json_number_value(json);
    return true;
}

static bool read_enum(const cc_schema *schema, const char *name, void *value, GError **error) {
    for (uint64_t index = 0; schema->names[index]; index++) {
        if (*name && g_str_equal(name, schema->names[index])) {
            memcpy(value, &index, schema->size);
            return true;
        }
    }
    return cc_fail(error, "unknown value '%s'", name);
}

static bool read_text(const cc_schema *schema, const json_t *json, void *value, GError **error) {
    const char *text = json_string_value(json);
    if (!text)
        return cc_fail(error, "expected a string");
    if (schema->kind == CC_KIND_ENUM)
        return read_enum(schema, text, value, error);
    if (schema->kind == CC_KIND_STRING)
        *(char **)value = g_strdup(text);
    else if (schema->kind == CC_KIND_CHAR_ARRAY)
        g_strlcpy(value, text, schema->size);
    else if (cc_property_find(text) >= 0)
        *(cc_property *)value = (cc_property)cc_property_find(text);
    else
        return cc_fail(error, "unknown property '%s'", text);
    return true;
}

/// Reads element `index` of the JSON `array` into the container `value`, which read_array has allocated.
static bool read_element(const cc_schema *schema, const json_t *array, size_t index, void *value,
                         GError **error) {
    const json_t *json = json_array_get(array, index);
    cc_untyped_pointer *pointer = value;
    switch (schema->kind) {
    case CC_KIND_STRV:
        return cc_value_from_json(&cc_string_schema, json, (char **)*pointer + index, error);
    case CC_KIND_PROPERTIES: {
        cc_property property = 0;
        const bool ok = cc_value_from_json(&cc_property_schema, json, &property, error);
        *(cc_properties *)value |= CC_BIT(property);
        return ok;
    }
    case CC_KIND_TUPLE: {
        const cc_field *field = &schema->fields[index];
        return cc_value_from_json(field->schema, json, (uint8_t *)value + field->offset, error);
    }
    case CC_KIND_LIST:
        return cc_value_from_json(schema->element, json, (uint8_t *)*pointer + index * schema->element_size,
                                  error);
    case CC_KIND_PTR_ARRAY: {
        void *element = g_malloc0(schema->element->size);
        g_ptr_array_add(*pointer, element);
        return cc_value_from_json(schema->element, json, element, error);
    }
    default:
        g_assert_not_reached();
    }
}

static bool read_array(const cc_schema *schema, const json_t *json, void *value, GError **error) {
    if (!json_is_array(json))
        return cc_fail(error, "expected an array");
    const size_t count = json_array_size(json);
    if (schema->kind == CC_KIND_STRV) {
        *(char ***)value = g_new0(char *, count + 1);
    } else if (schema->kind == CC_KIND_LIST) {
        g_assert(schema->element->size == schema->element_size);
        *(cc_untyped_list *)value = (cc_untyped_list){g_malloc0_n(count, schema->element_size), count, count};
    } else if (schema->kind == CC_KIND_PTR_ARRAY) {
        g_assert(schema->element->free_function);
        *(GPtrArray **)value = g_ptr_array_new_with_free_func(schema->element->free_function);
    } else if (schema->kind == CC_KIND_TUPLE) {
        size_t field_count = 0;
        while (schema->fields[field_count].schema)
            field_count++;
        if (count != field_count)
            return cc_fail(error, "expected an array of %zu values, not %zu", field_count, count);
    }
    for (size_t i = 0; i < count; i++)
        if (!read_element(schema, json, i, value, error))
            return fail_at_index(error, i);
    return true;
}

static bool read_packed(const cc_schema *schema, const json_t *json, cc_untyped_list *list, GError **error) {
    const uint32_t column_count = (uint32_t)(schema->element_size / sizeof(int32_t));
    list->items = (uint8_t *)cc_unpack_table(json, column_count, &list->count);
    list->capacity = list->count;
    return list->items || cc_fail(error, "expected a packed table of %u columns", column_count);
}

/// Returns the value of `key`, which may be a dotted path, or nullptr if it is missing or null.
static const json_t *get_key(const json_t *object, const char *key) {
    const char *dot = strchr(key, '.');
    if (dot)
        return get_key(json_object_getn(object, key, dot - key), dot + 1);
    const json_t *json = json_object_get(object, key);
    return json_is_null(json) ? nullptr : json;
}

/// Returns whether `object` has any key of the struct, or pointer to a struct, that `schema` describes.
static bool has_any_key(const cc_schema *schema, const json_t *object) {
    if (schema->kind == CC_KIND_POINTER)
        return has_any_key(schema->element, object);
    for (const cc_field *field = schema->fields; field && field->schema; field++)
        if (!(field->flags & CC_TRANSIENT) &&
            (field->key ? get_key(object, field->key) != nullptr : has_any_key(field->schema, object)))
            return true;
    return false;
}

static bool is_optional(const cc_field *field) {
    const cc_schema_kind kind = field->schema->kind;
    const bool is_nullable = kind == CC_KIND_STRING || kind == CC_KIND_STRV || kind == CC_KIND_OPTIONAL ||
                             kind == CC_KIND_POINTER || kind == CC_KIND_PTR_ARRAY;
    return field->flags & (CC_OMIT_ZERO | CC_MAY_BE_MISSING | CC_NULL_IF_ABSENT) ||
           (is_nullable && !(field->flags & CC_REQUIRED));
}

static bool read_field(const cc_field *field, const json_t *object, uint8_t *parent, GError **error) {
    if (field->flags & (CC_TRANSIENT | CC_WRITE_ONLY) ||
        (field->is_applicable && !field->is_applicable(parent)))
        return true;
    const json_t *json = field->key ? get_key(object, field->key)
                         : !is_optional(field) || has_any_key(field->schema, object) ? object
                                                                                     : nullptr;
    if (json)
        return cc_value_from_json(field->schema, json, parent + field->offset, error) ||
               fail_at_key(error, field->key);
    if (!is_optional(field))
        return cc_fail(error, "the key '%s' is missing", field->key);
    if (field->schema->set_default)
        field->schema->set_default(parent + field->offset);
    return true;
}

static bool read_struct(const cc_schema *schema, const json_t *json, void *value, GError **error) {
    if (!json_is_object(json))
        return cc_fail(error, "expected an object");
    for (const cc_field *field = schema->fields; field->schema; field++)
        if (!read_field(field, json, value, error))
            return false;
    return true;
}

static bool read_by_kind(const cc_schema *schema, const json_t *json, void *value, GError **error) {
    switch (schema->kind) {
    case CC_KIND_BOOL:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json) || cc_fail(error, "expected true or false");
    case CC_KIND_SIGNED:
    case CC_KIND_UNSIGNED:
        return read_integer(schema, json, value, error);
    case CC_KIND_REAL:
        return read_real(schema, json, value, error);
    case CC_KIND_STRING:
    case CC_KIND_CHAR_ARRAY:
    case CC_KIND_ENUM:
    case CC_KIND_PROPERTY:
        return read_text(schema, json, value, error);
    case CC_KIND_STRV:
    case CC_KIND_PROPERTIES:
    case CC_KIND_TUPLE:
    case CC_KIND_LIST:
    case CC_KIND_PTR_ARRAY:
        return read_array(schema, json, value, error);
    case CC_KIND_PACKED:
        return read_packed(schema, json, value, error);
    case CC_KIND_OPTIONAL:
        *(bool *)value = true;
        return cc_value_from_json(schema->fields->schema, json, (uint8_t *)value + schema->fields->offset,
                                  error);
    case CC_KIND_STRUCT:
        return read_struct(schema, json, value, error);
    case CC_KIND_POINTER:
        g_assert(schema->element->size == schema->element_size);
        *(cc_untyped_pointer *)value = g_malloc0(schema->element_size);
        return cc_value_from_json(schema->element, json, *(cc_untyped_pointer *)value, error);
    }
    g_assert_not_reached();
}

bool cc_value_from_json(const cc_schema *schema, const json_t *json, void *value, GError **error) {
    return (schema->from_json ? schema->from_json(json, value, error)
                              : read_by_kind(schema, json, value, error)) &&
           (!schema->validate || schema->validate(value, error));
}

void *cc_value_parse_json(const cc_schema *schema, const char *text, GError **error) {
    json_error_t syntax_error;
    g_autoptr(json_t) json = json_loads(text, 0, &syntax_error);
    if (!json) {
        cc_fail(error, "invalid JSON on line %d: %s", MAX(syntax_error.line, 1), syntax_error.text);
        return nullptr;
    }
    void *value = g_malloc0(schema->size);
    if (cc_value_from_json(schema, json, value, error))
        return value;
    cc_value_free(schema, value);
    return nullptr;
}
