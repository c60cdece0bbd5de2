// The reader of each level format. A reader sets the format of an empty cc_source_file and appends its
// levels.
#pragma once

#include "sim/import/formats/source_file.h"
#include "sim/support/json.h"

/// `project_path` is the .tiled-project that defines the map's classes, or nullptr to search for one.
[[nodiscard]] bool cc_read_tiled(cc_source_file *file, const json_t *map, const char *project_path,
                                 GError **error);

[[nodiscard]] bool cc_read_ldtk(cc_source_file *file, const json_t *project, GError **error);

[[nodiscard]] bool cc_read_ogmo(cc_source_file *file, const json_t *level, GError **error);

[[nodiscard]] bool cc_read_charpad(cc_source_file *file, const uint8_t *bytes, size_t size, GError **error);

/// If `width` is above 0, a file with a single row is split into rows of `width` cells.
[[nodiscard]] bool cc_read_csv(cc_source_file *file, const char *text, int32_t width, GError **error);

/// Reads one byte per cell, after skipping `header_size` bytes.
[[nodiscard]] bool cc_read_raw(cc_source_file *file, const uint8_t *bytes, size_t size, int32_t width,
                               int32_t header_size, GError **error);

/// Reads one pixel per cell. A cell's value is its colour as 0xRRGGBB, or -1 if it is fully transparent.
[[nodiscard]] bool cc_read_png(cc_source_file *file, const uint8_t *bytes, size_t size, GError **error);
