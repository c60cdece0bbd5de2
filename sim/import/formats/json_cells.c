// Decodes the rows and cells of a JSON grid.
#include "sim/import/formats/json_cells.h"

constexpr int32_t FIRST_WORD_ID = 0x110000;

typedef struct cell_decoder {
    cc_source_file *file;
    cc_json_cells *cells;
    GHashTable *word_ids; // text of several characters -> id
} cell_decoder;

static int64_t decode_text(cell_decoder *decoder, const char *text) {
    int32_t id = 0;
    if (cc_token_parse_int(text, INT32_MIN, INT32_MAX, &id) || !*text)
        return id;
    id = *g_utf8_next_char(text) ? GPOINTER_TO_INT(g_hash_table_lookup(decoder->word_ids, text))
                                 : (int32_t)g_utf8_get_char(text);
    if (!id) {
        id = FIRST_WORD_ID + (int32_t)g_hash_table_size(decoder->word_ids);
        g_hash_table_insert(decoder->word_ids, (char *)text, GINT_TO_POINTER(id));
    }
    if (!decoder->cells->names)
        decoder->cells->names = cc_source_new_tileset(decoder->file, nullptr);
    if (!g_hash_table_contains(decoder->cells->names->tiles, GINT_TO_POINTER(id))) {
        cc_source_tile *tile = cc_source_allocate(decoder->file, cc_source_tile, 1);
        tile->name = cc_source_intern_text(decoder->file, text);
        cc_collision_properties_add_class(&tile->properties, tile->name);
        g_hash_table_insert(decoder->cells->names->tiles, GINT_TO_POINTER(id), tile);
    }
    return id;
}

// Returns the id of `cell`, or NaN if it has none.
static double decode_cell(cell_decoder *decoder, const json_t *cell) {
    if (json_is_string(cell))
        return (double)decode_text(decoder, json_string_value(cell));
    if (json_is_number(json_array_get(cell, 0)) && json_array_size(cell) <= 2)
        return json_number_value(json_array_get(cell, 0)) +
               json_number_value(json_array_get(cell, 1)) * CC_COORDINATE_STRIDE;
    return json_is_number(cell) ? json_number_value(cell) : json_is_boolean(cell) ? json_is_true(cell) : NAN;
}

static bool store_cell(cc_json_cells *cells, size_t index, double id, GError **error) {
    if (!(id >= INT32_MIN && id <= UINT32_MAX) || id != floor(id))
        return cc_fail(error, "the cell in row %zu, column %zu is not a 32-bit integer or a string",
                       index / (size_t)cells->cols + 1, index % (size_t)cells->cols + 1);
    cells->has_negative_id |= id < 0;
    cells->values[index] = (uint32_t)(int64_t)id;
    return true;
}

static int64_t get_row_length(const json_t *row) {
    return json_is_string(row) ? g_utf8_strlen(json_string_value(row), -1) : (int64_t)json_array_size(row);
}

// Decodes the array or string `row` into the cells from `index` on.
static bool decode_row(cell_decoder *decoder, const json_t *row, size_t index, GError **error) {
    for (size_t i = 0; i < json_array_size(row); i++)
        if (!store_cell(decoder->cells, index + i, decode_cell(decoder, json_array_get(row, i)), error))
            return false;
    for (const char *c = json_string_value(row); c && *c; c = g_utf8_next_char(c)) {
        char character[8] = {};
        g_unichar_to_utf8(g_utf8_get_char(c), character);
        decoder->cells->values[index++] = (uint32_t)decode_text(decoder, character);
    }
    return true;
}

bool cc_decode_json_cells(cc_source_file *file, const json_t *array, int64_t width, const uint32_t *padding,
                          cc_json_cells *cells, GError **error) {
    *cells = (cc_json_cells){};
    const int64_t length = (int64_t)json_array_size(array);
    if (width && length % width)
        return cc_fail(error, "its %jd cells do not divide into rows of %jd; check the width",
                       (intmax_t)length, (intmax_t)width);
    int64_t cols = width ? width : get_row_length(json_array_get(array, 0));
    for (size_t i = 0; padding && !width && i < json_array_size(array); i++)
        cols = MAX(cols, get_row_length(json_array_get(array, i)));
    const int64_t rows = width ? length / width : length;
    if (!cc_source_reserve_cells(file, cols, rows, error))
        return false;
    *cells =
        (cc_json_cells){g_new(uint32_t, (size_t)(cols * rows)), (int32_t)cols, (int32_t)rows, false, nullptr};
    for (int64_t i = 0; padding && i < cols * rows; i++)
        cells->values[i] = *padding;
    g_autoptr(GHashTable) word_ids = g_hash_table_new(g_str_hash, g_str_equal);
    cell_decoder decoder = {file, cells, word_ids};
    bool ok = !width || decode_row(&decoder, array, 0, error);
    for (int64_t y = 0; ok && !width && y < rows; y++) {
        const json_t *row = json_array_get(array, (size_t)y);
        ok = padding || get_row_length(row) == cols
                 ? decode_row(&decoder, row, (size_t)(y * cols), error)
                 : cc_fail(error, "the grid is ragged: row %jd has %jd cells and row 1 has %jd",
                           (intmax_t)y + 1, (intmax_t)get_row_length(row), (intmax_t)cols);
    }
    if (!ok)
        g_clear_pointer(&cells->values, g_free);
    return ok;
}
