// Converts one level of an editor's file to a cc_level.
#pragma once

#include "sim/import/legend.h"

typedef struct cc_import_options {
    const char *glyph_lines;     // `glyph` lines from the rule and the legend
    const char *accepted_glyphs; // the rule's tile set, or nullptr if it accepts every tile
    bool allows_empty;           // a level in which nothing is solid loads with a note, and is not an error
    bool allows_unresolved; // likewise if nothing specifies what is solid; the level is marked as unresolved
} cc_import_options;

/// Converts `source` to a level using `legend`. Ambiguous geometry is an error, which lists the file's layers
/// and the legend lines to add.
cc_level *cc_import_level(const cc_source_level *source, const cc_legend *legend,
                          const cc_import_options *options, GError **error);
