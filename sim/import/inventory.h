// Describes the layers and values of a level's file, for summaries and error messages.
#pragma once

#include "sim/import/import_plan.h"

/// An id, and the number of cells that have it with any flip flags.
typedef struct cc_id_count {
    int64_t id;
    uint64_t count;
    const cc_source_tile *tile; // its definition, or nullptr
} cc_id_count;

/// Returns a cc_id_count for each id of a layer, sorted by id. If `plan` is not nullptr, only ids that it
/// leaves unmapped are included.
GArray *cc_count_ids(const cc_source_level *source, uint32_t layer_index, const cc_import_plan *plan);

/// Appends `id` to `out` in legend syntax: in decimal or, for an image `format`, as a colour.
void cc_append_id(GString *out, cc_level_format format, int64_t id);

/// Appends the ids in `id_counts` as a list of ranges, such as "1, 4-9".
void cc_append_id_ranges(GString *out, cc_level_format format, const GArray *id_counts);

/// Appends a newline and an indented line for each layer: its name, its size, and its values or its objects'
/// types.
void cc_inventory_append_layers(GString *out, const cc_source_level *source);

/// Returns "layer 'Walls'", or "the map" in a format without layers.
char *cc_format_layer_title(const cc_source_file *file, const cc_source_layer *layer);
