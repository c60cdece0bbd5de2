// The contract limits that apply only to generated and shrunk levels: `thinnest_wall` and `narrowest_gap`.
//
// Both are measured along every row and column. A wall is a run of cells with any solid pixel, and a gap is a
// run of other cells. In a column, only fully solid cells count toward a wall's thickness.
#pragma once

#include "sim/level/level.h"

/// Thickness in cells of the border around a generated level, or 0 if the contract requires none.
static inline int32_t cc_limits_get_border(const cc_limits *limits) {
    return limits->framed ? MAX(limits->thinnest_wall, 1) : 0;
}

/// Clears cells inside the border until `level` satisfies `limits`. Returns false if that is impossible.
bool cc_limits_impose(const cc_limits *limits, cc_level *level);

/// Whether every wall and gap of `level` satisfies `limits`.
bool cc_limits_are_satisfied(const cc_limits *limits, const cc_level *level);
