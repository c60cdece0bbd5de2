// Clears an earlier run's verdict from the output directory, and recognizes the output of version 0.1.
#include "reports/views/output_directory.h"

#include "reports/views/save.h"
#include "sim/support/file.h"
#include "sim/support/output_file.h"

#include <stdio.h>

/// The files that contain a verdict. Each `header` matches the start of the file as version 0.1 wrote it.
static const struct {
    const char *name, *header;
    bool is_always_written;
} verdict_files[] = {
    {"summary.md", "^## clipcheck: ", true},
    {"junit.xml", "<testsuite name=\"clipcheck\" ", true},
    {CC_REPORT_FILE, "<title>clipcheck report</title>", true},
    {"mutation.json", "\"framework\":\\{\"name\":\"clipcheck\"", false},
    {CC_RESULTS_FILE,
     "^\\{\"version\":1,\"verdict\":\"(pass|fail|inconclusive)\",\"(shard|headline)\":", true},
};

static bool matches_pattern(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/// Returns whether `name` is in `verdict_files` and that file in `directory` matches the entry's `header`.
static bool is_verdict_file(const char *directory, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(verdict_files); i++) {
        if (!g_str_equal(name, verdict_files[i].name))
            continue;
        g_autofree char *path = g_build_filename(directory, name, nullptr);
        FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : nullptr;
        if (!file)
            return false;
        char header[512] = {};
        const bool is_read = fread(header, 1, sizeof header - 1, file) > 0;
        fclose(file);
        return is_read && matches_pattern(verdict_files[i].header, header);
    }
    return false;
}

/// Returns whether every entry of `directory` has a name that version 0.1 wrote.
static bool has_only_output_names(const char *directory) {
    g_auto(GStrv) names = cc_directory_list(directory, "");
    for (char **name = names; *name; name++)
        if (!is_verdict_file(directory, *name) &&
            !matches_pattern("^(findings|fuzz|levels|pictures|plots|survivors|worst.*)$", *name))
            return false;
    return true;
}

/// Returns whether version 0.1 wrote the file `name` in `directory`. A file with no header is recognized only
/// if results.json shows that clipcheck used `directory`.
static bool is_output_of_version_0_1(const char *directory, const char *name) {
    if (g_str_has_prefix(name, "levels/") && g_str_has_suffix(name, ".png")) {
        // The `level` command saves no results, and a game may have its own images at this path.
        g_autofree char *directory_name = g_path_get_basename(directory);
        return g_str_equal(directory_name, CC_DEFAULT_OUTPUT_DIRECTORY) ||
               (is_verdict_file(directory, CC_RESULTS_FILE) && has_only_output_names(directory));
    }
    if (g_str_has_prefix(name, "survivors/"))
        return is_verdict_file(directory, "mutation.json");
    if (g_str_has_prefix(name, "worst") || g_str_has_prefix(name, "plots/") ||
        g_str_has_prefix(name, "pictures/"))
        return matches_pattern("^(worst\\.joy|worst-frame\\.(map|joy)|plots/"
                               "[0-9]+-(fuzz-.*|by-(x|y|frame)|distribution)\\.(tsv|gp|svg)|pictures/"
                               ".*-[0-9a-f]{8}(-tiles)?\\.(png|gif|tmx))$",
                               name) &&
               is_verdict_file(directory, CC_RESULTS_FILE);
    return is_verdict_file(directory, name);
}

void cc_output_directory_select(const char *directory) {
    cc_output_set_directory(directory, is_output_of_version_0_1);
}

bool cc_output_directory_begin_run(const char *directory, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(verdict_files); i++) {
        g_autofree char *path = g_build_filename(directory, verdict_files[i].name, nullptr);
        if (!cc_output_remove(path, error))
            return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(verdict_files); i++) {
        g_autofree char *path = g_build_filename(directory, verdict_files[i].name, nullptr);
        if (verdict_files[i].is_always_written && !cc_output_check(path, error))
            return false;
    }
    return true;
}
