// Ranks the candidates for the start marker.
#include "sim/import/start_marker.h"

constexpr int32_t LEGEND_RANK = 100;

static int32_t rank_object(const cc_legend *legend, const cc_source_layer *layer,
                           const cc_source_object *object) {
    const cc_tile_mapping *mapping = cc_legend_find_object(legend, object);
    const cc_ini_entry *setting = legend->last_entries[CC_KEY_START_NAME];
    if (mapping && mapping->is_start)
        return LEGEND_RANK;
    if (setting)
        return cc_names_match(object->name, setting->value) || cc_names_match(object->type, setting->value);
    const int32_t rank = cc_rank_start_object(object);
    return rank ? rank + 1 : layer->object_count == 1 && cc_rank_start_name(layer->name);
}

static const char *get_label(const cc_source_layer *layer, const cc_source_object *object) {
    if (*object->name && cc_rank_start_name(object->type) <= cc_rank_start_name(object->name))
        return object->name;
    return *object->type ? object->type : layer->name;
}

// Returns the extent of the first cell that has the value with index `value_index`.
static cc_extent find_first_cell(const cc_source_layer *layer, uint32_t value_index) {
    int32_t cell = 0;
    while (layer->cells[cell] != value_index)
        cell++;
    const int32_t row = cell / layer->cols;
    const cc_point origin = cc_layer_get_origin(layer);
    return cc_extent_translate((cc_extent){origin, {origin.x + layer->cell_w, origin.y + layer->cell_h}},
                               (double)(cell % layer->cols) * layer->cell_w, (double)row * layer->cell_h);
}

cc_start_marker cc_find_start_marker(const cc_import_plan *plan) {
    cc_start_marker marker = {.extent = CC_EMPTY_EXTENT};
    int32_t best_rank = 0;
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        const cc_source_layer *layer = cc_source_get_layer(plan->source, i);
        for (uint32_t k = 0; k < layer->value_count; k++) {
            const cc_tile_mapping *mapping = cc_legend_find_value(
                plan->legend, plan->source->file, layer, layer->values[k].value,
                plan->source->file->format == CC_FORMAT_TILED || cc_role_is_geometry(plan->layers[i].role));
            if (!mapping || !mapping->is_start)
                continue;
            if (best_rank < LEGEND_RANK)
                marker = (cc_start_marker){.extent = find_first_cell(layer, k)};
            best_rank = LEGEND_RANK;
            marker.count += layer->values[k].count;
        }
        for (uint32_t k = 0; k < layer->object_count; k++) {
            const cc_source_object *object = &layer->objects[k];
            const int32_t rank = rank_object(plan->legend, layer, object);
            if (rank > best_rank)
                marker = (cc_start_marker){
                    0, cc_measure_contours(&object->contour, 1, cc_object_get_placement(layer, object)),
                    get_label(layer, object)};
            best_rank = MAX(best_rank, rank);
            marker.count += rank && rank == best_rank;
        }
    }
    return marker;
}
