// Reads Tiled's objects, templates and tilesets.
#include "sim/import/formats/tiled_objects.h"

// A tile, with the properties that do not come from Tiled's own inheritance. Tile objects inherit those too.
typedef struct tiled_tile {
    cc_source_tile tile;
    cc_collision_properties implied; // by its collision shapes and its tileset
} tiled_tile;

// An object's node, merged with its template.
typedef struct object_instance {
    json_t *attributes;
    const json_t *template_root; // nullptr if it has no template
    const json_t *template_object;
    char *template_path;
} object_instance;

static void clear_instance(object_instance *instance) {
    json_decref(instance->attributes);
    g_free(instance->template_path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(object_instance, clear_instance)

cc_tiled_context cc_tiled_context_new(cc_source_file *file, json_t *types) {
    return (cc_tiled_context){
        file, types, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)json_decref),
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)json_decref)};
}

void cc_tiled_context_clear(cc_tiled_context *context) {
    json_decref(context->types);
    g_hash_table_unref(context->tilesets);
    g_hash_table_unref(context->templates);
    g_hash_table_unref(context->tile_nodes);
}

static const json_t *read_template(cc_tiled_context *context, const char *path, GError **error) {
    g_autofree char *key = g_canonicalize_filename(path, nullptr);
    json_t *root = g_hash_table_lookup(context->templates, key);
    if (!root) {
        root = cc_document_read(path, "template", error);
        g_hash_table_insert(context->templates, g_steal_pointer(&key), root);
    }
    if (!root || json_is_object(json_object_get(root, "object")))
        return root;
    cc_fail(error, "%s is not a template", path);
    return nullptr;
}

static bool has_own_shape(const json_t *node) {
    return json_object_get(node, "polygon") || json_object_get(node, "polyline") ||
           json_object_get(node, "text") || cc_document_get_flag(node, "ellipse", false) ||
           cc_document_get_flag(node, "capsule", false) || cc_document_get_flag(node, "point", false);
}

// Copies the nullptr-terminated `keys` from `source`, and deletes those that `source` lacks.
static void copy_attributes(json_t *attributes, const json_t *source, const char *const *keys) {
    for (; *keys; keys++)
        if (json_object_set(attributes, *keys, json_object_get(source, *keys)) != 0)
            json_object_del(attributes, *keys);
}

// An instance overrides its template in groups: name, size, shape, tile and rotation.
static bool instantiate_object(cc_tiled_context *context, const json_t *node, const char *referrer,
                               object_instance *instance, GError **error) {
    const char *reference = cc_json_get_string(node, "template");
    instance->attributes = reference ? json_copy((json_t *)node) : json_incref((json_t *)node);
    if (!reference)
        return true;
    instance->template_path = cc_document_resolve_path(referrer, reference);
    instance->template_root = read_template(context, instance->template_path, error);
    const json_t *base = instance->template_object = json_object_get(instance->template_root, "object");
    cc_point size = {};
    if (!base || !cc_document_read_pair(node, "width", "height", &size.x, &size.y, error))
        return false;
    const char *name = cc_json_get_string(node, "name");
    if (!name || !*name)
        copy_attributes(instance->attributes, base, (const char *const[]){"name", nullptr});
    if (size.x <= 0 || size.y <= 0)
        copy_attributes(instance->attributes, base, (const char *const[]){"width", "height", nullptr});
    if (!json_object_get(node, "rotation"))
        copy_attributes(instance->attributes, base, (const char *const[]){"rotation", nullptr});
    if (!has_own_shape(node))
        copy_attributes(
            instance->attributes, base,
            (const char *const[]){"polygon", "polyline", "text", "ellipse", "capsule", "point", nullptr});
    return true;
}

static bool read_points(const json_t *list, bool is_open, cc_contour *contour, GError **error) {
    const size_t count = json_array_size(list);
    *contour = (cc_contour){.points = g_new0(cc_point, count + 1),
                            .count = (uint32_t)MAX(count, 1),
                            .is_open = is_open || count < 3};
    for (size_t i = 0; i < count; i++)
        if (!cc_document_read_pair(json_array_get(list, i), "x", "y", &contour->points[i].x,
                                   &contour->points[i].y, error))
            return false;
    return true;
}

