// The stages of an import: plan, size the level, rasterize, check for omitted geometry, and find the start.
#include "sim/import/import.h"

#include "sim/import/import_notes.h"
#include "sim/import/inventory.h"
#include "sim/import/painter.h"
#include "sim/import/shapes.h"
#include "sim/import/start_marker.h"
#include "sim/import/suggestion.h"
#include "sim/level/text_map.h"

#include <string.h>

// Returns "path", or "path#name" for a named level.
static char *format_level_title(const cc_source_level *source) {
    return g_strconcat(source->file->path, source->name ? "#" : nullptr, source->name, nullptr);
}

static void append_skip_hint(GString *out, const cc_source_level *source) {
    g_autofree char *file_name = g_path_get_basename(source->file->path);
    g_string_append_printf(out, "\nTo leave this level out, put 'skip = yes' under [legend %s%s%s].",
                           file_name, source->name ? "#" : "", source->name ? source->name : "");
}

// Fails with `cause`, the file's layers and a suggested legend.
static bool fail_with_inventory(const cc_import_plan *plan, const char *cause, GError **error) {
    g_autoptr(GString) text = g_string_new(cause);
    cc_inventory_append_layers(g_string_append(text, " It has:"), plan->source);
    cc_append_legend_suggestion(text, plan);
    append_skip_hint(text, plan->source);
    return cc_fail(error, "%s", text->str);
}

static bool check_values(const cc_import_plan *plan, GError **error) {
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        g_autoptr(GArray) unmapped = cc_count_ids(plan->source, i, plan);
        if (!unmapped->len)
            continue;
        g_autofree char *title =
            cc_format_layer_title(plan->source->file, cc_source_get_layer(plan->source, i));
        g_autoptr(GString) cause = g_string_new(nullptr);
        g_string_printf(cause,
                        "no name, property or legend line gives a kind to these values of %s: ", title);
        cc_append_id_ranges(cause, plan->source->file->format, unmapped);
        return fail_with_inventory(plan, g_string_append_c(cause, '.')->str, error);
    }
    return true;
}

// An image layer cannot be rasterized, so one that is marked as collision must be excluded explicitly.
static bool check_image_layers(const cc_import_plan *plan, GError **error) {
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        const cc_source_layer *layer = cc_source_get_layer(plan->source, i);
        const cc_layer_plan *layer_plan = &plan->layers[i];
        const bool is_marked = layer->name_hint.guessed_kind || layer->properties.flag == CC_COLLISION_ON ||
                               layer->properties.kind || layer->properties.unrecognized ||
                               cc_role_is_geometry(layer_plan->role);
        if (layer->type != CC_LAYER_IMAGE || !is_marked || layer_plan->role == CC_ROLE_EXCLUDED ||
            layer_plan->ambiguity_policy == CC_AMBIGUITY_IGNORE)
            continue;
        g_autofree char *title = cc_format_layer_title(plan->source->file, layer);
        g_autoptr(GString) name = g_string_new(nullptr);
        cc_append_layer_name(name, layer);
        return cc_fail(
            error,
            "%s is marked as collision, but holds images, which are not read. Draw its collision as "
            "objects, or leave it out with the legend line:\n  ignore = %s",
            title, name->str);
    }
    return true;
}

static int32_t compute_gcd(int32_t a, int32_t b) {
    return b ? compute_gcd(b, a % b) : a;
}

// Returns true if the level's cell size must divide that of the layer.
static bool has_grid_geometry(const cc_import_plan *plan, uint32_t layer_index) {
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    for (uint32_t i = 0; i < layer->value_count; i++)
        if (!cc_tile_mapping_is_air(
                cc_import_plan_map_value(plan, layer_index, layer->values[i].value).mapping))
            return true;
    for (uint32_t i = 0; layer->holds_tiles && i < layer->object_count; i++)
        if (!cc_tile_mapping_is_air(cc_import_plan_map_object(plan, layer_index, &layer->objects[i]).mapping))
            return true;
    return false;
}

