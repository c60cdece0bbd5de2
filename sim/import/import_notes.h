// Adds notes to a level that describe how each layer was imported.
#pragma once

#include "sim/import/import_plan.h"

/// The decisions for all the cells or objects of one layer.
typedef struct cc_layer_summary {
    uint32_t filled_count;    // cells that are not empty
    uint32_t oversized_count; // geometry cells without shapes whose image is not exactly the cell
    uint32_t dynamic_count;   // dynamic bodies that are omitted
    uint32_t ambiguous_count; // cells or objects with an ambiguity, under any policy
    cc_ambiguity ambiguity;   // of the first ambiguous cell or object
    bool has_legend_geometry, has_closed_polyline;
} cc_layer_summary;

cc_layer_summary cc_summarize_layer(const cc_import_plan *plan, uint32_t layer_index);

/// Returns a phrase such as "12 cells with collision shapes" for a layer whose `ambiguous_count` is not 0.
char *cc_describe_ambiguity(const cc_source_layer *layer, const cc_layer_summary *summary);

/// Adds the notes for one layer, of which `painted_count` cells or objects are geometry. `bounds` is the
/// level's rectangle in map coordinates.
void cc_add_layer_notes(cc_level *level, const cc_import_plan *plan, uint32_t layer_index,
                        uint32_t painted_count, cc_extent bounds);
