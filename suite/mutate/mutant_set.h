// A rule's automatic mutants, and the library of their schemata.
#pragma once

#include "suite/mutate/mutant.h"

typedef struct cc_mutant_set {
    GHashTable *sources;    // absolute path -> cc_source
    GPtrArray *mutants;     // sorted by location
    char *schemata_library; // nullptr if no mutant is in the schemata
    uint32_t flag_count;
} cc_mutant_set;

/// Generates the mutants of the rule that `build` describes. If `use_schemata`, also compiles the schemata.
[[nodiscard]] cc_mutant_set *cc_mutant_set_new(const cc_build *build, bool use_schemata, GError **error);
void cc_mutant_set_free(cc_mutant_set *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_mutant_set, cc_mutant_set_free)
