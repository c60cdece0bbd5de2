// Helpers for the tests of `clipcheck fuzz` and of the case generators. The tests must pass with any seed.
// Set CLIPCHECK_TEST_SEED to override the default seed, 1.
#pragma once

#include "tests/support/cli.h"

/// The start of a shell command that runs a reproducible campaign.
#define FUZZ "clipcheck fuzz --jobs 1 --json --seed ${CLIPCHECK_TEST_SEED:-1} "

uint64_t get_test_seed(void);

/// Opens the rule `argument`, and installs the fault handlers so that this process can run the rule.
cc_rule *open_guarded_rule(const char *argument);

/// Returns the finding of `property` whose signature contains `signature`. Fails the test if there is none.
json_t *require_group(command_result result, const char *property, const char *signature);

/// Asserts that `clipcheck replay` reproduces `finding` from its file.
void assert_replays(const json_t *finding);

/// Fuzzes tests/data/fuzz/walker.c, compiled with `flags`, from an empty corpus and without sanitizers.
command_result fuzz_walker(const char *flags, const char *options);
