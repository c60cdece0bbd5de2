// Parses INI files (rules and projects) with inih, into entries that have line numbers.
#pragma once

#include "sim/support/text.h"

typedef struct cc_ini_entry {
    const char *file;
    int32_t line;
    char *section; // the first word of the section's name, in lower case
    char *title;   // the rest of the section's name, as in [suite hills]
    char *key;     // `original_key` in lower case, with - for _
    char *original_key;
    char *value; // `original_value` without enclosing quotes
    char *original_value;
} cc_ini_entry;

typedef struct cc_ini {
    char *file;
    cc_ini_entry *entries; // in file order
    uint32_t count;
} cc_ini;

cc_ini *cc_ini_parse(const char *text, const char *path, GError **error);
/// Unlike cc_ini_parse, fails on a key that is in no section.
cc_ini *cc_ini_read(const char *path, GError **error);
void cc_ini_free(cc_ini *ini);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_ini, cc_ini_free)

/// Returns the last entry of `ini` with `section` and `key`. A nullptr `key` matches any key. `ini` may be
/// nullptr.
const cc_ini_entry *cc_ini_find(const cc_ini *ini, const char *section, const char *key);

/// Sets `error` for an entry's line, and evaluates to false.
#define cc_ini_fail(entry, error, ...) cc_fail_at(error, (entry)->file, (entry)->line, __VA_ARGS__)

bool cc_ini_parse_int(const cc_ini_entry *entry, int32_t min, int32_t max, int32_t *value, GError **error);
bool cc_ini_parse_bool(const cc_ini_entry *entry, bool *value, GError **error);

/// Splits the value of `entry` by shell quoting rules, and appends the result to `tokens`, which must own its
/// strings.
bool cc_ini_parse_tokens(const cc_ini_entry *entry, GPtrArray *tokens, GError **error);

/// The prefix of a level argument that names a level exported by the rule, not a file.
#define CC_EXPORT_PREFIX "rule:"

/// Appends to `paths` the files that the value of `entry` names: paths or globs, relative to the INI file and
/// separated by spaces or commas. Fails if a path or glob matches no file.
bool cc_ini_expand_paths(const cc_ini_entry *entry, GPtrArray *paths, GError **error);
