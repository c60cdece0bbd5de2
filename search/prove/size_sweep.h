// Extends a proof of one room to every level size that the rule's contract accepts. A rule may depend on
// absolute coordinates or on the level's size, so the proof of one size implies nothing about another.
#pragma once

#include "search/prove/proof.h"

/// Returns the expected number of steps of a search of `cell_count` cells, extrapolated from a search of
/// `measured_cell_count` cells that took `measured_step_count`.
double cc_estimate_proof_steps(uint64_t measured_step_count, int64_t measured_cell_count, int64_t cell_count);

/// Searches all remaining sizes, after cc_proof_run has proved an automatically chosen room. Afterwards
/// `proof` has `proved_sizes`, or findings, or is inconclusive. It is inconclusive without a search if the
/// contract does not constrain a size or the tiles, or if the expected step count exceeds a nonzero
/// `max_step_count`.
[[nodiscard]] bool cc_proof_sweep_sizes(cc_proof *proof, uint64_t max_step_count, GError **error);
