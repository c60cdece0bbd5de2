// The packed form of a long table of 32-bit integers: {columns, rows, data}. `data` is the base64 of the
// deflated little-endian differences between each row and the previous one.
#pragma once

#include "sim/support/json.h"

/// Returns the packed form of `rows` rows of `columns` values.
[[nodiscard]] json_t *cc_pack_table(const int32_t *values, size_t rows, uint32_t columns);

/// Returns the values of `table` and sets `rows`. Returns nullptr if `table` is corrupt or is not `columns`
/// wide.
[[nodiscard]] int32_t *cc_unpack_table(const json_t *table, uint32_t columns, size_t *rows);
