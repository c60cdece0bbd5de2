// Supports a C++ adapter whose descriptor is initialized by a static constructor, and not by constants.
#include "sim/rule/dynamic_descriptor.h"

#include "sim/process/isolated.h"

// Function pointers, and pointers to the rule's globals, have the same values in the worker and its parent.
typedef struct descriptor_copy {
    cc_mover mover;
    cc_partitioner partitioner;
} descriptor_copy;

static const size_t string_offsets[] = {
    offsetof(descriptor_copy, mover.buttons),      offsetof(descriptor_copy, mover.legend),
    offsetof(descriptor_copy, mover.counters),     offsetof(descriptor_copy, mover.contract.steady),
    offsetof(descriptor_copy, mover.contract.off), offsetof(descriptor_copy, mover.contract.levels.glyphs),
    offsetof(descriptor_copy, partitioner.off),
};

static const char **get_string_member(descriptor_copy *copy, size_t index) {
    return (const char **)((char *)copy + string_offsets[index]);
}

static void run_constructors(void *rule) {
    cc_rule_reset(rule);
}

static bool copy_descriptor(const void *arguments, void *result, cc_arena *arena, GError **error) {
    cc_rule *rule = *(cc_rule *const *)arguments;
    descriptor_copy *copy = result;
    if (!cc_run_guarded(run_constructors, rule))
        return cc_fail(error, "a static constructor failed: %s", cc_rule_fault.detail);
    if (rule->mover)
        copy->mover = *rule->mover;
    else
        copy->partitioner = *rule->partitioner;
    for (size_t i = 0; i < G_N_ELEMENTS(string_offsets); i++)
        *get_string_member(copy, i) = cc_arena_copy_string(arena, *get_string_member(copy, i));
    return true;
}

// A constant descriptor is outside the writable sections.
static bool is_writable(const cc_link *link, const uint8_t *address) {
    return (address >= link->data && address < link->data_end) ||
           (address >= link->bss && address < link->bss_end);
}

bool cc_rule_evaluate_descriptor(cc_rule *rule, GError **error) {
    if (!is_writable(rule->instance.link, rule->mover ? (const void *)rule->mover : rule->partitioner))
        return true;
    descriptor_copy *copy = rule->instance.descriptor_copy = g_new(descriptor_copy, 1);
    g_autoptr(cc_arena) arena = cc_arena_new(error);
    const cc_isolated_call call = {.job = copy_descriptor,
                                   .arguments = (const void *)&rule,
                                   .result = copy,
                                   .result_size = sizeof *copy,
                                   .arena = arena};
    if (!arena || !cc_run_isolated(&call, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(string_offsets); i++)
        *get_string_member(copy, i) = g_intern_string(*get_string_member(copy, i));
    if (rule->mover)
        rule->mover = &copy->mover;
    else
        rule->partitioner = &copy->partitioner;
    return true;
}
