// Runs `clang -E`, and aligns its output with the token dump of the same source.
#include "suite/mutate/sites/preprocess.h"

#include "sim/support/string_list.h"
#include "sim/support/subprocess.h"
#include "sim/support/text.h"
#include "sim/support/toolchain.h"

#include <string.h>

// A line of the form `# LINE "PATH" FLAGS`.
typedef struct line_marker {
    const char *path, *path_end; // bounds of the path, without the quotes; still escaped
    bool enters_file, leaves_file, is_system;
} line_marker;

typedef struct aligner {
    const char *input; // the unread part of the output of `clang -E`
    GString *text;
    GHashTable *system_headers;
    GByteArray *include_stack; // for each open file, whether it is in `system_headers`
} aligner;

static bool parse_line_marker(const char *line, line_marker *marker) {
    if (!g_str_has_prefix(line, "# ") || !g_ascii_isdigit(line[2]))
        return false;
    const size_t length = strcspn(line, "\n");
    const char *open_quote = memchr(line, '"', length);
    const char *close_quote = memrchr(line, '"', length);
    if (open_quote == close_quote)
        return false;
    const size_t flags_length = (size_t)(line + length - close_quote);
    *marker = (line_marker){.path = open_quote + 1,
                            .path_end = close_quote,
                            .enters_file = memchr(close_quote, '1', flags_length),
                            .leaves_file = memchr(close_quote, '2', flags_length),
                            .is_system = memchr(close_quote, '3', flags_length)};
    return true;
}

static char *get_marker_path(const line_marker *marker) {
    g_autofree char *escaped = g_strndup(marker->path, (size_t)(marker->path_end - marker->path));
    return g_strcompress(escaped);
}

// Returns the set of the system headers that `output` includes.
static GHashTable *list_system_headers(const char *output, GHashTable *sources) {
    GHashTable *headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (const char *line = output; (line = strstr(line, "\n# "));) {
        line_marker marker;
        if (!parse_line_marker(++line, &marker) || !marker.enters_file || !marker.is_system)
            continue;
        g_autofree char *path = get_marker_path(&marker);
        g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
        if (*path != '<' && !g_hash_table_contains(sources, absolute_path))
            g_hash_table_add(headers, g_steal_pointer(&path));
    }
    return headers;
}

static void copy_input(aligner *self, size_t length) {
    g_string_append_len(self->text, self->input, (gssize)length);
    self->input += length;
}

// Copies a line marker without its enter and leave flags, so that any part of the text can be duplicated.
static void copy_line_marker(aligner *self, const line_marker *marker) {
    if (marker->enters_file) {
        g_autofree char *path = get_marker_path(marker);
        const uint8_t is_system = g_hash_table_contains(self->system_headers, path) != 0;
        g_byte_array_append(self->include_stack, &is_system, 1);
    } else if (marker->leaves_file && self->include_stack->len) {
        g_byte_array_set_size(self->include_stack, self->include_stack->len - 1);
    }
    copy_input(self, (size_t)(marker->path_end + 1 - self->input));
    g_string_append(self->text, marker->is_system ? " 3" : "");
    self->input += strcspn(self->input, "\n");
}

// Copies white space, directives and system headers, up to the next token of the dump.
static void copy_until_token(aligner *self) {
    for (;;) {
        copy_input(self, strspn(self->input, " \t\r\n"));
        const GByteArray *stack = self->include_stack;
        const bool is_in_system_header = stack->len && stack->data[stack->len - 1];
        line_marker marker;
        if (parse_line_marker(self->input, &marker))
            copy_line_marker(self, &marker);
        else if (*self->input == '#' || (*self->input && is_in_system_header))
            copy_input(self, strcspn(self->input, "\n"));
        else
            return;
    }
}

// Returns the length of the comma or decimal number at `text`, or 0. #embed expands to such tokens.
static size_t measure_embed_token(const char *text) {
    const size_t digit_count = strspn(text, G_CSET_DIGITS);
    const char next = text[digit_count];
    if (!digit_count)
        return next == ',';
    return g_ascii_isalpha(next) || next == '.' || next == '\'' || next == '_' ? 0 : digit_count;
}

// Returns the length of `token` at the start of `input`, or 0 if it is not there.
static size_t measure_token(const char *input, const cc_token *token) {
    if (g_str_has_prefix(input, token->text))
        return strlen(token->text);
    // An identifier with a universal character name (\u00e9) is printed in UTF-8.
    size_t length = 0;
    while (strchr(token->text, '\\') &&
           (g_ascii_isalnum(input[length]) || input[length] == '_' || input[length] & 0x80))
        length++;
    return length;
}

