// The format-independent contents of an editor's file: levels, with layers of stored values or of objects,
// and their collision properties. sim/import/import_plan determines which of these are geometry.
#pragma once

#include "sim/import/formats/collision_properties.h"
#include "sim/import/formats/contour.h"
#include "sim/level/level.h"

constexpr int32_t CC_MAX_NESTING = 64;
constexpr int32_t CC_MAX_COORDINATE = 1 << 24; // pixels

/// The flip flags in the high bits of a stored value, as Tiled defines them. The diagonal flip applies first.
constexpr uint32_t CC_FLIP_X = 0x80000000;
constexpr uint32_t CC_FLIP_Y = 0x40000000;
constexpr uint32_t CC_FLIP_DIAGONAL = 0x20000000;
constexpr uint32_t CC_ID_MASK = 0x0FFFFFFF;

typedef enum cc_level_format : uint8_t {
    CC_FORMAT_TEXT_MAP,
    CC_FORMAT_TILED,
    CC_FORMAT_LDTK,
    CC_FORMAT_OGMO,
    CC_FORMAT_CHARPAD,
    CC_FORMAT_CSV,
    CC_FORMAT_RAW,
    CC_FORMAT_PNG,
    CC_FORMAT_JSON_GRID,
    CC_FORMAT_COUNT
} cc_level_format;

/// Each format's name in messages and in `level --json`, such as "Tiled map".
extern const char *const cc_level_format_names[CC_FORMAT_COUNT];

/// The definition of one stored value: a tile, or an IntGrid value.
typedef struct cc_source_tile {
    const char *name;  // its class or identifier, or ""
    const char **tags; // further names: an IntGrid value's group, or a tile's enum tags
    uint32_t tag_count;
    cc_collision_properties properties;
    double w, h;          // image size
    cc_contour *contours; // collision shapes, relative to the image's top left corner
    uint32_t contour_count;
} cc_source_tile;

typedef struct cc_tileset {
    const char *name;
    uint32_t first_id; // the stored value of its tile 0
    double tile_w, tile_h;
    cc_point offset;
    cc_point anchor;                    // a tile object's position within its box, from 0 to 1
    bool fits_cell;                     // tile layers scale each image to the cell
    bool preserves_aspect;              // a scaled image keeps its aspect ratio, centred in its box
    GHashTable *tiles;                  // local id -> cc_source_tile
    const cc_source_tile *default_tile; // for ids that are not in `tiles`; or nullptr
} cc_tileset;

typedef struct cc_source_object {
    const char *name, *type;
    cc_collision_properties properties;
    cc_contour contour;         // a single point if the object has no extent
    const cc_source_tile *tile; // the definition of a tile object's tile, or nullptr
    cc_affine placement;        // from the coordinates of `contour` and of the tile's image to the layer's
    uint32_t flips;             // CC_FLIP_* of an object in a layer with `holds_tiles`
} cc_source_object;

/// A stored value and the number of cells that have it.
typedef struct cc_value_count {
    uint32_t value, count;
} cc_value_count;

typedef enum cc_layer_type : uint8_t {
    CC_LAYER_OBJECTS,
    CC_LAYER_CELLS,
    CC_LAYER_IMAGE, // its contents cannot be read; it is listed only if it is marked as collision
} cc_layer_type;

typedef struct cc_source_layer {
    const char *name;
    const char *group; // the enclosing groups joined by '/', or ""
    cc_layer_type type;
    cc_collision_properties properties;
    cc_name_hint name_hint; // from its name, its class or its group
    bool is_hidden, has_parallax;
    bool holds_tiles; // its contents are images from a tileset, not collision values or entities
    cc_point offset;
    int32_t cell_w, cell_h;

    int32_t col, row, cols, rows; // the bounds of `cells`
    uint32_t *cells;              // indices into `values`
    cc_value_count *values;
    uint32_t value_count;
    bool is_signed;              // values are int32_t and -1 is empty; otherwise 0 is empty
    bool has_flip_flags;         // values may carry CC_FLIP_*
    const cc_tileset *own_tiles; // definitions that are local to this layer, or nullptr

    cc_source_object *objects;
    uint32_t object_count;
} cc_source_layer;

typedef struct cc_source_level {
    struct cc_source_file *file;
    const char *name; // nullptr if the file holds one unnamed level
    int32_t col, row, cols, rows;
    int32_t cell_w, cell_h; // 1 if each layer has a grid of its own
    bool has_layer_grids;
    bool is_infinite; // the bounds grow to include all geometry
    cc_point scale;   // the factor applied by cc_source_set_cell_size
    GPtrArray *layers;
} cc_source_level;

