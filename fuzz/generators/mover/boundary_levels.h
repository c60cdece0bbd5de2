// Moves a mover case to the coordinates at which narrow arithmetic overflows: powers of two from 256 pixels
// up, the midpoints between them, and the far end of the largest level that the contract allows.
#pragma once

#include "fuzz/generators/mover/input_generator.h"

/// Returns the number of boundaries that lie within the levels of `tile_set`, over both axes. The count may
/// be 0.
uint32_t cc_count_boundaries(const cc_tile_set *tile_set);

/// Enlarges the level of `mover_case`, and moves its window so that the start position is near boundary
/// `index`, which must be less than cc_count_boundaries.
void cc_mover_case_move_to_boundary(cc_mover_case *mover_case, const cc_tile_set *tile_set, uint32_t index,
                                    cc_random *random);

/// Replaces the level and input of the generated `mover_case` with a corridor or shaft, in which the body
/// starts just before boundary `index` and crosses it. If positions wrap at the boundary, a start beyond the
/// boundary is invalid, so only a crossing exposes the fault. Returns false, with `mover_case` unchanged, if
/// the boundary is not a power of two.
[[nodiscard]] bool cc_mover_case_cross_boundary(cc_mover_case *mover_case, const cc_tile_set *tile_set,
                                                uint32_t index, const cc_button_roles *roles);
