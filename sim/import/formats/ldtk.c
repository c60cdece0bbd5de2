// Reads an LDtk project: IntGrid layers with their value groups, tiles with their enum tags, and entities.
#include "sim/import/formats/cell_data.h"
#include "sim/import/formats/document.h"
#include "sim/import/formats/formats.h"

#include <stdckdint.h>

typedef struct ldtk_reader {
    cc_source_file *file;
    GHashTable *definitions; // uid of a layer or tileset definition -> cc_tileset
} ldtk_reader;

static cc_tileset *add_definition(ldtk_reader *reader, const json_t *node) {
    cc_tileset *tileset = cc_source_new_tileset(reader->file, cc_json_get_string(node, "identifier"));
    g_hash_table_insert(reader->definitions,
                        GINT_TO_POINTER(json_integer_value(json_object_get(node, "uid"))), tileset);
    return tileset;
}

static const cc_tileset *find_definition(const ldtk_reader *reader, const json_t *node, const char *uid_key) {
    const json_t *uid = json_object_get(node, uid_key);
    return json_is_integer(uid)
               ? g_hash_table_lookup(reader->definitions, GINT_TO_POINTER(json_integer_value(uid)))
               : nullptr;
}

static cc_source_tile *ensure_tile(cc_source_file *file, cc_tileset *tileset, int64_t id) {
    cc_source_tile *tile = g_hash_table_lookup(tileset->tiles, GINT_TO_POINTER(id));
    if (!tile) {
        tile = cc_source_allocate(file, cc_source_tile, 1);
        tile->name = "";
        g_hash_table_insert(tileset->tiles, GINT_TO_POINTER(id), tile);
    }
    return tile;
}

// Adds a group or an enum tag. A specific kind, such as one-way, takes precedence over solid.
static void add_tag(cc_source_file *file, cc_source_tile *tile, const char *name) {
    const char *tag = cc_source_intern_text(file, name);
    if (!(tile->tag_count & (tile->tag_count - 1))) { // the capacity doubles at each power of two
        const char **tags = cc_source_allocate(file, const char *, 2 * tile->tag_count + 1);
        for (uint32_t i = 0; i < tile->tag_count; i++)
            tags[i] = tile->tags[i];
        tile->tags = tags;
    }
    tile->tags[tile->tag_count++] = tag;
    if (tile->properties.kind == CC_BLOCKS && cc_classify_name(tag) && !cc_classify_name(tile->name))
        tile->properties.kind = 0;
    cc_collision_properties_add_class(&tile->properties, tag);
}

static bool read_layer_definition(ldtk_reader *reader, const json_t *layer, GError **error) {
    cc_tileset *values = add_definition(reader, layer);
    const json_t *groups = json_object_get(layer, "intGridValuesGroups");
    size_t index = 0;
    const json_t *node = nullptr;
    json_array_foreach (json_object_get(layer, "intGridValues"), index, node) {
        int64_t value = (int64_t)index + 1;
        if (!cc_document_read_integer(node, "value", 0, CC_ID_MASK, &value, error))
            return false;
        cc_source_tile *tile = ensure_tile(reader->file, values, value);
        tile->name = cc_source_intern_text(reader->file, cc_json_get_string(node, "identifier"));
        cc_collision_properties_add_class(&tile->properties, tile->name);
        for (size_t i = 0; i < json_array_size(groups); i++)
            if (json_equal(json_object_get(json_array_get(groups, i), "uid"),
                           json_object_get(node, "groupUid")))
                add_tag(reader->file, tile, cc_json_get_string(json_array_get(groups, i), "identifier"));
    }
    return true;
}

static void read_tileset_definition(ldtk_reader *reader, const json_t *node) {
    cc_tileset *tileset = add_definition(reader, node);
    size_t index = 0;
    const json_t *entry = nullptr;
    json_array_foreach (json_object_get(node, "enumTags"), index, entry) {
        const json_t *ids = json_object_get(entry, "tileIds");
        for (size_t i = 0; i < json_array_size(ids); i++)
            add_tag(reader->file,
                    ensure_tile(reader->file, tileset, json_integer_value(json_array_get(ids, i))),
                    cc_json_get_string(entry, "enumValueId"));
    }
    json_array_foreach (json_object_get(node, "customData"), index, entry) {
        const char *data = cc_json_get_string(entry, "data");
        if (cc_classify_name(data) || cc_guess_kind(data))
            add_tag(reader->file,
                    ensure_tile(reader->file, tileset, json_integer_value(json_object_get(entry, "tileId"))),
                    data);
    }
}

