// Assigns a role to each layer, from the legend or from the conventions by which games mark collision.
#include "sim/import/import_plan.h"

static const cc_tile_mapping solid_mapping = {.kinds = CC_BLOCKS};

static void assign_role(cc_layer_plan *layer_plan, cc_layer_role role, cc_tile_mapping default_mapping,
                        char *reason) {
    layer_plan->role = role;
    layer_plan->default_mapping = default_mapping;
    cc_replace_string(&layer_plan->reason, reason);
}

cc_tile_mapping cc_layer_get_default_mapping(const cc_source_layer *layer) {
    const uint8_t kind = layer->properties.kind ? layer->properties.kind : layer->name_hint.kind;
    return kind ? (cc_tile_mapping){.kinds = kind} : solid_mapping;
}

// Returns true if the layer's cells are collision values, such as IntGrid values, and not tiles.
static bool holds_values(const cc_source_layer *layer) {
    return layer->type == CC_LAYER_CELLS && !layer->holds_tiles;
}

// Returns true if all of `layer` can be selected by its name. This excludes entity layers and LDtk's tile
// layers.
static bool is_selectable_by_name(const cc_import_plan *plan, const cc_source_layer *layer) {
    return layer->type == CC_LAYER_CELLS ||
           (layer->type == CC_LAYER_OBJECTS && plan->source->file->format == CC_FORMAT_TILED);
}

bool cc_tile_has_collision_shape(const cc_source_tile *tile) {
    for (uint32_t i = 0; tile && tile->properties.flag != CC_COLLISION_OFF && i < tile->contour_count; i++)
        if (tile->contours[i].properties.flag != CC_COLLISION_OFF || tile->contours[i].properties.kind)
            return true;
    return false;
}

int32_t cc_rank_start_object(const cc_source_object *object) {
    const int32_t name_rank = cc_rank_start_name(object->name);
    const int32_t type_rank = cc_rank_start_name(object->type);
    // The properties of a player object describe its body, so they only override a generic name.
    const bool has_geometry_property =
        object->properties.flag == CC_COLLISION_ON || object->properties.kind & ~CC_HAZARD;
    const bool is_geometry = object->contour.count > 1 && !type_rank &&
                             (cc_classify_name(object->type) || (name_rank == 1 && has_geometry_property));
    return is_geometry ? 0 : MAX(name_rank, type_rank);
}

// The collision information on the tiles and objects of one layer.
typedef struct layer_evidence {
    const char *property; // a property that enables collision, or nullptr
    bool has_nez_tile, has_shaped_tile;
    uint32_t flagged_cell_count;
} layer_evidence;

static layer_evidence collect_evidence(const cc_import_plan *plan, const cc_source_layer *layer) {
    layer_evidence evidence = {};
    for (uint32_t i = 0; i < layer->value_count; i++) {
        const cc_source_tile *tile = cc_source_find_tile(plan->source->file, layer, layer->values[i].value);
        if (!tile)
            continue;
        if (tile->properties.flag == CC_COLLISION_ON) {
            evidence.property = tile->properties.property;
            evidence.flagged_cell_count += layer->values[i].count;
        }
        evidence.has_nez_tile |= tile->properties.has_nez_property;
        evidence.has_shaped_tile |= cc_tile_has_collision_shape(tile);
    }
    for (uint32_t i = 0; i < layer->object_count; i++)
        if (layer->objects[i].properties.flag == CC_COLLISION_ON)
            evidence.property = layer->objects[i].properties.property;
    return evidence;
}

// Examines one layer without a role, and may assign one.
typedef void convention(const cc_import_plan *plan, const cc_source_layer *layer, cc_layer_plan *layer_plan);

static void match_properties(const cc_import_plan *plan, const cc_source_layer *layer,
                             cc_layer_plan *layer_plan) {
    const layer_evidence evidence = collect_evidence(plan, layer);
    if (layer->properties.flag == CC_COLLISION_ON)
        assign_role(layer_plan, CC_ROLE_ALL, cc_layer_get_default_mapping(layer),
                    g_strdup_printf("its property %s", layer->properties.property));
    else if (evidence.has_nez_tile && !layer->has_parallax)
        assign_role(layer_plan, CC_ROLE_ALL, solid_mapping, g_strdup("its tiles with nez: properties"));
    else if (evidence.property && layer->name_hint.strength == CC_NAMED_COLLISION)
        assign_role(layer_plan, CC_ROLE_ALL, solid_mapping,
                    g_strdup_printf("its name and the property %s", evidence.property));
    else if (evidence.property && !layer->has_parallax)
        assign_role(layer_plan, CC_ROLE_FLAGGED, solid_mapping,
                    g_strdup_printf("the %s property %s", layer->type == CC_LAYER_CELLS ? "tile" : "object",
                                    evidence.property));
}

