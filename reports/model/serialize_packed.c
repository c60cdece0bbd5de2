// Packs and unpacks tables of integers.
#include "reports/model/serialize_packed.h"

#include <zlib.h>

/// MAX_DEFLATE_RATIO bounds the declared row count of a table before its buffer is allocated.
constexpr size_t MAX_DEFLATE_RATIO = 1032;

json_t *cc_pack_table(const int32_t *values, size_t rows, uint32_t columns) {
    const size_t count = rows * columns;
    g_autofree uint32_t *deltas = g_new(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++)
        deltas[i] = GUINT32_TO_LE((uint32_t)values[i] - (i < columns ? 0 : (uint32_t)values[i - columns]));
    uLongf size = compressBound(count * sizeof *deltas);
    g_autofree uint8_t *deflated = g_malloc(size);
    compress2(deflated, &size, (const uint8_t *)deltas, count * sizeof *deltas, Z_BEST_SPEED);
    g_autofree char *data = g_base64_encode(deflated, size);
    return json_pack("{s:I, s:I, s:s}", "columns", (json_int_t)columns, "rows", (json_int_t)rows, "data",
                     data);
}

int32_t *cc_unpack_table(const json_t *table, uint32_t columns, size_t *rows) {
    *rows = 0;
    const char *data = cc_json_get_string(table, "data");
    if (!data || cc_json_get_int(table, "columns") != columns)
        return nullptr;
    gsize deflated_size = 0;
    g_autofree uint8_t *deflated = g_base64_decode(data, &deflated_size);
    const size_t stated_rows = (size_t)cc_json_get_int(table, "rows");
    if (stated_rows > deflated_size * MAX_DEFLATE_RATIO / sizeof(int32_t) / columns)
        return nullptr;
    const size_t count = stated_rows * columns;
    g_autofree uint32_t *values = g_new(uint32_t, count + 1);
    uLongf size = count * sizeof *values;
    if (uncompress((uint8_t *)values, &size, deflated, deflated_size) != Z_OK ||
        size != count * sizeof *values)
        return nullptr;
    for (size_t i = 0; i < count; i++)
        values[i] = GUINT32_FROM_LE(values[i]) + (i < columns ? 0 : values[i - columns]);
    *rows = stated_rows;
    return (int32_t *)g_steal_pointer(&values);
}
