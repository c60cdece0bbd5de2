// One worker of the exact search.
#pragma once

#include "search/explore/exact_state.h"

/// Worker entry point. `context` is the shared cc_exact_state.
[[nodiscard]] bool cc_exact_run_worker(void *context, uint32_t index, GError **error);
