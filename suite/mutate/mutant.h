// A mutant: one change to a rule's sources. It is a named break (a patch file) or is generated automatically.
#pragma once

#include "reports/model/mutation.h"
#include "sim/rule/build.h"
#include "suite/mutate/source_file.h"

/// Mutants and the original rule are compiled with CC_INIT_LOCALS_FLAG, so that uninitialized locals are
/// deterministic.
#define CC_INIT_LOCALS_FLAG "-ftrivial-auto-var-init=pattern"

typedef struct cc_mutant {
    char *name;       // the name of a break, or FILE:LINE:COLUMN:KIND
    const char *kind; // CC_NAMED_MUTANT_KIND, or the kind of mutation, such as "boundary"

    // An automatic mutant replaces the bytes from `start` up to `end` with `replacement`.
    const cc_source *source; // nullptr for a named break
    uint32_t start, end;
    char *replacement;
    char *scope;          // name of the enclosing function or variable, or nullptr
    uint32_t id;          // index among the automatic mutants
    GArray *flag_indices; // uint32_t indices of schemata flags; if empty, the mutant is compiled separately

    // `expected` and `note` come from the header of a break's patch, or from the list of expected survivors.
    cc_mutant_expectation expected;
    char *note;
} cc_mutant;

/// Returns an automatic mutant. `replacement` is padded with spaces where it would merge with an adjacent
/// token.
[[nodiscard]] cc_mutant *cc_mutant_new(const cc_source *source, uint32_t start, uint32_t end,
                                       const char *kind, const char *replacement);
void cc_mutant_free(cc_mutant *mutant);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_mutant, cc_mutant_free)

/// Reads the header of the patch of the break `name`.
[[nodiscard]] cc_mutant *cc_mutant_read_break(const cc_rule_spec *spec, const char *name, GError **error);

/// Like cc_mutant_read_break, but also checks that the patch applies.
[[nodiscard]] cc_mutant *cc_mutant_from_break(const cc_rule_spec *spec, const char *name, GError **error);

/// Returns the files that `mutant` changes, with their new texts.
[[nodiscard]] cc_source_overrides *cc_mutant_get_overrides(const cc_mutant *mutant, const cc_rule_spec *spec,
                                                           GError **error);

/// Describes an automatic mutant in one line that does not depend on line numbers or indentation, such as
/// "slope.c fall: if (rows [[== => !=]] 0)". Lists of expected survivors store this text.
[[nodiscard]] char *cc_mutant_describe(const cc_mutant *mutant);

static inline bool cc_mutant_is_in_schemata(const cc_mutant *mutant) {
    return mutant->flag_indices->len > 0;
}
