// Generates and mutates the level of a mover case: hills, ledges, ceilings, platforms and thin walls.
#pragma once

#include "fuzz/generators/mover/mover_case.h"
#include "sim/support/random.h"

/// Sets the size, the cells and the start position of `mover_case`.
void cc_mover_case_generate_level(cc_mover_case *mover_case, const cc_tile_set *tile_set, cc_random *random);

/// Adds one feature, or moves the start or the window.
void cc_mover_case_mutate_level(cc_mover_case *mover_case, const cc_tile_set *tile_set, cc_random *random);
