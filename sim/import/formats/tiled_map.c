// Reads a Tiled map: its header, tilesets, groups and layers.
#include "sim/import/formats/cell_data.h"
#include "sim/import/formats/formats.h"
#include "sim/import/formats/tiled_objects.h"

#include <string.h>

constexpr int64_t MAX_ORIGIN_CELLS = 1 << 16;
constexpr size_t MAX_TILESETS = 4096;

// A rectangle of cells. `right` and `bottom` are exclusive.
typedef struct cell_range {
    int64_t left, top, right, bottom;
} cell_range;

#define EMPTY_RANGE ((cell_range){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN})

typedef struct map_reader {
    cc_tiled_context *context;
    cc_source_level *map;
    cell_range chunks;  // the bounds of all layers' chunks
    const json_t *node; // the current node, for the line number in errors
} map_reader;

static cell_range unite_ranges(cell_range a, cell_range b) {
    return (cell_range){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                        MAX(a.bottom, b.bottom)};
}

// Reads the range of a layer or a chunk. `cols` and `rows` are its default size.
static bool read_range(const json_t *node, int64_t cols, int64_t rows, cell_range *cells, GError **error) {
    *cells = (cell_range){0};
    if (!cc_document_read_integer(node, "x", -MAX_ORIGIN_CELLS, MAX_ORIGIN_CELLS, &cells->left, error) ||
        !cc_document_read_integer(node, "y", -MAX_ORIGIN_CELLS, MAX_ORIGIN_CELLS, &cells->top, error) ||
        !cc_document_read_integer(node, "width", 1, CC_MAX_LEVEL_SIDE, &cols, error) ||
        !cc_document_read_integer(node, "height", 1, CC_MAX_LEVEL_SIDE, &rows, error))
        return false;
    cells->right = cells->left + cols;
    cells->bottom = cells->top + rows;
    return true;
}

// Returns the decoded cells of `holder`, which is `layer` itself or one of its chunks.
static uint32_t *decode_cells(map_reader *reader, const json_t *layer, const json_t *holder,
                              cell_range *cells, GError **error) {
    reader->node = holder;
    if (!read_range(holder, reader->map->cols, reader->map->rows, cells, error))
        return nullptr;
    const int64_t cols = cells->right - cells->left;
    const int64_t rows = cells->bottom - cells->top;
    if (!cc_source_reserve_cells(reader->map->file, cols, rows, error))
        return nullptr;
    return cc_decode_cells(json_object_get(holder, "data"), cc_json_get_string(layer, "encoding"),
                           cc_json_get_string(layer, "compression"), (size_t)(cols * rows), error);
}

static void set_cells(map_reader *reader, cc_source_layer *layer, uint32_t *values, cell_range cells) {
    layer->holds_tiles = layer->has_flip_flags = true;
    layer->col = (int32_t)cells.left;
    layer->row = (int32_t)cells.top;
    cc_source_set_cells(reader->map->file, layer, values, (int32_t)(cells.right - cells.left),
                        (int32_t)(cells.bottom - cells.top));
}

static cell_range get_filled_bounds(const uint32_t *values, cell_range cells) {
    cell_range filled = EMPTY_RANGE;
    for (int64_t y = cells.top; y < cells.bottom; y++)
        for (int64_t x = cells.left; x < cells.right; x++)
            if (*values++)
                filled = unite_ranges(filled, (cell_range){x, y, x + 1, y + 1});
    return filled;
}

static void copy_filled_cells(const uint32_t *values, cell_range cells, uint32_t *merged, cell_range bounds) {
    for (int64_t y = cells.top; y < cells.bottom; y++)
        for (int64_t x = cells.left; x < cells.right; x++, values++)
            if (*values)
                merged[(y - bounds.top) * (bounds.right - bounds.left) + x - bounds.left] = *values;
}

