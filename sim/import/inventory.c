// Counts and lists the contents of layers.
#include "sim/import/inventory.h"

constexpr uint32_t MAX_LISTED_ITEMS = 16;
constexpr uint32_t MAX_LISTED_RANGES = 64;

static int compare_ids(const void *a, const void *b) {
    const int64_t difference = ((const cc_id_count *)a)->id - ((const cc_id_count *)b)->id;
    return (difference > 0) - (difference < 0);
}

GArray *cc_count_ids(const cc_source_level *source, uint32_t layer_index, const cc_import_plan *plan) {
    const cc_source_layer *layer = cc_source_get_layer(source, layer_index);
    GArray *id_counts = g_array_new(false, false, sizeof(cc_id_count));
    for (uint32_t i = 0; i < layer->value_count; i++) {
        const uint32_t value = layer->values[i].value;
        if (plan && !cc_import_plan_map_value(plan, layer_index, value).is_unmapped)
            continue;
        const cc_id_count entry = {cc_source_get_id(layer, value), layer->values[i].count,
                                   cc_source_find_tile(source->file, layer, value)};
        g_array_append_val(id_counts, entry);
    }
    g_array_sort(id_counts, compare_ids);
    uint32_t unique_count = 0;
    for (uint32_t i = 0; i < id_counts->len; i++) {
        const cc_id_count entry = g_array_index(id_counts, cc_id_count, i);
        if (unique_count && g_array_index(id_counts, cc_id_count, unique_count - 1).id == entry.id)
            g_array_index(id_counts, cc_id_count, unique_count - 1).count += entry.count;
        else
            g_array_index(id_counts, cc_id_count, unique_count++) = entry;
    }
    return g_array_set_size(id_counts, unique_count);
}

void cc_append_id(GString *out, cc_level_format format, int64_t id) {
    if (format != CC_FORMAT_PNG)
        g_string_append_printf(out, "%jd", (intmax_t)id);
    else if (id < 0)
        g_string_append(out, "transparent");
    else
        g_string_append_printf(out, "%06jx", (uintmax_t)id);
}

void cc_append_id_ranges(GString *out, cc_level_format format, const GArray *id_counts) {
    for (uint32_t i = 0, range_count = 0; i < id_counts->len; i++, range_count++) {
        if (range_count == MAX_LISTED_RANGES) {
            g_string_append_printf(out, " and %u more", id_counts->len - i);
            return;
        }
        const uint32_t first = i;
        while (format != CC_FORMAT_PNG && i + 1 < id_counts->len &&
               g_array_index(id_counts, cc_id_count, i + 1).id ==
                   g_array_index(id_counts, cc_id_count, i).id + 1)
            i++;
        cc_append_id(g_string_append(out, first ? ", " : ""), format,
                     g_array_index(id_counts, cc_id_count, first).id);
        if (i > first)
            cc_append_id(g_string_append_c(out, '-'), format, g_array_index(id_counts, cc_id_count, i).id);
    }
}

static void append_values(GString *out, const cc_source_level *source, uint32_t layer_index) {
    const cc_source_layer *layer = cc_source_get_layer(source, layer_index);
    g_autoptr(GArray) id_counts = cc_count_ids(source, layer_index, nullptr);
    g_string_append_printf(out, "%d x %d cells%s", layer->cols, layer->rows,
                           id_counts->len ? " with values " : "");
    if (id_counts->len > MAX_LISTED_ITEMS) {
        cc_append_id_ranges(out, source->file->format, id_counts);
        return;
    }
    for (uint32_t i = 0; i < id_counts->len; i++) {
        const cc_id_count *entry = &g_array_index(id_counts, cc_id_count, i);
        cc_append_id(g_string_append(out, i ? ", " : ""), source->file->format, entry->id);
        if (entry->tile && *entry->tile->name)
            g_string_append_printf(out, " %s", entry->tile->name);
        if (entry->tile && entry->tile->tag_count)
            g_string_append_printf(out, " in %s", entry->tile->tags[0]);
        g_string_append_printf(out, " (%ju)", (uintmax_t)entry->count);
    }
}

static void append_objects(GString *out, const cc_source_layer *layer) {
    const char *labels[MAX_LISTED_ITEMS + 1] = {};
    uint32_t label_count = 0;
    g_string_append_printf(out, "%u %s%s", layer->object_count, layer->holds_tiles ? "tile" : "object",
                           layer->object_count == 1 ? "" : "s");
    for (uint32_t i = 0; i < layer->object_count && label_count < MAX_LISTED_ITEMS; i++) {
        const char *label = *layer->objects[i].type ? layer->objects[i].type : layer->objects[i].name;
        if (*label && !g_strv_contains(labels, label)) {
            g_string_append_printf(out, "%s%s", label_count ? ", " : ": ", label);
            labels[label_count++] = label;
        }
    }
}

char *cc_format_layer_title(const cc_source_file *file, const cc_source_layer *layer) {
    if (!cc_format_has_layers(file->format))
        return g_strdup("the map");
    return g_strdup_printf("layer '%s%s%s'", layer->group, *layer->group ? "/" : "", layer->name);
}

void cc_inventory_append_layers(GString *out, const cc_source_level *source) {
    for (uint32_t i = 0, grid_count = 0; i < source->layers->len; i++) {
        const cc_source_layer *layer = cc_source_get_layer(source, i);
        g_autofree char *title = cc_format_layer_title(source->file, layer);
        g_string_append_printf(out, "\n  %s", title);
        if (layer->type == CC_LAYER_CELLS)
            g_string_append_printf(out, " (index %u)", grid_count++);
        g_string_append(out, layer->is_hidden ? ", hidden: " : ": ");
        if (layer->type == CC_LAYER_CELLS)
            append_values(out, source, i);
        else if (layer->type == CC_LAYER_OBJECTS)
            append_objects(out, layer);
        else
            g_string_append(out, "images, which are not read");
    }
    if (!source->layers->len)
        g_string_append(out, "\n  no layer of cells or objects");
}
