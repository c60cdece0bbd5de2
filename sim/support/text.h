// Decodes line-based text and splits it into lines, tokens and numbers.
#pragma once

#include "sim/support/file.h"

/// Returns the length of the UTF-8 byte-order mark at the start of `bytes`, or 0.
size_t cc_get_bom_length(const char *bytes);

/// Returns the NUL-terminated `bytes` of the file `path` as valid UTF-8, without a byte-order mark.
char *cc_text_decode(const char *bytes, size_t size, const char *path, GError **error);

/// cc_file_read followed by cc_text_decode.
char *cc_text_read(const char *path, GError **error);

/// Frees `*string` and assigns `value` to it.
void cc_replace_string(char **string, char *value);

/// An iterator over the lines of a text, which may end in LF, CRLF or CR.
typedef struct cc_lines {
    const char *file;
    int32_t number;        // line number of the line last returned
    bool normalize_spaces; // replace no-break spaces, as in text copied from a web page
    const char *rest;
    char *copy, *unused; // storage for the returned lines, and its first free byte
} cc_lines;

/// `first_line` is the number that the text's first line has in `file`. `text` must outlive the iterator.
cc_lines cc_lines_open(const char *text, const char *file, int32_t first_line);
/// Returns the next line unmodified, or nullptr at the end. The caller may modify it.
char *cc_lines_next_raw(cc_lines *lines);
/// Returns the next line that is not blank, without its `;` comment and surrounding white space.
char *cc_lines_next(cc_lines *lines);
void cc_lines_close(cc_lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_lines, cc_lines_close)

/// Sets `error` for the line last returned, and evaluates to false.
#define cc_lines_fail(lines, error, ...) cc_fail_at(error, (lines)->file, (lines)->number, __VA_ARGS__)

/// Splits `text`, which may be nullptr, at white space and at any of `separators`.
char **cc_split_tokens(const char *text, const char *separators);

/// Returns whether `token` equals `keyword`, ignoring case. Returns false if `token` is nullptr.
bool cc_token_equals(const char *token, const char *keyword);

/// Returns the index of `token` in a nullptr-terminated `list`, ignoring case, or -1.
int32_t cc_token_find(const char *const *list, const char *token);

/// Parses `token` into `percent`. Returns false unless `token` is a number from 0 to 100, optionally followed
/// by %.
bool cc_token_parse_percent(const char *token, double *percent);

/// Parses `token` into `value`. Returns false if `token` is nullptr, or is not a decimal integer from `min`
/// to `max`.
bool cc_token_parse_int(const char *token, int32_t min, int32_t max, int32_t *value);
