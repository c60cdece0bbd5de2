// The terminal view of a `mutate` check, and the files that it adds to the output directory.
#pragma once

#include "reports/model/mutation.h"
#include "reports/views/console.h"

/// Appends the numbers of mutants and tests, such as "12 of 240 mutants, 3 tests".
void cc_mutation_append_counts(GString *out, const cc_check *check);

/// Writes the named breaks, the kills, the survivors and the score.
void cc_mutation_write_section(cc_console *console, const cc_check *check);

/// Writes mutation.json to `directory`, and the suggested tests to its CC_SURVIVORS_DIRECTORY.
[[nodiscard]] bool cc_mutation_save_files(const cc_mutation_details *details, const char *directory,
                                          GError **error);
