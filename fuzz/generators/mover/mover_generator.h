// The case generator for movers. A case encodes a level, a start position and a script, within the limits
// of the rule's contract. These functions also work without a fuzzing engine.
#pragma once

#include "fuzz/generators/generator.h"
#include "oracles/pose.h"

extern const cc_generator cc_mover_generator_ops;

typedef struct cc_mover_generator cc_mover_generator;

/// Runs `rule` in a worker process to measure its body and find the tile sizes that it supports.
cc_mover_generator *cc_mover_generator_new(cc_rule *rule, GError **error);
void cc_mover_generator_free(cc_mover_generator *generator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_mover_generator, cc_mover_generator_free)

/// The generate and mutate functions write a case of at most CC_MAX_CASE_BYTES to `bytes` and return its
/// size.
size_t cc_mover_generator_generate(cc_mover_generator *generator, cc_random *random, uint8_t *bytes);
size_t cc_mover_generator_mutate(cc_mover_generator *generator, cc_random *random, uint8_t *bytes,
                                 size_t size);

typedef struct cc_decoded_case {
    const cc_level *level; // satisfies the contract; nullptr if the case has no valid level
    const cc_script *script;
    const cc_body_rect *body; // body rectangle, relative to the start position
    const char *failure;      // the reason that `level` is nullptr
    bool twice;               // run the case twice, to check `nondeterministic`
    bool is_large;            // the case is at a boundary coordinate, so `load` may reject its size
} cc_decoded_case;

/// Decodes arbitrary bytes without running the rule. The result is valid until the next call.
cc_decoded_case cc_mover_generator_decode(cc_mover_generator *generator, const uint8_t *bytes, size_t size);
