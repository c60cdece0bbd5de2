// Decodes the cells of a Tiled or LDtk layer.
#pragma once

#include "sim/support/json.h"

/// Decodes exactly `count` cells from `data`: an array of integers, or a string in Tiled's `encoding` and
/// `compression`, either of which may be nullptr. The caller frees the result.
uint32_t *cc_decode_cells(const json_t *data, const char *encoding, const char *compression, size_t count,
                          GError **error);
