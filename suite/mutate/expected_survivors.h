// The list of expected survivors: a file in the rule's directory with the mutants that the user accepts.
//
//     why: The speed is never above the cap.
//     slope.c fall: if (slope_walker.speed [[< => !=]] MAX_SPEED)
//
// A `why` line applies to the mutants below it, which are written in the format of cc_mutant_describe.
#pragma once

#include "suite/mutate/mutant.h"

#define CC_SURVIVORS_FILE "survivors.txt"

/// If the rule has a list of expected survivors, expects the listed `mutants` to survive and the unlisted
/// mutants to be killed. Appends a message to `stale_notes` for each line that matches no mutant.
[[nodiscard]] bool cc_expected_survivors_apply(const cc_rule_spec *spec, const GPtrArray *mutants,
                                               GPtrArray *stale_notes, GError **error);
