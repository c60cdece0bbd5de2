// Selects levels in parsed files, and converts them with the legend.
#include "sim/import/level_reader.h"

#include "sim/import/import.h"
#include "sim/level/text_map.h"

#include <string.h>

GPtrArray *cc_levels_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)cc_level_free);
}

static void set_exact_start(cc_level *level, int32_t x, int32_t y) {
    level->has_start = true;
    level->start_x = x;
    level->start_y = y;
    cc_level_get_provenance(level)->start_is_adjustable = false;
}

// A text map's own start and edges override the legend's, and --start overrides both.
static void apply_overrides(cc_level *level, const cc_legend *legend, const cc_level_options *options) {
    for (int32_t side = 0; side < CC_SIDES; side++)
        level->edges[side] = level->edges[side] ? level->edges[side] : legend->edges[side];
    if (options->has_start)
        set_exact_start(level, options->start_x, options->start_y);
    else if (legend->has_start && !level->has_start)
        set_exact_start(level, legend->start_x, legend->start_y);
}

bool cc_level_file_read(const cc_level_file *file, const cc_source_level *source,
                        const cc_level_options *options, GPtrArray *levels, GError **error) {
    g_auto(cc_legend) legend = {};
    if (!cc_legend_init(&legend, options->project, options->command_line, file->path,
                        source ? source->name : nullptr, error))
        return false;
    if (legend.skip)
        return true;
    if (!cc_legend_check_format(&legend, source ? source->file->format : CC_FORMAT_TEXT_MAP, file->path,
                                error))
        return false;
    legend.has_start |= source && options->has_start; // the import then leaves the start unset
    g_autofree char *glyph_lines = g_strconcat(legend.glyph_lines->str, options->rule_legend, nullptr);
    const bool is_one_of_several = options->is_one_of_several || file->is_one_of_several ||
                                   (source && !file->name && source->file->levels->len > 1);
    cc_level *level =
        source ? cc_import_level(source, &legend,
                                 &(cc_import_options){glyph_lines, options->rule_glyphs, is_one_of_several,
                                                      is_one_of_several && options->allows_unresolved},
                                 error)
               : cc_text_map_parse(file->text, file->path, 1, glyph_lines, error);
    if (!level)
        return false;
    apply_overrides(level, &legend, options);
    g_ptr_array_add(levels, level);
    return true;
}

static void append_name(GString *names, uint32_t index, const char *name) {
    constexpr uint32_t MAX_LISTED_NAMES = 40;
    if (index <= MAX_LISTED_NAMES)
        g_string_append_printf(names, "\n  %s", index < MAX_LISTED_NAMES ? name : "and more");
}

GPtrArray *cc_level_file_select_sources(const cc_level_file *file, GError **error) {
    g_autoptr(GPtrArray) exact = g_ptr_array_new();
    if (!file->source) {
        g_ptr_array_add(exact, nullptr);
        return g_steal_pointer(&exact);
    }
    const GPtrArray *sources = file->source->levels;
    g_autoptr(GString) names = g_string_new(nullptr);
    g_autoptr(GPtrArray) inexact = g_ptr_array_new(); // matches that ignore case or the world's name
    for (uint32_t i = 0; i < sources->len; i++) {
        const char *name = ((const cc_source_level *)sources->pdata[i])->name;
        const char *slash = name ? strchr(name, '/') : nullptr;
        if (!file->name || !name || g_str_equal(name, file->name))
            g_ptr_array_add(exact, sources->pdata[i]);
        else if (cc_token_equals(name, file->name) || (slash && cc_token_equals(slash + 1, file->name)))
            g_ptr_array_add(inexact, sources->pdata[i]);
        append_name(names, i, name ? name : "");
    }
    if (exact->len || inexact->len)
        return exact->len ? g_steal_pointer(&exact) : g_steal_pointer(&inexact);
    cc_fail(error, "%s: it has no level '%s'; it has:%s", file->path, file->name, names->str);
    return nullptr;
}

typedef struct read_request {
    const cc_level_options *options;
    GPtrArray *levels;
} read_request;

static bool read_file(void *context, const cc_level_file *file, GError **error) {
    const read_request *request = context;
    g_autoptr(GPtrArray) sources = cc_level_file_select_sources(file, error);
    for (uint32_t i = 0; sources && i < sources->len; i++)
        if (!cc_level_file_read(file, sources->pdata[i], request->options, request->levels, error))
            return false;
    return sources != nullptr;
}

bool cc_levels_read(const char *argument, const cc_level_options *options, GPtrArray *levels,
                    GError **error) {
    return cc_visit_level_files(argument, options, read_file, &(read_request){options, levels}, error);
}

cc_level *cc_levels_steal_single(GPtrArray *levels, const char *argument, GError **error) {
    if (levels->len == 1)
        return g_ptr_array_steal_index(levels, 0);
    g_autoptr(GString) names = g_string_new(nullptr);
    for (uint32_t i = 0; i < levels->len; i++)
        append_name(names, i, ((const cc_level *)levels->pdata[i])->name);
    if (levels->len)
        cc_fail(error, "%s names %u levels, and this command takes one; name one of these:%s", argument,
                levels->len, names->str);
    else
        cc_fail(error, "%s: the legend skips this level", argument);
    return nullptr;
}
