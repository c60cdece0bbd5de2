// Infers which values are solid, from their names and from whether they enclose the start, and formats the
// result as legend lines.
#include "sim/import/suggestion.h"

#include "sim/import/inventory.h"
#include "sim/import/start_marker.h"

#include <string.h>

constexpr uint32_t MAX_SUGGESTED_VALUES = 16;
constexpr int32_t MAX_FILLED_CELLS = 1 << 22; // larger layers are not tested for enclosure
constexpr uint32_t MIN_ROOM_CELLS = 9;        // a smaller enclosed region is a marker surrounded by floor
constexpr int32_t MIN_WALL_CELLS = 2;         // a layer with no run of this length holds only sprites

// Returns the index of the cell of `layer` at the centre of the start marker, or -1.
static int32_t find_start_cell(const cc_source_layer *layer, const cc_start_marker *marker) {
    if (!marker->count || layer->type != CC_LAYER_CELLS || layer->cols * layer->rows > MAX_FILLED_CELLS)
        return -1;
    const cc_point origin = cc_layer_get_origin(layer);
    const cc_extent extent = marker->extent;
    const double col = floor(((extent.min.x + extent.max.x) / 2 - origin.x) / layer->cell_w);
    const double row = floor(((extent.min.y + extent.max.y) / 2 - 0.5 - origin.y) / layer->cell_h);
    return col >= 0 && col < layer->cols && row >= 0 && row < layer->rows ? (int32_t)(row * layer->cols + col)
                                                                          : -1;
}

// Returns true if the values in `is_blocking`, by value index, enclose `start_cell` on the left, the right
// and below.
static bool is_start_enclosed(const cc_source_layer *layer, const bool *is_blocking, int32_t start_cell) {
    if (start_cell < 0 || is_blocking[layer->cells[start_cell]])
        return false;
    g_autofree bool *is_visited = g_new0(bool, (size_t)(layer->cols * layer->rows));
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(int32_t));
    g_array_append_val(queue, start_cell);
    is_visited[start_cell] = true;
    for (uint32_t i = 0; i < queue->len; i++) {
        const int32_t cell = g_array_index(queue, int32_t, i);
        if (cell % layer->cols == 0 || cell % layer->cols == layer->cols - 1 ||
            cell / layer->cols == layer->rows - 1)
            return false;
        const int32_t neighbours[] = {cell - 1, cell + 1, cell - layer->cols, cell + layer->cols};
        for (const int32_t *next = neighbours; next < neighbours + G_N_ELEMENTS(neighbours); next++) {
            if (*next < 0 || is_visited[*next] || is_blocking[layer->cells[*next]])
                continue;
            is_visited[*next] = true;
            g_array_append_vals(queue, next, 1);
        }
    }
    return queue->len >= MIN_ROOM_CELLS;
}

// Returns the only entry of `id_counts` whose id encloses the start; or nullptr.
static const cc_id_count *find_enclosing_id(const cc_import_plan *plan, uint32_t layer_index,
                                            const GArray *id_counts, int32_t start_cell) {
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    g_autofree bool *is_blocking = g_new(bool, layer->value_count);
    const cc_id_count *result = nullptr;
    for (uint32_t i = 0; start_cell >= 0 && i < id_counts->len; i++) {
        const cc_id_count *candidate = &g_array_index(id_counts, cc_id_count, i);
        for (uint32_t k = 0; k < layer->value_count; k++)
            is_blocking[k] = cc_source_get_id(layer, layer->values[k].value) == candidate->id;
        if (!is_start_enclosed(layer, is_blocking, start_cell))
            continue;
        if (result)
            return nullptr;
        result = candidate;
    }
    return result;
}

// Returns the kind that the name or the group of `tile` suggests, or nullptr.
static const char *suggest_kind_by_name(const cc_source_tile *tile) {
    static const char *const air_names[] = {"air",        "empty",      "none", "sky",
                                            "background", "decoration", nullptr};
    if (!tile)
        return nullptr;
    const uint8_t kind = tile->properties.guessed_kind;
    if (kind)
        return kind == CC_BLOCKS ? "solid" : cc_kind_names[__builtin_ctz(kind)];
    return cc_token_find(air_names, tile->name) >= 0 ? "air" : nullptr;
}

