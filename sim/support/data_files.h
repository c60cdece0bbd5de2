// Locates the data directory (the public headers, the shipped rules, templates) and the build cache.
#pragma once

#include "sim/support/error.h"

/// Returns the location of a data file, given its `path` in the source tree, such as "sim/rules". The data
/// directory is $CLIPCHECK_KIT, or ../share/clipcheck relative to the program.
char *cc_get_data_path(const char *path);

/// Returns the path of the file `name` in the build cache: $CLIPCHECK_CACHE, or clipcheck in the user's cache
/// directory.
char *cc_get_cache_path(const char *name);
