// Reads source files, and converts byte offsets to lines and columns.
#include "suite/mutate/source_file.h"

#include "sim/support/data_files.h"
#include "sim/support/text.h"

#include <string.h>

static char *get_relative_path(const char *directory, const char *path) {
    g_autofree char *absolute_directory = g_canonicalize_filename(directory, nullptr);
    g_auto(GStrv) from = g_strsplit(absolute_directory, "/", -1);
    g_auto(GStrv) to = g_strsplit(path, "/", -1);
    uint32_t common_count = 0;
    while (from[common_count] && to[common_count] && g_str_equal(from[common_count], to[common_count]))
        common_count++;
    GString *relative = g_string_new(nullptr);
    for (uint32_t i = common_count; from[i]; i++)
        g_string_append(relative, *from[i] ? "../" : "");
    for (uint32_t i = common_count; to[i]; i++)
        g_string_append_printf(relative, "%s%s", to[i], to[i + 1] ? "/" : "");
    return g_string_free(relative, false);
}

static bool is_within_directory(const char *path, const char *directory) {
    g_autofree char *absolute_directory = g_canonicalize_filename(directory, nullptr);
    return g_str_has_prefix(path, absolute_directory) &&
           (!path[strlen(absolute_directory)] || path[strlen(absolute_directory)] == '/');
}

cc_source *cc_source_read(const char *path, const cc_rule_spec *spec, GError **error) {
    char *text = cc_file_read(path, nullptr, error);
    if (!text)
        return nullptr;
    g_autofree char *data_directory = cc_get_data_path("");
    g_autofree char *rules_directory = cc_get_data_path("sim/rules");
    cc_source *source = g_new0(cc_source, 1);
    source->path = g_canonicalize_filename(path, nullptr);
    source->display_path = get_relative_path(spec->directory, source->path);
    source->text = text;
    source->size = strlen(text);
    source->is_game_code = !is_within_directory(source->path, spec->sources->pdata[0]) &&
                           (!is_within_directory(source->path, data_directory) ||
                            is_within_directory(source->path, rules_directory));
    source->line_starts = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t offset = 0;; offset += text[offset] == '\r' && text[offset + 1] == '\n' ? 2 : 1) {
        g_array_append_val(source->line_starts, offset);
        offset += (uint32_t)strcspn(text + offset, "\r\n");
        if (!text[offset])
            return source;
    }
}

void cc_source_free(cc_source *source) {
    g_free(source->path);
    g_free(source->display_path);
    g_free(source->text);
    g_array_unref(source->line_starts);
    g_free(source);
}

GHashTable *cc_sources_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)cc_source_free);
}

const cc_source *cc_sources_get(GHashTable *sources, const char *path, const cc_rule_spec *spec,
                                GError **error) {
    g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
    cc_source *source = g_hash_table_lookup(sources, absolute_path);
    if (source)
        return source;
    source = cc_source_read(absolute_path, spec, error);
    if (source)
        g_hash_table_insert(sources, source->path, source);
    return source;
}

uint32_t cc_source_get_line(const cc_source *source, uint32_t offset, uint32_t *column) {
    const uint32_t *starts = &g_array_index(source->line_starts, uint32_t, 0);
    uint32_t line = 0;
    for (uint32_t end = source->line_starts->len; end - line > 1;) {
        const uint32_t middle = (line + end) / 2;
        *(starts[middle] <= offset ? &line : &end) = middle;
    }
    if (column) {
        *column = 1;
        for (uint32_t index = starts[line]; index < offset; index++)
            *column += (source->text[index] & 0xC0) != 0x80;
    }
    return line + 1;
}