static int compare_counts_descending(const void *a, const void *b) {
    return (((const cc_id_count *)a)->count < ((const cc_id_count *)b)->count) -
           (((const cc_id_count *)a)->count > ((const cc_id_count *)b)->count);
}

// Appends a line for each of the most frequent ids in `id_counts`.
static void append_value_lines(GString *out, const cc_import_plan *plan, uint32_t layer_index,
                               GArray *id_counts, const cc_start_marker *marker) {
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    const cc_level_format format = plan->source->file->format;
    const bool is_truncated = id_counts->len > MAX_SUGGESTED_VALUES;
    if (is_truncated) {
        g_array_sort(id_counts, compare_counts_descending);
        g_array_set_size(id_counts, MAX_SUGGESTED_VALUES);
    }
    const int32_t start_cell = find_start_cell(layer, marker);
    const cc_id_count *enclosing = find_enclosing_id(plan, layer_index, id_counts, start_cell);
    for (uint32_t i = 0; i < id_counts->len; i++) {
        const cc_id_count *entry = &g_array_index(id_counts, cc_id_count, i);
        const char *name = entry->tile ? entry->tile->name : "";
        const char *kind = suggest_kind_by_name(entry->tile);
        const char *evidence = kind ? "; suggested by its name or group" : "";
        if (!kind && start_cell >= 0 &&
            entry->id == cc_source_get_id(layer, layer->values[layer->cells[start_cell]].value)) {
            kind = "air";
            evidence = "; the start is in it";
        } else if (!kind && entry == enclosing && !layer->name_hint.is_non_solid &&
                   g_utf8_strlen(name, -1) <= 1) { // water can enclose the start too
            kind = "solid";
            evidence = "; it encloses the start";
        }
        cc_append_id(g_string_append(out, format == CC_FORMAT_PNG ? "\n  color " : "\n  "), format,
                     entry->id);
        g_string_append_printf(out, " = %s ; %s%s%ju cell%s%s", kind ? kind : "KIND", name, *name ? ", " : "",
                               (uintmax_t)entry->count, entry->count == 1 ? "" : "s", evidence);
    }
    if (is_truncated)
        g_string_append(out, "\n  other = KIND ; every value that no line names");
}

static bool append_unmapped_values(GString *out, const cc_import_plan *plan, const cc_start_marker *marker) {
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        g_autoptr(GArray) unmapped = cc_count_ids(plan->source, i, plan);
        if (unmapped->len) {
            append_value_lines(out, plan, i, unmapped, marker);
            return true;
        }
    }
    return false;
}

void cc_append_layer_name(GString *out, const cc_source_layer *layer) {
    g_autofree char *name = g_strstrip(g_strdelimit(g_strdup(layer->name), ",;\"", ' '));
    g_string_append(out, cc_layer_has_name(layer, name) ? name : "*");
}

// Returns the length of the longest horizontal or vertical run of filled cells, up to MIN_WALL_CELLS. An
// object with an extent, other than the start, counts as a full run.
static int32_t measure_longest_run(const cc_source_layer *layer) {
    static_assert(MIN_WALL_CELLS == 2);
    int32_t longest = 0;
    for (uint32_t i = 0; i < layer->object_count; i++)
        if (layer->objects[i].contour.count > 1 && !cc_rank_start_object(&layer->objects[i]))
            return MIN_WALL_CELLS;
    for (int32_t i = 0; i < layer->cols * layer->rows; i++) {
        if (cc_source_is_empty(layer, layer->values[layer->cells[i]].value))
            continue;
        if ((i % layer->cols && !cc_source_is_empty(layer, layer->values[layer->cells[i - 1]].value)) ||
            (i >= layer->cols &&
             !cc_source_is_empty(layer, layer->values[layer->cells[i - layer->cols]].value)))
            return MIN_WALL_CELLS;
        longest = 1;
    }
    return longest;
}

static bool does_layer_enclose_start(const cc_source_layer *layer, const cc_start_marker *marker) {
    g_autofree bool *is_filled = g_new(bool, layer->value_count);
    for (uint32_t i = 0; i < layer->value_count; i++)
        is_filled[i] = !cc_source_is_empty(layer, layer->values[i].value);
    return is_start_enclosed(layer, is_filled, find_start_cell(layer, marker));
}

