// Decodes a grid that is stored as JSON arrays.
#pragma once

#include "sim/import/formats/source_file.h"
#include "sim/support/json.h"

/// A cell [x, y] of tileset coordinates has the id y * CC_COORDINATE_STRIDE + x.
constexpr int32_t CC_COORDINATE_STRIDE = 1000;

typedef struct cc_json_cells {
    uint32_t *values; // row-major; the caller frees them
    int32_t cols, rows;
    bool has_negative_id;
    cc_tileset *names; // the definitions of the cells that are text; nullptr if there are none
} cc_json_cells;

/// Decodes `array`, which is flat with `width` cells per row or, if `width` is 0, has an array or a string
/// for each row. A cell is an integer, a boolean, tileset coordinates or text. The id of text is its integer
/// value, else the code point of its only character, else a new number above all code points.
/// Rows of unequal length are padded with `*padding`, or are an error if `padding` is nullptr.
[[nodiscard]] bool cc_decode_json_cells(cc_source_file *file, const json_t *array, int64_t width,
                                        const uint32_t *padding, cc_json_cells *cells, GError **error);
