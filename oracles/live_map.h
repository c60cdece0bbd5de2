// The cells of a level that the rule modifies during a run: current values, and values saved before a step.
#pragma once

#include "oracles/pixels.h"

enum { CC_SAVED_SIDE_CELLS = 16 };

typedef struct cc_live_map {
    const cc_level *level;
    uint32_t (*glyph_at)(int32_t col, int32_t row); // the mover's callback, or nullptr
    cc_rect saved_cells;                            // the cell range stored in `glyphs`
    uint32_t glyphs[CC_SAVED_SIDE_CELLS][CC_SAVED_SIDE_CELLS];
} cc_live_map;

/// Returns the current tile of the cell (col, row).
const cc_tile *cc_live_map_get_tile(const cc_live_map *cells, int32_t col, int32_t row);

/// Saves the glyphs of the cells within one cell of `box`.
void cc_live_map_save_cells(cc_live_map *cells, const cc_pixels *pixels, cc_rect box);

/// Implementations of cc_cell_predicate, with a cc_live_map as context. cc_live_map_test_saved falls back to
/// the current tile for a cell that was not saved.
bool cc_live_map_test_current(void *cells, int32_t col, int32_t row, cc_rect part, uint32_t kinds);
bool cc_live_map_test_saved(void *cells, int32_t col, int32_t row, cc_rect part, uint32_t kinds);
