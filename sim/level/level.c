// Creates and edits levels.
#include "sim/level/level.h"

#include <stdckdint.h>
#include <string.h>

const char *const cc_kind_names[] = {"ground", "wall", "one-way", "ladder", "hazard", "goal", nullptr};
const char *const cc_side_names[] = {"left", "right", "top", "bottom", nullptr};
const char *const cc_edge_names[] = {"unstated", "closed", "open", "wrap", nullptr};

// Unnamed shapes are assigned CJK ideographs as glyphs: a long range with no spaces, control characters or
// combining marks.
enum { FIRST_SHAPE_GLYPH = 0x4E00 };

// A level with its private data: tile indexes, provenance and notes.
typedef struct level_storage {
    cc_level level;
    GHashTable *by_glyph;  // glyph -> tile id + 1
    GHashTable *by_pixels; // pixels as GBytes -> tile id + 1; built lazily
    uint16_t *merged;      // owns `level.cells`, unless that aliases the only layer
    uint32_t next_glyph;
    cc_provenance provenance;
    char **notes;
    uint32_t note_count;
} level_storage;

static size_t get_tile_area(const cc_level *level) {
    return (size_t)level->tile_w * (size_t)level->tile_h;
}

static size_t get_cell_count(const cc_level *level) {
    return (size_t)level->cols * (size_t)level->rows;
}

bool cc_level_check_size(int64_t cols, int64_t rows, int64_t tile_w, int64_t tile_h, GError **error) {
    if (tile_w < 1 || tile_h < 1 || tile_w > CC_MAX_TILE_SIDE || tile_h > CC_MAX_TILE_SIDE)
        return cc_fail(error, "the cell size is %jd x %jd; each side must be from 1 to %d pixels",
                       (intmax_t)tile_w, (intmax_t)tile_h, CC_MAX_TILE_SIDE);
    if (cols < 1 || rows < 1)
        return cc_fail(error, "the level has no cells");
    int64_t cell_count = 0;
    if (ckd_mul(&cell_count, cols, rows) || cell_count > CC_MAX_LEVEL_CELLS ||
        MAX(cols, rows) > CC_MAX_LEVEL_SIDE)
        return cc_fail(error,
                       "the level is over the limit of %d cells on a side and %d in all: it has %jd x %jd",
                       CC_MAX_LEVEL_SIDE, CC_MAX_LEVEL_CELLS, (intmax_t)cols, (intmax_t)rows);
    return cell_count * tile_w * tile_h <= INT64_C(1) << 32 ||
           cc_fail(error, "the level is over the limit of 2^32 pixels in all");
}

bool cc_check_file_cell_count(int64_t cells, GError **error) {
    return cells <= CC_MAX_FILE_CELLS ||
           cc_fail(error, "the file's layers are over the limit of %d cells in all", CC_MAX_FILE_CELLS);
}

// Returns the first row that a standard glyph fills in pixel column `x` of a `w` by `h` cell.
static int32_t get_glyph_top_row(uint32_t glyph, int32_t x, int32_t w, int32_t h) {
    switch (glyph) {
    case '.':
        return h;
    case '/':
        return h - 1 - x * h / w;
    case '\\':
        return x * h / w;
    case 'a':
        return h - 1 - x * h / (2 * w);
    case 'b':
        return h - 1 - (x + w) * h / (2 * w);
    case 'c':
        return x * h / (2 * w);
    case 'd':
        return (x + w) * h / (2 * w);
    default:
        return 0;
    }
}

bool cc_paint_glyph(uint8_t *pixels, int32_t tile_w, int32_t tile_h, uint32_t glyph, uint8_t kinds) {
    if (glyph == 0 || glyph > 127 || !strchr(CC_STANDARD_GLYPHS, (int)glyph))
        return false;
    for (int32_t x = 0; x < tile_w; x++)
        for (int32_t y = get_glyph_top_row(glyph, x, tile_w, tile_h); y < (glyph == '=' ? 1 : tile_h); y++)
            pixels[y * tile_w + x] |= kinds;
    return true;
}

static cc_level *allocate_level(const char *name, int32_t cols, int32_t rows, int32_t tile_w,
                                int32_t tile_h) {
    level_storage *storage = g_new0(level_storage, 1);
    storage->level =
        (cc_level){.name = g_strdup(name), .cols = cols, .rows = rows, .tile_w = tile_w, .tile_h = tile_h};
    storage->by_glyph = g_hash_table_new(nullptr, nullptr);
    storage->next_glyph = FIRST_SHAPE_GLYPH;
    return &storage->level;
}

