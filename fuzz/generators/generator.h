// The interface of a structure-aware case generator. Each generator handles one kind of case, such as a level
// with a script. The engines treat a case as opaque bytes, so every byte string, even the empty one, must
// decode to a case. generator_set.c lists the generators.
#pragma once

#include "search/replay/test_case.h"
#include "sim/support/random.h"

/// The capacity of every buffer that holds a case.
constexpr int32_t CC_MAX_CASE_BYTES = 8191;

/// The result of running one case. It starts zeroed, and its pointers are valid until the next run.
typedef struct cc_fuzz_run_result {
    const char *declined;          // the reason that the case was not checked, or nullptr
    uint32_t frames;               // the number of frames, operations or queries checked
    const cc_alarm_groups *alarms; // nullptr if the case was declined
    const cc_level *level;         // the level on which a script ran, or nullptr
    bool is_large; // a declined case probed a boundary coordinate, so `load` may have rejected only its size
} cc_fuzz_run_result;

typedef struct cc_generator {
    bool (*supports_rule)(const cc_rule *rule);
    uint32_t weight; // share of new cases, relative to the rule's other generators; at least 1

    /// Creates the `self` argument of the functions below. Must be called outside a worker.
    void *(*open)(cc_rule *rule, GError **error);
    void (*close)(void *self);

    /// `generate` and `mutate` write a case to `bytes` and return its size. Neither calls the rule.
    size_t (*generate)(void *self, cc_random *random, uint8_t *bytes);
    size_t (*mutate)(void *self, cc_random *random, uint8_t *bytes, size_t size);

    /// Writes seed case `index` to `bytes`, and returns its size, or 0 if `index` is out of range. Every
    /// campaign must run the seed cases. May be nullptr.
    size_t (*generate_seed)(void *self, uint32_t index, cc_random *random, uint8_t *bytes);

    /// Resets the rule and runs a case in a guarded call. Must be called in a worker. Any fault left in
    /// `cc_rule_fault` must become an alarm, because sanitizers record faults without aborting the call.
    void (*run)(void *self, const uint8_t *bytes, size_t size, cc_fuzz_run_result *result);

    /// Stores the case in `finding` as text that cc_finding_reproduce accepts. With `shrink`, it stores the
    /// simplest case found that raises an alarm of the same group. Must be called in a worker.
    void (*describe)(void *self, const uint8_t *bytes, size_t size, bool shrink, cc_finding *finding);

    /// Adds notes, and the properties that this generator's cases cannot check, to `check`. May be nullptr.
    void (*record_limitations)(const void *self, cc_check *check);
} cc_generator;

/// Implements `describe` for the decoded `test_case`. If shrinking fails, stores the original case in
/// `finding`.
void cc_describe_test_case(const cc_test_case *test_case, cc_rule *rule, bool shrink, cc_finding *finding);
