// Accessors for Jansson objects, for the serializers and the importers.
#pragma once

#include "sim/support/error.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/// Returns a JSON string, with U+FFFD for invalid UTF-8, or nullptr if `text` is nullptr.
json_t *cc_json_new_string(const char *text);

/// Sets `key` of `object` to the string `text`. Omits `key` if `text` is nullptr.
void cc_json_set_string(json_t *object, const char *key, const char *text);
void cc_json_set_int(json_t *object, const char *key, int64_t value);

/// Returns the string at `key`, or nullptr.
const char *cc_json_get_string(const json_t *object, const char *key);
const char *cc_json_get_string_or(const json_t *object, const char *key, const char *fallback);
/// Returns the integer at `key`, or 0.
int64_t cc_json_get_int(const json_t *object, const char *key);

/// Returns the array at `key` of `object`, creating the array if necessary.
json_t *cc_json_ensure_array(json_t *object, const char *key);
/// Returns the object at `key` of `object`, creating it if necessary.
json_t *cc_json_ensure_object(json_t *object, const char *key);

/// Returns compact JSON text, to be freed with g_free.
char *cc_json_format(const json_t *value);