// Reads the "intGrid" of old versions, which lists only the filled cells and counts their values from 0.
static uint32_t *read_sparse_cells(const json_t *list, int64_t count, GError **error) {
    g_autofree uint32_t *cells = g_new0(uint32_t, (size_t)count);
    for (size_t i = 0; i < json_array_size(list); i++) {
        int64_t index = -1;
        int64_t value = -1;
        if (!cc_document_read_integer(json_array_get(list, i), "coordId", 0, count - 1, &index, error) ||
            !cc_document_read_integer(json_array_get(list, i), "v", -1, CC_ID_MASK, &value, error))
            return nullptr;
        cells[index] = (uint32_t)(value + 1);
    }
    return g_steal_pointer(&cells);
}

static bool read_cell_size(const json_t *node, cc_source_layer *layer, GError **error) {
    int64_t cell_px = 0;
    if (!cc_document_read_integer(node, "__gridSize", 1, CC_MAX_TILE_SIDE, &cell_px, error))
        return false;
    layer->cell_w = layer->cell_h = (int32_t)cell_px;
    return true;
}

static bool read_int_grid(ldtk_reader *reader, const json_t *node, cc_source_layer *layer, GError **error) {
    int64_t cols = 0;
    int64_t rows = 0;
    if (!cc_document_read_integer(node, "__cWid", 1, CC_MAX_LEVEL_SIDE, &cols, error) ||
        !cc_document_read_integer(node, "__cHei", 1, CC_MAX_LEVEL_SIDE, &rows, error) ||
        !read_cell_size(node, layer, error) || !cc_source_reserve_cells(reader->file, cols, rows, error))
        return false;
    const json_t *dense = json_object_get(node, "intGridCsv");
    const json_t *sparse = json_object_get(node, "intGrid");
    uint32_t *cells = !dense && json_is_array(sparse)
                          ? read_sparse_cells(sparse, cols * rows, error)
                          : cc_decode_cells(dense, nullptr, nullptr, (size_t)(cols * rows), error);
    if (!cells)
        return false;
    layer->own_tiles = find_definition(reader, node, "layerDefUid");
    cc_source_set_cells(reader->file, layer, cells, (int32_t)cols, (int32_t)rows);
    return true;
}

// Reads the array [x, y] under `key`.
static bool read_point(const json_t *node, const char *key, cc_point *point, GError **error) {
    const json_t *array = json_object_get(node, key);
    *point =
        (cc_point){json_number_value(json_array_get(array, 0)), json_number_value(json_array_get(array, 1))};
    return !array ||
           (json_is_number(json_array_get(array, 0)) && json_is_number(json_array_get(array, 1)) &&
            fabs(point->x) <= CC_MAX_COORDINATE && fabs(point->y) <= CC_MAX_COORDINATE) ||
           cc_fail(error, "%s must be two numbers within the limit of %d", key, CC_MAX_COORDINATE);
}

static cc_collision_properties read_entity_properties(cc_source_file *file, const json_t *entity) {
    cc_collision_properties properties = {};
    size_t index = 0;
    const json_t *item = nullptr;
    json_array_foreach (json_object_get(entity, "fieldInstances"), index, item)
        cc_collision_properties_add(&properties,
                                    cc_source_intern_text(file, cc_json_get_string(item, "__identifier")),
                                    cc_document_get_property_text(json_object_get(item, "__value")));
    json_array_foreach (json_object_get(entity, "__tags"), index, item)
        cc_collision_properties_add_class(&properties, cc_source_intern_text(file, json_string_value(item)));
    return properties;
}

static bool read_entities(ldtk_reader *reader, const json_t *node, cc_source_layer *layer, GError **error) {
    const json_t *entities = json_object_get(node, "entityInstances");
    layer->objects = cc_source_allocate(reader->file, cc_source_object, json_array_size(entities));
    for (; layer->object_count < json_array_size(entities); layer->object_count++) {
        const json_t *entity = json_array_get(entities, layer->object_count);
        cc_point position;
        cc_point pivot;
        cc_point size = {};
        if (!read_point(entity, "px", &position, error) || !read_point(entity, "__pivot", &pivot, error) ||
            !cc_document_read_pair(entity, "width", "height", &size.x, &size.y, error))
            return false;
        cc_source_object *object = &layer->objects[layer->object_count];
        *object = (cc_source_object){
            .name = "",
            .type = cc_source_intern_text(reader->file, cc_json_get_string(entity, "__identifier")),
            .properties = read_entity_properties(reader->file, entity),
            .contour = cc_contour_new_rectangle(size.x, size.y),
            .placement = cc_affine_translate(position.x - pivot.x * size.x, position.y - pivot.y * size.y)};
        cc_collision_properties_add_entity_type(&object->properties, object->type);
        cc_source_adopt(reader->file, object->contour.points);
    }
    return true;
}

