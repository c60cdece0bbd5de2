// Rewrites a preprocessed source as mutant schemata: one text that contains every mutant, each guarded by a
// flag (data/mutant_flags.h).
#pragma once

#include "suite/mutate/sites/mutant_generator.h"

/// The name of the function of source %u that assigns mutated initial values to its static variables.
#define CC_STATIC_SETTER_FORMAT "cc_mutant_set_statics_%u"

/// A range of the schemata text that is generated for one mutant. Used to attribute compile errors to
/// mutants.
typedef struct cc_mutant_span {
    uint32_t start, end;
    uint32_t mutant_id;
    const cc_slot *slot;
    bool is_copy; // true if the span is the mutant's own copy of `slot`, false if it is the whole slot
} cc_mutant_span;

/// Clears the element of `in_schemata`, which has one flag per mutant, for each mutant with an edit in source
/// `source_index` that cannot be selected at run time.
void cc_schemata_exclude_unswitchable(const cc_generated_mutants *generated, uint32_t source_index,
                                      bool *in_schemata);

/// Returns the schemata text of source `source_index`, and appends its cc_mutant_span values to `spans`.
/// Numbers its flags from `*flag_count`, which it advances, and adds them to the `flag_indices` of their
/// mutants.
[[nodiscard]] GString *cc_schemata_write_source(const cc_generated_mutants *generated, uint32_t source_index,
                                                const bool *in_schemata, uint32_t *flag_count, GArray *spans);
