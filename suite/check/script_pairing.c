// Pairs scripts with levels by their file names.
#include "suite/check/script_pairing.h"

#include "sim/import/level_files.h"
#include "sim/support/text.h"

#include <string.h>

enum directory_similarity { UNRELATED_DIRECTORY, SAME_DIRECTORY_NAME, SAME_DIRECTORY, SIMILARITY_COUNT };

/// Returns the length of `name` if it is a prefix of `script_stem` that ends at a word boundary, or else 0.
static size_t get_prefix_match_length(const char *name, const char *script_stem) {
    const size_t length = strlen(name);
    return g_str_has_prefix(script_stem, name) && !g_ascii_isalnum(script_stem[length]) ? length : 0;
}

/// A `level` of the form FILE#NAME matches by the stem of FILE or, ignoring case, by NAME.
static size_t get_level_match_length(const char *level, const char *script) {
    g_autofree char *script_stem = cc_path_get_stem(script);
    g_autofree char *file =
        g_strdup(level + (g_str_has_prefix(level, CC_EXPORT_PREFIX) ? strlen(CC_EXPORT_PREFIX) : 0));
    char *separator = g_file_test(file, G_FILE_TEST_EXISTS) ? nullptr : strrchr(file, '#');
    size_t match_length = 0;
    if (separator) {
        const char *world_end = strrchr(separator, '/');
        g_autofree char *level_name = g_ascii_strdown((world_end ? world_end : separator) + 1, -1);
        g_autofree char *lowercase_stem = g_ascii_strdown(script_stem, -1);
        match_length = get_prefix_match_length(level_name, lowercase_stem);
        *separator = '\0';
    }
    g_autofree char *file_stem = cc_path_get_stem(file);
    const size_t file_match_length = get_prefix_match_length(file_stem, script_stem);
    return MAX(match_length, file_match_length);
}

static enum directory_similarity get_directory_similarity(const char *path_a, const char *path_b) {
    g_autofree char *directory_a = g_path_get_dirname(path_a);
    g_autofree char *directory_b = g_path_get_dirname(path_b);
    g_autofree char *name_a = g_path_get_basename(directory_a);
    g_autofree char *name_b = g_path_get_basename(directory_b);
    if (g_str_equal(directory_a, directory_b))
        return SAME_DIRECTORY;
    return g_str_equal(name_a, name_b) ? SAME_DIRECTORY_NAME : UNRELATED_DIRECTORY;
}

/// Two files that differ only in their extension, such as hills.tmx and its export hills.csv, are one level.
static bool is_same_level(const char *a, const char *b) {
    g_autofree char *stem_a = cc_path_get_stem(a);
    g_autofree char *stem_b = cc_path_get_stem(b);
    return g_str_equal(a, b) ||
           (g_file_test(a, G_FILE_TEST_EXISTS) && g_file_test(b, G_FILE_TEST_EXISTS) &&
            get_directory_similarity(a, b) == SAME_DIRECTORY && g_str_equal(stem_a, stem_b));
}

const char *cc_find_script_level(const GPtrArray *levels, const char *script, GError **error) {
    const char *best_level = levels->len == 1 ? levels->pdata[0] : nullptr;
    const char *tied_level = nullptr;
    size_t best_score = 0;
    for (uint32_t i = 0; i < levels->len; i++) {
        const char *level = levels->pdata[i];
        const size_t match_length = get_level_match_length(level, script);
        const size_t score =
            match_length ? SIMILARITY_COUNT * match_length + get_directory_similarity(level, script) : 0;
        if (score > best_score) {
            best_level = level;
            tied_level = nullptr;
            best_score = score;
        } else if (score && score == best_score && !is_same_level(best_level, level)) {
            tied_level = level;
        }
    }
    if (!best_level)
        cc_fail(error, "no level of this suite matches %s; start the script's name with its level's", script);
    else if (tied_level)
        cc_fail(error,
                "%s matches both %s and %s; name it after only one, put it in its level's directory, or give "
                "each level a suite",
                script, best_level, tied_level);
    return tied_level ? nullptr : best_level;
}