// Returns the definition of a placed tile, or nullptr if it has no tags. Old versions store the id in "d".
static const cc_source_tile *find_tagged_tile(const cc_tileset *tileset, const json_t *tile) {
    const json_t *id = json_object_get(tile, "t");
    const json_t *data = json_object_get(tile, "d");
    id = id ? id : json_array_get(data, json_array_size(data) - 1);
    return cc_tileset_find_tile(tileset, (uint32_t)json_integer_value(id));
}

static bool has_tagged_tile(const cc_tileset *tileset, const json_t *tiles) {
    for (size_t i = 0; i < json_array_size(tiles); i++)
        if (find_tagged_tile(tileset, json_array_get(tiles, i)))
            return true;
    return false;
}

// Tiles become objects, because they can be stacked and off the grid. Of the tiles that rules generate, only
// the tagged ones are kept.
static bool read_tiles(ldtk_reader *reader, const json_t *node, cc_source_layer *layer, GError **error) {
    const bool is_manual = cc_token_equals(cc_json_get_string(node, "__type"), "Tiles");
    const json_t *tiles = json_object_get(node, is_manual ? "gridTiles" : "autoLayerTiles");
    const cc_tileset *tileset = find_definition(reader, node, "__tilesetDefUid");
    if (!read_cell_size(node, layer, error))
        return false;
    const cc_contour cell = cc_contour_new_rectangle(layer->cell_w, layer->cell_h);
    cc_source_adopt(reader->file, cell.points);
    layer->holds_tiles = true;
    layer->name_hint =
        is_manual ? layer->name_hint : (cc_name_hint){.is_decoration = layer->name_hint.is_decoration};
    layer->objects = cc_source_allocate(reader->file, cc_source_object, json_array_size(tiles));
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        const json_t *placed = json_array_get(tiles, i);
        const cc_source_tile *tile = find_tagged_tile(tileset, placed);
        const json_int_t flips = json_integer_value(json_object_get(placed, "f"));
        cc_point position;
        if (!read_point(placed, "px", &position, error))
            return false;
        if (tile || is_manual)
            layer->objects[layer->object_count++] =
                (cc_source_object){.name = "",
                                   .type = tile && tile->tag_count ? tile->tags[0] : "",
                                   .properties = tile ? tile->properties : (cc_collision_properties){},
                                   .contour = cell,
                                   .tile = tile,
                                   .placement = cc_affine_translate(position.x, position.y),
                                   .flips = (flips & 1 ? CC_FLIP_X : 0) | (flips & 2 ? CC_FLIP_Y : 0)};
    }
    return true;
}

typedef bool layer_content_reader(ldtk_reader *reader, const json_t *node, cc_source_layer *layer,
                                  GError **error);

static bool add_layer(ldtk_reader *reader, cc_source_level *level, const json_t *node, const char *name,
                      layer_content_reader *read_content, GError **error) {
    cc_source_layer *layer = cc_source_add_layer(level, name, error);
    if (!layer)
        return false;
    layer->is_hidden = !cc_document_get_flag(node, "visible", true);
    if (cc_document_read_pair(node, "__pxTotalOffsetX", "__pxTotalOffsetY", &layer->offset.x,
                              &layer->offset.y, error) &&
        read_content(reader, node, layer, error))
        return true;
    g_prefix_error(error, "layer '%s': ", layer->name);
    return false;
}

// The generated tiles of an IntGrid layer form a second layer, "NAME tiles".
static bool read_layer(ldtk_reader *reader, cc_source_level *level, const json_t *node, GError **error) {
    const char *type = cc_json_get_string(node, "__type");
    const char *name = cc_source_intern_text(reader->file, cc_json_get_string(node, "__identifier"));
    if (cc_token_equals(type, "Entities"))
        return add_layer(reader, level, node, name, read_entities, error);
    if (json_array_size(json_object_get(node, "gridTiles")) && cc_token_equals(type, "Tiles"))
        return add_layer(reader, level, node, name, read_tiles, error);
    const bool is_int_grid = cc_token_equals(type, "IntGrid");
    g_autofree char *tiles_name = g_strconcat(name, is_int_grid ? " tiles" : "", nullptr);
    return (!is_int_grid || add_layer(reader, level, node, name, read_int_grid, error)) &&
           (!has_tagged_tile(find_definition(reader, node, "__tilesetDefUid"),
                             json_object_get(node, "autoLayerTiles")) ||
            add_layer(reader, level, node, tiles_name, read_tiles, error));
}

