// The linear scan as scalar loops, compiled with vectorization disabled.
#pragma once

#include "clipcheck.h"

#include <stdint.h>

/// Writes the ids of the boxes that overlap `box` to `ids`. Returns the count.
typedef uint32_t (*scalar_scan)(const cc_bounds *boxes, uint32_t count, cc_bounds box, uint32_t *ids);
uint32_t scan_with_branches(const cc_bounds *boxes, uint32_t count, cc_bounds box, uint32_t *ids);
uint32_t scan_without_branches(const cc_bounds *boxes, uint32_t count, cc_bounds box, uint32_t *ids);
