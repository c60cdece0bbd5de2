// Accessors for Jansson objects.
#include "sim/support/json.h"

json_t *cc_json_new_string(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : nullptr;
    return json_string(valid);
}

void cc_json_set_string(json_t *object, const char *key, const char *text) {
    if (text)
        json_object_set_new(object, key, cc_json_new_string(text));
}

void cc_json_set_int(json_t *object, const char *key, int64_t value) {
    json_object_set_new(object, key, json_integer(value));
}

const char *cc_json_get_string(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

const char *cc_json_get_string_or(const json_t *object, const char *key, const char *fallback) {
    const char *text = cc_json_get_string(object, key);
    return text ? text : fallback;
}

int64_t cc_json_get_int(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

json_t *cc_json_ensure_array(json_t *object, const char *key) {
    if (!json_is_array(json_object_get(object, key)))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

json_t *cc_json_ensure_object(json_t *object, const char *key) {
    if (!json_is_object(json_object_get(object, key)))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

static int append_chunk(const char *chunk, size_t size, void *text) {
    g_string_append_len(text, chunk, (gssize)size);
    return 0;
}

char *cc_json_format(const json_t *value) {
    GString *text = g_string_new(nullptr);
    json_dump_callback(value, append_chunk, text, JSON_COMPACT);
    return g_string_free(text, false);
}