static bool read_contour(cc_tiled_context *context, const json_t *node, cc_contour *contour, GError **error) {
    double w = 0;
    double h = 0;
    bool ok = cc_document_read_pair(node, "width", "height", &w, &h, error);
    const json_t *polygon = json_object_get(node, "polygon");
    const json_t *polyline = json_object_get(node, "polyline");
    if (!ok || cc_document_get_flag(node, "point", false) || json_object_get(node, "text"))
        *contour = cc_contour_new_rectangle(0, 0);
    else if (polygon || polyline)
        ok = read_points(polygon ? polygon : polyline, !polygon, contour, error);
    else if (cc_document_get_flag(node, "ellipse", false))
        *contour = cc_contour_new_rounded(w, h, w / 2, h / 2);
    else if (cc_document_get_flag(node, "capsule", false))
        *contour = cc_contour_new_rounded(w, h, MIN(w, h) / 2, MIN(w, h) / 2);
    else
        *contour = cc_contour_new_rectangle(w, h);
    cc_source_adopt(context->file, contour->points);
    return ok;
}

static bool read_placement(const json_t *node, cc_affine *placement, GError **error) {
    cc_point position = {};
    double degrees = 0;
    if (!cc_document_read_pair(node, "x", "y", &position.x, &position.y, error) ||
        !cc_document_read_number(node, "rotation", &degrees, error))
        return false;
    *placement = cc_affine_compose(cc_affine_rotate(degrees), cc_affine_translate(position.x, position.y));
    return true;
}

// The Nez engine takes a tile's shape from its slope properties, and ignores the shapes drawn on it.
static bool read_nez_slope(cc_tiled_context *context, const json_t *node, cc_source_tile *tile,
                           GError **error) {
    g_autoptr(json_t) tops =
        json_pack("{s:O*, s:O*}", "nez:slopeTopLeft", cc_tiled_find_property(node, "nez:slopeTopLeft"),
                  "nez:slopeTopRight", cc_tiled_find_property(node, "nez:slopeTopRight"));
    double left = 0;
    double right = 0;
    if (!cc_document_read_pair(tops, "nez:slopeTopLeft", "nez:slopeTopRight", &left, &right, error))
        return false;
    if (left == 0 && right == 0)
        return true;
    // The values are the top rows of the end columns, so the polygon's lower end is one pixel further down.
    const cc_point corners[] = {
        {0, left + (left > right)}, {tile->w, right + (right > left)}, {tile->w, tile->h}, {0, tile->h}};
    tile->contours = cc_source_allocate(context->file, cc_contour, 1);
    tile->contours[tile->contour_count++] = (cc_contour){
        .points = cc_source_adopt(context->file, g_memdup2(corners, sizeof corners)), .count = 4};
    return true;
}

// Reads one collision shape of a tile, in the coordinates of the tile's image.
static bool read_tile_shape(cc_tiled_context *context, const json_t *node, const char *referrer,
                            cc_contour *contour, GError **error) {
    g_auto(object_instance) instance = {};
    cc_affine placement;
    if (!instantiate_object(context, node, referrer, &instance, error) ||
        !read_contour(context, instance.attributes, contour, error) ||
        !read_placement(instance.attributes, &placement, error))
        return false;
    if (contour->count == 4 &&
        (json_object_get(node, "gid") || json_object_get(instance.template_object, "gid")))
        placement =
            cc_affine_compose(cc_affine_translate(0, -contour->points[2].y), placement); // bottom-aligned
    for (uint32_t i = 0; i < contour->count; i++)
        contour->points[i] = cc_affine_apply(placement, contour->points[i]);
    const char *class_name = cc_tiled_get_class(node);
    contour->properties = cc_tiled_resolve_properties(
        context->file, context->types,
        (cc_tiled_property_sources){node, instance.template_object, nullptr,
                                    class_name ? class_name : cc_tiled_get_class(instance.template_object),
                                    "object"});
    return true;
}

