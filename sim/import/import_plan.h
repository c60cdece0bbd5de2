// Determines which layers, values and objects of a level are geometry: from the legend, else from
// conventions.
#pragma once

#include "sim/import/legend.h"

typedef enum cc_layer_role : uint8_t {
    CC_ROLE_NONE,     // only contents that the legend names, or whose own class is a kind, are geometry
    CC_ROLE_EXCLUDED, // nothing is geometry
    CC_ROLE_ALL,      // every tile and object is geometry
    CC_ROLE_FLAGGED,  // contents with a collision property are geometry
    CC_ROLE_SHAPED,   // tiles with collision shapes are geometry
    CC_ROLE_VALUES,   // every value needs a mapping of its own
} cc_layer_role;

typedef struct cc_layer_plan {
    cc_layer_role role;
    cc_tile_mapping default_mapping; // for CC_ROLE_ALL
    char *reason;                    // the convention that assigned `role`, as in "its name"; may be nullptr
    cc_ambiguity_policy ambiguity_policy;
    bool has_single_id; // the layer has empty cells, and all other cells have one id
    bool may_be_ground; // the layer has no role, but may be the ground that the selected layers lack
} cc_layer_plan;

typedef struct cc_import_plan {
    const cc_source_level *source;
    const cc_legend *legend;
    cc_layer_plan layers[CC_MAX_LAYERS];
} cc_import_plan;

/// The reason that a value or object that is not imported as geometry may be geometry.
typedef struct cc_ambiguity {
    const char *description; // such as "collision shapes" or "the property"; nullptr if there is no ambiguity
    const char *name;        // the name that follows `description`, or nullptr
} cc_ambiguity;

/// The decision for one value or object.
typedef struct cc_decision {
    cc_tile_mapping mapping;
    bool is_unmapped;       // the value needs a legend line, and `mapping` is air
    bool is_dynamic;        // a dynamic body, so `mapping` is air
    cc_ambiguity ambiguity; // if set, `mapping` is air unless the layer's policy is CC_AMBIGUITY_INCLUDE
} cc_decision;

/// Initializes `plan` for `source`. Fails if the legend's `layers` names a layer that `source` lacks. `plan`
/// must be cleared even after a failure.
[[nodiscard]] bool cc_import_plan_init(cc_import_plan *plan, const cc_source_level *source,
                                       const cc_legend *legend, GError **error);
void cc_import_plan_clear(cc_import_plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_import_plan, cc_import_plan_clear)

cc_decision cc_import_plan_map_value(const cc_import_plan *plan, uint32_t layer_index, uint32_t value);
cc_decision cc_import_plan_map_object(const cc_import_plan *plan, uint32_t layer_index,
                                      const cc_source_object *object);

/// Returns true if a convention or the legend has selected the layer as geometry.
static inline bool cc_role_is_geometry(cc_layer_role role) {
    return role > CC_ROLE_EXCLUDED;
}

/// Returns how strongly the name or type of `object` indicates the start, as cc_rank_start_name does. Returns
/// 0 for an object that is marked as geometry, such as a wall named "start".
int32_t cc_rank_start_object(const cc_source_object *object);

/// Returns true if `tile`, which may be nullptr, has a collision shape that no property disables.
bool cc_tile_has_collision_shape(const cc_source_tile *tile);

/// Returns the kind that the properties or the name of `layer` state, or solid if they state none.
cc_tile_mapping cc_layer_get_default_mapping(const cc_source_layer *layer);
