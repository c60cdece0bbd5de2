// The C interface of the SPIN model.
#pragma once

/// The state vector: 8 bytes of the walker and 4 bytes of oracle state.
extern void *const spin_walker, *const spin_oracle_state;

/// Runs and checks one frame with `buttons`. Returns whether every property holds.
int spin_run_step(unsigned buttons);