static bool read_tile_shapes(cc_tiled_context *context, const json_t *node, const char *referrer,
                             tiled_tile *result, GError **error) {
    cc_source_tile *tile = &result->tile;
    const json_t *group = json_object_get(node, "objectgroup");
    const json_t *objects = json_object_get(group, "objects");
    const cc_collision_properties group_properties = cc_tiled_resolve_properties(
        context->file, context->types,
        (cc_tiled_property_sources){group, .class_name = cc_json_get_string(group, "class"),
                                    .usage = "layer"});
    tile->contours = cc_source_allocate(context->file, cc_contour, json_array_size(objects));
    for (size_t i = 0; i < json_array_size(objects); i++) {
        cc_contour *contour = &tile->contours[tile->contour_count];
        if (!read_tile_shape(context, json_array_get(objects, i), referrer, contour, error))
            return false;
        cc_collision_properties_inherit(&contour->properties, &group_properties);
        if (contour->properties.flag == CC_COLLISION_ON)
            cc_collision_properties_inherit(
                &result->implied, &(cc_collision_properties){.flag = CC_COLLISION_ON,
                                                             .priority = 1,
                                                             .property = contour->properties.property});
        tile->contour_count += contour->count > 1;
    }
    return true;
}

static bool read_tile(cc_tiled_context *context, cc_tileset *tileset, json_t *node, const char *referrer,
                      GError **error) {
    tiled_tile *result = cc_source_allocate(context->file, tiled_tile, 1);
    cc_source_tile *tile = &result->tile;
    const char *class_name = cc_tiled_get_class(node);
    *tile = (cc_source_tile){
        .name = cc_source_intern_text(context->file,
                                      class_name ? class_name
                                                 : json_string_value(cc_tiled_find_property(node, "class"))),
        .properties = cc_tiled_resolve_properties(
            context->file, context->types,
            (cc_tiled_property_sources){node, .class_name = class_name, .usage = "tile"}),
        .w = tileset->tile_w,
        .h = tileset->tile_h};
    int64_t id = -1;
    if (!cc_document_read_integer(node, "id", 0, CC_ID_MASK, &id, error))
        return false;
    g_hash_table_insert(tileset->tiles, GUINT_TO_POINTER(id), tile);
    g_hash_table_insert(context->tile_nodes, tile, json_incref(node));
    if (!cc_document_read_pair(node, "imagewidth", "imageheight", &tile->w, &tile->h, error) ||
        !cc_document_read_pair(node, "width", "height", &tile->w, &tile->h, error) ||
        !(tile->properties.has_nez_property ? read_nez_slope(context, node, tile, error)
                                            : read_tile_shapes(context, node, referrer, result, error))) {
        g_prefix_error(error, "tile %jd: ", (intmax_t)id);
        return false;
    }
    tile->w = MAX(tile->w, 1);
    tile->h = MAX(tile->h, 1);
    cc_collision_properties_inherit(&result->implied, &tileset->default_tile->properties);
    cc_collision_properties_inherit(&tile->properties, &result->implied);
    return true;
}

// Returns the tiles as an array. Before Tiled 1.2, tiles and their properties were two objects keyed by id.
static json_t *list_tiles(const json_t *tileset) {
    json_t *tiles = json_object_get(tileset, "tiles");
    if (json_is_array(tiles))
        return json_incref(tiles);
    g_autoptr(json_t) by_id = json_is_object(tiles) ? json_deep_copy(tiles) : json_object();
    const char *id = nullptr;
    json_t *value = nullptr;
    json_object_foreach (json_object_get(tileset, "tileproperties"), id, value) {
        if (!json_object_get(by_id, id))
            json_object_set_new(by_id, id, json_object());
        json_object_set(json_object_get(by_id, id), "properties", value);
    }
    json_t *list = json_array();
    json_object_foreach (by_id, id, value) {
        json_object_set_new(value, "id", json_string(id));
        json_array_append(list, value);
    }
    return list;
}

static cc_point parse_alignment(const char *alignment) {
    static const char *const names[] = {"topleft", "top",        "topright", "left",        "center",
                                        "right",   "bottomleft", "bottom",   "bottomright", nullptr};
    const int32_t index = cc_token_find(names, alignment);
    const int32_t row = index / 3;
    return index < 0 ? (cc_point){0, 1} : (cc_point){index % 3 * 0.5, row * 0.5};
}