cc_level *cc_level_new(const char *name, int32_t cols, int32_t rows, int32_t tile_w, int32_t tile_h) {
    static const uint8_t kinds[] = {0,         CC_GROUND, CC_WALL,   CC_ONE_WAY, CC_GROUND,
                                    CC_GROUND, CC_GROUND, CC_GROUND, CC_GROUND,  CC_GROUND,
                                    CC_LADDER, CC_HAZARD, CC_GOAL};
    cc_level *level = allocate_level(name, cols, rows, tile_w, tile_h);
    for (size_t i = 0; i < sizeof kinds; i++) {
        g_autofree uint8_t *pixels = g_malloc0(get_tile_area(level));
        cc_paint_glyph(pixels, tile_w, tile_h, (uint32_t)CC_STANDARD_GLYPHS[i], kinds[i]);
        cc_level_define_tile(level, (uint32_t)CC_STANDARD_GLYPHS[i], pixels);
    }
    return level;
}

void cc_level_free(cc_level *level) {
    if (!level)
        return;
    level_storage *storage = (level_storage *)level;
    g_clear_pointer(&storage->by_pixels, g_hash_table_unref);
    g_hash_table_unref(storage->by_glyph);
    for (int32_t i = 0; i < level->tile_count; i++)
        g_free((void *)level->tiles[i].pixels);
    for (int32_t i = 0; i < level->layer_count; i++) {
        g_free((void *)level->layers[i].name);
        g_free(level->layers[i].cells);
    }
    g_free(level->tiles);
    g_free(level->layers);
    g_free((void *)level->name);
    g_free(storage->merged);
    g_strfreev(storage->notes);
    g_free(storage);
}

cc_provenance *cc_level_get_provenance(cc_level *level) {
    return &((level_storage *)level)->provenance;
}

bool cc_level_is_unresolved(const cc_level *level) {
    return ((const level_storage *)level)->provenance.is_unresolved;
}

void cc_level_add_note(cc_level *level, const char *format, ...) {
    level_storage *storage = (level_storage *)level;
    storage->notes = g_renew(char *, storage->notes, storage->note_count + 2);
    va_list args;
    va_start(args, format);
    storage->notes[storage->note_count++] = g_strdup_vprintf(format, args);
    va_end(args);
    storage->notes[storage->note_count] = nullptr;
}

const char *const *cc_level_get_notes(const cc_level *level) {
    static const char *const none[] = {nullptr};
    const level_storage *storage = (const level_storage *)level;
    return storage->notes ? (const char *const *)storage->notes : none;
}

uint16_t *cc_level_add_layer(cc_level *level, const char *name, bool collidable) {
    level->layers = g_renew(cc_layer, level->layers, (size_t)level->layer_count + 1);
    cc_layer *layer = &level->layers[level->layer_count++];
    *layer = (cc_layer){g_strdup(name), collidable, g_new0(uint16_t, get_cell_count(level))};
    return layer->cells;
}

int32_t cc_level_find_glyph(const cc_level *level, uint32_t glyph) {
    return GPOINTER_TO_INT(
               g_hash_table_lookup(((const level_storage *)level)->by_glyph, GUINT_TO_POINTER(glyph))) -
           1;
}

static void index_pixels(level_storage *storage, int32_t id) {
    g_autoptr(GBytes) key =
        g_bytes_new_static(storage->level.tiles[id].pixels, get_tile_area(&storage->level));
    if (!g_hash_table_contains(storage->by_pixels, key))
        g_hash_table_insert(storage->by_pixels, g_steal_pointer(&key), GINT_TO_POINTER(id + 1));
}

int32_t cc_level_define_tile(cc_level *level, uint32_t glyph, const uint8_t *pixels) {
    level_storage *storage = (level_storage *)level;
    cc_tile tile = {.glyph = glyph, .full = CC_ALL_KINDS};
    int32_t id = cc_level_find_glyph(level, glyph);
    if (id < 0 && level->tile_count == cc_level_get_max_tiles(level))
        return -1;
    tile.pixels = g_memdup2(pixels, get_tile_area(level));
    for (size_t i = 0; i < get_tile_area(level); i++) {
        tile.kinds |= pixels[i];
        tile.full &= pixels[i];
    }
    if (id >= 0) {
        g_clear_pointer(&storage->by_pixels, g_hash_table_unref);
        g_free((void *)level->tiles[id].pixels);
    } else {
        id = level->tile_count++;
        level->tiles = g_renew(cc_tile, level->tiles, (size_t)level->tile_count);
        g_hash_table_insert(storage->by_glyph, GUINT_TO_POINTER(glyph), GINT_TO_POINTER(id + 1));
    }
    level->tiles[id] = tile;
    if (storage->by_pixels)
        index_pixels(storage, id);
    return id;
}

