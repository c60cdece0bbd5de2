// Reads a level of Ogmo Editor 3: grid, tile and entity layers, with definitions from the nearest .ogmo
// project.
#include "sim/import/formats/document.h"
#include "sim/import/formats/formats.h"
#include "sim/import/formats/json_cells.h"

typedef struct ogmo_reader {
    cc_source_level *level;
    const json_t *project; // nullptr if there is none
} ogmo_reader;

// Returns the project's definition of the layer or entity `node`, or nullptr.
static const json_t *find_definition(const ogmo_reader *reader, const char *list_key, const json_t *node) {
    const json_t *list = json_object_get(reader->project, list_key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_object_get(json_array_get(list, i), "exportID"), json_object_get(node, "_eid")))
            return json_array_get(list, i);
    return nullptr;
}

// Decodes the flat array under `key`, or the array of rows under `key` + "2D". Leaves `cells` empty if both
// are missing.
static bool read_array(cc_source_file *file, const json_t *node, const char *key, uint32_t empty_value,
                       cc_json_cells *cells, GError **error) {
    g_autofree char *rows_key = g_strconcat(key, "2D", nullptr);
    int64_t width = 0;
    if (json_object_get(node, rows_key))
        return cc_decode_json_cells(file, json_object_get(node, rows_key), 0, &empty_value, cells,
                                    error); // resizing leaves short rows
    return !json_object_get(node, key) ||
           (cc_document_read_integer(node, "gridCellsX", 1, CC_MAX_LEVEL_SIDE, &width, error) &&
            cc_decode_json_cells(file, json_object_get(node, key), width, nullptr, cells, error));
}

// Ogmo's flags are 4, 2 and 1 for the flips that Tiled stores in the top three bits.
static bool add_flip_flags(cc_source_file *file, const json_t *node, const cc_json_cells *cells,
                           GError **error) {
    cc_json_cells flags = {};
    if (!read_array(file, node, "tileFlags", 0, &flags, error))
        return false;
    g_autofree uint32_t *values = flags.values;
    if (values && (flags.cols != cells->cols || flags.rows != cells->rows))
        return cc_fail(error, "tileFlags has %d x %d cells and the layer has %d x %d", flags.cols, flags.rows,
                       cells->cols, cells->rows);
    for (int32_t i = 0; i < flags.cols * flags.rows; i++)
        cells->values[i] |= values[i] * CC_FLIP_DIAGONAL;
    return true;
}

// The first character of a grid layer's legend is the empty cell. It is "0" unless the project changes it.
static void clear_empty_character(const ogmo_reader *reader, const json_t *node, const cc_json_cells *cells) {
    json_t *legend = json_object_get(find_definition(reader, "layers", node), "legend");
    const char *empty = json_object_iter_key(json_object_iter(legend));
    const bool is_custom = empty && *empty && !g_ascii_isdigit(*empty) && !json_object_get(legend, "0");
    for (int32_t i = 0; is_custom && i < cells->cols * cells->rows; i++)
        cells->values[i] = cells->values[i] == g_utf8_get_char(empty) ? 0 : cells->values[i];
}

static bool read_cells(const ogmo_reader *reader, const json_t *node, cc_source_layer *layer,
                       GError **error) {
    static const char *const keys[] = {"grid", "data", "dataCoords"};
    cc_source_file *file = reader->level->file;
    cc_json_cells cells = {};
    for (size_t i = 0; !cells.values && i < G_N_ELEMENTS(keys); i++) {
        if (!read_array(file, node, keys[i], i > 0 ? UINT32_MAX : 0, &cells, error))
            return false;
        layer->holds_tiles = layer->is_signed = layer->has_flip_flags = i > 0;
    }
    g_autofree uint32_t *values = cells.values;
    if (!values)
        return cc_fail(error, "it has no grid, data, dataCoords, entities or decals");
    int64_t rows = cells.rows;
    if (!cc_document_read_integer(node, "gridCellsY", 1, CC_MAX_LEVEL_SIDE, &rows, error) ||
        !add_flip_flags(file, node, &cells, error))
        return false;
    if (rows > cells.rows)
        return cc_fail(error, "the data is truncated: it has %d of its %jd rows", cells.rows, (intmax_t)rows);
    clear_empty_character(reader, node, &cells);
    layer->own_tiles = cells.names;
    cc_source_set_cells(file, layer, g_steal_pointer(&values), cells.cols, cells.rows);
    return true;
}

static cc_collision_properties read_entity_properties(cc_source_file *file, const json_t *entity,
                                                      const json_t *definition) {
    cc_collision_properties properties = {};
    const char *name = nullptr;
    size_t index = 0;
    const json_t *value = nullptr;
    json_object_foreach (json_object_get(entity, "values"), name, value)
        cc_collision_properties_add(&properties, cc_source_intern_text(file, name),
                                    cc_document_get_property_text(value));
    json_array_foreach (json_object_get(definition, "tags"), index, value)
        cc_collision_properties_add_class(&properties, cc_source_intern_text(file, json_string_value(value)));
    return properties;
}

