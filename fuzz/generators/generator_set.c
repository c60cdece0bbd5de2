// Dispatches each fuzz input to the generator that its first byte selects.
#include "fuzz/generators/generator_set.h"

#include "fuzz/generators/mover/mover_generator.h"
#include "fuzz/generators/partition/sequence_generator.h"
#include "fuzz/generators/query/query_generator.h"

#include <string.h>

// Stored corpora depend on the order of `all_generators`.
static const cc_generator *const all_generators[] = {
    &cc_mover_generator_ops,
    &cc_sequence_generator_ops,
    &cc_query_generator_ops,
    nullptr,
};

// Edge coverage of collision code saturates quickly, so one mutation in NEW_CASE_ONE_IN generates a new case
// instead.
static constexpr uint32_t NEW_CASE_ONE_IN = 3;

typedef struct generator_instance {
    const cc_generator *generator;
    void *self;
} generator_instance;

struct cc_generator_set {
    generator_instance instances[G_N_ELEMENTS(all_generators)];
    uint32_t count, total_weight;
};

cc_generator_set *cc_generator_set_open(cc_rule *rule, GError **error) {
    g_autoptr(cc_generator_set) generators = g_new0(cc_generator_set, 1);
    for (const cc_generator *const *generator = all_generators; *generator; generator++) {
        if (!(*generator)->supports_rule(rule))
            continue;
        void *self = (*generator)->open(rule, error);
        if (!self)
            return nullptr;
        generators->instances[generators->count++] = (generator_instance){*generator, self};
        generators->total_weight += (*generator)->weight;
    }
    g_assert(generators->total_weight > 0); // every rule is a mover or a partitioner
    return g_steal_pointer(&generators);
}

void cc_generator_set_close(cc_generator_set *generators) {
    for (uint32_t i = 0; generators && i < generators->count; i++)
        generators->instances[i].generator->close(generators->instances[i].self);
    g_free(generators);
}

void cc_fuzz_input_set(cc_fuzz_input *input, const void *bytes, size_t size) {
    input->size = MAX(MIN(size, sizeof input->bytes), 1);
    memcpy(input->bytes, size ? bytes : "", input->size);
}

static const generator_instance *select_instance(const cc_generator_set *generators,
                                                 const cc_fuzz_input *input) {
    return &generators->instances[input->bytes[0] % generators->count];
}

void cc_generator_set_generate(const cc_generator_set *generators, cc_random *random, cc_fuzz_input *input) {
    uint32_t weight_offset = cc_random_draw_below(random, generators->total_weight);
    const generator_instance *instance = generators->instances;
    for (; weight_offset >= instance->generator->weight; instance++)
        weight_offset -= instance->generator->weight;
    input->bytes[0] = (uint8_t)(instance - generators->instances);
    input->size = 1 + instance->generator->generate(instance->self, random, input->bytes + 1);
}

void cc_generator_set_mutate(const cc_generator_set *generators, cc_random *random, cc_fuzz_input *input) {
    const generator_instance *instance = select_instance(generators, input);
    if (cc_random_draw_below(random, NEW_CASE_ONE_IN) == 0)
        cc_generator_set_generate(generators, random, input);
    else
        input->size =
            1 + instance->generator->mutate(instance->self, random, input->bytes + 1, input->size - 1);
}

GArray *cc_generator_set_list_seeds(const cc_generator_set *generators, cc_random *random) {
    GArray *seeds = g_array_new(false, false, sizeof(cc_fuzz_input));
    for (uint32_t i = 0; i < generators->count; i++) {
        const generator_instance *instance = &generators->instances[i];
        cc_fuzz_input seed = {.bytes = {(uint8_t)i}};
        for (uint32_t index = 0; instance->generator->generate_seed; index++) {
            seed.size = 1 + instance->generator->generate_seed(instance->self, index, random, seed.bytes + 1);
            if (seed.size == 1)
                break;
            g_array_append_val(seeds, seed);
        }
    }
    return seeds;
}

cc_fuzz_run_result cc_generator_set_run(const cc_generator_set *generators, const cc_fuzz_input *input) {
    const generator_instance *instance = select_instance(generators, input);
    cc_fuzz_run_result result = {0};
    instance->generator->run(instance->self, input->bytes + 1, input->size - 1, &result);
    return result;
}

void cc_generator_set_describe(const cc_generator_set *generators, const cc_fuzz_input *input, bool shrink,
                               cc_finding *finding) {
    const generator_instance *instance = select_instance(generators, input);
    instance->generator->describe(instance->self, input->bytes + 1, input->size - 1, shrink, finding);
}

void cc_generator_set_record_limitations(const cc_generator_set *generators, cc_check *check) {
    for (const generator_instance *instance = generators->instances;
         instance < generators->instances + generators->count; instance++)
        if (instance->generator->record_limitations)
            instance->generator->record_limitations(instance->self, check);
}
