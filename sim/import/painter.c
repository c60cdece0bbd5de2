// Rasterizes cells and objects into a level's layers.
//
// Shapes are drawn into small pixel buffers, which are split into cell-sized tiles. Each distinct value of a
// layer is drawn once, as a stamp of the cells that it covers, and the stamp is applied at every cell with
// that value.
#include "sim/import/painter.h"

#include "sim/import/raster.h"
#include "sim/import/resolve_layer.h"
#include "sim/import/shapes.h"
#include "sim/level/text_map.h"

#include <stdckdint.h>
#include <string.h>

// The limit on the work of rasterizing a level, in pixels. A pixel counts each time it is drawn.
constexpr int32_t MAX_WORK_BITS = 31;
constexpr int32_t EDGE_COST_PX = 16;
constexpr int32_t CELL_COST_PX = 8;
constexpr int64_t MAX_STAMP_PX = 1 << 26;

typedef struct level_painter {
    const cc_import_plan *plan;
    cc_level *draft;          // holds the intermediate tiles, whose pixels may be CC_BLOCKS
    int32_t named_tile_count; // the first tiles of `draft`, which are the level's own
    GHashTable *overlay_cache;
    cc_point origin;
    uint16_t *cells; // of the current layer
    double work_px;
    bool is_dry_run; // objects are counted in `work_px` but not drawn
    bool has_too_many_tiles;
    GError **error;
} level_painter;

// A rectangle of cells, with a tile for each.
typedef struct cell_stamp {
    int32_t col, row, cols, rows;
    uint16_t *tiles;
} cell_stamp;

static level_painter create_painter(const cc_level *level, int32_t named_tile_count,
                                    const cc_import_plan *plan, cc_point origin, GError **error) {
    cc_level *draft = cc_level_new(level->name, level->cols, level->rows, level->tile_w, level->tile_h);
    for (int32_t id = 0; id < named_tile_count; id++)
        cc_level_define_tile(draft, level->tiles[id].glyph, level->tiles[id].pixels);
    return (level_painter){plan,
                           draft,
                           named_tile_count,
                           g_hash_table_new(nullptr, nullptr),
                           origin,
                           g_new0(uint16_t, (size_t)level->cols *(size_t)level->rows),
                           .error = error};
}

