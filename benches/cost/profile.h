// A flat profile of one emulated frame. A routine starts at a symbol or a call target, and extends to the
// next one.
#pragma once

#include "reports/model/cost.h"
#include "sim/machine/computer.h"
#include "sim/process/isolated.h"

typedef struct cc_profile {
    int64_t cycles[CC_MEMORY_SIZE];        // cycle count for each instruction address
    uint32_t entry_counts[CC_MEMORY_SIZE]; // executions of each address while cycles were counted
    bool is_called[CC_MEMORY_SIZE];
    uint64_t clock; // the cycle count at the start of the previous instruction
    uint16_t last_pc, last_sp;
    bool has_begun, was_counting;
} cc_profile;

typedef struct cc_profile_result {
    cc_routine_cost *routines; // Routine costs, sorted by descending cycles, which sum to the frame total;
                               // `percent` is not set.
    size_t routine_count;
} cc_profile_result;

/// Starts profiling `computer`. Must be called immediately before the frame, with `self` zeroed.
void cc_profile_begin(cc_profile *self, cc_computer *computer);

/// Stops profiling `computer` after the frame. Returns the cycles of each routine, allocated in `arena`.
cc_profile_result cc_profile_end(cc_profile *self, cc_computer *computer, cc_arena *arena);