// Returns true if `layer` has no empty cell in the rectangle of `cols` by `rows` cells at (col, row).
static bool is_range_filled(const cc_source_layer *layer, double col, double row, int32_t cols,
                            int32_t rows) {
    if (col < 0 || row < 0 || col + cols > layer->cols || row + rows > layer->rows)
        return false;
    for (int32_t y = (int32_t)row; y < row + rows; y++)
        for (int32_t x = (int32_t)col; x < col + cols; x++)
            if (cc_source_is_empty(layer, layer->values[layer->cells[y * layer->cols + x]].value))
                return false;
    return true;
}

// Returns true if a conventionally named start object is in a filled cell of `layer`, with filled cells all
// around.
static bool surrounds_start(const cc_source_level *source, const cc_source_layer *layer) {
    const cc_point origin = cc_layer_get_origin(layer);
    for (uint32_t i = 0; i < source->layers->len; i++) {
        const cc_source_layer *owner = cc_source_get_layer(source, i);
        for (uint32_t k = 0; k < owner->object_count; k++) {
            const cc_source_object *object = &owner->objects[k];
            if (!cc_rank_start_object(object))
                continue;
            const cc_extent extent =
                cc_measure_contours(&object->contour, 1, cc_object_get_placement(owner, object));
            if (is_range_filled(
                    layer, floor(((extent.min.x + extent.max.x) / 2 - origin.x) / layer->cell_w) - 1,
                    floor(((extent.min.y + extent.max.y) / 2 - origin.y) / layer->cell_h) - 1, 3, 3))
                return true;
        }
    }
    return false;
}

// Returns true if a layer of several unshaped tiles evidently includes its floor: it fills a finite map, or
// it surrounds the start.
static bool includes_floor_tiles(const cc_import_plan *plan, const cc_source_layer *layer) {
    const cc_source_level *source = plan->source;
    uint32_t tile_count = 0;
    for (uint32_t i = 0; i < layer->value_count; i++)
        tile_count += !cc_source_is_empty(layer, layer->values[i].value);
    if (tile_count < 2 || collect_evidence(plan, layer).has_shaped_tile)
        return false;
    return (!source->is_infinite && tile_count == layer->value_count && MIN(layer->cols, layer->rows) >= 3) ||
           surrounds_start(source, layer);
}

static void assign_role_by_name(const cc_import_plan *plan, const cc_source_layer *layer,
                                cc_layer_plan *layer_plan) {
    if (is_selectable_by_name(plan, layer))
        assign_role(layer_plan,
                    holds_values(layer) || includes_floor_tiles(plan, layer) ? CC_ROLE_VALUES : CC_ROLE_ALL,
                    cc_layer_get_default_mapping(layer), g_strdup("its name"));
}

static void match_collision_name(const cc_import_plan *plan, const cc_source_layer *layer,
                                 cc_layer_plan *layer_plan) {
    if (layer->name_hint.strength == CC_NAMED_COLLISION)
        assign_role_by_name(plan, layer, layer_plan);
}

static void match_solid_name(const cc_import_plan *plan, const cc_source_layer *layer,
                             cc_layer_plan *layer_plan) {
    if (layer->name_hint.strength == CC_NAMED_SOLID)
        assign_role_by_name(plan, layer, layer_plan);
}

static gboolean is_solid_definition(void *, void *tile, void *) {
    return ((const cc_source_tile *)tile)->properties.kind == CC_BLOCKS;
}

// Matches on the value definitions of `layer`, so the same layer is selected in every level of a project.
static void match_value_names(const cc_import_plan *, const cc_source_layer *layer,
                              cc_layer_plan *layer_plan) {
    if (layer->own_tiles && g_hash_table_find(layer->own_tiles->tiles, is_solid_definition, nullptr))
        assign_role(layer_plan, CC_ROLE_VALUES, solid_mapping, g_strdup("the names of its values"));
}

static void match_intgrid_name(const cc_import_plan *plan, const cc_source_layer *layer,
                               cc_layer_plan *layer_plan) {
    if (layer->name_hint.strength == CC_NAMED_INTGRID)
        assign_role_by_name(plan, layer, layer_plan);
}

static void match_nocollide(const cc_import_plan *plan, const cc_source_layer *layer,
                            cc_layer_plan *layer_plan) {
    for (uint32_t i = 0; layer->type == CC_LAYER_CELLS && i < plan->source->layers->len; i++)
        if (cc_token_equals(cc_source_get_layer(plan->source, i)->properties.property, "nocollide"))
            assign_role(layer_plan, CC_ROLE_ALL, cc_layer_get_default_mapping(layer),
                        g_strdup("having no property nocollide"));
}

