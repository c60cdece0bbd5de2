// Resolves Tiled's custom properties as the editor does, with the classes and enums of a .tiled-project.
#pragma once

#include "sim/import/formats/document.h"
#include "sim/import/formats/source_file.h"

/// Returns the custom types that apply to the map `file`, as an object keyed by name. They come from
/// `project_path` or, if that is nullptr, from the nearest .tiled-project. Sets `file->project_path` if there
/// are any.
json_t *cc_tiled_read_types(cc_source_file *file, const char *project_path, GError **error);

/// Returns the class of a node, or nullptr if it has none.
const char *cc_tiled_get_class(const json_t *node);

/// Returns the value of a property that is set on `node` itself, or nullptr.
const json_t *cc_tiled_find_property(const json_t *node, const char *name);

/// The inputs of property resolution, in order of precedence. Any but `usage` may be nullptr.
typedef struct cc_tiled_property_sources {
    const json_t *node, *template_object, *tile;
    const char *class_name; // its members are the defaults
    const char *usage;      // "layer", "object", "tile" or "tileset", as in a class's "useAs"
} cc_tiled_property_sources;

/// Resolves each property by name, and interprets the result together with the class name.
cc_collision_properties cc_tiled_resolve_properties(cc_source_file *file, const json_t *types,
                                                    cc_tiled_property_sources sources);