typedef struct cc_source_file {
    const char *path;
    const char *project_path; // the editor's project file that supplied definitions, or nullptr
    cc_level_format format;
    GPtrArray *levels;
    GPtrArray *tilesets; // sorted by `first_id`
    int64_t cell_count;
    GPtrArray *allocations, *arrays, *tables; // owned memory
    GStringChunk *strings;
} cc_source_file;

[[nodiscard]] cc_source_file *cc_source_file_new(const char *path);
void cc_source_file_free(cc_source_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_source_file, cc_source_file_free)

/// Transfers ownership of `allocation` to `file`, and returns it.
void *cc_source_adopt(cc_source_file *file, void *allocation);

/// Allocates `count` zeroed elements that `file` owns.
#define cc_source_allocate(file, type, count) ((type *)cc_source_adopt(file, g_new0(type, count)))

/// Returns a copy of `text` that `file` owns: valid UTF-8 without control characters, truncated to
/// CC_MAX_NAME_BYTES. Returns "" for nullptr.
const char *cc_source_intern_text(cc_source_file *file, const char *text);

cc_source_level *cc_source_add_level(cc_source_file *file, const char *name);
cc_tileset *cc_source_new_tileset(cc_source_file *file, const char *name);

/// Appends an empty object layer. Fails if the level already has CC_MAX_LAYERS.
cc_source_layer *cc_source_add_layer(cc_source_level *source, const char *name, GError **error);

/// Counts a grid of `cols` by `rows` against the cell limits of `file`. Call before allocating the grid.
[[nodiscard]] bool cc_source_reserve_cells(cc_source_file *file, int64_t cols, int64_t rows, GError **error);

/// Makes `layer` a cell layer with the row-major `values`, and takes ownership of them.
void cc_source_set_cells(cc_source_file *file, cc_source_layer *layer, uint32_t *values, int32_t cols,
                         int32_t rows);

/// Appends a level with a single layer of 8 by 8 pixel cells, and takes ownership of `values`.
cc_source_layer *cc_source_add_grid(cc_source_file *file, const char *level_name, uint32_t *values,
                                    int32_t cols, int32_t rows);

/// Scales `source`, which must not have `has_layer_grids`, and all its contents to a new cell size.
void cc_source_set_cell_size(cc_source_level *source, int32_t cell_w, int32_t cell_h);

/// Returns the flip flags of a stored value.
uint32_t cc_source_get_flips(const cc_source_layer *layer, uint32_t value);

/// Returns the stored `value` as the id that a legend uses: signed, and without flip flags.
int64_t cc_source_get_id(const cc_source_layer *layer, uint32_t value);

/// Returns true if `value` is the layer's marker for an empty cell.
bool cc_source_is_empty(const cc_source_layer *layer, uint32_t value);

/// Returns the tileset of a stored value, or nullptr. `layer` may be nullptr.
const cc_tileset *cc_source_find_tileset(const cc_source_file *file, const cc_source_layer *layer,
                                         uint32_t value);

/// Returns the definition of a stored value in `tileset`, or nullptr. `tileset` may be nullptr.
const cc_source_tile *cc_tileset_find_tile(const cc_tileset *tileset, uint32_t value);

/// Returns the transform from an image of `image_size` to the box of `box_size` at (0, 0) in which Tiled
/// draws it, with the tileset's fill mode and offset and the flip flags of `value`.
cc_affine cc_tileset_position_image(const cc_tileset *tileset, uint32_t value, cc_point image_size,
                                    cc_point box_size);

static inline const cc_source_tile *cc_source_find_tile(const cc_source_file *file,
                                                        const cc_source_layer *layer, uint32_t value) {
    return cc_tileset_find_tile(cc_source_find_tileset(file, layer, value), value);
}

static inline const cc_source_layer *cc_source_get_layer(const cc_source_level *source, uint32_t index) {
    return source->layers->pdata[index];
}

/// Returns true if the format has named layers.
static inline bool cc_format_has_layers(cc_level_format format) {
    return format == CC_FORMAT_TILED || format == CC_FORMAT_LDTK || format == CC_FORMAT_OGMO;
}

/// Returns the transform from an object's coordinates to the map's, including its layer's offset.
static inline cc_affine cc_object_get_placement(const cc_source_layer *layer,
                                                const cc_source_object *object) {
    return cc_affine_compose(object->placement, cc_affine_translate(layer->offset.x, layer->offset.y));
}

/// Returns the map position of the top left corner of the first cell of `layer`.
static inline cc_point cc_layer_get_origin(const cc_source_layer *layer) {
    return (cc_point){layer->offset.x + (double)layer->col * layer->cell_w,
                      layer->offset.y + (double)layer->row * layer->cell_h};
}