static void match_tile_shapes(const cc_import_plan *plan, const cc_source_layer *layer,
                              cc_layer_plan *layer_plan) {
    const cc_name_hint *hint = &layer->name_hint;
    const bool is_kind_uncertain =
        hint->is_non_solid && hint->guessed_kind && !hint->kind && !layer->properties.kind;
    if (!layer->has_parallax && !is_kind_uncertain && collect_evidence(plan, layer).has_shaped_tile)
        assign_role(layer_plan, CC_ROLE_SHAPED, solid_mapping, g_strdup("its tiles' collision shapes"));
}

// Returns true if the legend maps some value of `layer` to solid. The legend must then map the other values
// too.
static bool has_solid_legend_value(const cc_import_plan *plan, const cc_source_layer *layer, bool match_ids) {
    for (uint32_t i = 0; i < layer->value_count; i++) {
        const cc_tile_mapping *mapping =
            cc_legend_find_value(plan->legend, plan->source->file, layer, layer->values[i].value, match_ids);
        if (mapping && (mapping->kinds & (CC_BLOCKS | CC_SOLID) ||
                        (mapping->shape_entry && cc_token_find((const char *const[]){"W", "#", nullptr},
                                                               mapping->shape_entry->value) >= 0)))
            return true;
    }
    return false;
}

static void match_values(const cc_import_plan *plan, const cc_source_layer *layer,
                         cc_layer_plan *layer_plan) {
    uint32_t grid_count = 0;
    uint32_t value_grid_count = 0;
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        grid_count += cc_source_get_layer(plan->source, i)->type == CC_LAYER_CELLS;
        value_grid_count += holds_values(cc_source_get_layer(plan->source, i));
    }
    const bool is_selected = layer->holds_tiles
                                 ? !value_grid_count && (has_solid_legend_value(plan, layer, true) ||
                                                         (grid_count == 1 && plan->legend->has_other))
                                 : value_grid_count == 1 || has_solid_legend_value(plan, layer, false);
    if (layer->type == CC_LAYER_CELLS && is_selected)
        assign_role(layer_plan, CC_ROLE_VALUES, solid_mapping, g_strdup("its values"));
}

static void match_kind_name(const cc_import_plan *plan, const cc_source_layer *layer,
                            cc_layer_plan *layer_plan) {
    if ((layer->name_hint.kind || layer->properties.kind) && !layer->has_parallax &&
        is_selectable_by_name(plan, layer))
        assign_role(layer_plan, CC_ROLE_ALL, cc_layer_get_default_mapping(layer),
                    g_strdup("its name or class"));
}

// Applies `match` to the layers of `plan`. Returns true if it found the level's main geometry, which excludes
// individually flagged objects.
static bool apply_convention(cc_import_plan *plan, convention *match) {
    bool is_found = false;
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        const cc_source_layer *layer = cc_source_get_layer(plan->source, i);
        cc_layer_plan *layer_plan = &plan->layers[i];
        if (layer_plan->role != CC_ROLE_NONE || layer->type == CC_LAYER_IMAGE)
            continue;
        match(plan, layer, layer_plan);
        is_found |= layer_plan->role != CC_ROLE_NONE &&
                    (layer_plan->role != CC_ROLE_FLAGGED || layer->type == CC_LAYER_CELLS);
    }
    return is_found;
}

// Phaser's `collides` only takes effect in layers where the game enables it. So a decoration layer with such
// tiles is ambiguous, unless no other layer has more of them.
static void unselect_decoration_layers(cc_import_plan *plan) {
    layer_evidence evidence[CC_MAX_LAYERS] = {};
    uint32_t max_count = 0;
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        if (plan->layers[i].role == CC_ROLE_FLAGGED)
            evidence[i] = collect_evidence(plan, cc_source_get_layer(plan->source, i));
        if (!cc_source_get_layer(plan->source, i)->name_hint.is_decoration)
            max_count = MAX(max_count, evidence[i].flagged_cell_count);
    }
    for (uint32_t i = 0; i < plan->source->layers->len; i++)
        if (cc_token_equals(evidence[i].property, "collides") &&
            cc_source_get_layer(plan->source, i)->name_hint.is_decoration &&
            evidence[i].flagged_cell_count < max_count)
            assign_role(&plan->layers[i], CC_ROLE_NONE, solid_mapping, nullptr);
}