static void clear_painter(level_painter *painter) {
    cc_level_free(painter->draft);
    g_hash_table_unref(painter->overlay_cache);
    g_free(painter->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(level_painter, clear_painter)

static bool charge_work(level_painter *painter, double work_px) {
    painter->work_px += work_px;
    return painter->work_px <= (double)(INT64_C(1) << MAX_WORK_BITS) ||
           cc_fail(painter->error, "the shapes are over the limit of 2^%d pixels in all", MAX_WORK_BITS);
}

static uint16_t check_tile_id(level_painter *painter, int32_t id) {
    painter->has_too_many_tiles |= id < 0;
    return (uint16_t)MAX(id, 0);
}

static void paint_cell(level_painter *painter, int32_t col, int32_t row, uint16_t tile) {
    cc_level *draft = painter->draft;
    if (!tile || (uint32_t)col >= (uint32_t)draft->cols || (uint32_t)row >= (uint32_t)draft->rows)
        return;
    uint16_t *cell = &painter->cells[row * draft->cols + col];
    *cell = !*cell || *cell == tile
                ? tile
                : check_tile_id(painter, cc_level_overlay_tiles(draft, *cell, tile, painter->overlay_cache));
}

static void apply_stamp(level_painter *painter, const cell_stamp *stamp, int32_t col, int32_t row) {
    for (int32_t y = 0; y < stamp->rows; y++)
        for (int32_t x = 0; x < stamp->cols; x++)
            paint_cell(painter, col + stamp->col + x, row + stamp->row + y,
                       stamp->tiles[y * stamp->cols + x]);
}

static cc_pixel_buffer allocate_stamp_buffer(const level_painter *painter, const cell_stamp *stamp) {
    const int32_t w = stamp->cols * painter->draft->tile_w;
    const int32_t h = stamp->rows * painter->draft->tile_h;
    return (cc_pixel_buffer){stamp->col * painter->draft->tile_w, stamp->row * painter->draft->tile_h, w, h,
                             g_malloc0_n((size_t)w, (size_t)h)};
}

// Sets the tiles of `stamp` from `buffer`, and frees the buffer's pixels.
static void split_into_tiles(level_painter *painter, cc_pixel_buffer *buffer, cell_stamp *stamp) {
    const size_t tile_w = (size_t)painter->draft->tile_w;
    const size_t tile_h = (size_t)painter->draft->tile_h;
    g_autofree uint8_t *pixels = g_malloc(tile_w * tile_h);
    stamp->tiles = g_new(uint16_t, (size_t)stamp->cols *(size_t)stamp->rows);
    uint16_t previous_id = 0;
    for (int32_t i = 0; i < stamp->cols * stamp->rows; i++) {
        const uint8_t *corner = buffer->pixels + (size_t)(i / stamp->cols) * tile_h * (size_t)buffer->w +
                                (size_t)(i % stamp->cols) * tile_w;
        for (size_t y = 0; y < tile_h; y++)
            memcpy(pixels + y * tile_w, corner + y * (size_t)buffer->w, tile_w);
        if (memcmp(pixels, painter->draft->tiles[previous_id].pixels, tile_w * tile_h) != 0)
            previous_id = check_tile_id(painter, cc_level_intern_tile(painter->draft, pixels));
        stamp->tiles[i] = previous_id;
    }
    g_free(buffer->pixels);
}

static void draw_shapes(level_painter *painter, const cc_shape_group *shapes, cell_stamp *stamp) {
    cc_pixel_buffer buffer = allocate_stamp_buffer(painter, stamp);
    const cc_point limit = shapes->tile ? cc_measure_tile_image(shapes->tile, shapes->placement).max
                                        : (cc_point){INFINITY, INFINITY};
    for (const cc_contour *contour = shapes->contours; contour < shapes->contours + shapes->count;
         contour++) {
        const cc_collision_properties *properties = &contour->properties;
        const uint8_t kinds =
            shapes->kinds == CC_BLOCKS && properties->kind ? properties->kind : shapes->kinds;
        if (properties->flag != CC_COLLISION_OFF || !(kinds & (CC_BLOCKS | CC_SOLID | CC_ONE_WAY)))
            cc_rasterize_contour(&buffer, contour, shapes->placement, limit, kinds);
    }
    split_into_tiles(painter, &buffer, stamp);
}

static int32_t get_cell_index(double position_px, int32_t cell_px, int32_t min, int32_t max) {
    return (int32_t)fmin(fmax(floor(position_px / cell_px), min), max);
}

// Sets `stamp` to the cells that `shapes` may cover, and adds the cost of drawing them to `work_px`. The
// range is clamped to the level or, if `is_relative`, to the cell offsets that can lie inside the level.
static bool compute_bounds(level_painter *painter, const cc_shape_group *shapes, bool is_relative,
                           cell_stamp *stamp) {
    const cc_level *draft = painter->draft;
    const cc_extent extent = cc_measure_contours(shapes->contours, shapes->count, shapes->placement);
    double edge_count = 0;
    for (uint32_t i = 0; i < shapes->count; i++)
        edge_count += shapes->contours[i].count;
    const int32_t max_cols = is_relative ? 2 * draft->cols : draft->cols;
    const int32_t max_rows = is_relative ? 2 * draft->rows : draft->rows;
    stamp->col = get_cell_index(extent.min.x, draft->tile_w, is_relative ? -max_cols : 0, max_cols);
    stamp->row = get_cell_index(extent.min.y, draft->tile_h, is_relative ? -max_rows : 0, max_rows);
    stamp->cols =
        get_cell_index(extent.max.x + 0.5, draft->tile_w, stamp->col - 1, max_cols - 1) + 1 - stamp->col;
    stamp->rows =
        get_cell_index(extent.max.y + 0.5, draft->tile_h, stamp->row - 1, max_rows - 1) + 1 - stamp->row;
    const double height_px = (double)stamp->rows * draft->tile_h;
    return charge_work(painter, height_px * stamp->cols * draft->tile_w * shapes->count +
                                    (height_px + 1) * edge_count * EDGE_COST_PX);
}

// Finds the tile of a legend line whose value is a glyph, or a list of kinds and shapes.
static bool find_legend_tile(level_painter *painter, const cc_ini_entry *entry, uint16_t *tile) {
    int32_t id = -1;
    if (g_utf8_strlen(entry->value, -1) == 1) {
        id = cc_level_find_glyph(painter->draft, g_utf8_get_char(entry->value));
        if (id < 0 || id >= painter->named_tile_count)
            return cc_ini_fail(
                entry, painter->error,
                "unknown glyph '%s'; use one of %s, or one that the rule or a 'glyph =' line defines",
                entry->value, CC_STANDARD_GLYPHS);
    } else {
        g_auto(GStrv) tokens = cc_split_tokens(entry->value, "");
        if (cc_token_equals(tokens[0], "solid"))
            cc_replace_string(&tokens[0], g_strdup("ground"));
        g_autofree uint8_t *pixels =
            cc_text_map_paint_tile(painter->draft, tokens, entry->file, entry->line, painter->error);
        if (!pixels)
            return false;
        id = cc_level_intern_tile(painter->draft, pixels);
    }
    *tile = check_tile_id(painter, id);
    return true;
}

// Draws the tile `id`, scaled to the cell size of `layer` and flipped by `flips`, with its top left corner at
// `corner`.
static void draw_legend_tile(level_painter *painter, const cc_source_layer *layer, uint16_t id,
                             uint32_t flips, cc_point corner, cell_stamp *stamp) {
    const cc_level *draft = painter->draft;
    const int32_t left = (int32_t)floor(corner.x + 0.5);
    const int32_t top = (int32_t)floor(corner.y + 0.5);
    g_assert(layer->cell_w % draft->tile_w == 0 && layer->cell_h % draft->tile_h == 0);
    stamp->col = (int32_t)floor((double)left / draft->tile_w);
    stamp->row = (int32_t)floor((double)top / draft->tile_h);
    stamp->cols = layer->cell_w / draft->tile_w + (left % draft->tile_w != 0);
    stamp->rows = layer->cell_h / draft->tile_h + (top % draft->tile_h != 0);
    cc_pixel_buffer buffer = allocate_stamp_buffer(painter, stamp);
    const cc_tile *tile = &draft->tiles[id];
    flips = tile->kinds & CC_ONE_WAY ? flips & CC_FLIP_X : flips; // a one-way surface stays on top
    for (int32_t y = 0; y < layer->cell_h; y++) {
        for (int32_t x = 0; x < layer->cell_w; x++) {
            const double u = ((flips & CC_FLIP_X ? layer->cell_w - 1 - x : x) + 0.5) / layer->cell_w;
            const double v = ((flips & CC_FLIP_Y ? layer->cell_h - 1 - y : y) + 0.5) / layer->cell_h;
            const cc_point sample = flips & CC_FLIP_DIAGONAL ? (cc_point){v, u} : (cc_point){u, v};
            uint8_t *pixel = &buffer.pixels[(top - buffer.top + y) * buffer.w + left - buffer.left + x];
            *pixel = tile->pixels[(int32_t)(sample.y * draft->tile_h) * draft->tile_w +
                                  (int32_t)(sample.x * draft->tile_w)];
            if (y * draft->tile_h % layer->cell_h) // a one-way surface stays one pixel thick
                *pixel &= (uint8_t)~CC_ONE_WAY;
        }
    }
    const bool is_unchanged = stamp->cols == 1 && stamp->rows == 1 &&
                              memcmp(buffer.pixels, tile->pixels, (size_t)buffer.w * buffer.h) == 0;
    const bool is_uniform = tile->kinds == tile->full;
    split_into_tiles(painter, &buffer, stamp);
    // A rule's glyph may have the same pixels as another tile, and must keep its own id.
    for (int32_t i = 0; i < stamp->cols * stamp->rows; i++)
        if (is_unchanged ||
            (is_uniform && stamp->tiles[i] == cc_level_intern_tile(painter->draft, draft->tiles[id].pixels)))
            stamp->tiles[i] = id;
}

static bool make_legend_stamp(level_painter *painter, const cc_source_layer *layer, const cc_ini_entry *entry,
                              uint32_t flips, cc_point corner, cell_stamp *stamp) {
    uint16_t id = 0;
    if (!find_legend_tile(painter, entry, &id) ||
        !charge_work(painter, (double)layer->cell_w * layer->cell_h * EDGE_COST_PX))
        return false;
    draw_legend_tile(painter, layer, id, flips, corner, stamp);
    return true;
}

// Makes the stamp of `value` for a cell whose top left corner is at `corner`, within one cell of (0, 0).
static bool make_stamp(level_painter *painter, const cc_source_layer *layer, uint32_t value,
                       cc_tile_mapping mapping, cc_point corner, cell_stamp *stamp) {
    if (mapping.shape_entry)
        return make_legend_stamp(painter, layer, mapping.shape_entry, cc_source_get_flips(layer, value),
                                 corner, stamp);
    cc_shape_group shapes = cc_get_cell_shapes(painter->plan->source, layer, value, mapping);
    shapes.placement = cc_affine_compose(shapes.placement, cc_affine_translate(corner.x, corner.y));
    if (!compute_bounds(painter, &shapes, true, stamp))
        return false;
    int64_t area_px = 0;
    if (ckd_mul(&area_px, (int64_t)stamp->cols * painter->draft->tile_w,
                (int64_t)stamp->rows * painter->draft->tile_h) ||
        area_px > MAX_STAMP_PX)
        return cc_fail(painter->error, "the shapes of tile %jd are over the limit of %jd pixels",
                       (intmax_t)cc_source_get_id(layer, value), (intmax_t)MAX_STAMP_PX);
    if (area_px)
        draw_shapes(painter, &shapes, stamp);
    return true;
}

// Removes the trailing rows and columns of air from `stamp`. They result from a shape that exactly fits its
// cell.
static void trim_stamp(cell_stamp *stamp) {
    int32_t cols = 0;
    int32_t rows = 0;
    for (int32_t i = 0; i < stamp->cols * stamp->rows; i++) {
        cols = stamp->tiles[i] ? MAX(cols, i % stamp->cols + 1) : cols;
        rows = stamp->tiles[i] ? i / stamp->cols + 1 : rows;
    }
    for (int32_t i = 0; i < cols * rows; i++)
        stamp->tiles[i] = stamp->tiles[i / cols * stamp->cols + i % cols];
    stamp->cols = cols;
    stamp->rows = rows;
}

// Makes a stamp for each value of a layer. Values without shapes share one stamp per kind. `allocations`
// receives the stamps' tile arrays.
static bool make_stamps(level_painter *painter, uint32_t layer_index, cc_point corner, cell_stamp *stamps,
                        GPtrArray *allocations, uint32_t *painted_count) {
    const cc_source_layer *layer = cc_source_get_layer(painter->plan->source, layer_index);
    const cell_stamp *full_cell_stamps[2 * CC_BLOCKS] = {}; // by kinds
    for (uint32_t i = 0; i < layer->value_count; i++) {
        const uint32_t value = layer->values[i].value;
        const cc_tile_mapping mapping = cc_import_plan_map_value(painter->plan, layer_index, value).mapping;
        if (cc_tile_mapping_is_air(mapping))
            continue;
        const cc_source_tile *tile = cc_source_find_tile(painter->plan->source->file, layer, value);
        const bool is_full_cell = !mapping.shape_entry && !(tile && tile->contour_count);
        if (is_full_cell && full_cell_stamps[mapping.kinds]) {
            stamps[i] = *full_cell_stamps[mapping.kinds];
        } else {
            if (!make_stamp(painter, layer, value, mapping, corner, &stamps[i]))
                return false;
            g_ptr_array_add(allocations, stamps[i].tiles);
            trim_stamp(&stamps[i]);
        }
        if (is_full_cell)
            full_cell_stamps[mapping.kinds] = &stamps[i];
        *painted_count += layer->values[i].count;
        if (!charge_work(painter,
                         (double)layer->values[i].count * stamps[i].cols * stamps[i].rows * CELL_COST_PX))
            return false;
    }
    return true;
}

// Sets `col` and `row` to the level cell that contains the map position `position`. Returns the offset within
// that cell.
static cc_point locate_cell(const level_painter *painter, cc_point position, int32_t *col, int32_t *row) {
    const cc_level *draft = painter->draft;
    const cc_point local = {position.x - painter->origin.x, position.y - painter->origin.y};
    *col = get_cell_index(local.x, draft->tile_w, -CC_MAX_COORDINATE, CC_MAX_COORDINATE);
    *row = get_cell_index(local.y, draft->tile_h, -CC_MAX_COORDINATE, CC_MAX_COORDINATE);
    return (cc_point){local.x - floor(local.x / draft->tile_w) * draft->tile_w,
                      local.y - floor(local.y / draft->tile_h) * draft->tile_h};
}

// A Tiled layer without geometry becomes walls in a layer that is not collidable, so that a rule can read it.
static bool paint_cells(level_painter *painter, uint32_t layer_index, uint32_t *painted_count) {
    const cc_source_layer *layer = cc_source_get_layer(painter->plan->source, layer_index);
    g_autofree cell_stamp *stamps = g_new0(cell_stamp, layer->value_count);
    g_autoptr(GPtrArray) allocations = g_ptr_array_new_with_free_func(g_free);
    int32_t col = 0;
    int32_t row = 0;
    const cc_point corner = locate_cell(painter, cc_layer_get_origin(layer), &col, &row);
    if (!make_stamps(painter, layer_index, corner, stamps, allocations, painted_count))
        return false;
    uint16_t wall = (uint16_t)cc_level_find_glyph(painter->draft, 'W');
    const bool is_decoration = !*painted_count && painter->plan->source->file->format == CC_FORMAT_TILED;
    for (uint32_t i = 0; is_decoration && i < layer->value_count; i++)
        if (!cc_source_is_empty(layer, layer->values[i].value))
            stamps[i] = (cell_stamp){0, 0, 1, 1, &wall};
    const int32_t col_step = layer->cell_w / painter->draft->tile_w;
    const int32_t row_step = layer->cell_h / painter->draft->tile_h;
    const uint32_t *cell = layer->cells;
    for (int32_t y = 0; y < layer->rows; y++)
        for (int32_t x = 0; x < layer->cols; x++)
            apply_stamp(painter, &stamps[*cell++], col + x * col_step, row + y * row_step);
    return true;
}

// Draws one row of cells at a time, to bound the memory for a large shape.
static bool paint_shapes(level_painter *painter, const cc_shape_group *shapes) {
    cell_stamp bounds = {};
    if (!compute_bounds(painter, shapes, false, &bounds))
        return false;
    for (int32_t row = bounds.row; !painter->is_dry_run && bounds.cols && row < bounds.row + bounds.rows;
         row++) {
        cell_stamp band = {bounds.col, row, bounds.cols, 1, nullptr};
        draw_shapes(painter, shapes, &band);
        apply_stamp(painter, &band, 0, 0);
        g_free(band.tiles);
    }
    return true;
}

// A legend's glyph replaces an LDtk tile, with the tile's size and flips. For any other object, the glyph
// fills the cell at the object's centre.
static bool paint_legend_object(level_painter *painter, const cc_source_layer *layer,
                                const cc_source_object *object, const cc_ini_entry *entry) {
    const cc_extent extent = cc_measure_contours(&object->contour, 1, cc_object_get_placement(layer, object));
    const cc_point centre = {(extent.min.x + extent.max.x) / 2, (extent.min.y + extent.max.y) / 2};
    int32_t col = 0;
    int32_t row = 0;
    const cc_point corner = locate_cell(painter, layer->holds_tiles ? extent.min : centre, &col, &row);
    uint16_t tile = 0;
    cell_stamp stamp = {0, 0, 1, 1, &tile};
    if (!(layer->holds_tiles ? make_legend_stamp(painter, layer, entry, object->flips, corner, &stamp)
                             : find_legend_tile(painter, entry, &tile)))
        return false;
    if (!painter->is_dry_run)
        apply_stamp(painter, &stamp, col, row);
    if (layer->holds_tiles)
        g_free(stamp.tiles);
    return true;
}

static bool paint_objects(level_painter *painter, uint32_t layer_index, uint32_t *painted_count) {
    const cc_source_layer *layer = cc_source_get_layer(painter->plan->source, layer_index);
    for (uint32_t i = 0; i < layer->object_count; i++) {
        const cc_source_object *object = &layer->objects[i];
        const cc_tile_mapping mapping = cc_import_plan_map_object(painter->plan, layer_index, object).mapping;
        if (cc_tile_mapping_is_air(mapping) || (!mapping.shape_entry && object->contour.count < 2))
            continue;
        cc_shape_group shapes = cc_get_object_shapes(layer, object, mapping);
        shapes.placement =
            cc_affine_compose(shapes.placement, cc_affine_translate(-painter->origin.x, -painter->origin.y));
        if (!(mapping.shape_entry ? paint_legend_object(painter, layer, object, mapping.shape_entry)
                                  : paint_shapes(painter, &shapes)))
            return false;
        ++*painted_count;
    }
    return true;
}

// Replaces `painter->cells` with the contents of one layer.
static bool paint_layer(level_painter *painter, uint32_t layer_index, uint32_t *painted_count) {
    const cc_source_layer *layer = cc_source_get_layer(painter->plan->source, layer_index);
    *painted_count = 0;
    memset(painter->cells, 0,
           (size_t)painter->draft->cols * (size_t)painter->draft->rows * sizeof *painter->cells);
    return (layer->type == CC_LAYER_CELLS ? paint_cells : paint_objects)(painter, layer_index, painted_count);
}

static bool fail_too_many_tiles(const level_painter *painter) {
    return cc_fail(painter->error, "the shapes are over the limit of %d distinct tiles",
                   cc_level_get_max_tiles(painter->draft));
}

// Checks the limits that follow from the stated sizes of objects and layers, before anything is drawn.
static bool check_limits(level_painter dry_run) {
    dry_run.is_dry_run = true;
    int64_t cell_count = 0;
    for (uint32_t i = 0; i < dry_run.plan->source->layers->len; i++) {
        const cc_source_layer *layer = cc_source_get_layer(dry_run.plan->source, i);
        uint32_t painted_count = 0;
        if (!paint_objects(&dry_run, i, &painted_count))
            return false;
        cell_count += painted_count ? (int64_t)dry_run.draft->cols * dry_run.draft->rows
                                    : (int64_t)layer->cols * layer->rows;
    }
    return cc_check_file_cell_count(cell_count, dry_run.error);
}

bool cc_paint_level(cc_level *level, const cc_import_plan *plan, cc_point origin, uint8_t full_kind,
                    uint32_t painted_counts[CC_MAX_LAYERS], GError **error) {
    g_auto(level_painter) painter = create_painter(level, level->tile_count, plan, origin, error);
    if (!check_limits(painter))
        return false;
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        const cc_source_layer *layer = cc_source_get_layer(plan->source, i);
        if (!paint_layer(&painter, i, &painted_counts[i]))
            return false;
        if (!painted_counts[i] && layer->type != CC_LAYER_CELLS)
            continue;
        const cc_draft_layer draft_layer = {painter.draft, painter.named_tile_count, painter.cells,
                                            layer->name, painted_counts[i] > 0};
        if (painter.has_too_many_tiles || !cc_resolve_layer(level, &draft_layer, full_kind))
            return fail_too_many_tiles(&painter);
        if (!cc_check_file_cell_count((int64_t)level->layer_count * level->cols * level->rows, error))
            return false;
    }
    return true;
}

// Returns true if every pixel of `added` is solid in `existing`, or already has the same kinds there.
static bool is_tile_covered(const cc_level *level, const cc_tile *added, const cc_tile *existing) {
    for (int32_t i = 0; !(existing->full & CC_SOLID) && i < level->tile_w * level->tile_h; i++)
        if (added->pixels[i] & ~existing->pixels[i] && !(existing->pixels[i] & CC_SOLID))
            return false;
    return true;
}

bool cc_find_uncovered_layers(const cc_level *level, int32_t named_tile_count, const cc_import_plan *plan,
                              cc_point origin, bool is_uncovered[CC_MAX_LAYERS], GError **error) {
    g_auto(level_painter) painter = create_painter(level, named_tile_count, plan, origin, error);
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        uint32_t painted_count = 0;
        if (!is_uncovered[i])
            continue;
        if (!paint_layer(&painter, i, &painted_count))
            return false;
        if (painter.has_too_many_tiles)
            return fail_too_many_tiles(&painter);
        is_uncovered[i] = false;
        for (int32_t cell = 0; !is_uncovered[i] && cell < level->cols * level->rows; cell++)
            is_uncovered[i] =
                painter.cells[cell] && !is_tile_covered(level, &painter.draft->tiles[painter.cells[cell]],
                                                        &level->tiles[level->cells[cell]]);
    }
    return true;
}
