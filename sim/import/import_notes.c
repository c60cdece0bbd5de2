// Summarizes the decisions for a layer, and formats them as notes.
#include "sim/import/import_notes.h"

#include "sim/import/inventory.h"
#include "sim/import/shapes.h"

static void add_decision(cc_layer_summary *summary, const cc_decision *decision, uint32_t count) {
    summary->has_legend_geometry |=
        decision->mapping.is_from_legend && !cc_tile_mapping_is_air(decision->mapping);
    summary->dynamic_count += decision->is_dynamic ? count : 0;
    if (!decision->ambiguity.description)
        return;
    if (!summary->ambiguous_count)
        summary->ambiguity = decision->ambiguity;
    summary->ambiguous_count += count;
}

static bool has_closed_polyline(cc_shape_group shapes) {
    for (const cc_contour *contour = shapes.contours;
         shapes.kinds && contour < shapes.contours + shapes.count; contour++) {
        const cc_point *last = &contour->points[contour->count - 1];
        if (contour->is_open && contour->count > 3 &&
            hypot(last->x - contour->points->x, last->y - contour->points->y) < 1)
            return true;
    }
    return false;
}

cc_layer_summary cc_summarize_layer(const cc_import_plan *plan, uint32_t layer_index) {
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    cc_layer_summary summary = {};
    for (uint32_t i = 0; i < layer->value_count; i++) {
        const uint32_t value = layer->values[i].value;
        const cc_decision decision = cc_import_plan_map_value(plan, layer_index, value);
        const cc_source_tile *tile = cc_source_find_tile(plan->source->file, layer, value);
        add_decision(&summary, &decision, layer->values[i].count);
        summary.has_closed_polyline |=
            has_closed_polyline(cc_get_cell_shapes(plan->source, layer, value, decision.mapping));
        summary.filled_count += cc_source_is_empty(layer, value) ? 0 : layer->values[i].count;
        if (decision.mapping.kinds && tile && !tile->contour_count &&
            !cc_tile_image_fills_cell(plan->source, layer, value))
            summary.oversized_count += layer->values[i].count;
    }
    for (uint32_t i = 0; i < layer->object_count; i++) {
        const cc_decision decision = cc_import_plan_map_object(plan, layer_index, &layer->objects[i]);
        add_decision(&summary, &decision, 1);
        summary.has_closed_polyline |=
            has_closed_polyline(cc_get_object_shapes(layer, &layer->objects[i], decision.mapping));
    }
    return summary;
}

static const char *get_unit(const cc_source_layer *layer, uint32_t count) {
    if (layer->type == CC_LAYER_CELLS)
        return count == 1 ? "cell" : "cells";
    return layer->holds_tiles ? (count == 1 ? "tile" : "tiles") : (count == 1 ? "object" : "objects");
}

char *cc_describe_ambiguity(const cc_source_layer *layer, const cc_layer_summary *summary) {
    const char *name = summary->ambiguity.name;
    return g_strdup_printf("%u %s with %s%s%s%s", summary->ambiguous_count,
                           get_unit(layer, summary->ambiguous_count), summary->ambiguity.description,
                           name ? " '" : "", name ? name : "", name ? "'" : "");
}

static void append_mappings(GString *out, const cc_import_plan *plan, uint32_t layer_index) {
    constexpr uint32_t MAX_LISTED_VALUES = 8;
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    for (uint32_t i = 0; layer->value_count <= MAX_LISTED_VALUES && i < layer->value_count; i++) {
        const uint32_t value = layer->values[i].value;
        bool is_listed = false; // with other flip flags
        for (uint32_t k = 0; k < i; k++)
            is_listed |= cc_source_get_id(layer, layer->values[k].value) == cc_source_get_id(layer, value);
        if (is_listed)
            continue;
        const cc_tile_mapping mapping = cc_import_plan_map_value(plan, layer_index, value).mapping;
        const char *kind = mapping.shape_entry          ? mapping.shape_entry->value
                           : mapping.kinds == CC_BLOCKS ? "solid"
                           : mapping.kinds              ? cc_kind_names[__builtin_ctz(mapping.kinds)]
                                                        : "air";
        cc_append_id(g_string_append(out, i ? ", " : "; "), plan->source->file->format,
                     cc_source_get_id(layer, value));
        g_string_append_printf(out, " is %s", kind);
    }
}

static void add_geometry_note(cc_level *level, const cc_import_plan *plan, uint32_t layer_index,
                              const char *title, const cc_layer_summary *summary, uint32_t painted_count) {
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    const cc_layer_plan *layer_plan = &plan->layers[layer_index];
    const uint8_t kinds = layer_plan->default_mapping.kinds;
    const char *reason = layer_plan->reason             ? layer_plan->reason
                         : summary->has_legend_geometry ? "the legend"
                                                        : "the classes or tags of its contents";
    g_autoptr(GString) details = g_string_new(nullptr);
    if (layer->holds_tiles && painted_count < summary->filled_count)
        g_string_printf(details, " of its %u", summary->filled_count);
    if (layer_plan->role == CC_ROLE_VALUES && !layer->holds_tiles)
        append_mappings(details, plan, layer_index);
    cc_level_add_note(level, "%s is %s by %s: %u %s%s", title,
                      kinds && kinds != CC_BLOCKS ? cc_kind_names[__builtin_ctz(kinds)] : "geometry", reason,
                      painted_count, get_unit(layer, painted_count), details->str);
}

void cc_add_layer_notes(cc_level *level, const cc_import_plan *plan, uint32_t layer_index,
                        uint32_t painted_count, cc_extent bounds) {
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    const cc_layer_plan *layer_plan = &plan->layers[layer_index];
    const cc_layer_summary summary = cc_summarize_layer(plan, layer_index);
    g_autofree char *title = cc_format_layer_title(plan->source->file, layer);
    if (painted_count)
        add_geometry_note(level, plan, layer_index, title, &summary, painted_count);
    else if (layer_plan->role == CC_ROLE_EXCLUDED && layer_plan->reason)
        cc_level_add_note(level, "%s is left out by %s", title, layer_plan->reason);
    else if (layer_plan->role == CC_ROLE_NONE && !summary.ambiguous_count && !layer->holds_tiles &&
             summary.filled_count)
        cc_level_add_note(level, "%s is left out: neither its name nor its values indicate collision", title);
    if (summary.ambiguous_count && layer_plan->ambiguity_policy != CC_AMBIGUITY_INCLUDE) {
        g_autofree char *description = cc_describe_ambiguity(layer, &summary);
        cc_level_add_note(level, "%s has %s, %s", title, description,
                          layer_plan->ambiguity_policy == CC_AMBIGUITY_IGNORE ? "which the legend ignores"
                                                                              : "all within other geometry");
    }
    if (summary.has_closed_polyline)
        cc_level_add_note(level, "%s has closed polylines, which are outlines; only a polygon is filled",
                          title);
    if (summary.dynamic_count)
        cc_level_add_note(level, "%s has %u %s left out by bodyType=dynamic", title, summary.dynamic_count,
                          get_unit(layer, summary.dynamic_count));
    if (summary.oversized_count)
        cc_level_add_note(
            level,
            "%s has %u %s whose image does not match the cell; without a collision shape, only the cell is "
            "geometry",
            title, summary.oversized_count, get_unit(layer, summary.oversized_count));
    if (painted_count && !cc_extent_contains(bounds, cc_measure_overhang(plan, layer_index, bounds)))
        cc_level_add_note(level, "%s has geometry beyond the map's edges, which is clipped", title);
}
