// Generates and mutates sequences of partitioner operations, biased towards boundary cases: negative, huge
// and empty boxes, boxes flush with a cell or with each other, and a full proxy pool.
#pragma once

#include "search/replay/operations/sequence.h"
#include "sim/support/random.h"

enum { CC_MAX_GENERATED_OPERATIONS = 48, CC_MAX_BATCH_SIZE = 64 };

/// `sequence` must have a capacity of CC_MAX_GENERATED_OPERATIONS. cc_sequence_generate and
/// cc_sequence_mutate leave `sequence` valid for `rule`.
void cc_sequence_generate(cc_sequence *sequence, const cc_rule *rule, cc_random *random);
void cc_sequence_mutate(cc_sequence *sequence, const cc_rule *rule, cc_random *random);
