// Builds and queries the contents of an editor's file.
#include "sim/import/formats/source_file.h"

#include <math.h>
#include <string.h>

const char *const cc_level_format_names[CC_FORMAT_COUNT] = {
    [CC_FORMAT_TEXT_MAP] = "text map",   [CC_FORMAT_TILED] = "Tiled map",
    [CC_FORMAT_LDTK] = "LDtk level",     [CC_FORMAT_OGMO] = "Ogmo 3 level",
    [CC_FORMAT_CHARPAD] = "CharPad map", [CC_FORMAT_CSV] = "CSV of tile ids",
    [CC_FORMAT_RAW] = "raw bytes",       [CC_FORMAT_PNG] = "PNG image",
    [CC_FORMAT_JSON_GRID] = "JSON grid"};

cc_source_file *cc_source_file_new(const char *path) {
    cc_source_file *file = g_new(cc_source_file, 1);
    *file = (cc_source_file){.levels = g_ptr_array_new(),
                             .tilesets = g_ptr_array_new(),
                             .allocations = g_ptr_array_new_with_free_func(g_free),
                             .arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                             .tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
                             .strings = g_string_chunk_new(1024)};
    file->path = g_string_chunk_insert(file->strings, path);
    return file;
}

void cc_source_file_free(cc_source_file *file) {
    if (!file)
        return;
    g_ptr_array_unref(file->levels);
    g_ptr_array_unref(file->tilesets);
    g_ptr_array_unref(file->allocations);
    g_ptr_array_unref(file->arrays);
    g_ptr_array_unref(file->tables);
    g_string_chunk_free(file->strings);
    g_free(file);
}

void *cc_source_adopt(cc_source_file *file, void *allocation) {
    g_ptr_array_add(file->allocations, allocation);
    return allocation;
}

const char *cc_source_intern_text(cc_source_file *file, const char *text) {
    if (!text || !*text)
        return "";
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, CC_MAX_NAME_BYTES));
    for (char *c = valid; *c; c = g_utf8_next_char(c))
        if (g_unichar_iscntrl(g_utf8_get_char(c)))
            memset(c, ' ', (size_t)(g_utf8_next_char(c) - c));
    return g_string_chunk_insert_const(file->strings, valid);
}

cc_source_level *cc_source_add_level(cc_source_file *file, const char *name) {
    cc_source_level *source = cc_source_allocate(file, cc_source_level, 1);
    *source = (cc_source_level){.file = file,
                                .name = name ? cc_source_intern_text(file, name) : nullptr,
                                .scale = {1, 1},
                                .layers = g_ptr_array_new()};
    g_ptr_array_add(file->arrays, source->layers);
    g_ptr_array_add(file->levels, source);
    return source;
}

cc_tileset *cc_source_new_tileset(cc_source_file *file, const char *name) {
    cc_tileset *tileset = cc_source_allocate(file, cc_tileset, 1);
    *tileset =
        (cc_tileset){.name = cc_source_intern_text(file, name), .tiles = g_hash_table_new(nullptr, nullptr)};
    g_ptr_array_add(file->tables, tileset->tiles);
    return tileset;
}

cc_source_layer *cc_source_add_layer(cc_source_level *source, const char *name, GError **error) {
    if (source->layers->len == CC_MAX_LAYERS) {
        cc_fail(error, "the level is over the limit of %d layers", CC_MAX_LAYERS);
        return nullptr;
    }
    cc_source_layer *layer = cc_source_allocate(source->file, cc_source_layer, 1);
    *layer = (cc_source_layer){.name = cc_source_intern_text(source->file, name),
                               .group = "",
                               .name_hint = cc_classify_layer_name(name),
                               .cell_w = source->cell_w,
                               .cell_h = source->cell_h};
    g_ptr_array_add(source->layers, layer);
    return layer;
}

bool cc_source_reserve_cells(cc_source_file *file, int64_t cols, int64_t rows, GError **error) {
    if (!cc_level_check_size(cols, rows, 1, 1, error))
        return false;
    file->cell_count += cols * rows;
    return cc_check_file_cell_count(file->cell_count, error);
}

// Returns the index of `value` in `value_counts`, appending it if it is new. `indices` maps values to index
// + 1.
static uint32_t intern_value(uint32_t value, GArray *value_counts, GHashTable *indices) {
    const uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(indices, GUINT_TO_POINTER(value)));
    if (found)
        return found - 1;
    g_array_append_vals(value_counts, &(cc_value_count){value, 0}, 1);
    g_hash_table_insert(indices, GUINT_TO_POINTER(value), GUINT_TO_POINTER(value_counts->len));
    return value_counts->len - 1;
}