// If each layer has its own grid, selects the largest cell size that divides the cell size of every layer
// with geometry.
static void choose_cell_size(const cc_import_plan *plan, int32_t *cell_w, int32_t *cell_h) {
    constexpr int32_t DEFAULT_CELL_PX = 16;
    const cc_source_level *source = plan->source;
    *cell_w = source->has_layer_grids ? 0 : source->cell_w;
    *cell_h = source->has_layer_grids ? 0 : source->cell_h;
    for (uint32_t i = 0; source->has_layer_grids && i < source->layers->len; i++) {
        if (has_grid_geometry(plan, i)) {
            *cell_w = compute_gcd(cc_source_get_layer(source, i)->cell_w, *cell_w);
            *cell_h = compute_gcd(cc_source_get_layer(source, i)->cell_h, *cell_h);
        }
    }
    if (!*cell_w)
        *cell_w = *cell_h = DEFAULT_CELL_PX;
}

// Returns the level's rectangle in map coordinates, in whole cells. An infinite map grows to include its
// geometry and its start.
static cc_extent compute_level_bounds(const cc_import_plan *plan, const cc_start_marker *marker,
                                      int32_t cell_w, int32_t cell_h) {
    const cc_source_level *source = plan->source;
    const cc_point origin = {(double)source->col * source->cell_w, (double)source->row * source->cell_h};
    cc_extent bounds = {
        origin,
        {origin.x + (double)source->cols * source->cell_w, origin.y + (double)source->rows * source->cell_h}};
    for (uint32_t i = 0; source->is_infinite && i < source->layers->len; i++)
        bounds = cc_extent_union(bounds, cc_measure_overhang(plan, i, bounds));
    if (source->is_infinite)
        bounds = cc_extent_union(bounds, marker->extent);
    return (cc_extent){{floor(bounds.min.x / cell_w) * cell_w, floor(bounds.min.y / cell_h) * cell_h},
                       {ceil(bounds.max.x / cell_w) * cell_w, ceil(bounds.max.y / cell_h) * cell_h}};
}

static cc_level *create_level(const cc_import_plan *plan, const cc_start_marker *marker, cc_extent *bounds,
                              GError **error) {
    int32_t cell_w = 0;
    int32_t cell_h = 0;
    choose_cell_size(plan, &cell_w, &cell_h);
    *bounds = compute_level_bounds(plan, marker, cell_w, cell_h);
    const int64_t cols = (int64_t)fmin((bounds->max.x - bounds->min.x) / cell_w, INT32_MAX);
    const int64_t rows = (int64_t)fmin((bounds->max.y - bounds->min.y) / cell_h, INT32_MAX);
    g_autofree char *title = format_level_title(plan->source);
    return cc_level_check_size(cols, rows, cell_w, cell_h, error)
               ? cc_level_new(title, (int32_t)cols, (int32_t)rows, cell_w, cell_h)
               : nullptr;
}

static bool fail_ambiguous(const cc_import_plan *plan, const bool is_ambiguous[CC_MAX_LAYERS],
                           GError **error) {
    g_autoptr(GString) text =
        g_string_new("these look like collision, but no convention or legend line selects them:");
    g_autoptr(GString) names = g_string_new(nullptr);
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        if (!is_ambiguous[i])
            continue;
        const cc_source_layer *layer = cc_source_get_layer(plan->source, i);
        const cc_layer_summary summary = cc_summarize_layer(plan, i);
        g_autofree char *title = cc_format_layer_title(plan->source->file, layer);
        g_autofree char *description = cc_describe_ambiguity(layer, &summary);
        g_string_append_printf(text, "\n  %s: %s", title, description);
        cc_append_layer_name(g_string_append(names, names->len ? ", " : ""), layer);
    }
    return cc_fail(
        error,
        "%s\nName each of these layers in one of the following lines, under [legend] in clipcheck.ini or as "
        "--legend 'KEY = VALUE':\n  include = %s ; reads them as geometry\n  ignore = %s ; leaves them out",
        text->str, names->str, names->str);
}

