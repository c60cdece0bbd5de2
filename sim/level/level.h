// Creates and edits levels. cc_level itself is defined in clipcheck.h.
#pragma once

#include "clipcheck.h"
#include "sim/support/text.h"

enum {
    CC_MAX_LEVEL_SIDE = 16384, // maximum width or height of a level, in cells
    CC_MAX_LEVEL_CELLS = 1 << 24,
    CC_MAX_FILE_CELLS = 1 << 26, // maximum cell count over all layers of all levels in a file
    CC_MAX_TILE_SIDE = 256,      // maximum width or height of a tile, in pixels
    CC_MAX_TILES = 16384,
    CC_MAX_TILE_PIXELS = 1 << 26, // maximum pixel count over a level's distinct tiles
    CC_MAX_LAYERS = 256,
    CC_SOLID = CC_GROUND | CC_WALL,
    CC_ALL_KINDS = 63,
};

/// The names of pixel kinds (by bit number), cc_side values and cc_edge values. Each list ends in nullptr.
extern const char *const cc_kind_names[];
extern const char *const cc_side_names[];
extern const char *const cc_edge_names[];

/// The glyphs that every level defines, in order of tile id.
#define CC_STANDARD_GLYPHS ".#W=/\\abcdH^G"

/// Checks `cols`, `rows`, `tile_w` and `tile_h` against the CC_MAX_* limits.
[[nodiscard]] bool cc_level_check_size(int64_t cols, int64_t rows, int64_t tile_w, int64_t tile_h,
                                       GError **error);
/// Checks `cells`, the total number of cells in a file's layers, against CC_MAX_FILE_CELLS.
[[nodiscard]] bool cc_check_file_cell_count(int64_t cells, GError **error);

/// Returns a level with the standard tiles, no layers and no start.
cc_level *cc_level_new(const char *name, int32_t cols, int32_t rows, int32_t tile_w, int32_t tile_h);
cc_level *cc_level_copy(const cc_level *level);
void cc_level_free(cc_level *level);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_level, cc_level_free)

/// Information from the editor's file that a level was imported from. cc_level_copy does not copy it.
typedef struct cc_provenance {
    bool start_is_adjustable;   // the start is a marker object or missing, so it may be moved to fit the body
    int32_t marker_w, marker_h; // size of the marker; the start is the middle of its bottom edge
    bool is_unresolved; // the file does not specify what is solid, so the level is a placeholder that must
                        // not be checked
} cc_provenance;

cc_provenance *cc_level_get_provenance(cc_level *level);
bool cc_level_is_unresolved(const cc_level *level);

/// Appends a note, shown to the user, on how the level was imported.
void cc_level_add_note(cc_level *level, const char *format, ...) G_GNUC_PRINTF(2, 3);
/// Returns the notes as a nullptr-terminated list.
const char *const *cc_level_get_notes(const cc_level *level);

/// Appends a layer filled with air and returns its cells.
uint16_t *cc_level_add_layer(cc_level *level, const char *name, bool collidable);

/// Recomputes `level->cells` from the collidable layers; call it after editing them. A cell that is filled in
/// several layers is assigned a tile with the union of their pixels. Fails if that exceeds the tile limit.
bool cc_level_merge_layers(cc_level *level, GError **error);

/// Returns the id of the tile with the union of the pixels of `below` and `above`, or -1 if the tile limit is
/// exceeded. `overlay_cache` is a direct hash table that memoizes the results.
int32_t cc_level_overlay_tiles(cc_level *level, uint16_t below, uint16_t above, GHashTable *overlay_cache);

/// Returns a copy of a rectangle of cells, with the start translated to match. Cells outside `level` are air.
cc_level *cc_level_crop(const cc_level *level, int32_t col, int32_t row, int32_t cols, int32_t rows);

/// Returns the id of the tile for `glyph`, or -1.
int32_t cc_level_find_glyph(const cc_level *level, uint32_t glyph);

/// Returns the id of the first tile that matches `pixels`, adding one with a non-ASCII glyph if there is
/// none. Returns -1 if the tile limit is exceeded.
int32_t cc_level_intern_tile(cc_level *level, const uint8_t *pixels);

/// Defines or redefines the tile for `glyph`. Returns its id, or -1 if the tile limit is exceeded.
int32_t cc_level_define_tile(cc_level *level, uint32_t glyph, const uint8_t *pixels);

/// Adds `kinds` to the elements of `pixels` that `glyph` covers. Returns false if `glyph` is not a standard
/// glyph.
bool cc_paint_glyph(uint8_t *pixels, int32_t tile_w, int32_t tile_h, uint32_t glyph, uint8_t kinds);

static inline int32_t cc_level_get_width_px(const cc_level *level) {
    return level->cols * level->tile_w;
}

static inline int32_t cc_level_get_height_px(const cc_level *level) {
    return level->rows * level->tile_h;
}

/// Returns the limit on distinct tiles for the level's cell size.
static inline int32_t cc_level_get_max_tiles(const cc_level *level) {
    return MIN(CC_MAX_TILES, CC_MAX_TILE_PIXELS / (level->tile_w * level->tile_h));
}