// Parses the tileset `node`, which is in the file `path`.
static cc_tileset *parse_tileset(cc_tiled_context *context, const json_t *node, const char *path,
                                 GError **error) {
    cc_tileset *tileset = cc_source_new_tileset(context->file, cc_json_get_string(node, "name"));
    tileset->anchor = parse_alignment(cc_json_get_string(node, "objectalignment"));
    tileset->fits_cell = cc_token_equals(cc_json_get_string(node, "tilerendersize"), "grid");
    tileset->preserves_aspect = cc_token_equals(cc_json_get_string(node, "fillmode"), "preserve-aspect-fit");
    const cc_source_level *map = context->file->levels->pdata[0];
    tileset->tile_w = map->cell_w;
    tileset->tile_h = map->cell_h;
    bool ok =
        cc_document_read_pair(node, "tilewidth", "tileheight", &tileset->tile_w, &tileset->tile_h, error) &&
        cc_document_read_pair(json_object_get(node, "tileoffset"), "x", "y", &tileset->offset.x,
                              &tileset->offset.y, error);
    tiled_tile *default_tile = cc_source_allocate(context->file, tiled_tile, 1);
    default_tile->implied = cc_tiled_resolve_properties(
        context->file, context->types,
        (cc_tiled_property_sources){node, .class_name = cc_json_get_string(node, "class"),
                                    .usage = "tileset"});
    if (cc_classify_layer_name(tileset->name).strength == CC_NAMED_COLLISION)
        cc_collision_properties_inherit(
            &default_tile->implied,
            &(cc_collision_properties){.unrecognized = tileset->name, .guessed_kind = CC_BLOCKS});
    default_tile->tile = (cc_source_tile){.name = "",
                                          .properties = default_tile->implied,
                                          .w = MAX(tileset->tile_w, 1),
                                          .h = MAX(tileset->tile_h, 1)};
    tileset->default_tile = &default_tile->tile;
    g_autoptr(json_t) tiles = list_tiles(node);
    for (size_t i = 0; ok && i < json_array_size(tiles); i++)
        ok = read_tile(context, tileset, json_array_get(tiles, i), path, error);
    if (!ok)
        g_prefix_error(error, "tileset '%s': ", tileset->name);
    return ok ? tileset : nullptr;
}

// Returns a shallow copy of the cached tileset, because each reference has its own `first_id`.
static cc_tileset *read_external_tileset(cc_tiled_context *context, const char *path, GError **error) {
    g_autofree char *key = g_canonicalize_filename(path, nullptr);
    cc_tileset *tileset = g_hash_table_lookup(context->tilesets, key);
    if (!tileset) {
        g_autoptr(json_t) root = cc_document_read(path, "tileset", error);
        const char *type = cc_json_get_string(root, "type");
        if (root && (type ? !g_str_equal(type, "tileset") : !json_object_get(root, "tilewidth")))
            cc_fail(error, "%s is not a tileset", path);
        else if (root)
            tileset = parse_tileset(context, root, path, error);
        g_hash_table_insert(context->tilesets, g_steal_pointer(&key), tileset);
    }
    return tileset ? cc_source_adopt(context->file, g_memdup2(tileset, sizeof *tileset)) : nullptr;
}

cc_tileset *cc_tiled_read_tileset(cc_tiled_context *context, const json_t *node, const char *referrer,
                                  GError **error) {
    int64_t first_id = 1;
    if (!cc_document_read_integer(node, "firstgid", 1, CC_ID_MASK, &first_id, error))
        return nullptr;
    const char *reference = cc_json_get_string(node, "source");
    g_autofree char *path = reference ? cc_document_resolve_path(referrer, reference) : nullptr;
    cc_tileset *tileset =
        path ? read_external_tileset(context, path, error) : parse_tileset(context, node, referrer, error);
    if (tileset)
        tileset->first_id = (uint32_t)first_id;
    return tileset;
}

