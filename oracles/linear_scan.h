// Brute-force overlap search: tests the query box against every box, without a spatial index.
#pragma once

#include "clipcheck.h"

#include <stdbool.h>
#include <stdint.h>

enum { CC_SCAN_LANES = 32 };

/// The boxes of 32 consecutive ids as a structure of arrays, so that the compiler can vectorize the test.
typedef struct cc_scan_block {
    alignas(64) float left[CC_SCAN_LANES];
    float top[CC_SCAN_LANES], right[CC_SCAN_LANES], bottom[CC_SCAN_LANES];
} cc_scan_block;

/// Converts `box` for the scan's strict comparisons: extends it by one ulp if `touching` counts as overlap,
/// and otherwise replaces an empty box with cc_scan_empty_box.
cc_bounds cc_scan_normalize_box(cc_bounds box, bool touching);

/// A box that overlaps nothing, for an id that has no proxy.
extern const cc_bounds cc_scan_empty_box;

void cc_scan_set_box(cc_scan_block *blocks, uint32_t id, cc_bounds box);

/// Writes one word of `hits` per block. Bit n is set if box n of that block overlaps `box`.
void cc_scan_find_overlaps(const cc_scan_block *blocks, uint32_t block_count, cc_bounds box, uint32_t *hits);