// Reads a layer of an infinite map, as the smallest range that contains its filled cells.
static bool read_chunks(map_reader *reader, const json_t *node, cc_source_layer *layer, GError **error) {
    const json_t *chunks = json_object_get(node, "chunks");
    g_autoptr(GPtrArray) chunk_values = g_ptr_array_new_with_free_func(g_free);
    g_autofree cell_range *ranges = g_new(cell_range, json_array_size(chunks));
    cc_source_file *file = reader->map->file;
    const int64_t cells_before = file->cell_count;
    cell_range filled = EMPTY_RANGE;
    for (size_t i = 0; i < json_array_size(chunks); i++) {
        uint32_t *values = decode_cells(reader, node, json_array_get(chunks, i), &ranges[i], error);
        if (!values)
            return false;
        g_ptr_array_add(chunk_values, values);
        reader->chunks = unite_ranges(reader->chunks, ranges[i]);
        filled = unite_ranges(filled, get_filled_bounds(values, ranges[i]));
    }
    if (filled.left > filled.right) {
        set_cells(reader, layer, nullptr, (cell_range){0});
        return true;
    }
    const int64_t cells_with_chunks = file->cell_count;
    file->cell_count = cells_before; // count the larger of the chunks and the merged layer
    if (!cc_source_reserve_cells(file, filled.right - filled.left, filled.bottom - filled.top, error))
        return false;
    file->cell_count = MAX(file->cell_count, cells_with_chunks);
    uint32_t *merged =
        g_new0(uint32_t, (size_t)((filled.right - filled.left) * (filled.bottom - filled.top)));
    for (uint32_t i = 0; i < chunk_values->len; i++)
        copy_filled_cells(chunk_values->pdata[i], ranges[i], merged, filled);
    set_cells(reader, layer, merged, filled);
    return true;
}

static bool is_chunked(const map_reader *reader, const json_t *node) {
    const char *data = cc_json_get_string(node, "data");
    const bool has_data =
        data ? data[strspn(data, " \t\r\n")] != 0 : json_object_get(node, "data") != nullptr;
    return json_object_get(node, "chunks") || (reader->map->is_infinite && !has_data);
}

static bool read_cells(map_reader *reader, const json_t *node, cc_source_layer *layer, GError **error) {
    if (is_chunked(reader, node))
        return read_chunks(reader, node, layer, error);
    cell_range cells;
    uint32_t *values = decode_cells(reader, node, node, &cells, error);
    if (!values)
        return false;
    set_cells(reader, layer, values, cells);
    reader->chunks = unite_ranges(reader->chunks, cells);
    return true;
}

static bool read_objects(map_reader *reader, const json_t *node, cc_source_layer *layer, GError **error) {
    const json_t *objects = json_object_get(node, "objects");
    layer->objects = cc_source_allocate(reader->map->file, cc_source_object, json_array_size(objects));
    for (; layer->object_count < json_array_size(objects); layer->object_count++) {
        reader->node = json_array_get(objects, layer->object_count);
        if (!cc_tiled_read_object(reader->context, reader->node, &layer->objects[layer->object_count], error))
            return false;
    }
    return true;
}

// Reads the attributes of a layer or a group, and combines them with those of the enclosing `group`.
static bool read_layer_attributes(map_reader *reader, const json_t *node, const cc_source_layer *group,
                                  cc_source_layer *layer, GError **error) {
    cc_point parallax = {1, 1};
    if (!cc_document_read_pair(node, "offsetx", "offsety", &layer->offset.x, &layer->offset.y, error) ||
        !cc_document_read_pair(node, "parallaxx", "parallaxy", &parallax.x, &parallax.y, error))
        return false;
    layer->offset = (cc_point){layer->offset.x + group->offset.x, layer->offset.y + group->offset.y};
    layer->group = group->name;
    layer->is_hidden = group->is_hidden || !cc_document_get_flag(node, "visible", true);
    layer->has_parallax = group->has_parallax || parallax.x != 1 || parallax.y != 1;
    layer->properties = cc_tiled_resolve_properties(
        reader->map->file, reader->context->types,
        (cc_tiled_property_sources){node, .class_name = cc_json_get_string(node, "class"), .usage = "layer"});
    cc_collision_properties_inherit(&layer->properties, &group->properties);
    const cc_name_hint inherited_hints[] = {cc_classify_layer_name(cc_json_get_string(node, "class")),
                                            group->name_hint};
    layer->name_hint = cc_classify_layer_name(cc_json_get_string(node, "name"));
    for (const cc_name_hint *hint = inherited_hints; hint < inherited_hints + G_N_ELEMENTS(inherited_hints);
         hint++) {
        if (!layer->name_hint.strength && !layer->name_hint.kind &&
            ((hint->strength && !layer->name_hint.is_non_solid) || hint->kind))
            layer->name_hint = *hint;
        if (!layer->name_hint.guessed_kind)
            layer->name_hint.guessed_kind = hint->guessed_kind;
    }
    return true;
}

