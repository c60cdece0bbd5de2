// Strict accessors for the mutants in the output of `mutate --json`.
#pragma once

#include "tests/support/cli.h"

// Returns the mutants of the first check.
json_t *require_mutants(command_result result);

// Returns the mutant named `name` in `result`.
json_t *require_mutant(command_result result, const char *name);

// Returns the only automatic mutant whose description contains `part`, such as "x [[+ => -]] 1".
json_t *require_described_mutant(command_result result, const char *part);

// Returns the member `key` of the top-level `counts` object in `result`.
int64_t require_mutant_count(command_result result, const char *key);

#define assert_mutant(result, name, key, expected)                                                           \
    do {                                                                                                     \
        const char *actual_ = require_string(require_mutant(result, name), key);                             \
        cr_assert_str_eq(actual_, expected, "%s: %s is '%s', not '%s'", name, key, actual_, expected);       \
    } while (0)
