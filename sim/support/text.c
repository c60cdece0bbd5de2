// Decodes line-based text and splits it into lines, tokens and numbers.
#include "sim/support/text.h"

#include <string.h>

size_t cc_get_bom_length(const char *bytes) {
    return g_str_has_prefix(bytes, "\xEF\xBB\xBF") ? 3 : 0;
}

char *cc_text_decode(const char *bytes, size_t size, const char *path, GError **error) {
    if (memchr(bytes, 0, size)) {
        cc_fail_at(error, path, 1, "this is not UTF-8 text (UTF-16, perhaps); save it as UTF-8");
        return nullptr;
    }
    const size_t bom_length = cc_get_bom_length(bytes);
    return g_utf8_make_valid(bytes + bom_length, (gssize)(size - bom_length));
}

char *cc_text_read(const char *path, GError **error) {
    size_t size = 0;
    g_autofree char *bytes = cc_file_read(path, &size, error);
    return bytes ? cc_text_decode(bytes, size, path, error) : nullptr;
}

void cc_replace_string(char **string, char *value) {
    g_free(*string);
    *string = value;
}

// Lines are copied lazily, so rejecting a text at an early line is inexpensive.
cc_lines cc_lines_open(const char *text, const char *file, int32_t first_line) {
    const size_t size = strlen(text) + 1;
    char *copy = g_malloc(size);
    return (cc_lines){.file = file, .number = first_line - 1, .rest = text, .copy = copy, .unused = copy};
}

static const char *skip_line_end(const char *end) {
    return end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != 0);
}

char *cc_lines_next_raw(cc_lines *lines) {
    if (!*lines->rest)
        return nullptr;
    const size_t length = strcspn(lines->rest, "\r\n");
    char *line = memcpy(lines->unused, lines->rest, length);
    line[length] = 0;
    lines->unused += length + 1;
    lines->rest = skip_line_end(lines->rest + length);
    lines->number++;
    for (char *space = line; lines->normalize_spaces && (space = strstr(space, "\xC2\xA0"));)
        space[0] = space[1] = ' ';
    return line;
}

char *cc_lines_next(cc_lines *lines) {
    for (char *line; (line = cc_lines_next_raw(lines));) {
        *strchrnul(line, ';') = 0;
        if (*g_strstrip(line))
            return line;
    }
    return nullptr;
}

void cc_lines_close(cc_lines *lines) {
    g_free(lines->copy);
}

char **cc_split_tokens(const char *text, const char *separators) {
    g_autofree char *delimiters = g_strconcat(" \t\r\n", separators, nullptr);
    char **tokens = g_strsplit_set(text ? text : "", delimiters, -1);
    char **output = tokens;
    for (char **token = tokens; *token; token++) {
        if (**token)
            *output++ = *token;
        else
            g_free(*token);
    }
    *output = nullptr;
    return tokens;
}

bool cc_token_equals(const char *token, const char *keyword) {
    return token && g_ascii_strcasecmp(token, keyword) == 0;
}

int32_t cc_token_find(const char *const *list, const char *token) {
    for (int32_t i = 0; list[i]; i++)
        if (cc_token_equals(token, list[i]))
            return i;
    return -1;
}

bool cc_token_parse_percent(const char *token, double *percent) {
    char *end = nullptr;
    *percent = g_ascii_strtod(token, &end);
    return end != token && (!*end || g_str_equal(end, "%")) && *percent >= 0 && *percent <= 100;
}

bool cc_token_parse_int(const char *token, int32_t min, int32_t max, int32_t *value) {
    gint64 number = 0;
    if (!token || !g_ascii_string_to_signed(token, 10, min, max, &number, nullptr))
        return false;
    *value = (int32_t)number;
    return true;
}
