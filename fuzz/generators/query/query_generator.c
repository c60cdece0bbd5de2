// The cc_generator for queries: generates, mutates, runs and shrinks query cases.
#include "fuzz/generators/query/query_generator.h"

#include "fuzz/generators/query/query_case.h"
#include "search/replay/shrink_budget.h"

#include <string.h>

static_assert(sizeof(cc_query_case) <= CC_MAX_CASE_BYTES);

static constexpr uint64_t MAX_SHRINK_QUERIES = 1 << 22;
static constexpr uint8_t MAX_SIMPLE_VALUE = 2;

typedef struct query_generator {
    cc_rule *rule;
    cc_level *level; // the level of the last case, or nullptr
    cc_query queries[CC_QUERY_CASE_QUERIES];
    cc_query_job job;
    cc_case_outcome outcome;
    cc_shrink_budget shrink_budget;
} query_generator;

static bool supports_rule(const cc_rule *rule) {
    return rule->mover && cc_mover_has_queries(rule->mover);
}

static void *open_generator(cc_rule *rule, GError **) {
    query_generator *self = g_new0(query_generator, 1);
    self->rule = rule;
    return self;
}

static void close_generator(void *self) {
    cc_level_free(((query_generator *)self)->level);
    g_free(self);
}

static cc_query_case decode_case(const uint8_t *bytes, size_t size) {
    cc_query_case query_case = {0};
    memcpy(&query_case, bytes, MIN(size, sizeof query_case));
    return query_case;
}

static size_t generate_case(void *, cc_random *random, uint8_t *bytes) {
    cc_query_case_generate((cc_query_case *)bytes, random);
    return sizeof(cc_query_case);
}

// Swaps two layers, or splices in a range of bytes from a newly generated case.
static size_t mutate_case(void *, cc_random *random, uint8_t *bytes, size_t size) {
    const cc_query_case old = decode_case(bytes, size);
    cc_query_case *query_case = memcpy(bytes, &old, sizeof old);
    if (cc_random_draw_below(random, 8) == 0) {
        const uint32_t first = cc_random_draw_below(random, CC_QUERY_CASE_LAYERS);
        const uint32_t second = (first + 1) % CC_QUERY_CASE_LAYERS;
        query_case->layers[first] = old.layers[second];
        query_case->layers[second] = old.layers[first];
        return sizeof old;
    }
    cc_query_case donor;
    cc_query_case_generate(&donor, random);
    const size_t from = cc_random_draw_below(random, sizeof old);
    const size_t length = (size_t)1 << cc_random_draw_below(random, 9);
    memcpy(bytes + from, (const uint8_t *)&donor + from, MIN(length, sizeof old - from));
    return sizeof old;
}

// Builds the level and queries of `query_case`. Returns false if no such level satisfies the contract.
static bool load_case(query_generator *self, const cc_query_case *query_case) {
    cc_level_free(self->level);
    self->level = cc_query_case_decode_level(query_case, self->rule);
    if (self->level)
        self->job =
            (cc_query_job){self->rule, self->level, self->queries,
                           cc_query_case_decode_queries(query_case, self->rule, self->level, self->queries)};
    return self->level != nullptr;
}

static void run_case(void *context, const uint8_t *bytes, size_t size, cc_fuzz_run_result *result) {
    query_generator *self = context;
    const cc_query_case query_case = decode_case(bytes, size);
    if (!load_case(self, &query_case)) {
        result->declined = "the level of the queries does not satisfy the contract";
        return;
    }
    cc_queries_run(&self->job, &self->outcome);
    if (*self->outcome.rejection)
        result->declined = self->outcome.rejection;
    else
        *result = (cc_fuzz_run_result){.frames = self->outcome.step_count, .alarms = &self->outcome.groups};
}

static bool raises_alarm(query_generator *self, const cc_query_case *query_case, const cc_alarm *expected) {
    if (cc_shrink_budget_is_exhausted(&self->shrink_budget))
        return false;
    cc_fuzz_run_result result = {};
    run_case(self, (const uint8_t *)query_case, sizeof *query_case, &result);
    return !result.declined &&
           cc_shrink_check_candidate(&self->shrink_budget, 1 + result.frames, &self->outcome, expected);
}

// Lowers `*byte` to the smallest value up to `max_value` that still raises `alarm`. Returns true on a change.
static bool minimize_byte(query_generator *self, cc_query_case *query_case, uint8_t *byte, uint8_t max_value,
                          const cc_alarm *alarm) {
    const uint8_t original = *byte;
    for (*byte = 0; *byte < original && *byte <= max_value; ++*byte)
        if (raises_alarm(self, query_case, alarm))
            return true;
    *byte = original;
    return false;
}

static void shrink_case(query_generator *self, cc_query_case *query_case, const cc_alarm *alarm) {
    self->shrink_budget = (cc_shrink_budget){.max_work = MAX_SHRINK_QUERIES,
                                             .hang_work = MAX_SHRINK_QUERIES / (2 * CC_QUERY_CASE_QUERIES)};
    for (uint32_t i = CC_QUERY_CASE_QUERIES; i--;) {
        if (minimize_byte(self, query_case, &query_case->queries[i].kind, 0, alarm))
            query_case->queries[i] = (cc_encoded_query){0};
    }
    // The byte pass is skipped for a hang, because each candidate would cost a timeout.
    for (bool changed = alarm->property != CC_HANG; changed;) {
        changed = false;
        for (size_t i = 0; i < sizeof *query_case; i++)
            changed |= minimize_byte(self, query_case, (uint8_t *)query_case + i, MAX_SIMPLE_VALUE, alarm);
    }
}

static void describe_case(void *context, const uint8_t *bytes, size_t size, bool shrink,
                          cc_finding *finding) {
    query_generator *self = context;
    cc_query_case query_case = decode_case(bytes, size);
    if (shrink)
        shrink_case(self, &query_case, &finding->alarm);
    if (load_case(self, &query_case))
        cc_describe_test_case(&(cc_test_case){CC_CASE_QUERIES, self->level, .queries = self->queries,
                                              .query_count = self->job.count},
                              self->rule, shrink, finding);
}

const cc_generator cc_query_generator_ops = {
    .supports_rule = supports_rule,
    .weight = 2,
    .open = open_generator,
    .close = close_generator,
    .generate = generate_case,
    .mutate = mutate_case,
    .run = run_case,
    .describe = describe_case,
};
