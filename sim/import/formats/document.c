// Reads documents, and typed values from their trees.
#include "sim/import/formats/document.h"

#include "sim/import/formats/tiled_xml.h"

#include <string.h>

static bool is_xml(const char *bytes, size_t size) {
    if (size >= 4 && (memcmp(bytes, "\xFF\xFE<\0", 4) == 0 || memcmp(bytes, "\xFE\xFF\0<", 4) == 0))
        return true;
    bytes += cc_get_bom_length(bytes);
    return bytes[strspn(bytes, " \t\r\n")] == '<';
}

// Jansson needs about 45 bytes per value, so the values in `bytes` are counted before parsing if `size` is
// large enough to exceed the cell limit.
static bool check_value_count(const char *bytes, size_t size, const char *path, GError **error) {
    int64_t comma_count = 0;
    for (size_t i = 0; size / 2 > CC_MAX_FILE_CELLS && i < size; i++)
        comma_count += bytes[i] == ',';
    if (cc_check_file_cell_count(comma_count, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

json_t *cc_document_parse(const char *bytes, size_t size, const char *path, GError **error) {
    if (is_xml(bytes, size))
        return cc_parse_tiled_xml(bytes, size, path, error);
    if (!check_value_count(bytes, size, path, error))
        return nullptr;
    const size_t bom_length = cc_get_bom_length(bytes);
    json_error_t parse_error;
    json_t *root = json_loadb(bytes + bom_length, size - bom_length, 0, &parse_error);
    if (root)
        return root;
    const int32_t line = MAX(parse_error.line, 1);
    if (memchr(bytes, 0, size))
        cc_fail_at(error, path, 1, "the file has NUL bytes, as UTF-16 does; save it as UTF-8");
    else if (json_error_code(&parse_error) == json_error_premature_end_of_input ||
             (size_t)parse_error.position >= size - bom_length)
        cc_fail_at(error, path, line, "the file is truncated; save it again from the editor");
    else
        cc_fail_at(error, path, line, "invalid JSON: %s", parse_error.text);
    return nullptr;
}

json_t *cc_document_read(const char *path, const char *description, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        cc_fail(error, "the %s %s is missing; restore it, or correct its path in the editor", description,
                path);
        return nullptr;
    }
    size_t size = 0;
    g_autofree char *bytes = cc_file_read(path, &size, error);
    return bytes ? cc_document_parse(bytes, size, path, error) : nullptr;
}

char *cc_document_resolve_path(const char *referrer, const char *reference) {
    g_autofree char *portable = g_strdelimit(g_strdup(reference), "\\", '/');
    return cc_path_resolve(referrer, portable);
}

char **cc_find_project_files(const char *path, const char *suffix) {
    g_autofree char *directory = g_canonicalize_filename(path, nullptr);
    for (;;) {
        cc_replace_string(&directory, g_path_get_dirname(directory));
        char **names = cc_directory_list(directory, suffix);
        for (char **name = names; *name; name++)
            cc_replace_string(name, g_strconcat(directory, "/", *name, suffix, nullptr));
        if (*names || !*g_path_skip_root(directory))
            return names;
        g_strfreev(names);
    }
}

// Sets `*value` to the number under `key`, or to NaN if that is not a number. Does nothing if `key` is
// missing.
static void find_number(const json_t *node, const char *key, double *value) {
    const json_t *member = json_object_get(node, key);
    const char *text = json_string_value(member);
    char *end = nullptr;
    if (text) {
        const double number = g_ascii_strtod(text, &end);
        *value = end == text || *end ? NAN : number;
    } else if (member && !json_is_null(member)) {
        *value = json_is_number(member) ? json_number_value(member) : NAN;
    }
}

bool cc_document_read_number(const json_t *node, const char *key, double *value, GError **error) {
    find_number(node, key, value);
    return fabs(*value) <= CC_MAX_COORDINATE ||
           cc_fail(error, "%s must be a number within the limit of %d", key, CC_MAX_COORDINATE);
}

bool cc_document_read_integer(const json_t *node, const char *key, int64_t min, int64_t max, int64_t *value,
                              GError **error) {
    double number = (double)*value;
    find_number(node, key, &number);
    if (number > (double)max)
        return cc_fail(error, "%s is over the limit of %jd", key, (intmax_t)max);
    if (!(number >= (double)min) || number != floor(number))
        return cc_fail(error, "%s must be an integer from %jd to %jd", key, (intmax_t)min, (intmax_t)max);
    *value = (int64_t)number;
    return true;
}

bool cc_document_read_pair(const json_t *node, const char *first_key, const char *second_key, double *first,
                           double *second, GError **error) {
    return cc_document_read_number(node, first_key, first, error) &&
           cc_document_read_number(node, second_key, second, error);
}

bool cc_read_level_size_px(cc_source_level *level, const json_t *node, const char *width_key,
                           const char *height_key, GError **error) {
    int64_t width = 0;
    int64_t height = 0;
    if (!cc_document_read_integer(node, width_key, 1, CC_MAX_COORDINATE, &width, error) ||
        !cc_document_read_integer(node, height_key, 1, CC_MAX_COORDINATE, &height, error))
        return false;
    level->cols = (int32_t)width;
    level->rows = (int32_t)height;
    level->cell_w = level->cell_h = 1;
    level->has_layer_grids = true;
    return true;
}

bool cc_document_get_flag(const json_t *node, const char *key, bool default_value) {
    const json_t *member = json_object_get(node, key);
    const char *text = json_string_value(member);
    if (!member)
        return default_value;
    return json_is_true(member) || json_number_value(member) == 1 || cc_token_equals(text, "1") ||
           cc_token_equals(text, "true");
}

const char *cc_document_get_property_text(const json_t *value) {
    if (json_is_boolean(value) || json_is_number(value))
        return json_is_true(value) || json_number_value(value) != 0 ? "true" : "false";
    return json_string_value(value);
}
