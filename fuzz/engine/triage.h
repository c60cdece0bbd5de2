// Converts a case that raised an alarm into a finding: shrinks the case, and reproduces the alarm from the
// finding's text.
#pragma once

#include "fuzz/generators/generator_set.h"
#include "search/replay/run.h"

/// Tries the shrunk `input`, and then the original. If either reproduces the alarm of `finding`, stores that
/// case and its evidence in `finding` and sets `*reproduced`. Otherwise `finding` is unchanged.
[[nodiscard]] bool cc_triage_case(const cc_run *run, cc_rule *rule, const cc_generator_set *generators,
                                  const cc_fuzz_input *input, cc_finding *finding, bool *reproduced,
                                  GError **error);

/// Swaps the contents of `a` and `b`.
static inline void cc_finding_swap(cc_finding *a, cc_finding *b) {
    const cc_finding original = *a;
    *a = *b;
    *b = original;
}
