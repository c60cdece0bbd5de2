// The cc_generator for partitioners. A case is encoded as the cell size, then the first OPERATION_BYTES of
// each operation. Corpora store this encoding, so it is fixed.
#include "fuzz/generators/partition/sequence_generator.h"

#include "fuzz/generators/partition/sequence_mutator.h"
#include "search/replay/operations/sequence_runner.h"

#include <string.h>

enum {
    HEADER_BYTES = 2 * sizeof(int32_t),
    OPERATION_BYTES = offsetof(cc_operation, expected),
    HUGE_CELLS = 1 << 18,
    MAX_FULL_POOLS = 2,
    MAX_FULL_POOL_CHECKS = 2
};
static_assert(HEADER_BYTES + CC_MAX_GENERATED_OPERATIONS * OPERATION_BYTES <= CC_MAX_CASE_BYTES,
              "a case must fit");

typedef struct sequence_generator {
    cc_rule *rule;
    cc_sequence_runner *runner;
    cc_sequence sequence;
    cc_operation operations[CC_MAX_GENERATED_OPERATIONS];
    cc_sequence_outcome outcome;
    bool hangs_on_huge_boxes;
} sequence_generator;

static bool supports_rule(const cc_rule *rule) {
    return rule->partitioner != nullptr;
}

static void *open_generator(cc_rule *rule, GError **error) {
    cc_sequence_runner *runner = cc_sequence_runner_new(rule, error);
    if (!runner)
        return nullptr;
    sequence_generator *self = g_new0(sequence_generator, 1);
    self->rule = rule;
    self->runner = runner;
    self->sequence.operations = self->operations;
    return self;
}

static void close_generator(void *context) {
    sequence_generator *self = context;
    cc_sequence_runner_free(self->runner);
    g_free(self);
}

static size_t encode_sequence(const sequence_generator *self, uint8_t *bytes) {
    memcpy(bytes, (const int32_t[]){self->sequence.cell_w, self->sequence.cell_h}, HEADER_BYTES);
    for (uint32_t i = 0; i < self->sequence.count; i++)
        memcpy(bytes + HEADER_BYTES + i * OPERATION_BYTES, &self->operations[i], OPERATION_BYTES);
    return HEADER_BYTES + self->sequence.count * OPERATION_BYTES;
}

// Decodes arbitrary bytes. Limits the number of full-pool batches and checks, to bound the run time.
static void decode_sequence(sequence_generator *self, const uint8_t *bytes, size_t size) {
    cc_sequence *sequence = &self->sequence;
    int32_t cell[2] = {CC_DEFAULT_CELL_PX, CC_DEFAULT_CELL_PX};
    if (size >= HEADER_BYTES)
        memcpy(cell, bytes, HEADER_BYTES);
    *sequence = (cc_sequence){cell[0], cell[1], 0, self->operations};
    uint32_t full_pool_count = 0;
    uint32_t full_pool_check_count = 0;
    for (size_t offset = HEADER_BYTES;
         offset + OPERATION_BYTES <= size && sequence->count < CC_MAX_GENERATED_OPERATIONS;
         offset += OPERATION_BYTES) {
        cc_operation *operation = memcpy(&self->operations[sequence->count], bytes + offset, OPERATION_BYTES);
        operation->expected_mask = operation->unused = 0;
        if (full_pool_count == MAX_FULL_POOLS || operation->count != self->rule->proxy_limits.proxies)
            operation->count = MIN(operation->count, CC_MAX_BATCH_SIZE);
        full_pool_count += operation->count > CC_MAX_BATCH_SIZE;
        full_pool_check_count += full_pool_count && operation->kind % CC_OPERATION_KIND_COUNT >= CC_PAIRS;
        sequence->count += operation->kind % CC_OPERATION_KIND_COUNT < CC_PAIRS ||
                           full_pool_check_count <= MAX_FULL_POOL_CHECKS;
    }
    cc_sequence_normalize(sequence, self->rule);
}

static size_t generate_case(void *context, cc_random *random, uint8_t *bytes) {
    sequence_generator *self = context;
    cc_sequence_generate(&self->sequence, self->rule, random);
    return encode_sequence(self, bytes);
}

static size_t mutate_case(void *context, cc_random *random, uint8_t *bytes, size_t size) {
    sequence_generator *self = context;
    decode_sequence(self, bytes, size);
    cc_sequence_mutate(&self->sequence, self->rule, random);
    return encode_sequence(self, bytes);
}

static bool has_huge_box(const cc_sequence *sequence) {
    for (const cc_operation *operation = sequence->operations;
         operation < sequence->operations + sequence->count; operation++)
        if ((operation->w / (float)sequence->cell_w + 1) * (operation->h / (float)sequence->cell_h + 1) >
            HUGE_CELLS)
            return true;
    return false;
}

// After one hang on a huge box, cases with huge boxes are declined; otherwise their timeouts would exhaust
// the budget.
static void run_case(void *context, const uint8_t *bytes, size_t size, cc_fuzz_run_result *result) {
    sequence_generator *self = context;
    decode_sequence(self, bytes, size);
    if (self->hangs_on_huge_boxes && has_huge_box(&self->sequence)) {
        result->declined = "the partitioner already hung on a huge box";
        return;
    }
    cc_sequence_runner_run(self->runner, &self->sequence, false, &self->outcome);
    self->hangs_on_huge_boxes |=
        self->outcome.common.violated & CC_BIT(CC_HANG) && has_huge_box(&self->sequence);
    if (self->outcome.refusals && !self->outcome.result_counts.expected && !self->outcome.common.violated) {
        result->declined = "the partitioner refused the proxies";
        return;
    }
    result->frames = self->outcome.common.step_count;
    result->alarms = &self->outcome.common.groups;
}

static void describe_case(void *context, const uint8_t *bytes, size_t size, bool shrink,
                          cc_finding *finding) {
    sequence_generator *self = context;
    decode_sequence(self, bytes, size);
    cc_describe_test_case(&(cc_test_case){CC_CASE_OPERATIONS, .sequence = &self->sequence}, self->rule,
                          shrink, finding);
}

const cc_generator cc_sequence_generator_ops = {
    .supports_rule = supports_rule,
    .weight = 8,
    .open = open_generator,
    .close = close_generator,
    .generate = generate_case,
    .mutate = mutate_case,
    .run = run_case,
    .describe = describe_case,
};