// A level stores an entity's size only if it is resizable. Without a project, the size defaults to one cell.
static bool read_entity(const ogmo_reader *reader, const json_t *entity, const cc_source_layer *layer,
                        cc_source_object *object, GError **error) {
    cc_source_file *file = reader->level->file;
    const json_t *definition = find_definition(reader, "entities", entity);
    cc_point position = {};
    cc_point origin = {};
    cc_point size = {layer->cell_w, layer->cell_h};
    double angle = 0;
    if (!cc_document_read_pair(json_object_get(definition, "size"), "x", "y", &size.x, &size.y, error) ||
        !cc_document_read_pair(json_object_get(definition, "origin"), "x", "y", &origin.x, &origin.y,
                               error) ||
        !cc_document_read_pair(entity, "x", "y", &position.x, &position.y, error) ||
        !cc_document_read_pair(entity, "width", "height", &size.x, &size.y, error) ||
        !cc_document_read_pair(entity, "originX", "originY", &origin.x, &origin.y, error) ||
        !cc_document_read_number(entity, "rotation", &angle, error))
        return false;
    const double degrees =
        cc_document_get_flag(reader->project, "anglesRadians", true) ? angle * 180 / G_PI : angle;
    const cc_affine rotation =
        cc_affine_compose(cc_affine_translate(-origin.x, -origin.y), cc_affine_rotate(degrees));
    *object = (cc_source_object){
        .name = "",
        .type = cc_source_intern_text(file, cc_json_get_string(entity, "name")),
        .properties = read_entity_properties(file, entity, definition),
        .contour = cc_contour_new_rectangle(size.x, size.y),
        .placement = cc_affine_compose(rotation, cc_affine_translate(position.x, position.y))};
    cc_collision_properties_add_entity_type(&object->properties, object->type);
    cc_source_adopt(file, object->contour.points);
    return true;
}

static bool read_layer(const ogmo_reader *reader, const json_t *node, cc_source_layer *layer,
                       GError **error) {
    int64_t cell_w = 0;
    int64_t cell_h = 0;
    if (!cc_document_read_integer(node, "gridCellWidth", 1, CC_MAX_TILE_SIDE, &cell_w, error) ||
        !cc_document_read_integer(node, "gridCellHeight", 1, CC_MAX_TILE_SIDE, &cell_h, error) ||
        !cc_document_read_pair(node, "offsetX", "offsetY", &layer->offset.x, &layer->offset.y, error))
        return false;
    layer->cell_w = (int32_t)cell_w;
    layer->cell_h = (int32_t)cell_h;
    if (json_object_get(node, "decals")) {
        layer->type = CC_LAYER_IMAGE;
        return true;
    }
    const json_t *entities = json_object_get(node, "entities");
    if (!entities)
        return read_cells(reader, node, layer, error);
    layer->objects = cc_source_allocate(reader->level->file, cc_source_object, json_array_size(entities));
    for (; layer->object_count < json_array_size(entities); layer->object_count++)
        if (!read_entity(reader, json_array_get(entities, layer->object_count), layer,
                         &layer->objects[layer->object_count], error))
            return false;
    return true;
}

static bool read_level(cc_source_file *file, const json_t *root, GError **error) {
    g_auto(GStrv) project_paths = cc_find_project_files(file->path, ".ogmo");
    const json_t *layers = json_object_get(root, "layers");
    ogmo_reader reader = {cc_source_add_level(file, nullptr), nullptr};
    g_autoptr(json_t) project = nullptr;
    for (char **path = project_paths; *path && !file->project_path; path++) {
        json_decref(project);
        reader.project = project = cc_document_read(*path, "Ogmo project", error);
        if (!project)
            return false;
        if (find_definition(&reader, "layers", json_array_get(layers, 0)))
            file->project_path = g_string_chunk_insert(file->strings, *path);
        else
            reader.project = nullptr;
    }
    if (!cc_read_level_size_px(reader.level, root, "width", "height", error))
        return false;
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *node = json_array_get(layers, i);
        if (json_object_get(node, "decals") && !json_array_size(json_object_get(node, "decals")))
            continue;
        cc_source_layer *layer = cc_source_add_layer(reader.level, cc_json_get_string(node, "name"), error);
        if (!layer)
            return false;
        if (!read_layer(&reader, node, layer, error)) {
            g_prefix_error(error, "layer '%s': ", layer->name);
            return false;
        }
    }
    return true;
}

bool cc_read_ogmo(cc_source_file *file, const json_t *level, GError **error) {
    file->format = CC_FORMAT_OGMO;
    if (read_level(file, level, error))
        return true;
    g_prefix_error(error, "%s: ", file->path);
    return false;
}