void cc_source_set_cells(cc_source_file *file, cc_source_layer *layer, uint32_t *values, int32_t cols,
                         int32_t rows) {
    constexpr int32_t CACHE_BITS = 12;
    uint32_t index_cache[1 << CACHE_BITS] = {}; // direct-mapped by value; it avoids most hash table lookups
    g_autoptr(GHashTable) indices = g_hash_table_new(nullptr, nullptr);
    GArray *value_counts = g_array_new(false, false, sizeof(cc_value_count));
    for (int32_t i = 0; i < cols * rows; i++) {
        uint32_t *index = &index_cache[values[i] * 0x9E3779B1u >> (32 - CACHE_BITS)];
        if (!i || g_array_index(value_counts, cc_value_count, *index).value != values[i])
            *index = intern_value(values[i], value_counts, indices);
        g_array_index(value_counts, cc_value_count, *index).count++;
        values[i] = *index;
    }
    layer->type = CC_LAYER_CELLS;
    layer->cols = cols;
    layer->rows = rows;
    layer->cells = cc_source_adopt(file, values);
    layer->value_count = value_counts->len;
    layer->values = cc_source_adopt(file, g_array_free(value_counts, false));
}

cc_source_layer *cc_source_add_grid(cc_source_file *file, const char *level_name, uint32_t *values,
                                    int32_t cols, int32_t rows) {
    cc_source_level *source = cc_source_add_level(file, level_name);
    source->cols = cols;
    source->rows = rows;
    source->cell_w = source->cell_h = 8;
    cc_source_layer *layer = cc_source_add_layer(source, "", nullptr);
    cc_source_set_cells(file, layer, values, cols, rows);
    return layer;
}

void cc_source_set_cell_size(cc_source_level *source, int32_t cell_w, int32_t cell_h) {
    g_assert(!source->has_layer_grids);
    const cc_point scale = {(double)cell_w / source->cell_w, (double)cell_h / source->cell_h};
    source->scale = scale;
    source->cell_w = cell_w;
    source->cell_h = cell_h;
    for (uint32_t i = 0; i < source->layers->len; i++) {
        cc_source_layer *layer = source->layers->pdata[i];
        layer->cell_w = cell_w;
        layer->cell_h = cell_h;
        layer->offset = (cc_point){layer->offset.x * scale.x, layer->offset.y * scale.y};
        for (uint32_t k = 0; k < layer->object_count; k++)
            layer->objects[k].placement =
                cc_affine_compose(layer->objects[k].placement, cc_affine_scale(scale.x, scale.y));
    }
}

uint32_t cc_source_get_flips(const cc_source_layer *layer, uint32_t value) {
    // A small negative id also has the flag bits set, but is distinguished by the set bits directly below
    // them.
    return layer->has_flip_flags && (value & CC_ID_MASK) <= CC_ID_MASK / 2 ? value & ~CC_ID_MASK : 0;
}

int64_t cc_source_get_id(const cc_source_layer *layer, uint32_t value) {
    value &= ~cc_source_get_flips(layer, value);
    return layer->is_signed ? (int64_t)(int32_t)value : (int64_t)value;
}

bool cc_source_is_empty(const cc_source_layer *layer, uint32_t value) {
    return cc_source_get_id(layer, value) == (layer->is_signed ? -1 : 0);
}

const cc_tileset *cc_source_find_tileset(const cc_source_file *file, const cc_source_layer *layer,
                                         uint32_t value) {
    if (layer && layer->own_tiles)
        return layer->own_tiles;
    uint32_t low = 0;
    for (uint32_t high = file->tilesets->len; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (((const cc_tileset *)file->tilesets->pdata[middle])->first_id <= (value & CC_ID_MASK))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? file->tilesets->pdata[low - 1] : nullptr;
}

const cc_source_tile *cc_tileset_find_tile(const cc_tileset *tileset, uint32_t value) {
    if (!tileset)
        return nullptr;
    const cc_source_tile *tile =
        g_hash_table_lookup(tileset->tiles, GUINT_TO_POINTER((value & CC_ID_MASK) - tileset->first_id));
    return tile ? tile : tileset->default_tile;
}

// The image is scaled and flipped about its centre. The offset is scaled but never flipped, and a diagonally
// flipped box keeps its bottom left corner.
cc_affine cc_tileset_position_image(const cc_tileset *tileset, uint32_t value, cc_point image_size,
                                    cc_point box_size) {
    cc_point scale = {box_size.x / image_size.x, box_size.y / image_size.y};
    if (tileset->preserves_aspect)
        scale.x = scale.y = fmin(scale.x, scale.y);
    const double shift = value & CC_FLIP_DIAGONAL ? (box_size.y - box_size.x) / 2 : 0;
    const cc_affine steps[] = {cc_affine_scale(scale.x, scale.y),
                               value & CC_FLIP_DIAGONAL ? (cc_affine){.xy = 1, .yx = 1}
                                                        : cc_affine_scale(1, 1),
                               cc_affine_scale(value & CC_FLIP_X ? -1 : 1, value & CC_FLIP_Y ? -1 : 1),
                               cc_affine_translate(box_size.x / 2 + tileset->offset.x * scale.x + shift,
                                                   box_size.y / 2 + tileset->offset.y * scale.y + shift)};
    cc_affine placement = cc_affine_translate(-image_size.x / 2, -image_size.y / 2);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        placement = cc_affine_compose(placement, steps[i]);
    return placement;
}