static bool is_tile_layer(const json_t *node) {
    const char *type = cc_json_get_string(node, "type");
    return cc_token_equals(type, "tilelayer") || (!type && json_object_get(node, "data"));
}

// Returns the cell count that a layer or chunk states. An invalid size counts as 0; decode_cells reports it.
static int64_t get_stated_cell_count(const map_reader *reader, const json_t *holder) {
    cell_range cells;
    if (!read_range(holder, reader->map->cols, reader->map->rows, &cells, nullptr))
        return 0;
    const int64_t count = (cells.right - cells.left) * (cells.bottom - cells.top);
    return count <= CC_MAX_LEVEL_CELLS ? count : 0;
}

// Sums the stated sizes of the layers, so that the file's limit is checked before any is decoded.
static int64_t count_stated_cells(const map_reader *reader, const json_t *parent) {
    int64_t count = 0;
    size_t i = 0;
    const json_t *node = nullptr;
    json_array_foreach (json_object_get(parent, "layers"), i, node) {
        const json_t *chunks = json_object_get(node, "chunks");
        if (cc_token_equals(cc_json_get_string(node, "type"), "group"))
            count += count_stated_cells(reader, node);
        if (!is_tile_layer(node))
            continue;
        count += is_chunked(reader, node) ? 0 : get_stated_cell_count(reader, node);
        for (size_t k = 0; k < json_array_size(chunks); k++)
            count += get_stated_cell_count(reader, json_array_get(chunks, k));
    }
    return count;
}

static bool read_layers(map_reader *reader, const json_t *parent, const cc_source_layer *group, int32_t depth,
                        GError **error);

static bool read_group(map_reader *reader, const json_t *node, const cc_source_layer *parent_group,
                       int32_t depth, GError **error) {
    if (depth == CC_MAX_NESTING)
        return cc_fail(error, "the groups are nested past the limit of %d", CC_MAX_NESTING);
    g_autofree char *path = g_strconcat(parent_group->name, *parent_group->name ? "/" : "",
                                        cc_json_get_string(node, "name"), nullptr);
    cc_source_layer group = {.name = cc_source_intern_text(reader->map->file, path)};
    return read_layer_attributes(reader, node, parent_group, &group, error) &&
           read_layers(reader, node, &group, depth + 1, error);
}

static bool read_layers(map_reader *reader, const json_t *parent, const cc_source_layer *group, int32_t depth,
                        GError **error) {
    size_t i = 0;
    const json_t *node = nullptr;
    json_array_foreach (json_object_get(parent, "layers"), i, node) {
        const char *type = cc_json_get_string(node, "type");
        const bool has_cells = is_tile_layer(node);
        reader->node = node;
        if (cc_token_equals(type, "group") && !read_group(reader, node, group, depth, error))
            return false;
        const bool is_image = cc_token_equals(type, "imagelayer");
        if (!has_cells && !is_image && !cc_token_equals(type, "objectgroup"))
            continue;
        cc_source_layer *layer = cc_source_add_layer(reader->map, cc_json_get_string(node, "name"), error);
        if (!layer)
            return false;
        layer->type = is_image ? CC_LAYER_IMAGE : CC_LAYER_OBJECTS;
        if (!read_layer_attributes(reader, node, group, layer, error) ||
            !(has_cells ? read_cells : read_objects)(reader, node, layer, error)) {
            g_prefix_error(error, "layer '%s': ", layer->name);
            return false;
        }
    }
    return true;
}