// Fails if importing the ambiguous, collision-like contents as geometry would change `level`.
static bool check_ambiguities(const cc_level *level, int32_t named_tile_count, const cc_import_plan *plan,
                              cc_extent bounds, GError **error) {
    cc_import_plan inclusive_plan = *plan; // a shallow copy, which is not cleared
    bool is_ambiguous[CC_MAX_LAYERS] = {};
    bool is_outside[CC_MAX_LAYERS] = {};
    bool has_candidate = false;
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        if (plan->layers[i].ambiguity_policy != CC_AMBIGUITY_REFUSE ||
            !cc_summarize_layer(plan, i).ambiguous_count)
            continue;
        inclusive_plan.layers[i].ambiguity_policy = CC_AMBIGUITY_INCLUDE;
        // A grid that is finer than the level's cells cannot be rasterized onto them.
        const cc_source_layer *layer = cc_source_get_layer(plan->source, i);
        is_outside[i] = !cc_extent_contains(bounds, cc_measure_overhang(&inclusive_plan, i, bounds)) ||
                        (layer->type == CC_LAYER_CELLS &&
                         (layer->cell_w % level->tile_w || layer->cell_h % level->tile_h));
        is_ambiguous[i] = !is_outside[i];
        has_candidate = true;
    }
    if (has_candidate &&
        !cc_find_uncovered_layers(level, named_tile_count, &inclusive_plan, bounds.min, is_ambiguous, error))
        return false;
    bool is_clear = true;
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        is_ambiguous[i] |= is_outside[i];
        is_clear &= !is_ambiguous[i];
    }
    return is_clear || fail_ambiguous(plan, is_ambiguous, error);
}

static gboolean is_collision_tile(void *, void *value, void *) {
    const cc_source_tile *tile = value;
    return tile->properties.flag == CC_COLLISION_ON || tile->properties.kind == CC_BLOCKS ||
           cc_tile_has_collision_shape(tile);
}

// Returns true if a level without solids is known to have none, as opposed to marking them in an unrecognized
// way: it has no contents besides a start, or its tilesets mark collision and it uses none of those tiles.
static bool is_known_empty(const cc_import_plan *plan, const cc_start_marker *marker) {
    const cc_source_file *file = plan->source->file;
    for (uint32_t i = 0; i < file->tilesets->len; i++)
        if (g_hash_table_find(((const cc_tileset *)file->tilesets->pdata[i])->tiles, is_collision_tile,
                              nullptr))
            return true;
    uint64_t content_count = 0;
    for (uint32_t i = 0; i < plan->source->layers->len; i++)
        content_count +=
            cc_summarize_layer(plan, i).filled_count + cc_source_get_layer(plan->source, i)->object_count;
    return content_count <= marker->count;
}

static bool check_solids(cc_level *level, const cc_import_plan *plan, const cc_start_marker *marker,
                         const cc_import_options *options, GError **error) {
    for (int32_t i = 0; i < level->cols * level->rows; i++)
        if (level->tiles[level->cells[i]].kinds & (CC_SOLID | CC_ONE_WAY))
            return true;
    g_autofree char *cause = nullptr;
    for (uint32_t i = 0; !cause && i < plan->source->layers->len; i++) {
        const cc_layer_plan *layer_plan = &plan->layers[i];
        g_autofree char *title =
            cc_format_layer_title(plan->source->file, cc_source_get_layer(plan->source, i));
        if (cc_role_is_geometry(layer_plan->role) && layer_plan->default_mapping.kinds == CC_BLOCKS)
            cause = g_strdup_printf("the level reads as empty: %s, selected by %s, has nothing solid.", title,
                                    layer_plan->reason);
    }
    const bool is_unresolved = !cause && !is_known_empty(plan, marker);
    if (!(is_unresolved ? options->allows_unresolved : options->allows_empty))
        return fail_with_inventory(
            plan, cause ? cause : "no property, layer name or legend line says what is solid.", error);
    cc_level_get_provenance(level)->is_unresolved = is_unresolved;
    if (!is_unresolved)
        cc_level_add_note(level, "the level has no solids");
    if (level->layer_count && level->layers[level->layer_count - 1].collidable)
        return true;
    cc_level_add_layer(level, "empty", true); // a level needs a collidable layer to be saved as a text map
    return cc_level_merge_layers(level, error);
}

static int32_t round_to_pixel(double position_px) {
    return (int32_t)fmin(fmax(floor(position_px + 0.5), -CC_MAX_COORDINATE), CC_MAX_COORDINATE);
}

