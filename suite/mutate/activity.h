// Detects a test that exercises no behavior of a mover. If no test exercises any behavior, the adapter is
// most likely incorrect: the game code is then dead, and its mutants would be excluded from the score as
// equivalent.
#pragma once

#include "suite/mutate/mutation_context.h"

/// In a worker: returns whether the original rule changes its position or a counter, in a run that continues,
/// on the input of `test` or on a sample of its inputs. Returns true for a test that is not a mover's run.
bool cc_test_has_activity(const cc_mutation_context *context, const cc_suite_test *test);
