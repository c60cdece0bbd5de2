// Expands a LEVEL argument to files, detects their formats and parses them.
#pragma once

#include "sim/level/level.h"
#include "sim/support/ini.h"

typedef struct cc_source_file cc_source_file;
typedef struct cc_source_level cc_source_level;

/// One parsed file. Exactly one of `source` and `text` is set.
typedef struct cc_level_file {
    const char *path;
    const char *name;       // the level to select in the file, or nullptr for all
    cc_source_file *source; // the contents of an editor's file
    const char *text;       // a text map
    bool is_one_of_several; // the argument named other files too
} cc_level_file;

/// The settings for reading levels, from the command line, the project and the rule. Any member may be zero.
typedef struct cc_level_options {
    const char *rule_legend;    // the rule's `glyph` lines
    const char *rule_glyphs;    // the tile set that the rule accepts
    const cc_ini *project;      // supplies [legend] sections
    const cc_ini *command_line; // the --legend lines
    const char *name;           // the level to select in a file that holds several
    bool has_start;             // `start_x` and `start_y` override the file's start
    int32_t start_x, start_y;
    bool is_one_of_several; // the command reads other levels too, so one without solids is not an error
    /// With `is_one_of_several`, a level whose file does not specify what is solid is not an error either.
    /// The caller must then test cc_level_is_unresolved.
    bool allows_unresolved;
} cc_level_options;

typedef bool cc_level_file_visitor(void *context, const cc_level_file *file, GError **error);

/// Calls `visit` for each file of `argument`: a file, FILE#NAME, a directory or a glob. A directory or glob
/// skips companion files, and must contain at least one level file.
[[nodiscard]] bool cc_visit_level_files(const char *argument, const cc_level_options *options,
                                        cc_level_file_visitor *visit, void *context, GError **error);

/// Appends `path` unless it is a companion file or, for a directory, the level files in and below it in
/// sorted order. Output directories and hidden files are skipped.
void cc_collect_level_paths(const char *path, const cc_level_options *options, GPtrArray *paths);

/// Returns true for a file that accompanies levels without being one, such as a tileset, a template or a
/// script. A PNG is a level only if its legend has a `color` line, and other JSON only if its legend's `grid`
/// is in it.
bool cc_level_path_is_companion(const char *path, const cc_level_options *options);