int32_t cc_level_intern_tile(cc_level *level, const uint8_t *pixels) {
    level_storage *storage = (level_storage *)level;
    if (!storage->by_pixels) {
        storage->by_pixels =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, nullptr);
        for (int32_t id = 0; id < level->tile_count; id++)
            index_pixels(storage, id);
    }
    g_autoptr(GBytes) key = g_bytes_new_static(pixels, get_tile_area(level));
    const int32_t id = GPOINTER_TO_INT(g_hash_table_lookup(storage->by_pixels, key)) - 1;
    if (id >= 0)
        return id;
    while (cc_level_find_glyph(level, storage->next_glyph) >= 0)
        storage->next_glyph++;
    return cc_level_define_tile(level, storage->next_glyph, pixels);
}

int32_t cc_level_overlay_tiles(cc_level *level, uint16_t below, uint16_t above, GHashTable *overlay_cache) {
    void *pair = GUINT_TO_POINTER((uint32_t)below << 16 | above);
    int32_t id = GPOINTER_TO_INT(g_hash_table_lookup(overlay_cache, pair)) - 1;
    if (id >= 0)
        return id;
    g_autofree uint8_t *pixels = g_memdup2(level->tiles[below].pixels, get_tile_area(level));
    for (size_t i = 0; i < get_tile_area(level); i++) {
        pixels[i] |= level->tiles[above].pixels[i];
        if (pixels[i] & CC_WALL)
            pixels[i] &= (uint8_t)~(CC_GROUND | CC_ONE_WAY);
    }
    id = cc_level_intern_tile(level, pixels);
    g_hash_table_insert(overlay_cache, pair, GINT_TO_POINTER(id + 1));
    return id;
}

bool cc_level_merge_layers(cc_level *level, GError **error) {
    level_storage *storage = (level_storage *)level;
    g_clear_pointer(&storage->merged, g_free);
    if (level->layer_count == 1 && level->layers[0].collidable) {
        level->cells = level->layers[0].cells;
        return true;
    }
    uint16_t *cells = level->cells = storage->merged = g_new0(uint16_t, get_cell_count(level));
    g_autoptr(GHashTable) overlay_cache = g_hash_table_new(nullptr, nullptr);
    for (int32_t index = 0; index < level->layer_count; index++) {
        const cc_layer *layer = &level->layers[index];
        for (size_t i = 0; layer->collidable && i < get_cell_count(level); i++) {
            const uint16_t tile = layer->cells[i];
            if (!tile || tile == cells[i])
                continue;
            const int32_t id = cells[i] ? cc_level_overlay_tiles(level, cells[i], tile, overlay_cache) : tile;
            if (id < 0)
                return cc_fail(error, "%s: the layers make over %d distinct tiles", level->name,
                               cc_level_get_max_tiles(level));
            cells[i] = (uint16_t)id;
        }
    }
    return true;
}

cc_level *cc_level_crop(const cc_level *level, int32_t col, int32_t row, int32_t cols, int32_t rows) {
    cc_level *cropped = allocate_level(level->name, cols, rows, level->tile_w, level->tile_h);
    cropped->has_start = level->has_start;
    cropped->start_x = level->start_x - col * level->tile_w;
    cropped->start_y = level->start_y - row * level->tile_h;
    memcpy(cropped->edges, level->edges, sizeof cropped->edges);
    for (int32_t id = 0; id < level->tile_count; id++)
        cc_level_define_tile(cropped, level->tiles[id].glyph, level->tiles[id].pixels);
    for (int32_t index = 0; index < level->layer_count; index++) {
        const cc_layer *layer = &level->layers[index];
        uint16_t *cells = cc_level_add_layer(cropped, layer->name, layer->collidable);
        for (int32_t y = MAX(0, -row); y < MIN(rows, level->rows - row); y++)
            for (int32_t x = MAX(0, -col); x < MIN(cols, level->cols - col); x++)
                cells[y * cols + x] = layer->cells[(y + row) * level->cols + x + col];
    }
    const bool merged = cc_level_merge_layers(cropped, nullptr);
    g_assert(merged); // `level` already has every overlay tile
    return cropped;
}

cc_level *cc_level_copy(const cc_level *level) {
    return cc_level_crop(level, 0, 0, level->cols, level->rows);
}
