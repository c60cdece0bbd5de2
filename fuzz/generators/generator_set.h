// The generators that support one rule. These functions need no engine, so a worker can use them directly.
#pragma once

#include "fuzz/generators/generator.h"

constexpr int32_t CC_MAX_FUZZ_INPUT_BYTES = 1 + CC_MAX_CASE_BYTES;

/// One byte that selects a generator, followed by a case of that generator.
typedef struct cc_fuzz_input {
    size_t size;
    uint8_t bytes[CC_MAX_FUZZ_INPUT_BYTES];
} cc_fuzz_input;

typedef struct cc_generator_set cc_generator_set;

[[nodiscard]] cc_generator_set *cc_generator_set_open(cc_rule *rule, GError **error);
void cc_generator_set_close(cc_generator_set *generators);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_generator_set, cc_generator_set_close)

/// Copies `bytes`, truncated to CC_MAX_FUZZ_INPUT_BYTES. Empty input becomes one zero byte.
void cc_fuzz_input_set(cc_fuzz_input *input, const void *bytes, size_t size);

void cc_generator_set_generate(const cc_generator_set *generators, cc_random *random, cc_fuzz_input *input);
/// Mutates `input` or, with a probability of one third, replaces it with a new case.
void cc_generator_set_mutate(const cc_generator_set *generators, cc_random *random, cc_fuzz_input *input);

/// Returns an array of cc_fuzz_input: the cases that every campaign must run, such as those at large
/// coordinates.
[[nodiscard]] GArray *cc_generator_set_list_seeds(const cc_generator_set *generators, cc_random *random);

/// cc_generator_set_run and cc_generator_set_describe must be called in a worker. See cc_generator.
cc_fuzz_run_result cc_generator_set_run(const cc_generator_set *generators, const cc_fuzz_input *input);
void cc_generator_set_describe(const cc_generator_set *generators, const cc_fuzz_input *input, bool shrink,
                               cc_finding *finding);

/// Adds notes, and the properties that the generated cases cannot check, to `check`.
void cc_generator_set_record_limitations(const cc_generator_set *generators, cc_check *check);
