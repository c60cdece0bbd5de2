// Writes a value as JSON, following its schema.
#include "reports/model/serialize_fields.h"
#include "reports/model/serialize_packed.h"

#include <math.h>
#include <string.h>

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN,
              "integers of any width are loaded and stored by their low bytes");

static int64_t load_integer(const cc_schema *schema, const void *value) {
    uint64_t bits = 0;
    memcpy(&bits, value, schema->size);
    const size_t unused_bits = 8 * (sizeof bits - schema->size);
    return schema->kind == CC_KIND_SIGNED ? (int64_t)(bits << unused_bits) >> unused_bits : (int64_t)bits;
}

/// JSON has no infinity or NaN; they are written as null.
static json_t *real_to_json(const cc_schema *schema, const void *value) {
    const double number = schema->size == sizeof(float) ? *(const float *)value : *(const double *)value;
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *enum_to_json(const cc_schema *schema, const void *value) {
    const int64_t index = load_integer(schema, value);
    g_assert(index < g_strv_length((char **)schema->names));
    return json_string(schema->names[index]);
}

static json_t *properties_to_json(cc_properties properties) {
    json_t *array = json_array();
    for (cc_property property = 0; property < CC_PROPERTY_COUNT; property++)
        if (properties & CC_BIT(property))
            json_array_append_new(array, json_string(cc_property_get_name(property)));
    return array;
}

static void append_element(json_t *array, const cc_schema *schema, const void *value) {
    json_t *json = cc_value_to_json(schema, value);
    json_array_append_new(array, json ? json : json_null());
}

static json_t *elements_to_json(const cc_schema *element, const void *items, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        append_element(array, element, (const uint8_t *)items + i * element->size);
    return array;
}

static json_t *ptr_array_to_json(const cc_schema *element, const GPtrArray *items) {
    json_t *array = json_array();
    for (size_t i = 0; i < items->len; i++)
        append_element(array, element, items->pdata[i]);
    return array;
}

static json_t *tuple_to_json(const cc_schema *schema, const uint8_t *value) {
    json_t *array = json_array();
    for (const cc_field *field = schema->fields; field->schema; field++)
        append_element(array, field->schema, value + field->offset);
    return array;
}

static bool is_zero(const cc_schema *schema, const void *value, const json_t *json) {
    if (schema->kind == CC_KIND_ENUM)
        return load_integer(schema, value) == 0;
    return json_is_false(json) || (json_is_number(json) && json_number_value(json) == 0) ||
           (json_is_string(json) && !json_string_length(json)) ||
           (json_is_array(json) && !json_array_size(json)) ||
           (json_is_object(json) && !json_object_size(json));
}

/// Sets `key`, which may be a dotted path or CC_INLINE, to `json`.
static void set_key(json_t *object, const char *key, json_t *json) {
    const char *dot = key ? strchr(key, '.') : nullptr;
    if (dot) {
        g_autofree char *parent_key = g_strndup(key, dot - key);
        set_key(cc_json_ensure_object(object, parent_key), dot + 1, json);
    } else if (key) {
        json_object_set(object, key, json);
    } else {
        g_assert(json_is_object(json));
        json_object_update_recursive(object, json);
    }
}

static json_t *struct_to_json(const cc_schema *schema, const uint8_t *value) {
    json_t *object = json_object();
    for (const cc_field *field = schema->fields; field->schema; field++) {
        if (field->flags & CC_TRANSIENT)
            continue;
        g_autoptr(json_t) json = cc_value_to_json(field->schema, value + field->offset);
        if (!json && field->flags & CC_NULL_IF_ABSENT)
            json = json_null();
        if (json && !(field->flags & CC_OMIT_ZERO && is_zero(field->schema, value + field->offset, json)))
            set_key(object, field->key, json);
    }
    return object;
}

json_t *cc_value_to_json(const cc_schema *schema, const void *value) {
    if (schema->to_json)
        return schema->to_json(value);
    const cc_untyped_pointer *pointer = value;
    const cc_untyped_list *list = value;
    switch (schema->kind) {
    case CC_KIND_BOOL:
        return json_boolean(*(const bool *)value);
    case CC_KIND_SIGNED:
    case CC_KIND_UNSIGNED:
        return json_integer(load_integer(schema, value));
    case CC_KIND_REAL:
        return real_to_json(schema, value);
    case CC_KIND_STRING:
        return cc_json_new_string(*pointer);
    case CC_KIND_CHAR_ARRAY: {
        g_autofree char *text = g_strndup(value, schema->size);
        return cc_json_new_string(text);
    }
    case CC_KIND_STRV:
        return *pointer ? elements_to_json(&cc_string_schema, *pointer, g_strv_length(*pointer)) : nullptr;
    case CC_KIND_ENUM:
        return enum_to_json(schema, value);
    case CC_KIND_PROPERTY:
        return json_string(cc_property_get_name(*(const cc_property *)value));
    case CC_KIND_PROPERTIES:
        return properties_to_json(*(const cc_properties *)value);
    case CC_KIND_OPTIONAL:
        return *(const bool *)value
                   ? cc_value_to_json(schema->fields->schema, (const uint8_t *)value + schema->fields->offset)
                   : nullptr;
    case CC_KIND_STRUCT:
        return struct_to_json(schema, value);
    case CC_KIND_TUPLE:
        return tuple_to_json(schema, value);
    case CC_KIND_POINTER:
        g_assert(schema->element->size == schema->element_size);
        return *pointer ? cc_value_to_json(schema->element, *pointer) : nullptr;
    case CC_KIND_LIST:
        g_assert(schema->element->size == schema->element_size);
        return elements_to_json(schema->element, list->items, list->count);
    case CC_KIND_PACKED:
        return cc_pack_table((const int32_t *)list->items, list->count,
                             (uint32_t)(schema->element_size / sizeof(int32_t)));
    case CC_KIND_PTR_ARRAY:
        return *pointer ? ptr_array_to_json(schema->element, *pointer) : nullptr;
    }
    g_assert_not_reached();
}

static int append_chunk(const char *chunk, size_t size, void *text) {
    g_string_append_len(text, chunk, (gssize)size);
    return 0;
}

char *cc_json_format_in_style(const json_t *json, cc_json_format_style style) {
    GString *text = g_string_new(nullptr);
    json_dump_callback(json, append_chunk, text,
                       style == CC_JSON_PRINTED ? JSON_INDENT(2) | JSON_REAL_PRECISION(15) : JSON_COMPACT);
    return g_string_free(text, false);
}

char *cc_value_format_json(const cc_schema *schema, const void *value, cc_json_format_style style) {
    g_autoptr(json_t) json = cc_value_to_json(schema, value);
    return cc_json_format_in_style(json, style);
}
