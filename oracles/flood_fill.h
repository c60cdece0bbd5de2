// The air that is 4-connected to a start pixel. Regions also connect outside the level through open edges.
#pragma once

#include "oracles/pixels.h"

typedef struct cc_flood_fill cc_flood_fill;

/// Returns the flood fill of `pixels` from the pixel (`x`, `y`), ignoring moving solids.
cc_flood_fill *cc_flood_fill_new(const cc_pixels *pixels, int32_t x, int32_t y);
void cc_flood_fill_free(cc_flood_fill *fill);

bool cc_flood_fill_contains(const cc_flood_fill *fill, int32_t x, int32_t y);
