// Runs `clang -dump-tokens` and parses its output.
#include "suite/mutate/sites/token_dump.h"

#include "sim/support/subprocess.h"
#include "sim/support/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct dump_parser {
    const cc_token_dump_request *request;
    const char *last_path; // cache key of `last_source`; most tokens are in the previous token's file
    const cc_source *last_source;
} dump_parser;

// Parses "FILE:LINE:COLUMN". Modifies `text`.
static cc_source_location parse_location(dump_parser *self, char *text) {
    uint32_t numbers[2] = {};
    for (uint32_t i = 2; i-- > 0;) {
        char *colon = strrchr(text, ':');
        if (!colon)
            return (cc_source_location){};
        numbers[i] = (uint32_t)strtoul(colon + 1, nullptr, 10);
        *colon = 0;
    }
    if (!self->last_path || !g_str_equal(self->last_path, text)) {
        g_autofree char *path = g_canonicalize_filename(text, nullptr);
        self->last_path = text;
        self->last_source = g_hash_table_lookup(self->request->sources, path);
    }
    const cc_source *source = self->last_source;
    const uint32_t line_index = numbers[0] - 1;
    const uint32_t column_index = numbers[1] - 1;
    if (!source || line_index >= source->line_starts->len)
        return (cc_source_location){};
    const uint32_t *starts = &g_array_index(source->line_starts, uint32_t, line_index);
    const uint32_t line_end = line_index + 1 < source->line_starts->len ? starts[1] : (uint32_t)source->size;
    return column_index < line_end - starts[0] ? (cc_source_location){source, starts[0] + column_index}
                                               : (cc_source_location){};
}

// `head` is "KIND 'TEXT'\t FLAGS", and `locations` is "EXPANSION" or "EXPANSION <Spelling=SPELLING>".
// Returns false for a token without text, such as the end of the file.
static bool parse_token(dump_parser *self, char *head, char *locations, cc_token *token) {
    static const char spelling_prefix[] = " <Spelling=";
    *token = (cc_token){.text = ""};
    if (g_str_has_prefix(head, "annot_embed"))
        return true;
    char *raw_text = strstr(head, " [UnClean='");
    if (raw_text)
        *raw_text = 0;
    const char *open_quote = strchr(head, '\'');
    const char *close_quote = g_strrstr(head, "'\t");
    if (!open_quote || !close_quote || close_quote <= open_quote + 1)
        return false;
    token->text =
        g_string_chunk_insert_len(self->request->strings, open_quote + 1, close_quote - open_quote - 1);
    char *spelling = strstr(locations, spelling_prefix);
    if (spelling)
        *spelling = 0;
    token->expansion = parse_location(self, locations);
    token->spelling = spelling ? parse_location(self, spelling + strlen(spelling_prefix)) : token->expansion;
    // After #line or a line splice, the reported location differs from the text's actual location.
    if (token->spelling.source &&
        !g_str_has_prefix(token->spelling.source->text + token->spelling.offset, token->text))
        token->spelling.source = nullptr;
    return true;
}

static GArray *parse_dump(const cc_token_dump_request *request, char *dump) {
    static const char location_prefix[] = "\tLoc=<";
    GArray *tokens = g_array_new(false, false, sizeof(cc_token));
    dump_parser self = {.request = request};
    for (char *locations, *end;
         (locations = strstr(dump, location_prefix)) && (end = strchr(locations, '\n')); dump = end + 1) {
        *locations = *end = 0;
        cc_token token;
        if (parse_token(&self, dump, locations + strlen(location_prefix), &token))
            g_array_append_val(tokens, token);
    }
    return tokens;
}

// Returns the preprocessor directives of `text`, without the code between them.
static char *extract_directives(const char *text) {
#define COMMENT "/\\*.*?\\*/|//(?:[^\\\\\\n]++|\\\\.)*+"
#define LITERAL "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'"
#define DIRECTIVE "^[ \\t]*+#(?:[^\\\\\\n/\"']++|\\\\\\r?.|" COMMENT "|" LITERAL "|[/\"'])*+"
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new("(?:" COMMENT "|" LITERAL ")(*SKIP)(*FAIL)|" DIRECTIVE,
                              G_REGEX_MULTILINE | G_REGEX_DOTALL | G_REGEX_RAW, 0, nullptr);
    GString *directives = g_string_new(nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr)) {
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_string_append_c(g_string_append_len(directives, text + start, end - start), '\n');
    }
    return g_string_free(directives, false);
}

// Replaces a system header with a copy that has only its directives. The macros stay the same, and the dump
// omits the header's tokens: for the C++ standard library, printing those takes several seconds per source.
static bool stub_header(const char *temp_directory, const char *path, GStrvBuilder *command, GError **error) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, path, -1);
    g_autofree char *stub_path = g_build_filename(temp_directory, digest, nullptr);
    g_autofree char *mapping = g_strconcat(path, ";", stub_path, nullptr);
    g_strv_builder_add_many(command, "-Xclang", "-remap-file", "-Xclang", mapping, nullptr);
    if (g_file_test(stub_path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *text = cc_file_read(path, nullptr, error);
    g_autofree char *directives = text ? extract_directives(text) : nullptr;
    return directives && cc_file_write_unsynced(stub_path, directives, -1, error);
}

GArray *cc_dump_tokens(const cc_token_dump_request *request, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)request->command);
    g_strv_builder_add_many(builder, "-fsyntax-only", "-Xclang", "-dump-tokens", nullptr);
    g_autoptr(GList) headers = g_hash_table_get_keys(request->system_headers);
    for (const GList *header = headers; header; header = header->next)
        if (!stub_header(request->temp_directory, header->data, builder, error))
            return nullptr;
    g_auto(GStrv) command = g_strv_builder_end(builder);
    // clang writes the dump to stderr a few bytes at a time, which is faster to a file than to a pipe.
    g_autofree char *dump_path = g_build_filename(request->temp_directory, "tokens", nullptr);
    if (!cc_subprocess_run_logged((const char *const *)command, dump_path, error))
        return nullptr;
    g_autofree char *dump = cc_file_read(dump_path, nullptr, error);
    return dump ? parse_dump(request, dump) : nullptr;
}
