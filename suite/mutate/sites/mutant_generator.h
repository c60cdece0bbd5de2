// Generates the automatic mutants of a rule's game code.
#pragma once

#include "suite/mutate/mutant.h"
#include "suite/mutate/sites/ast_sites.h"

/// A change that a mutant makes to one preprocessed source. A mutant of a macro has an edit at each
/// expansion.
typedef struct cc_edit {
    cc_mutant *mutant;
    cc_site_kind kind;
    cc_token_range range;
} cc_edit;

typedef struct cc_generated_mutants {
    cc_rule_spec preprocessed_spec; // the rule's spec, without the flags that define macros or include files
    cc_build preprocessed_build;    // the requested build, with `preprocessed_spec`
    GHashTable *sources;            // absolute path -> cc_source
    GPtrArray *mutants;             // sorted by location, and indexed by `id`
    GPtrArray *asts;                // a cc_ast_sites for each of the spec's sources
    GPtrArray *edits;               // an array of cc_edit for each of the spec's sources
    bool *affects_preprocessor; // per mutant: true if an #if depends on the mutant, so its edits are not its
                                // whole effect
} cc_generated_mutants;

/// Generates the mutants of `build`, loading libclang. The spec of `build` must outlive the result.
[[nodiscard]] cc_generated_mutants *cc_generate_mutants(const cc_build *build, GError **error);
void cc_generated_mutants_free(cc_generated_mutants *generated);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_generated_mutants, cc_generated_mutants_free)
