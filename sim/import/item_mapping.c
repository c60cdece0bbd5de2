// Maps one cell value or object to its solid kinds, from its properties and its layer's role.
#include "sim/import/import_plan.h"

// A tile in a cell, or an object.
typedef struct layer_item {
    const cc_source_layer *layer;
    const cc_layer_plan *layer_plan;
    cc_collision_properties properties;
    const cc_source_tile *tile; // may be nullptr
    const char *name;           // an object's name, or nullptr
} layer_item;

static cc_decision decide_ambiguous(const layer_item *item, uint8_t kinds, const char *description,
                                    const char *name) {
    const bool is_included = item->layer_plan->ambiguity_policy == CC_AMBIGUITY_INCLUDE;
    return (cc_decision){{.kinds = is_included ? kinds : 0, .is_from_legend = is_included},
                         .ambiguity = {description, name}};
}

// Sets `*decision` from the properties and class of `item`. Returns false if they do not determine the
// mapping, so that the layer's role applies.
static bool decide_by_properties(const layer_item *item, cc_decision *decision) {
    const cc_collision_properties *own = &item->properties;
    const cc_collision_properties *inherited = &item->layer->properties;
    const cc_layer_role role = item->layer_plan->role;
    const bool is_overridden = inherited->flag == CC_COLLISION_ON && inherited->priority > own->priority;
    const bool is_off = own->flag == CC_COLLISION_OFF && !is_overridden;
    uint8_t kinds = is_off ? own->kind & (CC_LADDER | CC_HAZARD | CC_GOAL) : own->kind;
    if (!kinds && own->flag == CC_COLLISION_ON && role != CC_ROLE_ALL)
        kinds = cc_layer_get_default_mapping(item->layer).kinds;
    *decision = kinds == CC_BLOCKS && own->sensor_property
                    ? decide_ambiguous(item, kinds, "the property", own->sensor_property)
                    : (cc_decision){.mapping.kinds = kinds};
    if (kinds && role == CC_ROLE_NONE && (item->layer->has_parallax || item->layer->name_hint.is_decoration))
        *decision = own->flag == CC_COLLISION_ON
                        ? decide_ambiguous(item, kinds, "the property", own->property)
                        : decide_ambiguous(item, kinds, "a collision class", nullptr);
    return kinds || is_off;
}

// Returns the decision for an `item` of a solid layer, whose own name or properties may contradict the layer.
static cc_decision decide_in_solid_layer(const layer_item *item) {
    const cc_collision_properties *own = &item->properties;
    const uint8_t allowed_kinds = (uint8_t)~(own->denied_kinds | CC_BLOCKS);
    const uint8_t stated_kind = cc_classify_qualified_name(item->name) & allowed_kinds;
    const uint8_t guessed_kind = cc_guess_kind(item->name) & allowed_kinds;
    if (stated_kind)
        return (cc_decision){.mapping.kinds = stated_kind};
    if (own->guessed_kind & allowed_kinds)
        return decide_ambiguous(item, own->guessed_kind, "the class or property", own->unrecognized);
    if (guessed_kind)
        return decide_ambiguous(item, guessed_kind, "the name", item->name);
    if (own->sensor_property)
        return decide_ambiguous(item, CC_BLOCKS, "the property", own->sensor_property);
    if (own->flag != CC_COLLISION_ON && own->non_solid_class)
        return decide_ambiguous(item, CC_BLOCKS, "the class", own->non_solid_class);
    if (own->flag != CC_COLLISION_ON && cc_is_non_solid_name(item->name))
        return decide_ambiguous(item, CC_BLOCKS, "the name", item->name);
    return (cc_decision){.mapping = item->layer_plan->default_mapping};
}

// Returns the layer's default for an item that has no kind of its own. An item with one_way=false in a
// one-way layer is solid, and one with wall=false in a solid layer is air.
static cc_decision decide_by_layer(const layer_item *item) {
    const cc_tile_mapping mapping = item->layer_plan->default_mapping;
    if (mapping.is_from_legend)
        return (cc_decision){.mapping = mapping};
    if (!(mapping.kinds & item->properties.denied_kinds))
        return mapping.kinds == CC_BLOCKS ? decide_in_solid_layer(item) : (cc_decision){.mapping = mapping};
    return (cc_decision){.mapping.kinds = mapping.kinds == CC_ONE_WAY ? CC_BLOCKS : 0};
}

// Returns the decision for an `item` that is not geometry by its properties or by its layer's role.
static cc_decision decide_remaining(const layer_item *item) {
    const cc_source_layer *layer = item->layer;
    const uint8_t name_kind = cc_guess_kind(item->name);
    if (item->properties.denied_kinds & CC_BLOCKS || item->properties.is_dynamic)
        return (cc_decision){.is_dynamic = item->properties.is_dynamic};
    if (item->properties.unrecognized)
        return decide_ambiguous(item, item->properties.guessed_kind, "the class or property",
                                item->properties.unrecognized);
    if (name_kind)
        return decide_ambiguous(item, name_kind, "the name", item->name);
    if (cc_tile_has_collision_shape(item->tile))
        return decide_ambiguous(item,
                                layer->name_hint.guessed_kind && !layer->properties.kind
                                    ? layer->name_hint.guessed_kind
                                    : cc_layer_get_default_mapping(layer).kinds,
                                "collision shapes", nullptr);
    if (layer->properties.unrecognized)
        return decide_ambiguous(item, layer->properties.guessed_kind, "the layer class or property",
                                layer->properties.unrecognized);
    if (layer->properties.kind || layer->name_hint.guessed_kind)
        return decide_ambiguous(
            item, layer->properties.kind ? layer->properties.kind : layer->name_hint.guessed_kind,
            "a collision-like layer name", nullptr);
    if (item->layer_plan->may_be_ground)
        return decide_ambiguous(item, CC_BLOCKS, "a collision-like layer name", nullptr);
    return (cc_decision){};
}

