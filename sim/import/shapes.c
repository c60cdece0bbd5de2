// Positions and measures the shapes of cells and objects.
#include "sim/import/shapes.h"

static const cc_contour unit_square = {.points = (cc_point[]){{0, 0}, {1, 0}, {1, 1}, {0, 1}}, .count = 4};

// Returns the transform from a tile's image to its cell. The image is aligned with the cell's bottom left
// corner.
static cc_affine compute_tile_image_transform(const cc_source_level *source, const cc_source_layer *layer,
                                              const cc_source_tile *tile, uint32_t value) {
    const cc_tileset *tileset = cc_source_find_tileset(source->file, layer, value);
    const cc_point image_size = {tile->w, tile->h};
    const cc_point cell_size = {layer->cell_w / source->scale.x,
                                layer->cell_h / source->scale.y}; // as in the editor
    const cc_point box_size = tileset->fits_cell ? cell_size : image_size;
    const cc_affine placement =
        cc_affine_compose(cc_tileset_position_image(tileset, value, image_size, box_size),
                          cc_affine_translate(0, cell_size.y - box_size.y));
    return cc_affine_compose(placement, cc_affine_scale(source->scale.x, source->scale.y));
}

cc_extent cc_measure_tile_image(const cc_source_tile *tile, cc_affine placement) {
    return cc_measure_contours(&unit_square, 1,
                               cc_affine_compose(cc_affine_scale(tile->w, tile->h), placement));
}

cc_shape_group cc_get_cell_shapes(const cc_source_level *source, const cc_source_layer *layer, uint32_t value,
                                  cc_tile_mapping mapping) {
    const cc_source_tile *tile = cc_source_find_tile(source->file, layer, value);
    if (!mapping.shape_entry && tile && tile->contour_count)
        return (cc_shape_group){tile->contours, tile->contour_count,
                                compute_tile_image_transform(source, layer, tile, value), mapping.kinds,
                                tile};
    return (cc_shape_group){&unit_square, 1, cc_affine_scale(layer->cell_w, layer->cell_h), mapping.kinds,
                            nullptr};
}

cc_shape_group cc_get_object_shapes(const cc_source_layer *layer, const cc_source_object *object,
                                    cc_tile_mapping mapping) {
    const bool uses_tile_shapes = !mapping.shape_entry && object->tile && object->tile->contour_count;
    return (cc_shape_group){uses_tile_shapes ? object->tile->contours : &object->contour,
                            uses_tile_shapes ? object->tile->contour_count : 1,
                            cc_object_get_placement(layer, object), mapping.kinds,
                            uses_tile_shapes ? object->tile : nullptr};
}

bool cc_tile_image_fills_cell(const cc_source_level *source, const cc_source_layer *layer, uint32_t value) {
    const cc_source_tile *tile = cc_source_find_tile(source->file, layer, value);
    if (!tile || source->file->format != CC_FORMAT_TILED)
        return true;
    const cc_extent image =
        cc_measure_tile_image(tile, compute_tile_image_transform(source, layer, tile, value));
    const cc_extent cell = {{0, 0}, {layer->cell_w, layer->cell_h}};
    return cc_extent_contains(cell, image) && cc_extent_contains(image, cell);
}

static cc_extent measure_shapes(const cc_source_level *source, cc_shape_group shapes) {
    cc_extent extent = cc_measure_contours(shapes.contours, shapes.count, shapes.placement);
    // A polyline covers the pixels to the right of and below its points, for which an infinite map must grow.
    if (source->is_infinite && !shapes.tile && shapes.contours->is_open)
        extent = cc_extent_union(extent, cc_extent_translate(extent, 1, 1));
    return extent;
}

static cc_extent measure_cell_overhang(const cc_import_plan *plan, uint32_t layer_index, cc_extent bounds) {
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    const cc_point origin = cc_layer_get_origin(layer);
    g_autofree cc_extent *extents = g_new(cc_extent, layer->value_count); // of each value in the first cell
    cc_extent any_value = CC_EMPTY_EXTENT;
    for (uint32_t i = 0; i < layer->value_count; i++) {
        const uint32_t value = layer->values[i].value;
        const cc_tile_mapping mapping = cc_import_plan_map_value(plan, layer_index, value).mapping;
        extents[i] =
            cc_tile_mapping_is_air(mapping)
                ? CC_EMPTY_EXTENT
                : measure_shapes(plan->source, cc_get_cell_shapes(plan->source, layer, value, mapping));
        extents[i] = cc_extent_translate(extents[i], origin.x, origin.y);
        any_value = cc_extent_union(any_value, extents[i]);
    }
    cc_extent overhang = CC_EMPTY_EXTENT;
    if (cc_extent_contains(bounds, any_value) &&
        cc_extent_contains(bounds, cc_extent_translate(any_value, (layer->cols - 1.0) * layer->cell_w,
                                                       (layer->rows - 1.0) * layer->cell_h)))
        return overhang;
    for (int32_t row = 0; row < layer->rows; row++) {
        for (int32_t col = 0; col < layer->cols; col++) {
            const cc_extent extent =
                cc_extent_translate(extents[layer->cells[row * layer->cols + col]],
                                    (double)col * layer->cell_w, (double)row * layer->cell_h);
            if (!cc_extent_contains(bounds, extent))
                overhang = cc_extent_union(overhang, extent);
        }
    }
    return overhang;
}

cc_extent cc_measure_overhang(const cc_import_plan *plan, uint32_t layer_index, cc_extent bounds) {
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    cc_extent overhang = measure_cell_overhang(plan, layer_index, bounds);
    for (uint32_t i = 0; i < layer->object_count; i++) {
        const cc_tile_mapping mapping =
            cc_import_plan_map_object(plan, layer_index, &layer->objects[i]).mapping;
        if (cc_tile_mapping_is_air(mapping))
            continue;
        const cc_extent extent =
            measure_shapes(plan->source, cc_get_object_shapes(layer, &layer->objects[i], mapping));
        if (!cc_extent_contains(bounds, extent))
            overhang = cc_extent_union(overhang, extent);
    }
    return overhang;
}
