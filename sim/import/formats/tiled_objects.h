// Reads the parts of a Tiled map that can be in other files: tilesets, and objects with their templates.
#pragma once

#include "sim/import/formats/tiled_properties.h"

/// The state shared while reading one map.
typedef struct cc_tiled_context {
    cc_source_file *file;
    json_t *types;          // from cc_tiled_read_types
    GHashTable *tilesets;   // canonical path -> cc_tileset
    GHashTable *templates;  // canonical path -> json_t
    GHashTable *tile_nodes; // cc_source_tile -> json_t, for objects to inherit its properties
} cc_tiled_context;

/// Returns a context for reading a map into `file`. Takes ownership of `types`.
cc_tiled_context cc_tiled_context_new(cc_source_file *file, json_t *types);
void cc_tiled_context_clear(cc_tiled_context *context);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_tiled_context, cc_tiled_context_clear)

/// Reads the tileset that `node`, in the file `referrer`, embeds or refers to.
cc_tileset *cc_tiled_read_tileset(cc_tiled_context *context, const json_t *node, const char *referrer,
                                  GError **error);

/// Reads an object of the map. Its placement excludes the offset of its layer.
[[nodiscard]] bool cc_tiled_read_object(cc_tiled_context *context, const json_t *node,
                                        cc_source_object *object, GError **error);
