// The legend: the lines of a project's [legend] sections and of --legend, which map a level's values, objects
// and layers to geometry.
#pragma once

#include "sim/import/formats/source_file.h"
#include "sim/support/ini.h"

/// The geometry of a cell or an object. A zeroed mapping is air.
typedef struct cc_tile_mapping {
    uint8_t kinds;                   // applied to the shapes that the file defines
    const cc_ini_entry *shape_entry; // if not nullptr, this legend line gives a glyph or a shape instead
    bool is_start;                   // air that marks the start
    bool is_from_legend;
} cc_tile_mapping;

static inline bool cc_tile_mapping_is_air(cc_tile_mapping mapping) {
    return !mapping.kinds && !mapping.shape_entry;
}

/// The handling of a layer's collision-like contents that no convention selects as geometry.
typedef enum cc_ambiguity_policy : uint8_t {
    CC_AMBIGUITY_REFUSE,
    CC_AMBIGUITY_INCLUDE,
    CC_AMBIGUITY_IGNORE
} cc_ambiguity_policy;

/// The classes of legend keys. Each level format supports some of them.
typedef enum cc_legend_key : uint8_t {
    CC_KEY_TILE,
    CC_KEY_WIDTH,
    CC_KEY_HEADER,
    CC_KEY_GRID,
    CC_KEY_TILED_PROJECT,
    CC_KEY_LAYERS,
    // The following keys refer to contents that are optional in a level.
    CC_KEY_LAYER_NAME,
    CC_KEY_START_NAME,
    CC_KEY_VALUE,
    CC_KEY_TILESET_VALUE,
    CC_KEY_COLOR,
    CC_KEY_NAME,
    CC_KEY_COUNT
} cc_legend_key;

/// The lines that apply to one level. It points into the INI files that it was read from.
typedef struct cc_legend {
    GArray *lines;
    GStringChunk *names;
    GString *glyph_lines;
    const cc_ini_entry *last_entries[CC_KEY_COUNT]; // the last line with each class of key, or nullptr
    bool has_start;                                 // `start` gives a position
    int32_t start_x, start_y;
    bool has_other;
    cc_tile_mapping other;
    int32_t tile_w, tile_h, width, header_size; // 0 unless given
    cc_edge edges[CC_SIDES];
    bool skip;
} cc_legend;

/// Collects the lines for the file `path` and, unless `level_name` is nullptr, for that level in it. Either
/// INI file may be nullptr. `command_line` has no sections, and overrides `project`.
[[nodiscard]] bool cc_legend_init(cc_legend *legend, const cc_ini *project, const cc_ini *command_line,
                                  const char *path, const char *level_name, GError **error);
void cc_legend_clear(cc_legend *legend);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_legend, cc_legend_clear)

/// Fails if a key of `legend` does not apply to `format`. A [legend] section without a pattern is shared by
/// all of a project's levels, so its settings are not checked against text maps, and its keys that refer to
/// level contents are never checked.
[[nodiscard]] bool cc_legend_check_format(const cc_legend *legend, cc_level_format format, const char *path,
                                          GError **error);

/// Each of these returns the mapping of the last line that matches, or nullptr.
const cc_tile_mapping *cc_legend_find_layer(const cc_legend *legend, const cc_source_layer *layer);
const cc_tile_mapping *cc_legend_find_object(const cc_legend *legend, const cc_source_object *object);
/// Unless `match_ids` is true, `value` is matched only by its names.
const cc_tile_mapping *cc_legend_find_value(const cc_legend *legend, const cc_source_file *file,
                                            const cc_source_layer *layer, uint32_t value, bool match_ids);

/// Returns the policy of the last `include` or `ignore` line that names `layer`.
cc_ambiguity_policy cc_legend_get_ambiguity_policy(const cc_legend *legend, const cc_source_layer *layer);

/// Returns true if `name` is "*", the name of `layer` with or without its groups, or the name of its groups.
bool cc_layer_has_name(const cc_source_layer *layer, const char *name);
