// Reads the grid formats that have no header: CSV of tile ids, and raw bytes.
#include "sim/import/formats/formats.h"

#include <string.h>

#define SEPARATORS ",;\t"

// Parses from `text` into `*id` a decimal id, or a hexadecimal one after $ or 0x. The id may be quoted.
// Returns a pointer past the id, or nullptr.
static const char *read_id(const char *text, int64_t *id) {
    const bool quoted = *text == '"';
    text += quoted;
    const bool negative = *text == '-';
    text += negative;
    const size_t prefix = *text == '$' ? 1 : text[0] == '0' && g_ascii_tolower(text[1]) == 'x' ? 2 : 0;
    const int32_t base = prefix ? 16 : 10;
    const char *digits = text += prefix;
    *id = 0;
    for (int32_t digit; (digit = g_ascii_xdigit_value(*text)) >= 0 && digit < base && *id <= UINT32_MAX;
         text++)
        *id = *id * base + digit;
    if (!prefix && text > digits && (*text == '.' || g_ascii_tolower(*text) == 'e')) { // NumPy writes 1.0e+00
        char *end = nullptr;
        const double number = g_ascii_strtod(digits, &end);
        if (number > UINT32_MAX || number != floor(number))
            return nullptr;
        *id = (int64_t)number;
        text = end;
    }
    *id = negative ? -*id : *id;
    if (text == digits || *id > UINT32_MAX || *id < INT32_MIN || (quoted && *text != '"'))
        return nullptr;
    text += quoted;
    return !*text || *text == ' ' || strchr(SEPARATORS, *text) ? text : nullptr;
}

// Returns true if the rest of the line at `text` has only empty fields, as produced by spreadsheets and
// trailing commas.
static bool is_blank(const char *text) {
    return !g_ascii_isdigit(*text) && strchr("\r\n", text[strspn(text, SEPARATORS " \"")]);
}

static bool is_data_row(const cc_lines *lines, const char *line) {
    return !is_blank(line) && !g_str_has_prefix(line, "# ") &&
           !(lines->number == 1 && g_str_has_prefix(line, "sep="));
}

static bool read_row(cc_source_file *file, const cc_lines *lines, const char *text, GArray *ids,
                     bool *is_signed, GError **error) {
    for (uint32_t column = 1; !is_blank(text) && ids->len <= CC_MAX_LEVEL_CELLS; column++) {
        int64_t id = 0;
        const char *end = read_id(text, &id);
        if (!end && strchr(SEPARATORS, *text))
            return cc_lines_fail(lines, error, "column %u is empty; give every cell a tile id", column);
        if (!end) {
            g_autofree char *field = g_strndup(text, strcspn(text, SEPARATORS));
            return cc_lines_fail(lines, error,
                                 "'%s' in column %u is not a tile id; keep only rows of integers, with "
                                 "no title or header",
                                 cc_source_intern_text(file, field), column);
        }
        *is_signed |= id < 0;
        const uint32_t value = (uint32_t)id;
        g_array_append_val(ids, value);
        for (text = end; *text == ' ';)
            text++;
        for (text += *text && strchr(SEPARATORS, *text); *text == ' ';)
            text++;
    }
    return true;
}

// Checks that `count` cells form rows of `width`, and counts them against the limits.
static bool reserve_rows(cc_source_file *file, size_t count, int32_t width, GError **error) {
    if (count % (size_t)width)
        cc_fail(error,
                "its %zu cells do not divide into rows of %d; check the width, or whether it is truncated",
                count, width);
    else if (cc_source_reserve_cells(file, width, (int64_t)(count / (size_t)width), error))
        return true;
    g_prefix_error(error, "%s: ", file->path);
    return false;
}

bool cc_read_csv(cc_source_file *file, const char *text, int32_t width, GError **error) {
    file->format = CC_FORMAT_CSV;
    g_auto(cc_lines) lines = cc_lines_open(text, file->path, 1);
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint32_t));
    uint32_t cols = 0;
    bool is_signed = false;
    for (char *line; (line = cc_lines_next_raw(&lines));) {
        line += strspn(line, " ");
        if (!is_data_row(&lines, line))
            continue;
        const uint32_t previous_count = ids->len;
        if (!read_row(file, &lines, line, ids, &is_signed, error))
            return false;
        if (ids->len > CC_MAX_LEVEL_CELLS)
            return cc_lines_fail(&lines, error, "the level is over the limit of %d cells",
                                 CC_MAX_LEVEL_CELLS);
        cols = previous_count ? cols : ids->len;

        if (ids->len - previous_count != cols)
            return cc_lines_fail(&lines, error,
                                 "the map is ragged or truncated: this row has %u cells and the first has %u",
                                 ids->len - previous_count, cols);
        if (previous_count && !cc_level_check_size(cols, ids->len / cols, 1, 1, error)) {
            g_prefix_error(error, "%s:%d: ", file->path, lines.number);
            return false;
        }
    }
    if (!cols)
        return cc_fail_at(error, file->path, 1, "the file has no rows of tile ids");
    const uint32_t count = ids->len;
    width = width && count == cols ? width : (int32_t)cols;
    if (!reserve_rows(file, count, width, error))
        return false;
    cc_source_layer *layer =
        cc_source_add_grid(file, nullptr, (uint32_t *)(void *)g_array_free(g_steal_pointer(&ids), false),
                           width, (int32_t)count / width);
    layer->is_signed = is_signed;
    layer->has_flip_flags = true; // as Tiled exports them
    return true;
}

bool cc_read_raw(cc_source_file *file, const uint8_t *bytes, size_t size, int32_t width, int32_t header_size,
                 GError **error) {
    file->format = CC_FORMAT_RAW;
    if (!width)
        return cc_fail(error,
                       "%s: this is binary and in no editor's format; to read it as one byte for each cell, "
                       "pass --width COLUMNS or put 'width = COLUMNS' under [legend]",
                       file->path);
    const size_t count = size - MIN(size, (size_t)header_size);
    if (!reserve_rows(file, count, width, error))
        return false;
    uint32_t *ids = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = bytes[(size_t)header_size + i];
    cc_source_add_grid(file, nullptr, ids, width, (int32_t)count / width);
    return true;
}
