// Draws a level's collision pixels as a PNG.
#pragma once

#include "sim/level/level.h"

/// Draws all of `level`: enlarged if it is small, and downsampled if it has over two million pixels.
[[nodiscard]] bool cc_level_save_picture(const cc_level *level, const char *path, GError **error);

/// Returns a path in `output_directory` that is derived from the name of `level`. `use_counts` maps
/// previously generated file names (owned strings) to their use counts, which makes each path unique.
[[nodiscard]] char *cc_level_make_picture_path(const cc_level *level, const char *output_directory,
                                               GHashTable *use_counts);
