// The text output of the `level` command.
#pragma once

#include "reports/model/level_report.h"
#include "reports/views/console.h"
#include "sim/import/level_files.h"

/// Prints `summary`, the layers of `source` (nullptr for a text map), and the top left part of `level` as
/// glyphs.
void cc_level_print(cc_console *console, const cc_level *level, const cc_source_level *source,
                    const cc_level_summary *summary);

/// Prints the matches in each level, and the verdict. `levels` must be the levels from which `report` was
/// computed.
void cc_level_pattern_report_print(cc_console *console, const cc_level_pattern_report *report,
                                   const GPtrArray *levels);

/// Appends as CSV the stored values of the cell layer with `layer_index` in the one level that `file`
/// selects.
[[nodiscard]] bool cc_append_layer_csv(GString *out, const cc_level_file *file, int32_t layer_index,
                                       GError **error);
