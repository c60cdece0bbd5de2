// Implements cc_own_level: finds the exported level that equals a given level.
#include "sim/runtime/link.h"

static bool is_same_level(const cc_export *exported, const cc_level *level) {
    if (exported->cols != level->cols || exported->rows != level->rows)
        return false;
    for (int32_t row = 0; row < level->rows; row++)
        for (int32_t col = 0; col < level->cols; col++)
            if (exported->glyph(col, row) != cc_tile_at(level, col, row)->glyph)
                return false;
    return true;
}

cc_i32 cc_own_level(const cc_level *level) {
    cc_export exported = {0};
    for (int32_t index = 0; clipcheck_mover.export_level && clipcheck_mover.export_level(index, &exported);
         index++)
        if (is_same_level(&exported, level))
            return index;
    return -1;
}
