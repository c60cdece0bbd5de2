// Generic operations on the model's structs. A schema is the table that describes one struct's members; each
// header declares its own (`extern const cc_schema cc_check_schema`), and a serialize_*.c file defines it.
// A struct owns everything that its described members point to. Other members are copied bit for bit.
#pragma once

#include "sim/support/error.h"

typedef struct cc_schema cc_schema;

/// Returns a deep copy of `value`, or nullptr if `value` is nullptr.
[[nodiscard]] void *cc_value_copy(const cc_schema *schema, const void *value);

/// Frees the memory that `value` owns, and zeroes `value`.
void cc_value_clear(const cc_schema *schema, void *value);

/// Frees the memory that `value` owns, and `value` itself, which may be nullptr.
void cc_value_free(const cc_schema *schema, void *value);

/// Encodes `value` for another process of the same build. Unlike JSON, the encoding is lossless: it preserves
/// members that have no key, and bytes that are not UTF-8.
[[nodiscard]] char *cc_value_encode(const cc_schema *schema, const void *value);

/// Returns the new value that cc_value_encode wrote as `text`, or nullptr with `error` set.
[[nodiscard]] void *cc_value_decode(const cc_schema *schema, const char *text, GError **error);

typedef enum cc_json_format_style {
    CC_JSON_STORED,  // compact, with every digit of each number; for files
    CC_JSON_PRINTED, // indented, with 15 significant digits; for --json
} cc_json_format_style;

/// Returns the JSON text of `value`, without a final newline.
[[nodiscard]] char *cc_value_format_json(const cc_schema *schema, const void *value,
                                         cc_json_format_style style);

/// Returns a new value parsed from the JSON `text`. A missing required key or a value of the wrong type is an
/// error that names the key. Unknown keys are ignored.
[[nodiscard]] void *cc_value_parse_json(const cc_schema *schema, const char *text, GError **error);