static bool read_level(ldtk_reader *reader, cc_source_level *level, const json_t *node, GError **error) {
    const char *reference = cc_json_get_string(node, "externalRelPath");
    g_autoptr(json_t) external = nullptr;
    if (!json_is_array(json_object_get(node, "layerInstances")) && reference) {
        g_autofree char *path = cc_document_resolve_path(reader->file->path, reference);
        node = external = cc_document_read(path, "level file", error);
        if (!node)
            return false;
    }
    if (!cc_read_level_size_px(level, node, "pxWid", "pxHei", error))
        return false;
    const json_t *layers = json_object_get(node, "layerInstances");
    for (size_t i = 0; i < json_array_size(layers); i++)
        if (!read_layer(reader, level, json_array_get(layers, i), error))
            return false;
    return true;
}

static bool read_levels(ldtk_reader *reader, const json_t *parent, const char *world_name, GError **error) {
    size_t index = 0;
    const json_t *node = nullptr;
    json_array_foreach (json_object_get(parent, "levels"), index, node) {
        g_autofree char *name =
            g_strconcat(world_name, *world_name ? "/" : "", cc_json_get_string(node, "identifier"), nullptr);
        cc_source_level *level = cc_source_add_level(reader->file, name);
        if (!read_level(reader, level, node, error)) {
            g_prefix_error(error, "level '%s': ", level->name);
            return false;
        }
    }
    return true;
}

// Sums the stated sizes of the IntGrid layers of a project's or a world's levels, so that the file's limit is
// checked before any is decoded. An invalid size counts as 0; read_int_grid reports it.
static int64_t count_stated_cells(const json_t *parent) {
    int64_t total = 0;
    size_t level_index = 0;
    size_t layer_index = 0;
    const json_t *level = nullptr;
    const json_t *layer = nullptr;
    json_array_foreach (json_object_get(parent, "levels"), level_index, level) {
        json_array_foreach (json_object_get(level, "layerInstances"), layer_index, layer) {
            int64_t count = 0;
            if (cc_token_equals(cc_json_get_string(layer, "__type"), "IntGrid") &&
                !ckd_mul(&count, json_integer_value(json_object_get(layer, "__cWid")),
                         json_integer_value(json_object_get(layer, "__cHei"))) &&
                count > 0 && count <= CC_MAX_LEVEL_CELLS)
                total += count;
        }
    }
    return total;
}

bool cc_read_ldtk(cc_source_file *file, const json_t *project, GError **error) {
    g_autoptr(GHashTable) definitions = g_hash_table_new(nullptr, nullptr);
    ldtk_reader reader = {file, definitions};
    file->format = CC_FORMAT_LDTK;
    const json_t *layers = json_object_get(json_object_get(project, "defs"), "layers");
    const json_t *tilesets = json_object_get(json_object_get(project, "defs"), "tilesets");
    const json_t *worlds = json_object_get(project, "worlds");
    int64_t cell_count = count_stated_cells(project);
    for (size_t i = 0; i < json_array_size(worlds); i++)
        cell_count += count_stated_cells(json_array_get(worlds, i));
    bool ok = cc_check_file_cell_count(cell_count, error);
    for (size_t i = 0; ok && i < json_array_size(tilesets); i++)
        read_tileset_definition(&reader, json_array_get(tilesets, i));
    for (size_t i = 0; ok && i < json_array_size(layers); i++)
        ok = read_layer_definition(&reader, json_array_get(layers, i), error);
    ok = ok && read_levels(&reader, project, "", error);
    for (size_t i = 0; ok && i < json_array_size(worlds); i++) {
        const json_t *world = json_array_get(worlds, i);
        ok = read_levels(&reader, world, cc_source_intern_text(file, cc_json_get_string(world, "identifier")),
                         error);
    }
    if (ok && !file->levels->len)
        ok = cc_fail(error, "the project has no levels");
    if (!ok)
        g_prefix_error(error, "%s: ", file->path);
    return ok;
}
