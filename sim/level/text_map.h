// The parser and writer of the text map format (.map).
#pragma once

#include "sim/level/level.h"

/// Parses `text`, whose first line is line `first_line` of `file`. `legend` is nullptr or `glyph` lines from
/// the rule or the project; the map's `glyph` lines override them. The result may have no start position.
cc_level *cc_text_map_parse(const char *text, const char *file, int32_t first_line, const char *legend,
                            GError **error);

/// Defines in `level` the tiles of `legend`, which is `glyph` lines or nullptr.
[[nodiscard]] bool cc_text_map_add_legend(cc_level *level, const char *legend, GError **error);

/// Returns the pixels of a tile described by `tokens`, in the syntax that follows the character of a `glyph`
/// line, such as "ground / ladder". Errors are reported at `file` and `line_number`.
uint8_t *cc_text_map_paint_tile(const cc_level *level, char **tokens, const char *file, int32_t line_number,
                                GError **error);

/// Returns a text map that parses to the same level without a legend.
char *cc_text_map_format(const cc_level *level);
