// Reads a grid from any JSON document, given its path.
#pragma once

#include "sim/import/formats/source_file.h"
#include "sim/support/json.h"

/// Appends a level for each array that `grid_path` selects in `root`. The path's steps are keys, indices,
/// `[KEY=VALUE]` for the first element with that member, and `*` for all elements, as in
/// "maps[name=walls].data". `width` is the row length of a flat array, or 0 to read it from the array's
/// sibling key "width".
[[nodiscard]] bool cc_read_json_grid(cc_source_file *file, const json_t *root, const char *grid_path,
                                     int32_t width, GError **error);

/// Returns true if `grid_path` selects any value in `root`.
bool cc_json_has_grid(const json_t *root, const char *grid_path);

/// Appends to `out` a line "grid = PATH" for each array in `root` that is a candidate grid, up to a limit.
void cc_append_json_grid_paths(GString *out, const json_t *root);
