// The decoded form of a mover case: a window of cells within a level, a start position, and button input.
// The window's border cells repeat out to the level's edges. Corpora store the encoding, so it is fixed.
#pragma once

#include "fuzz/generators/mover/tile_set_list.h"

enum { CC_MAX_WINDOW = 64, CC_MAX_HOLDS = 96, CC_MAX_MOVER_CASE_FRAMES = 4096 };

enum {
    CC_MOVER_CASE_GROUNDED = 1,  // lower the start position to the surface below it
    CC_MOVER_CASE_RUN_TWICE = 2, // run the case twice, to check `nondeterministic`
    CC_MOVER_CASE_LARGE = 4,     // the level may be as large as the tile set's `large_limits`
};

typedef struct __attribute__((packed)) cc_hold {
    uint32_t buttons;
    uint8_t frames;
} cc_hold;

/// Encoded as the header, then `hold_count` holds, then `cols` * `rows` cells.
typedef struct cc_mover_case {
    struct __attribute__((packed)) cc_mover_case_header {
        uint8_t tile_set, flags, hold_count;
        uint8_t cols, rows;              // window size in cells
        uint16_t level_cols, level_rows; // level size in cells; at least the window size
        uint16_t window_col, window_row; // the window's position in the level
        int32_t start_x, start_y;        // start position in pixels from the window's top left corner
    } header;
    cc_hold holds[CC_MAX_HOLDS];
    uint8_t cells[CC_MAX_WINDOW * CC_MAX_WINDOW]; // tile set indices, `cols` per row
} cc_mover_case;

/// Decodes arbitrary bytes, clamping each field to its valid range. Returns the case's tile set.
const cc_tile_set *cc_mover_case_decode(cc_mover_case *mover_case, const cc_tile_set_list *tile_sets,
                                        const uint8_t *bytes, size_t size);
size_t cc_mover_case_encode(const cc_mover_case *mover_case, uint8_t *bytes);

/// Writes `mover_case` to `tile_set->level`, enforcing the contract's limits and clearing the cells that the
/// body overlaps. Returns nullptr on success, and otherwise the reason for the failure.
const char *cc_mover_case_build_level(const cc_mover_case *mover_case, const cc_tile_set *tile_set);

/// Writes the button mask of each frame to `buttons`. Returns the frame count, at most
/// CC_MAX_MOVER_CASE_FRAMES.
uint32_t cc_mover_case_expand_holds(const cc_mover_case *mover_case, const cc_rule *rule, uint32_t *buttons);