// Sets the start position of `level` so that the foot is at the centre of the marker's bottom edge.
static void set_start(cc_level *level, const cc_legend *legend, const cc_start_marker *marker,
                      cc_point origin) {
    cc_provenance *provenance = cc_level_get_provenance(level);
    provenance->start_is_adjustable = !provenance->is_unresolved;
    const cc_ini_entry *setting = legend->last_entries[CC_KEY_START_NAME];
    if (!legend->has_start && !marker->count && setting)
        cc_level_add_note(level, "it has no object '%s', which the legend names as the start",
                          setting->value);
    if (legend->has_start || !marker->count)
        return;
    const cc_extent extent = cc_extent_translate(marker->extent, -origin.x, -origin.y);
    level->has_start = true;
    level->start_x = round_to_pixel((extent.min.x + extent.max.x) / 2 - 0.25);
    level->start_y = round_to_pixel(extent.max.y);
    provenance->marker_w = round_to_pixel(extent.max.x - extent.min.x);
    provenance->marker_h = round_to_pixel(extent.max.y - extent.min.y);
    if (!marker->label)
        cc_level_add_note(level, "the start is the %s cell that the legend maps to start",
                          marker->count > 1 ? "first" : "only");
    else if (marker->count > 1)
        cc_level_add_note(level, "the start is the first of %u objects like '%s'", marker->count,
                          marker->label);
    else
        cc_level_add_note(level, "the start is the object '%s'", marker->label);
}

static void add_file_notes(cc_level *level, const cc_source_level *source, cc_point origin) {
    if (source->file->project_path) {
        g_autofree char *name = g_path_get_basename(source->file->project_path);
        cc_level_add_note(level, "definitions are from the project %s", name);
    }
    if (source->file->format == CC_FORMAT_TILED && (source->scale.x != 1 || source->scale.y != 1))
        cc_level_add_note(level, "the legend's tile size scales the editor's positions by %g x %g",
                          source->scale.x, source->scale.y);
    if (origin.x != 0 || origin.y != 0)
        cc_level_add_note(level,
                          "positions count from the map's top left corner, which the editor calls %.0f,%.0f",
                          origin.x / source->scale.x, origin.y / source->scale.y);
}

static cc_level *build_level(const cc_import_plan *plan, const cc_import_options *options, GError **error) {
    const cc_start_marker marker = cc_find_start_marker(plan);
    cc_extent bounds;
    g_autoptr(cc_level) level = create_level(plan, &marker, &bounds, error);
    if (!level || !cc_text_map_add_legend(level, options->glyph_lines, error))
        return nullptr;
    const int32_t named_tile_count = level->tile_count;
    const uint8_t full_kind =
        !options->accepted_glyphs || strchr(options->accepted_glyphs, 'W') ? CC_WALL : CC_GROUND;
    uint32_t painted_counts[CC_MAX_LAYERS];
    if (!cc_paint_level(level, plan, bounds.min, full_kind, painted_counts, error) ||
        !cc_level_merge_layers(level, error) ||
        !check_ambiguities(level, named_tile_count, plan, bounds, error) ||
        !check_solids(level, plan, &marker, options, error))
        return nullptr;
    for (uint32_t i = 0; i < plan->source->layers->len; i++)
        cc_add_layer_notes(level, plan, i, painted_counts[i], bounds);
    add_file_notes(level, plan->source, bounds.min);
    set_start(level, plan->legend, &marker, bounds.min);
    return g_steal_pointer(&level);
}

cc_level *cc_import_level(const cc_source_level *source, const cc_legend *legend,
                          const cc_import_options *options, GError **error) {
    g_auto(cc_import_plan) plan = {};
    g_autoptr(GError) plan_error = nullptr;
    cc_level *level = nullptr;
    if (!cc_import_plan_init(&plan, source, legend, &plan_error))
        fail_with_inventory(&plan, plan_error->message, error);
    else if (check_image_layers(&plan, error) && check_values(&plan, error))
        level = build_level(&plan, options, error);
    g_autofree char *title = format_level_title(source);
    if (!level)
        g_prefix_error(error, "%s: ", title);
    return level;
}