static int compare_tilesets(const void *a, const void *b) {
    return (int)(*(cc_tileset *const *)a)->first_id - (int)(*(cc_tileset *const *)b)->first_id;
}

static bool read_tilesets(map_reader *reader, const json_t *map, GError **error) {
    cc_source_file *file = reader->map->file;
    const json_t *tilesets = json_object_get(map, "tilesets");
    if (json_array_size(tilesets) > MAX_TILESETS)
        return cc_fail(error, "the map is over the limit of %zu tilesets", MAX_TILESETS);
    for (size_t i = 0; i < json_array_size(tilesets); i++) {
        reader->node = json_array_get(tilesets, i);
        cc_tileset *tileset = cc_tiled_read_tileset(reader->context, reader->node, file->path, error);
        if (!tileset)
            return false;
        g_ptr_array_add(file->tilesets, tileset);
    }
    g_ptr_array_sort(file->tilesets, compare_tilesets);
    return true;
}

static bool set_bounds(cc_source_level *map, cell_range cells, GError **error) {
    if (!cc_level_check_size(cells.right - cells.left, cells.bottom - cells.top, map->cell_w, map->cell_h,
                             error))
        return false;
    map->col = (int32_t)cells.left;
    map->row = (int32_t)cells.top;
    map->cols = (int32_t)(cells.right - cells.left);
    map->rows = (int32_t)(cells.bottom - cells.top);
    return true;
}

static bool read_header(map_reader *reader, const json_t *map, GError **error) {
    const char *orientation = cc_json_get_string(map, "orientation");
    if (orientation && !cc_token_equals(orientation, "orthogonal"))
        return cc_fail(error, "the map is %s, and only orthogonal maps can be checked",
                       cc_source_intern_text(reader->map->file, orientation));
    int64_t cell_w = 0;
    int64_t cell_h = 0;
    cell_range cells = {0};
    reader->map->is_infinite = cc_document_get_flag(map, "infinite", false);
    const int64_t min = reader->map->is_infinite ? 0 : 1;
    const int64_t max = reader->map->is_infinite ? INT32_MAX : CC_MAX_LEVEL_SIDE;
    if (!cc_document_read_integer(map, "tilewidth", 1, CC_MAX_TILE_SIDE, &cell_w, error) ||
        !cc_document_read_integer(map, "tileheight", 1, CC_MAX_TILE_SIDE, &cell_h, error) ||
        !cc_document_read_integer(map, "width", min, max, &cells.right, error) ||
        !cc_document_read_integer(map, "height", min, max, &cells.bottom, error))
        return false;
    reader->map->cell_w = (int32_t)cell_w;
    reader->map->cell_h = (int32_t)cell_h;
    return set_bounds(reader->map, reader->map->is_infinite ? (cell_range){0, 0, 1, 1} : cells, error);
}

bool cc_read_tiled(cc_source_file *file, const json_t *map, const char *project_path, GError **error) {
    file->format = CC_FORMAT_TILED;
    g_auto(cc_tiled_context) context =
        cc_tiled_context_new(file, cc_tiled_read_types(file, project_path, error));
    map_reader reader = {&context, cc_source_add_level(file, nullptr), EMPTY_RANGE, map};
    if (context.types && read_header(&reader, map, error) &&
        cc_check_file_cell_count(count_stated_cells(&reader, map), error) &&
        read_tilesets(&reader, map, error) &&
        read_layers(&reader, map, &(cc_source_layer){.name = ""}, 0, error)) {
        reader.node = map;
        // The initial bounds of an infinite map are those of its chunks; the import extends them to include
        // its geometry.
        if (!reader.map->is_infinite || reader.chunks.left > reader.chunks.right ||
            set_bounds(reader.map, reader.chunks, error))
            return true;
    }
    if (json_object_get(reader.node, "line"))
        g_prefix_error(error, "%s:%jd: ", file->path, (intmax_t)cc_json_get_int(reader.node, "line"));
    else
        g_prefix_error(error, "%s: ", file->path);
    return false;
}
