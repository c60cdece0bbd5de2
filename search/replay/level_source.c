// Resolves a LEVEL argument. A worker converts the levels that a rule exports to text maps.
#include "search/replay/level_source.h"

#include "search/replay/start_position.h"
#include "sim/level/text_map.h"
#include "sim/process/isolated.h"

#include <string.h>

enum { MAX_EXPORTS = 4096 };

typedef struct exported_level {
    const char *name, *text_map;
} exported_level;

typedef struct export_list {
    exported_level *levels;
    uint32_t count;
} export_list;

typedef struct exporter {
    const cc_rule *rule;
    export_list *list;
    cc_arena *arena;
    GError **error;
    bool ok;
} exporter;

static char *format_text_map(const cc_export *level, const cc_limits *limits, GError **error) {
    const int32_t tile_w = limits->tile_w ? limits->tile_w : 8;
    const int32_t tile_h = limits->tile_h ? limits->tile_h : 8;
    if (!cc_level_check_size(level->cols, level->rows, tile_w, tile_h, error))
        return nullptr;
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "tile %d %d\nstart %d %d\n", tile_w, tile_h, level->start_x, level->start_y);
    for (int32_t row = 0; row < level->rows; row++) {
        cc_watchdog_reset();
        for (int32_t col = 0; col < level->cols; col++) {
            const uint32_t glyph = level->glyph(col, row);
            g_string_append_unichar(text, g_unichar_isgraph(glyph) && glyph != ';' ? glyph : '?');
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}

static bool has_level(const export_list *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++)
        if (g_str_equal(list->levels[i].name, name))
            return true;
    return false;
}

static bool add_export(exporter *self, const cc_export *level) {
    export_list *list = self->list;
    g_autofree char *name =
        level->name ? g_utf8_make_valid(level->name, -1) : g_strdup_printf("%u", list->count + 1);
    if (list->count == MAX_EXPORTS || has_level(list, name))
        return cc_fail(
            self->error,
            "export_level must export at most %d levels, each with its own name, and then return 0; "
            "index %u gave '%s'",
            MAX_EXPORTS, list->count, name);
    g_autofree char *text_map = format_text_map(level, &self->rule->contract.levels, self->error);
    if (text_map)
        list->levels[list->count++] = (exported_level){cc_arena_copy_string(self->arena, name),
                                                       cc_arena_copy_string(self->arena, text_map)};
    return text_map != nullptr;
}

static void export_levels(void *context) {
    exporter *self = context;
    cc_export level = {};
    // Exporting a level may use the same imports as loading one. This worker has its own copy of the
    // instance.
    ((cc_rule *)self->rule)->instance.is_loading = true;
    cc_instance_run_constructors(&self->rule->instance);
    while (self->ok && self->rule->mover->export_level((int32_t)self->list->count, &level))
        self->ok = add_export(self, &level);
}

static bool export_in_worker(const void *rule, void *result, cc_arena *arena, GError **error) {
    exporter self = {rule, result, arena, error, .ok = true};
    self.list->levels = cc_arena_allocate(arena, MAX_EXPORTS * sizeof(exported_level));
    return cc_run_guarded(export_levels, &self)
               ? self.ok
               : cc_fail(error, "export_level failed: %s", cc_rule_fault.detail);
}

static bool add_matching_levels(const export_list *list, const char *legend, const char *pattern,
                                GPtrArray *levels, GError **error) {
    const uint32_t initial_count = levels->len;
    g_autoptr(GString) names = g_string_new(nullptr);
    for (uint32_t i = 0; i < list->count; i++) {
        g_autofree char *full_name = g_strconcat(CC_EXPORT_PREFIX, list->levels[i].name, nullptr);
        g_string_append_printf(names, " %s", full_name);
        if (!g_pattern_match_simple(pattern, full_name))
            continue;
        cc_level *level = cc_text_map_parse(list->levels[i].text_map, full_name, -1, legend, error);
        if (!level)
            return false;
        g_ptr_array_add(levels, level);
    }
    return levels->len > initial_count ||
           cc_fail(error, "%s: the rule has no such level; it has:%s", pattern, names->str);
}

static bool add_exported_levels(const cc_rule *rule, const char *argument, GPtrArray *levels,
                                GError **error) {
    if (!rule || !rule->mover || !rule->mover->export_level)
        return cc_fail(error, "%s: this needs a rule whose adapter has export_level", argument);
    g_autoptr(cc_arena) arena = cc_arena_new(error);
    export_list list;
    if (arena && cc_run_isolated(
                     &(cc_isolated_call){export_in_worker, rule, &list, sizeof list, .arena = arena}, error))
        return add_matching_levels(&list, rule->mover->legend, argument, levels, error);
    g_prefix_error(error, "%s: ", rule->spec->argument);
    return false;
}

bool cc_rule_read_levels(const cc_rule *rule, const char *argument, const cc_level_options *options,
                         GPtrArray *levels, GError **error) {
    const uint32_t first = levels->len;
    if (g_str_has_prefix(argument, CC_EXPORT_PREFIX)) {
        const bool ok = add_exported_levels(rule, argument, levels, error);
        for (uint32_t i = first; options->has_start && i < levels->len; i++) {
            cc_level *level = levels->pdata[i];
            level->start_x = options->start_x;
            level->start_y = options->start_y;
        }
        return ok;
    }
    cc_level_options rule_options = *options;
    rule_options.rule_legend = rule && rule->mover ? rule->mover->legend : nullptr;
    rule_options.rule_glyphs = rule ? rule->contract.levels.glyphs : nullptr;
    bool ok = cc_levels_read(argument, &rule_options, levels, error);
    for (uint32_t i = first; ok && i < levels->len; i++)
        ok = cc_fit_start(rule, levels->pdata[i], error);
    return ok;
}

cc_level *cc_rule_read_level(const cc_rule *rule, const char *argument, const cc_level_options *options,
                             GError **error) {
    g_autoptr(GPtrArray) levels = cc_levels_new();
    return cc_rule_read_levels(rule, argument, options, levels, error)
               ? cc_levels_steal_single(levels, argument, error)
               : nullptr;
}
