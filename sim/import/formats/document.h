// Editors' JSON and XML files as JSON trees. Tiled's XML is converted to the tree that its JSON form would
// give, so that one reader handles both. In a tree from XML, every attribute is a string, each element has
// its "line", and a layer's cells are one string.
#pragma once

#include "sim/import/formats/source_file.h"
#include "sim/support/json.h"
#include "sim/support/text.h"

/// Parses `bytes` as XML or JSON, depending on the first character. `bytes[size]` must be NUL.
json_t *cc_document_parse(const char *bytes, size_t size, const char *path, GError **error);

/// Reads and parses the file at `path`. If the file is missing, the error refers to it by `description`, such
/// as "tileset".
json_t *cc_document_read(const char *path, const char *description, GError **error);

/// Resolves `reference`, a path that is written in the file `referrer` with either kind of slash.
char *cc_document_resolve_path(const char *referrer, const char *reference);

/// Searches upward from the directory of `path`, and returns the paths that end in `suffix` from the first
/// directory that has any. The list is sorted, and may be empty.
char **cc_find_project_files(const char *path, const char *suffix);

/// Reads the number under `key`, which may be written as a string. A missing key leaves `*value` unchanged.
[[nodiscard]] bool cc_document_read_number(const json_t *node, const char *key, double *value,
                                           GError **error);

/// Like cc_document_read_number, for an integer from `min` to `max`.
[[nodiscard]] bool cc_document_read_integer(const json_t *node, const char *key, int64_t min, int64_t max,
                                            int64_t *value, GError **error);

/// Calls cc_document_read_number for two keys.
[[nodiscard]] bool cc_document_read_pair(const json_t *node, const char *first_key, const char *second_key,
                                         double *first, double *second, GError **error);

/// Reads the pixel size of a level in which each layer has a grid of its own.
[[nodiscard]] bool cc_read_level_size_px(cc_source_level *level, const json_t *node, const char *width_key,
                                         const char *height_key, GError **error);

/// Returns true if the value under `key` is true or 1, or `default_value` if the key is missing.
bool cc_document_get_flag(const json_t *node, const char *key, bool default_value);

/// Returns a string value, "true" or "false" for a boolean or a number, and nullptr for any other value.
const char *cc_document_get_property_text(const json_t *value);
