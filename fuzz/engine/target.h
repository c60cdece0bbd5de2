// The entry points of libcc_fuzz.so, which the driver program (data/driver.c) and afl-fuzz call.
#pragma once

#include "fuzz/generators/generator_set.h"

CC_EXPORT void cc_target_start(void);

/// Runs the case in `bytes`. During a campaign, publishes alarms in shared memory; an exported target aborts
/// on an alarm.
CC_EXPORT void cc_target_run(const uint8_t *bytes, size_t size);

/// Mutates `bytes` in place, and returns the new size, which is at most `capacity`.
CC_EXPORT size_t cc_target_mutate(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

// AFL++'s custom mutator interface.
CC_EXPORT void *afl_custom_init(void *afl, unsigned seed);
CC_EXPORT size_t afl_custom_fuzz(void *self, uint8_t *bytes, size_t size, uint8_t **output,
                                 uint8_t *splice_bytes, size_t splice_size, size_t capacity);
CC_EXPORT void afl_custom_deinit(void *self);
