// Parses INI files with inih.
#include "sim/support/ini.h"

#include <glob.h>
#include <ini.h>
#include <string.h>

enum { MAX_LINE_BYTES = 1 << 16 };

typedef struct ini_parser {
    cc_lines lines;
    GArray *entries;
    bool is_line_too_long;
    const char *section; // the last section header, after its bracket; inih truncates long names
} ini_parser;

static char *read_line(char *buffer, int size, void *context) {
    ini_parser *parser = context;
    const char *line = cc_lines_next_raw(&parser->lines);
    parser->is_line_too_long = line && g_strlcpy(buffer, line, (size_t)size) > MAX_LINE_BYTES;
    if (line && line[strspn(line, " \t")] == '[')
        parser->section = strchr(line, '[') + 1;
    return line && !parser->is_line_too_long ? buffer : nullptr;
}

// Removes the quotes from `value` if it is one quoted token. A list retains its quotes for
// cc_ini_parse_tokens.
static char *strip_quotes(const char *value) {
    const size_t length = strlen(value);
    const bool is_quoted =
        length > 1 && strchr("\"'", *value) && strchr(value + 1, *value) == value + length - 1;
    return is_quoted ? g_strndup(value + 1, length - 2) : g_strdup(value);
}

// Returns whether a # in the value of `key` in `section` may be a glyph, or part of a name from an editor.
static bool may_contain_glyphs(const char *section, const char *key) {
    return !*section || g_str_equal(section, "legend") || g_str_equal(key, "glyphs") ||
           g_str_equal(key, "tile");
}

// Returns `value` up to the first # that follows white space outside quotes. inih removes only ; comments.
static char *strip_hash_comment(const char *value) {
    char quote = 0;
    const char *end = value;
    for (; *end && (quote || *end != '#' || end == value || !g_ascii_isspace(end[-1])); end++)
        if (quote ? *end == quote : *end == '"' || *end == '\'')
            quote = quote ? 0 : *end;
    return g_strchomp(g_strndup(value, (size_t)(end - value)));
}

static int add_entry(void *context, const char *truncated_section, const char *key, const char *value) {
    ini_parser *parser = context;
    g_autofree char *section =
        g_strchug(parser->section ? g_strndup(parser->section, strcspn(parser->section, "]"))
                                  : g_strdup(truncated_section));
    const size_t length = strcspn(section, " \t");
    cc_ini_entry entry = {.file = parser->lines.file,
                          .line = parser->lines.number,
                          .section = g_ascii_strdown(section, (gssize)length),
                          .title = g_strstrip(g_strdup(section + length)),
                          .key = g_strdelimit(g_ascii_strdown(key, -1), "_", '-'),
                          .original_key = g_strdup(key)};
    entry.original_value =
        may_contain_glyphs(entry.section, entry.key) ? g_strdup(value) : strip_hash_comment(value);
    entry.value = strip_quotes(entry.original_value);
    g_array_append_val(parser->entries, entry);
    return 1;
}

cc_ini *cc_ini_parse(const char *text, const char *path, GError **error) {
    // These run-time settings exist only in Debian's inih; cmake/toolchain.cmake checks for them.
    ini_use_stack = true;
    ini_max_line = MAX_LINE_BYTES + 3; // inih needs space for CR, LF and NUL
    ini_allow_multiline = false;

    g_autoptr(cc_ini) ini = g_new0(cc_ini, 1);
    ini->file = g_strdup(path);
    ini_parser parser = {.lines = cc_lines_open(text, ini->file, 1),
                         .entries = g_array_new(false, false, sizeof(cc_ini_entry))};
    const int bad_line = ini_parse_stream(read_line, &parser, add_entry, &parser);
    ini->count = parser.entries->len;
    ini->entries = (cc_ini_entry *)(void *)g_array_free(parser.entries, false);
    cc_lines_close(&parser.lines);
    if (parser.is_line_too_long)
        cc_lines_fail(&parser.lines, error, "the line is over the limit of %d bytes", MAX_LINE_BYTES);
    else if (bad_line)
        cc_fail_at(error, path, bad_line, "expected [section] or key = value; a comment starts with ;");
    return parser.is_line_too_long || bad_line ? nullptr : g_steal_pointer(&ini);
}

cc_ini *cc_ini_read(const char *path, GError **error) {
    g_autofree char *text = cc_text_read(path, error);
    g_autoptr(cc_ini) ini = text ? cc_ini_parse(text, path, error) : nullptr;
    const cc_ini_entry *unsectioned = cc_ini_find(ini, "", nullptr);
    if (unsectioned)
        cc_ini_fail(unsectioned, error, "'%s' is in no section; put a [heading] above it",
                    unsectioned->original_key);
    return unsectioned ? nullptr : g_steal_pointer(&ini);
}