// A gid with the tileset that it refers to.
typedef struct tile_reference {
    uint32_t gid;
    const cc_tileset *tileset;
} tile_reference;

// Reads the gid of `node`. If `instance` is not nullptr, `node` is its template and uses the template's
// tileset.
static bool read_tile_reference(cc_tiled_context *context, const json_t *node,
                                const object_instance *instance, tile_reference *reference, GError **error) {
    int64_t gid = 0;
    if (!cc_document_read_integer(node, "gid", 0, UINT32_MAX, &gid, error))
        return false;
    const json_t *tileset_node =
        gid && instance ? json_object_get(instance->template_root, "tileset") : nullptr;
    *reference = (tile_reference){
        (uint32_t)gid, tileset_node
                           ? cc_tiled_read_tileset(context, tileset_node, instance->template_path, error)
                           : cc_source_find_tileset(context->file, nullptr, (uint32_t)gid)};
    return reference->tileset || !tileset_node;
}

// A tile object is its image, drawn in a box of the object's size whose anchor is at the object's position.
static bool position_tile_object(cc_tiled_context *context, const json_t *node, tile_reference reference,
                                 cc_source_object *object, GError **error) {
    static const cc_tileset missing_tileset = {.anchor = {0, 1}};
    const cc_tileset *tileset = reference.tileset ? reference.tileset : &missing_tileset;
    const cc_point image_size =
        object->tile ? (cc_point){object->tile->w, object->tile->h} : (cc_point){1, 1};
    cc_point size = {};
    if (!cc_document_read_pair(node, "width", "height", &size.x, &size.y, error))
        return false;
    size = (cc_point){size.x != 0 ? size.x : image_size.x, size.y != 0 ? size.y : image_size.y};
    const cc_affine image =
        cc_affine_compose(cc_tileset_position_image(tileset, reference.gid, image_size, size),
                          cc_affine_translate(-tileset->anchor.x * size.x, -tileset->anchor.y * size.y));
    object->placement = cc_affine_compose(image, object->placement);
    object->contour = cc_contour_new_rectangle(image_size.x, image_size.y);
    cc_source_adopt(context->file, object->contour.points);
    return true;
}

static const json_t *find_tile_node(const cc_tiled_context *context, tile_reference reference) {
    return g_hash_table_lookup(context->tile_nodes, cc_tileset_find_tile(reference.tileset, reference.gid));
}

bool cc_tiled_read_object(cc_tiled_context *context, const json_t *node, cc_source_object *object,
                          GError **error) {
    g_auto(object_instance) instance = {};
    tile_reference own_tile;
    tile_reference template_tile;
    if (!instantiate_object(context, node, context->file->path, &instance, error) ||
        !read_placement(instance.attributes, &object->placement, error) ||
        !read_tile_reference(context, node, nullptr, &own_tile, error) ||
        !read_tile_reference(context, instance.template_object, &instance, &template_tile, error))
        return false;
    const tile_reference tile = own_tile.gid ? own_tile : template_tile;
    // An instance without a class inherits the class of its template or of the template's tile, even if the
    // instance has its own tile.
    const char *class_name = cc_tiled_get_class(node);
    class_name = class_name ? class_name : cc_tiled_get_class(instance.template_object);
    class_name =
        class_name
            ? class_name
            : cc_tiled_get_class(find_tile_node(context, instance.template_object ? template_tile : tile));
    object->tile = cc_tileset_find_tile(tile.tileset, tile.gid);
    object->name = cc_source_intern_text(context->file, cc_json_get_string(instance.attributes, "name"));
    object->type =
        class_name || !object->tile ? cc_source_intern_text(context->file, class_name) : object->tile->name;
    object->properties = cc_tiled_resolve_properties(
        context->file, context->types,
        (cc_tiled_property_sources){node, instance.template_object, find_tile_node(context, tile), class_name,
                                    "object"});
    if (object->tile)
        cc_collision_properties_inherit(&object->properties, &((const tiled_tile *)object->tile)->implied);
    return tile.gid ? position_tile_object(context, instance.attributes, tile, object, error)
                    : read_contour(context, instance.attributes, &object->contour, error);
}