// A layer such as "Platforms" is often only part of the geometry. Marks the layers that are named as ground,
// except a top-down floor: one that fills the map or surrounds the start.
static void mark_ground_layers(cc_import_plan *plan) {
    bool has_solid_layer = false;
    for (uint32_t i = 0; i < plan->source->layers->len; i++)
        has_solid_layer |=
            cc_role_is_geometry(plan->layers[i].role) && plan->layers[i].default_mapping.kinds == CC_BLOCKS;
    for (uint32_t i = 0; has_solid_layer && i < plan->source->layers->len; i++) {
        const cc_source_layer *layer = cc_source_get_layer(plan->source, i);
        plan->layers[i].may_be_ground =
            plan->layers[i].role == CC_ROLE_NONE && layer->name_hint.is_ground && !layer->has_parallax &&
            (layer->type != CC_LAYER_CELLS || !(is_range_filled(layer, 0, 0, layer->cols, layer->rows) ||
                                                surrounds_start(plan->source, layer)));
    }
}

static void assign_listed_role(const cc_import_plan *plan, const cc_source_layer *layer,
                               cc_layer_plan *layer_plan) {
    cc_layer_role role = CC_ROLE_ALL;
    if (layer->type == CC_LAYER_CELLS && collect_evidence(plan, layer).property)
        role = CC_ROLE_FLAGGED;
    else if (holds_values(layer) || has_solid_legend_value(plan, layer, true))
        role = CC_ROLE_VALUES;
    assign_role(layer_plan, role, cc_layer_get_default_mapping(layer), g_strdup("the legend"));
}

static bool apply_layer_list(cc_import_plan *plan, const cc_ini_entry *entry, GError **error) {
    for (uint32_t i = 0; i < plan->source->layers->len; i++)
        plan->layers[i].role = CC_ROLE_EXCLUDED;
    g_auto(GStrv) names = g_strsplit(entry->value, ",", -1);
    for (char **name = names; *name; name++) {
        bool is_found = !*g_strstrip(*name);
        for (uint32_t i = 0; i < plan->source->layers->len; i++) {
            if (!cc_layer_has_name(cc_source_get_layer(plan->source, i), *name))
                continue;
            assign_listed_role(plan, cc_source_get_layer(plan->source, i), &plan->layers[i]);
            is_found = true;
        }
        if (!is_found)
            return cc_fail(error,
                           "it has no layer '%s', which %s:%d names. Separate names with commas; "
                           "[legend PATTERN] limits a legend to some files.",
                           *name, entry->file, entry->line);
    }
    return true;
}

static bool has_single_id(const cc_source_layer *layer) {
    bool has_empty_cell = false;
    const cc_value_count *first_filled = nullptr;
    for (uint32_t i = 0; i < layer->value_count; i++) {
        if (cc_source_is_empty(layer, layer->values[i].value))
            has_empty_cell = true;
        else if (!first_filled)
            first_filled = &layer->values[i];
        else if (cc_source_get_id(layer, layer->values[i].value) !=
                 cc_source_get_id(layer, first_filled->value))
            return false;
    }
    return has_empty_cell;
}

bool cc_import_plan_init(cc_import_plan *plan, const cc_source_level *source, const cc_legend *legend,
                         GError **error) {
    static convention *const conventions[] = {match_properties,  match_collision_name, match_solid_name,
                                              match_value_names, match_intgrid_name,   match_nocollide,
                                              match_tile_shapes, match_values};
    *plan = (cc_import_plan){.source = source, .legend = legend};
    const cc_ini_entry *layer_list = legend->last_entries[CC_KEY_LAYERS];
    if (layer_list && !apply_layer_list(plan, layer_list, error))
        return false;
    for (uint32_t i = 0; i < source->layers->len; i++) {
        const cc_source_layer *layer = cc_source_get_layer(source, i);
        const bool is_named = cc_format_has_layers(source->file->format);
        const cc_tile_mapping *stated = is_named ? cc_legend_find_layer(legend, layer) : nullptr;
        plan->layers[i].ambiguity_policy = cc_legend_get_ambiguity_policy(legend, layer);
        plan->layers[i].has_single_id = has_single_id(layer);
        if (stated)
            assign_role(&plan->layers[i], cc_tile_mapping_is_air(*stated) ? CC_ROLE_EXCLUDED : CC_ROLE_ALL,
                        *stated, g_strdup("the legend"));
        else if (!layer_list && layer->properties.flag == CC_COLLISION_OFF)
            assign_role(&plan->layers[i], CC_ROLE_EXCLUDED, solid_mapping,
                        g_strdup_printf("its property %s", layer->properties.property));
    }
    if (layer_list)
        return true;
    size_t index = 0;
    while (index < G_N_ELEMENTS(conventions) && !apply_convention(plan, conventions[index]))
        index++;
    unselect_decoration_layers(plan);
    apply_convention(plan, match_kind_name);
    if (index == G_N_ELEMENTS(conventions) || conventions[index] == match_solid_name)
        mark_ground_layers(plan);
    return true;
}

void cc_import_plan_clear(cc_import_plan *plan) {
    for (uint32_t i = 0; i < CC_MAX_LAYERS; i++)
        g_free(plan->layers[i].reason);
}
