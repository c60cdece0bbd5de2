// The inspector's result: the cells around the body on one frame, as the rule classifies them.
#pragma once

#include "oracles/pixels.h"
#include "reports/model/schema.h"

enum { CC_INSPECTED_COLS = 9, CC_INSPECTED_ROWS = 9, CC_INSPECTED_LABEL_SIZE = 48 };

typedef struct cc_inspected_cell {
    int32_t col, row;
    cc_cell_view view;
    bool holds_body; // the body's box overlaps the cell
} cc_inspected_cell;

/// Contains no pointers, so a worker can return it by value.
typedef struct cc_inspection {
    uint32_t frame; // the number of steps taken; 0 is the spawn
    int32_t x, y;   // foot position
    char label[CC_INSPECTED_LABEL_SIZE];
    cc_rect range; // the inspected cells, which are all inside the level
    cc_inspected_cell cells[CC_INSPECTED_ROWS][CC_INSPECTED_COLS]; // cells[0][0] is the top left of `range`
} cc_inspection;

extern const cc_schema cc_inspection_schema;

/// Returns the cell (col, row), which must be in `inspection->range`.
static inline const cc_inspected_cell *cc_inspection_get_cell(const cc_inspection *inspection, int32_t col,
                                                              int32_t row) {
    return &inspection->cells[row - inspection->range.top][col - inspection->range.left];
}
