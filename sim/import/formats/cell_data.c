// Decodes cells from a JSON array, from CSV text, or from base64 with any of Tiled's compression methods.
#include "sim/import/formats/cell_data.h"

#include "sim/support/text.h"

#include <stdckdint.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

static bool check_count(size_t actual, size_t expected, GError **error) {
    if (actual > expected)
        return cc_fail(error, "the data expands past the %zu cells of its stated size", expected);
    return actual == expected ||
           cc_fail(error, "the data is truncated: it has %zu of its %zu cells", actual, expected);
}

static bool fail_invalid_cell(size_t index, GError **error) {
    return cc_fail(error, "cell %zu of the data is not an integer from 0 to %u", index + 1, UINT32_MAX);
}

static bool read_array(const json_t *array, uint32_t *cells, size_t count, GError **error) {
    if (!check_count(json_array_size(array), count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const json_t *cell = json_array_get(array, i);
        const double value = json_number_value(cell);
        if (!json_is_number(cell) || value < 0 || value > UINT32_MAX || (uint32_t)value != value)
            return fail_invalid_cell(i, error);
        cells[i] = (uint32_t)value;
    }
    return true;
}

static const char *skip_space(const char *text) {
    while (*text == ' ' || *text == '\n' || *text == '\r' || *text == '\t')
        text++;
    return text;
}

static bool read_csv(const char *text, uint32_t *cells, size_t count, GError **error) {
    size_t index = 0;
    for (text = skip_space(text); *text && index <= count; index++) {
        const char *start = text;
        uint64_t value = 0;
        while (*text >= '0' && *text <= '9' && value <= UINT32_MAX)
            value = value * 10 + (uint64_t)(*text++ - '0');
        if (text == start || value > UINT32_MAX)
            return fail_invalid_cell(index, error);
        cells[index] = (uint32_t)value;
        text = skip_space(text);
        if (*text == ',')
            text = skip_space(text + 1);
    }
    return check_count(index, count, error);
}

// Writes at most `*size` bytes to `output`, and sets `*size` to the number written.
static bool decompress_zlib(const uint8_t *input, size_t input_size, void *output, size_t *size,
                            GError **error) {
    constexpr int DETECT_ZLIB_OR_GZIP = 32;
    z_stream stream = {
        .next_in = input, .avail_in = (uInt)input_size, .next_out = output, .avail_out = (uInt)*size};
    if (inflateInit2(&stream, MAX_WBITS + DETECT_ZLIB_OR_GZIP) != Z_OK)
        return cc_fail(error, "zlib is out of memory");
    const bool ok = inflate(&stream, Z_FINISH) == Z_STREAM_END || !stream.avail_out;
    *size = stream.total_out;
    inflateEnd(&stream);
    return ok || cc_fail(error, "the zlib data is truncated or corrupt");
}

// Like decompress_zlib. Excess data leaves `*size` unchanged.
static bool decompress_zstd(const uint8_t *input, size_t input_size, void *output, size_t *size,
                            GError **error) {
    const size_t result = ZSTD_decompress(output, *size, input, input_size);
    if (!ZSTD_isError(result))
        *size = result;
    return !ZSTD_isError(result) || ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall ||
           cc_fail(error, "the zstd data is truncated or corrupt");
}

// Decodes the base64 `text`, compressed with `compression`, into `cells`, whose capacity is `size` bytes.
static bool read_base64(const char *text, const char *compression, uint32_t *cells, size_t size, size_t count,
                        GError **error) {
    size_t input_size = 0;
    g_autofree uint8_t *input = g_base64_decode(text, &input_size);
    if (!compression || !*compression) {
        size = MIN(size, input_size);
        memcpy(cells, input, size);
    } else if (cc_token_equals(compression, "zlib") || cc_token_equals(compression, "gzip")) {
        if (!decompress_zlib(input, input_size, cells, &size, error))
            return false;
    } else if (!cc_token_equals(compression, "zstd")) {
        return cc_fail(error, "unknown compression; save the map with zlib, gzip, zstd or none");
    } else if (!decompress_zstd(input, input_size, cells, &size, error)) {
        return false;
    }
    if (!check_count(size > count * sizeof *cells ? count + 1 : size / sizeof *cells, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        cells[i] = GUINT32_FROM_LE(cells[i]);
    return true;
}

uint32_t *cc_decode_cells(const json_t *data, const char *encoding, const char *compression, size_t count,
                          GError **error) {
    size_t size = 0; // one extra cell detects excess data
    if (ckd_mul(&size, count + 1, sizeof(uint32_t))) {
        cc_fail(error, "%zu cells do not fit in memory", count);
        return nullptr;
    }
    const char *text = json_string_value(data);
    g_autofree uint32_t *cells = g_malloc(size);
    bool ok = false;
    if (json_is_array(data))
        ok = read_array(data, cells, count, error);
    else if (!text)
        cc_fail(error, "the data is missing, or is neither an array nor a string");
    else if (cc_token_equals(encoding, "base64"))
        ok = read_base64(text, compression, cells, size, count, error);
    else if (!encoding || !*encoding || cc_token_equals(encoding, "csv"))
        ok = read_csv(text, cells, count, error);
    else
        cc_fail(error, "unknown encoding; save the map with CSV or base64");
    return ok ? g_steal_pointer(&cells) : nullptr;
}