// Returns true if a tile of `layer` has a class that states no kind, such as "water".
static bool has_unclassified_tile(const cc_import_plan *plan, const cc_source_layer *layer) {
    for (uint32_t i = 0; i < layer->value_count; i++) {
        const cc_source_tile *tile = cc_source_find_tile(plan->source->file, layer, layer->values[i].value);
        if (tile && *tile->name && !tile->properties.kind)
            return true;
    }
    return false;
}

// Appends a line for each filled value of a layer that may include floor or water.
static void append_filled_values(GString *out, const cc_import_plan *plan, uint32_t layer_index,
                                 const cc_start_marker *marker) {
    const cc_source_layer *layer = cc_source_get_layer(plan->source, layer_index);
    g_autoptr(GArray) id_counts = cc_count_ids(plan->source, layer_index, nullptr);
    for (uint32_t i = id_counts->len; i-- > 0;)
        if (g_array_index(id_counts, cc_id_count, i).id == (layer->is_signed ? -1 : 0))
            g_array_remove_index(id_counts, i);
    append_value_lines(out, plan, layer_index, id_counts, marker);
}

static void append_layer_choice(GString *out, const cc_import_plan *plan, const cc_start_marker *marker) {
    g_autoptr(GString) choices = g_string_new(nullptr);
    uint32_t enclosing_count = 0;
    uint32_t enclosing_index = 0;
    uint32_t candidate_count = 0;
    uint32_t candidate_index = 0;
    for (uint32_t i = 0; i < plan->source->layers->len; i++) {
        const cc_source_layer *layer = cc_source_get_layer(plan->source, i);
        const int32_t run_length = measure_longest_run(layer);
        if (run_length)
            cc_append_layer_name(g_string_append(choices, choices->len ? ", " : ""), layer);
        if (run_length < MIN_WALL_CELLS || layer->has_parallax || layer->properties.flag == CC_COLLISION_OFF)
            continue;
        candidate_count++;
        candidate_index = i;
        if (!layer->name_hint.is_decoration && !layer->name_hint.is_non_solid &&
            does_layer_enclose_start(layer, marker)) {
            enclosing_count++;
            enclosing_index = i;
        }
    }
    const cc_source_layer *candidate =
        candidate_count == 1 ? cc_source_get_layer(plan->source, candidate_index) : nullptr;
    if (enclosing_count == 1) {
        cc_append_layer_name(g_string_append(out, "\n  layers = "),
                             cc_source_get_layer(plan->source, enclosing_index));
        g_string_append(out, " ; the only layer that encloses the start");
        if (has_unclassified_tile(plan, cc_source_get_layer(plan->source, enclosing_index)))
            append_filled_values(out, plan, enclosing_index, marker);
    } else if (candidate && candidate->type == CC_LAYER_CELLS) {
        cc_append_layer_name(g_string_append(out, "\n  layers = "), candidate);
        g_string_append(out, " ; the only layer with adjacent filled cells");
        append_filled_values(out, plan, candidate_index, marker);
    } else if (choices->len) {
        g_string_append_printf(out, "\n  layers = NAME ; one or more of: %s", choices->str);
    }
}

void cc_append_legend_suggestion(GString *out, const cc_import_plan *plan) {
    const cc_start_marker marker = cc_find_start_marker(plan);
    g_autoptr(GString) lines = g_string_new(nullptr);
    if (!append_unmapped_values(lines, plan, &marker) && cc_format_has_layers(plan->source->file->format))
        append_layer_choice(lines, plan, &marker);
    if (!lines->len) {
        g_string_append(
            out, "\nDraw its collision in the editor, or map one of its values to solid in the legend.");
        return;
    }
    g_string_append(out, "\nAdd these lines to clipcheck.ini, or pass each as --legend 'KEY = VALUE'.");
    if (strstr(lines->str, "= KIND"))
        g_string_append(
            out, "\nThe file does not show what to put for KIND: choose solid, air, one-way, ladder, hazard, "
                 "goal,\nground, wall, start, or a glyph such as / for a slope.");
    g_string_append_printf(out, "\n  [legend]%s", lines->str);
}