void cc_ini_free(cc_ini *ini) {
    if (!ini)
        return;
    for (uint32_t i = 0; i < ini->count; i++) {
        g_free(ini->entries[i].section);
        g_free(ini->entries[i].title);
        g_free(ini->entries[i].key);
        g_free(ini->entries[i].original_key);
        g_free(ini->entries[i].value);
        g_free(ini->entries[i].original_value);
    }
    g_free(ini->entries);
    g_free(ini->file);
    g_free(ini);
}

const cc_ini_entry *cc_ini_find(const cc_ini *ini, const char *section, const char *key) {
    for (uint32_t i = ini ? ini->count : 0; i-- > 0;) {
        const cc_ini_entry *entry = &ini->entries[i];
        if (g_str_equal(entry->section, section) && (!key || g_str_equal(entry->key, key)))
            return entry;
    }
    return nullptr;
}

bool cc_ini_parse_int(const cc_ini_entry *entry, int32_t min, int32_t max, int32_t *value, GError **error) {
    return cc_token_parse_int(entry->value, min, max, value) ||
           cc_ini_fail(entry, error, "%s must be an integer from %d to %d, not '%s'", entry->key, min, max,
                       entry->value);
}

bool cc_ini_parse_bool(const cc_ini_entry *entry, bool *value, GError **error) {
    static const char *const spellings[] = {"no", "yes", "false", "true", "off", "on", "0", "1", nullptr};
    const int32_t index = cc_token_find(spellings, entry->value);
    if (index < 0)
        return cc_ini_fail(entry, error, "%s must be yes or no, not '%s'", entry->key, entry->value);
    *value = index % 2;
    return true;
}

bool cc_ini_parse_tokens(const cc_ini_entry *entry, GPtrArray *tokens, GError **error) {
    g_auto(GStrv) split = nullptr;
    if (!*entry->value)
        return true;
    if (!g_shell_parse_argv(entry->original_value, nullptr, &split, nullptr))
        return cc_ini_fail(entry, error, "a quote in '%s' is not closed", entry->value);
    for (char **token = split; *token; token++)
        g_ptr_array_add(tokens, g_strdup(*token));
    return true;
}

// Returns true for FILE#NAME, which selects one level of a file that has several.
static bool has_level_suffix(const char *path) {
    const char *separator = strrchr(path, '#');
    g_autofree char *file =
        separator && !strpbrk(separator, " \t,") ? g_strndup(path, (size_t)(separator - path)) : nullptr;
    return file && g_file_test(file, G_FILE_TEST_IS_REGULAR);
}

// An existing file name takes precedence over a glob pattern. The directory of `base_file` is escaped.
static bool add_matches(const char *base_file, const char *pattern, GPtrArray *paths) {
    const bool is_exported = g_str_has_prefix(pattern, CC_EXPORT_PREFIX);
    g_autofree char *literal = is_exported ? g_strdup(pattern) : cc_path_resolve(base_file, pattern);
    if (is_exported ? !strpbrk(pattern, " \t,")
                    : g_file_test(literal, G_FILE_TEST_EXISTS) || has_level_suffix(literal)) {
        g_ptr_array_add(paths, g_steal_pointer(&literal));
        return true;
    }
    g_autoptr(GString) quoted = g_string_new(nullptr);
    for (const char *c = base_file; *c; c++)
        g_string_append_printf(quoted, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    g_autofree char *full_pattern = cc_path_resolve(quoted->str, pattern);
    glob_t found = {0};
    const bool has_matches = glob(full_pattern, 0, nullptr, &found) == 0;
    for (size_t i = 0; has_matches && i < found.gl_pathc; i++)
        g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
    globfree(&found);
    return has_matches;
}

bool cc_ini_expand_paths(const cc_ini_entry *entry, GPtrArray *paths, GError **error) {
    if (!*entry->value || add_matches(entry->file, entry->value, paths))
        return true;
    g_autoptr(GPtrArray) tokens = g_ptr_array_new_with_free_func(g_free);
    if (!cc_ini_parse_tokens(entry, tokens, error))
        return false;
    for (uint32_t i = 0; i < tokens->len; i++) {
        g_auto(GStrv) patterns = g_strsplit(tokens->pdata[i], ",", -1);
        for (char **pattern = patterns; *pattern; pattern++)
            if (**pattern && !add_matches(entry->file, *pattern, paths))
                return cc_ini_fail(entry, error, "no file matches '%s' (paths are relative to this file)",
                                   *pattern);
    }
    return true;
}
