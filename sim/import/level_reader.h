// Reads the levels that a LEVEL argument names, in any format.
#pragma once

#include "sim/import/level_files.h"

/// Returns an empty array that owns the cc_levels added to it.
GPtrArray *cc_levels_new(void);

/// Appends the levels of `argument` (a file, FILE#NAME, a directory or a glob) to `levels`. A level may have
/// no start position.
[[nodiscard]] bool cc_levels_read(const char *argument, const cc_level_options *options, GPtrArray *levels,
                                  GError **error);

/// Removes and returns the only level in `levels`. If there is not exactly one, the error lists their names.
cc_level *cc_levels_steal_single(GPtrArray *levels, const char *argument, GError **error);

/// Returns the cc_source_levels of `file` that its `name` selects, or one nullptr for a text map. Fails if
/// there are none.
GPtrArray *cc_level_file_select_sources(const cc_level_file *file, GError **error);

/// Appends the level of `source`, an element of cc_level_file_select_sources, unless the legend skips it.
[[nodiscard]] bool cc_level_file_read(const cc_level_file *file, const cc_source_level *source,
                                      const cc_level_options *options, GPtrArray *levels, GError **error);
