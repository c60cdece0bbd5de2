// The shapes that a cell or an object contributes to a level's geometry.
#pragma once

#include "sim/import/import_plan.h"

typedef struct cc_shape_group {
    const cc_contour *contours;
    uint32_t count;
    cc_affine placement;
    uint8_t kinds;              // if CC_BLOCKS, a contour's own kind overrides it
    const cc_source_tile *tile; // the tile whose collision shapes these are, or nullptr
} cc_shape_group;

/// Returns the bounding box of the image of `tile` after `placement`.
cc_extent cc_measure_tile_image(const cc_source_tile *tile, cc_affine placement);

/// Returns the shapes of a cell with `value`, relative to the cell's top left corner: the collision shapes of
/// its tile, or else the cell's rectangle.
cc_shape_group cc_get_cell_shapes(const cc_source_level *source, const cc_source_layer *layer, uint32_t value,
                                  cc_tile_mapping mapping);

/// Returns the shapes of `object` in map coordinates: the collision shapes of its tile, or else its own
/// contour.
cc_shape_group cc_get_object_shapes(const cc_source_layer *layer, const cc_source_object *object,
                                    cc_tile_mapping mapping);

/// Returns true if the editor draws the tile `value` as exactly its cell.
bool cc_tile_image_fills_cell(const cc_source_level *source, const cc_source_layer *layer, uint32_t value);

/// Returns the bounding box of those cells and objects of a layer that are geometry and extend beyond
/// `bounds`. It is CC_EMPTY_EXTENT if there are none.
cc_extent cc_measure_overhang(const cc_import_plan *plan, uint32_t layer_index, cc_extent bounds);
