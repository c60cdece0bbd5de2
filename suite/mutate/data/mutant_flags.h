/* The interface between clipcheck and the mutant schemata: a build of a rule that contains its mutants. Each
   mutated expression has a flag, which selects between the original expression and its mutated copies.
   This header is included in the rule's sources, so it must be valid C89 and C++98. */
#ifndef CC_MUTANT_FLAGS_H
#define CC_MUTANT_FLAGS_H

enum {
    CC_FLAG_OFF,
    CC_FLAG_ON,
    CC_FLAG_UNCOVERED /* acts as CC_FLAG_OFF, and becomes that when the expression is first evaluated */
};

struct cc_mutant_control {
    unsigned char *flags;
    unsigned mutant_id;        /* the mutant whose copy runs where a flag is on */
    unsigned *iteration_count; /* of the rule's loops, in the current step */
    unsigned iteration_limit;
    int (*on_iteration_limit)(void); /* returns 0, if it returns */
};

#ifdef CC_MUTANT_SCHEMATA

#ifdef __cplusplus
#define CC_MUTANT_EXPORT extern "C" __attribute__((visibility("default")))
#define CC_MUTANT_IS_RUN_TIME !__builtin_is_constant_evaluated()
#else
#define CC_MUTANT_EXPORT __attribute__((visibility("default")))
#define CC_MUTANT_IS_RUN_TIME 1
#endif

/* A section of its own keeps this out of the rule's snapshots. */
CC_MUTANT_EXPORT
__attribute__((weak, section("cc_mutant_control_data"))) struct cc_mutant_control cc_mutant_control = {0};

#define CC_MUTANT_IS_ON(index)                                                                               \
    (cc_mutant_control.flags[index] && (cc_mutant_control.flags[index] &= CC_FLAG_ON))
#define CC_MUTANT_IS_SELECTED(id) (cc_mutant_control.mutant_id == (id))
#define CC_MUTANT_COUNT_ITERATION                                                                            \
    (CC_MUTANT_IS_RUN_TIME && ++*cc_mutant_control.iteration_count > cc_mutant_control.iteration_limit &&    \
     cc_mutant_control.on_iteration_limit())

/* An initializer is not checked against array bounds, so the assignment that replaces it is not either. */
#define CC_MUTANT_SETTER CC_MUTANT_EXPORT __attribute__((no_sanitize("array-bounds")))

/* Keeps a table that has lost its `const` out of the rule's snapshots. */
#define CC_MUTANT_TABLE __attribute__((section("cc_tables")))

#endif
#endif
