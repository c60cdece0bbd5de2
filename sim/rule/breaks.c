// Applies named breaks, with the patch program, to copies of the sources.
#include "sim/rule/breaks.h"

#include "sim/support/subprocess.h"

#include <string.h>

char **cc_list_breaks(const cc_rule_spec *spec) {
    return cc_directory_list(spec->breaks_directory, ".patch");
}

char *cc_break_find_patch(const cc_rule_spec *spec, const char *name, GError **error) {
    g_auto(GStrv) names = cc_list_breaks(spec);
    const int32_t index = cc_token_find((const char *const *)names, name);
    if (index >= 0)
        return g_strdup_printf("%s/%s.patch", spec->breaks_directory, names[index]);
    g_autofree char *known = g_strjoinv(", ", names);
    cc_fail(error, "%s has no break '%s'; %s%s", spec->name, name, *known ? "it has " : "put patch files in ",
            *known ? known : spec->breaks_directory);
    return nullptr;
}

bool cc_rule_has_break(const char *argument, const char *name) {
    g_autoptr(cc_rule_spec) spec = name ? cc_rule_spec_read(argument, nullptr) : nullptr;
    g_autofree char *patch = spec ? cc_break_find_patch(spec, name, nullptr) : nullptr;
    return patch != nullptr;
}

static char *read_with_lf_line_ends(const char *path, GError **error) {
    g_autofree char *text = cc_text_read(path, error);
    if (!text)
        return nullptr;
    GString *normalized = g_string_new(nullptr);
    g_auto(cc_lines) lines = cc_lines_open(text, path, 1);
    for (const char *line; (line = cc_lines_next_raw(&lines));)
        g_string_append_printf(normalized, "%s\n", line);
    return g_string_free(normalized, false);
}

// Resolves the path of a +++ line against the rule's directory, stripping leading components until a file
// exists.
static char *find_target(const cc_rule_spec *spec, const char *header_path) {
    g_autofree char *name = g_strndup(header_path, strcspn(header_path, "\t\n"));
    for (const char *rest = g_strchomp(name); *rest; rest += strcspn(rest, "/"), rest += *rest == '/') {
        g_autofree char *path = g_build_filename(spec->directory, rest, nullptr);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_canonicalize_filename(path, nullptr);
    }
    return nullptr;
}

static bool patch_file(const char *target, const char *file_diff, gssize length,
                       cc_source_overrides *overrides, GError **error) {
    g_autofree char *program = cc_program_find("patch", "patch", error);
    g_autofree char *source = program ? read_with_lf_line_ends(target, error) : nullptr;
    g_autoptr(cc_temp_directory) temp_directory = source ? cc_temp_directory_new(error) : nullptr;
    if (!temp_directory)
        return false;
    g_autofree char *copy = g_build_filename(temp_directory, "source", nullptr);
    g_autofree char *patch = g_build_filename(temp_directory, "patch", nullptr);
    if (!cc_file_write_unsynced(copy, source, -1, error) ||
        !cc_file_write_unsynced(patch, file_diff, length, error))
        return false;
    const char *const argv[] = {program,    "--ignore-whitespace", "--fuzz=0", "--force",
                                "--silent", "--reject-file=-",     copy,       patch,
                                nullptr};
    if (!cc_subprocess_run(argv, nullptr, nullptr))
        return cc_fail(error, "the patch does not apply to %s; write it again against that file", target);
    char *patched = cc_file_read(copy, nullptr, error);
    if (patched)
        g_tree_insert(overrides, g_strdup(target), patched);
    return patched != nullptr;
}

bool cc_break_apply(const cc_rule_spec *spec, const char *name, cc_source_overrides *overrides,
                    GError **error) {
    g_autofree char *path = cc_break_find_patch(spec, name, error);
    g_autofree char *text = path ? read_with_lf_line_ends(path, error) : nullptr;
    if (!text)
        return false;
    g_autoptr(GRegex) header = g_regex_new("^--- .*\n\\+\\+\\+ (.*)\n", G_REGEX_MULTILINE, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    if (!g_regex_match(header, text, 0, &match))
        return cc_fail_at(error, path, 1,
                          "this file contains no unified diff; write one with diff -u or git diff");
    for (bool has_next = true; has_next;) {
        g_autofree char *header_path = g_match_info_fetch(match, 1);
        g_autofree char *target = find_target(spec, header_path);
        if (!target)
            return cc_fail(error, "%s: it patches %s, which is not in %s", path, header_path,
                           spec->directory);
        int start = 0;
        int end = (int)strlen(text);
        g_match_info_fetch_pos(match, 0, &start, nullptr);
        has_next = g_match_info_next(match, nullptr);
        if (has_next)
            g_match_info_fetch_pos(match, 0, &end, nullptr);
        if (!patch_file(target, text + start, end - start, overrides, error)) {
            g_prefix_error(error, "%s: ", path);
            return false;
        }
    }
    return true;
}