// Returns true if a filled cell with `value` can only mean solid.
static bool is_unambiguously_solid(const cc_import_plan *plan, const layer_item *item, uint32_t value) {
    const cc_source_layer *layer = item->layer;
    const cc_level_format format = plan->source->file->format;
    const int64_t id = cc_source_get_id(layer, value);
    if (layer->holds_tiles || format == CC_FORMAT_CHARPAD)
        return false;
    if (format != CC_FORMAT_LDTK)
        return (item->layer_plan->has_single_id &&
                (layer->is_signed || id == 1 || layer->name_hint.strength)) ||
               (layer->name_hint.strength && id == 1);
    if (!layer->name_hint.strength || !item->tile)
        return false;
    if (!*item->tile->name)
        return id == 1;
    return layer->name_hint.strength >= CC_NAMED_SOLID && g_hash_table_size(layer->own_tiles->tiles) == 1;
}

cc_decision cc_import_plan_map_value(const cc_import_plan *plan, uint32_t layer_index, uint32_t value) {
    const cc_source_file *file = plan->source->file;
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    const cc_layer_plan *layer_plan = &plan->layers[layer_index];
    const cc_layer_role role = layer_plan->role;
    const bool is_empty = cc_source_is_empty(layer, value);
    if (role == CC_ROLE_EXCLUDED || (is_empty && layer->holds_tiles))
        return (cc_decision){};
    // A Tiled id has the same meaning in every layer; the ids of other editors do not.
    const bool match_ids = file->format == CC_FORMAT_TILED || role == CC_ROLE_VALUES ||
                           (layer->holds_tiles && role != CC_ROLE_NONE);
    const cc_tile_mapping *stated = cc_legend_find_value(plan->legend, file, layer, value, match_ids);
    if (stated || is_empty)
        return (cc_decision){.mapping = stated ? *stated : (cc_tile_mapping){}};
    const cc_source_tile *tile = cc_source_find_tile(file, layer, value);
    const layer_item item = {layer, layer_plan, tile ? tile->properties : (cc_collision_properties){}, tile,
                             nullptr};
    cc_decision decision;
    if (decide_by_properties(&item, &decision))
        return decision;
    if (role == CC_ROLE_SHAPED && cc_tile_has_collision_shape(tile))
        return (cc_decision){.mapping = cc_layer_get_default_mapping(layer)};
    if (plan->legend->has_other && role != CC_ROLE_NONE && layer_plan->default_mapping.kinds == CC_BLOCKS &&
        !layer_plan->default_mapping.is_from_legend)
        return (cc_decision){.mapping = plan->legend->other};
    if (role == CC_ROLE_ALL || (role == CC_ROLE_VALUES && is_unambiguously_solid(plan, &item, value)))
        return decide_by_layer(&item);
    return role == CC_ROLE_VALUES ? (cc_decision){.is_unmapped = true} : decide_remaining(&item);
}

cc_decision cc_import_plan_map_object(const cc_import_plan *plan, uint32_t layer_index,
                                      const cc_source_object *object) {
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    const cc_layer_plan *layer_plan = &plan->layers[layer_index];
    const cc_tile_mapping *stated = cc_legend_find_object(plan->legend, object);
    // A layer that is only omitted from `layers` has no `reason`, and its objects that the legend names are
    // still imported.
    if (stated && (layer_plan->role != CC_ROLE_EXCLUDED || !layer_plan->reason))
        return (cc_decision){.mapping = *stated};
    if (layer_plan->role == CC_ROLE_EXCLUDED || object->contour.count < 2 || cc_rank_start_object(object))
        return (cc_decision){};
    // `replay --tmx` marks the failing position with an object named after the property, such as in-wall.
    if (cc_names_match(object->type, "finding") && layer_plan->role != CC_ROLE_ALL)
        return (cc_decision){};
    layer_item item = {layer, layer_plan, object->properties, object->tile, object->name};
    // On an object of an unrelated class, such as an enemy, `damage` is an attribute of the entity.
    if (layer_plan->role == CC_ROLE_NONE && item.properties.has_damage_property &&
        item.properties.kind == CC_HAZARD && *object->type && !cc_guess_kind(object->type))
        item.properties.kind = 0;
    // The type "platform" means one-way, except in a layer named "platforms", where every object is a
    // platform.
    if (!item.properties.kind && !(item.properties.denied_kinds & CC_ONE_WAY) &&
        cc_names_match(object->type, "platform") && !layer->name_hint.is_platforms &&
        (layer_plan->role == CC_ROLE_ALL || item.properties.flag == CC_COLLISION_ON))
        item.properties.kind = CC_ONE_WAY;
    cc_decision decision;
    if (decide_by_properties(&item, &decision))
        return decision;
    return layer_plan->role == CC_ROLE_ALL ? decide_by_layer(&item) : decide_remaining(&item);
}
