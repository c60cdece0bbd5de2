// Prepares the --out directory for a run.
#pragma once

#include "sim/support/error.h"

#define CC_DEFAULT_OUTPUT_DIRECTORY "clipcheck-out"

/// Makes `directory` the output directory of this process (see output_file.h). Changes no file.
void cc_output_directory_select(const char *directory);

/// Removes an earlier run's verdict files from `directory`, so that none remains if this run fails or is
/// killed. Then fails if a user's file occupies a path that this run needs for its results.
[[nodiscard]] bool cc_output_directory_begin_run(const char *directory, GError **error);