// Copies the rest of `self->input` to `self->text`, and sets the offsets of `tokens`. Removes the tokens of
// #embed, and the numbers directly after them. Returns false if the input does not match `tokens`.
static bool align_tokens(aligner *self, GArray *tokens) {
    uint32_t kept_count = 0;
    bool is_after_embed = false;
    for (uint32_t i = 0; i < tokens->len; i++) {
        cc_token token = g_array_index(tokens, cc_token, i);
        if (!*token.text || (is_after_embed && measure_embed_token(token.text))) {
            is_after_embed = true;
            continue;
        }
        for (copy_until_token(self); is_after_embed && measure_embed_token(self->input);
             copy_until_token(self))
            copy_input(self, measure_embed_token(self->input));
        is_after_embed = false;
        const size_t length = measure_token(self->input, &token);
        if (!length)
            return false;
        token.offset = (uint32_t)self->text->len;
        copy_input(self, length);
        token.end_offset = (uint32_t)self->text->len;
        g_array_index(tokens, cc_token, kept_count++) = token;
    }
    g_array_set_size(tokens, kept_count);
    copy_until_token(self);
    return !*self->input;
}

// Appends the prerequisites of the make rule "object: file file..." in the file at `path`.
static bool read_dependencies(const char *path, GPtrArray *paths, GError **error) {
    g_autofree char *text = cc_file_read(path, nullptr, error);
    g_autoptr(GString) name = g_string_new(nullptr);
    for (const char *c = text ? strchr(text, ':') + 1 : ""; *c; c++) {
        if ((c[0] == '\\' && (c[1] == ' ' || c[1] == '#')) || (c[0] == '$' && c[1] == '$')) {
            g_string_append_c(name, *++c);
        } else if (!g_ascii_isspace(*c) && (c[0] != '\\' || c[1] != '\n')) {
            g_string_append_c(name, *c);
        } else if (name->len) {
            g_ptr_array_add(paths, g_strdup(name->str));
            g_string_truncate(name, 0);
        }
    }
    return text != nullptr;
}

// Runs `command` with -E, and returns its output. Adds the files that it includes to `sources`.
static char *run_preprocessor(const cc_rule_spec *spec, const char *const *command, GHashTable *sources,
                              const char *temp_directory, GError **error) {
    g_autofree char *output_path = g_build_filename(temp_directory, "preprocessed", nullptr);
    g_autofree char *dependency_path = g_build_filename(temp_directory, "dependencies", nullptr);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_add_many(builder, "-E", "-o", output_path, "-MMD", "-MT", "object", "-MF", dependency_path,
                            nullptr);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!cc_subprocess_run((const char *const *)argv, nullptr, error) ||
        !read_dependencies(dependency_path, paths, error))
        return nullptr;
    for (uint32_t i = 0; i < paths->len; i++)
        if (!cc_sources_get(sources, paths->pdata[i], spec, error))
            return nullptr;
    return cc_file_read(output_path, nullptr, error);
}

cc_preprocessed_source *cc_preprocess_source(const cc_build *build, const char *path, GHashTable *sources,
                                             const char *temp_directory, GError **error) {
    const cc_language language = cc_get_source_language(path);
    g_autoptr(GPtrArray) command = cc_strings_new();
    cc_strings_append(command, CC_CLANG);
    cc_compiler_append_flags(build, language, command);
    g_ptr_array_add(command, g_canonicalize_filename(path, nullptr));
    g_autofree char *output =
        run_preprocessor(build->spec, cc_strings_get_argv(command), sources, temp_directory, error);
    if (!output)
        return nullptr;
    g_autoptr(cc_preprocessed_source) preprocessed = g_new(cc_preprocessed_source, 1);
    *preprocessed = (cc_preprocessed_source){.is_cxx = language == CC_LANGUAGE_CXX,
                                             .text = g_string_new(nullptr),
                                             .strings = g_string_chunk_new(1 << 16)};
    g_autoptr(GHashTable) system_headers = list_system_headers(output, sources);
    const cc_token_dump_request request = {cc_strings_get_argv(command), system_headers, sources,
                                           preprocessed->strings, temp_directory};
    g_autoptr(GArray) tokens = cc_dump_tokens(&request, error);
    if (!tokens)
        return nullptr;
    g_autoptr(GByteArray) include_stack = g_byte_array_new();
    aligner self = {output, preprocessed->text, system_headers, include_stack};
    if (!align_tokens(&self, tokens)) {
        cc_fail(error,
                "cannot find the mutants of %s: clang's token dump differs from its preprocessed text at "
                "'%.*s'; use --named",
                path, (int)MIN(strcspn(self.input, "\n"), 60), self.input);
        return nullptr;
    }
    const uint32_t text_length = (uint32_t)preprocessed->text->len;
    preprocessed->token_count = tokens->len;
    g_array_append_vals(tokens, &(cc_token){.text = "", .offset = text_length, .end_offset = text_length}, 1);
    preprocessed->tokens = g_array_steal(tokens, nullptr);
    return g_steal_pointer(&preprocessed);
}

void cc_preprocessed_source_free(cc_preprocessed_source *preprocessed) {
    g_free(preprocessed->tokens);
    g_string_free(preprocessed->text, true);
    g_string_chunk_free(preprocessed->strings);
    g_free(preprocessed);
}

uint32_t cc_preprocessed_source_find_token(const cc_preprocessed_source *preprocessed, uint32_t offset) {
    uint32_t first = 0;
    for (uint32_t end = preprocessed->token_count; first < end;) {
        const uint32_t middle = (first + end) / 2;
        if (preprocessed->tokens[middle].offset < offset)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
