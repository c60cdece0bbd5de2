// Finds the mutants that change a preprocessor directive.
#pragma once

#include "suite/mutate/mutant.h"

/// Clears the `scope` of each of `mutants` that is inside a macro definition. Returns a new array with a flag
/// for each mutant: whether an #if or #elif in `sources` depends on the macro that it changes.
[[nodiscard]] bool *cc_classify_macro_mutants(GHashTable *sources, const GPtrArray *mutants);
