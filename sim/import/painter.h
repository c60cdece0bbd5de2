// Rasterizes the cells and objects that an import plan selects into the layers of a level.
#pragma once

#include "sim/import/import_plan.h"

/// Adds a layer to `level` for each nonempty layer of the plan. `origin` is the map position of the level's
/// top left corner. A fully solid cell becomes `full_kind`. `painted_counts` receives, for each source layer,
/// the number of cells or objects that are geometry.
[[nodiscard]] bool cc_paint_level(cc_level *level, const cc_import_plan *plan, cc_point origin,
                                  uint8_t full_kind, uint32_t painted_counts[CC_MAX_LAYERS], GError **error);

/// Clears each true element of `is_uncovered` if all the geometry that `plan` assigns to that layer is
/// already in the finished `level`. `named_tile_count` is the number of tiles that `level` had before it was
/// painted.
[[nodiscard]] bool cc_find_uncovered_layers(const cc_level *level, int32_t named_tile_count,
                                            const cc_import_plan *plan, cc_point origin,
                                            bool is_uncovered[CC_MAX_LAYERS], GError **error);
