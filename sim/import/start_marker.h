// Finds the object or the cell that marks the player's start.
#pragma once

#include "sim/import/import_plan.h"

typedef struct cc_start_marker {
    uint32_t count;    // the number of equally good candidates; 0 if the level has no marker
    cc_extent extent;  // of the first candidate, in map coordinates
    const char *label; // the object's name or type; nullptr for a cell
} cc_start_marker;

/// Returns the start marker of `plan`. In order of precedence: an object or cell that the legend maps to
/// `start`, the object that the legend's `start` setting names, then conventional names.
cc_start_marker cc_find_start_marker(const cc_import_plan *plan);
