// Finds the cells of a level where a catalog's patterns match.
#pragma once

#include "reports/model/pattern.h"
#include "sim/level/level.h"

/// Fills `*matches` with one match per cell and fault, and lists at most `max_count` of them. The caller
/// frees `matches->list.items`. Fails if the tiles of `level` differ from those of `catalog`, or `level`
/// lacks the frame that `catalog` requires.
[[nodiscard]] bool cc_match_patterns(const cc_pattern_catalog *catalog, const cc_level *level,
                                     size_t max_count, cc_pattern_matches *matches, GError **error);
