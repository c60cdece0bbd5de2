// Reads, matches and extends known lists.
#include "reports/model/known_list.h"

#include "sim/support/text.h"

#include <string.h>
#include <sys/stat.h>

enum { RULE, PROPERTY, SIGNATURE, LEVEL, FIELD_COUNT };

struct cc_known_list {
    GPtrArray *entries; // of GStrv: the tokens of each line
};

cc_known_list *cc_known_list_read(const char *path, GError **error) {
    g_autofree char *text = cc_text_read(path, error);
    if (!text)
        return nullptr;
    g_autoptr(cc_known_list) known_list = g_new0(cc_known_list, 1);
    known_list->entries = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(cc_lines) lines = cc_lines_open(text, path, 1);
    for (const char *line; (line = cc_lines_next(&lines));) {
        char **tokens = cc_split_tokens(line, ",");
        g_ptr_array_add(known_list->entries, tokens);
        const uint32_t count = g_strv_length(tokens);
        if (count <= PROPERTY || count > FIELD_COUNT || cc_property_find(tokens[PROPERTY]) < 0) {
            cc_lines_fail(&lines, error,
                          "expected RULE PROPERTY [SIGNATURE [LEVEL]], with a property that 'clipcheck list' "
                          "shows; a title or comment starts with ;");
            return nullptr;
        }
    }
    return g_steal_pointer(&known_list);
}

void cc_known_list_free(cc_known_list *known_list) {
    if (known_list)
        g_ptr_array_unref(known_list->entries);
    g_free(known_list);
}

/// Returns `name` with each separator replaced, so that it is a single token of an entry.
static char *make_token(const char *name) {
    return g_strdelimit(g_utf8_make_valid(name, -1), " \t\r\n,;", '_');
}

static char **make_entry(const cc_finding *finding) {
    const char *level = finding->settings.level;
    g_autofree char *file = level ? g_path_get_basename(level) : nullptr;
    char **tokens = g_new0(char *, FIELD_COUNT + 1);
    tokens[RULE] = make_token(finding->settings.name);
    tokens[PROPERTY] = g_strdup(cc_property_get_name(finding->alarm.property));
    tokens[SIGNATURE] = g_strdup(finding->alarm.signature);
    tokens[LEVEL] = file ? make_token(file) : nullptr;
    return tokens;
}

/// Returns whether `pattern` matches `signature`. Also accepts patterns from version 0.1.0, which wrote rise,
/// lift and fall in the signatures of top-down movers, where later versions write up and down.
static bool matches_signature(const char *pattern, const char *signature) {
    static const char *const renamed[][2] = {{"-rise-", "-up-"}, {"-lift-", "-up-"}, {"-fall-", "-down-"}};
    g_autofree char *lower = g_ascii_strdown(pattern, -1);
    g_autoptr(GString) migrated = g_string_prepend_c(g_string_new(lower), '-');
    for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++)
        g_string_replace(migrated, renamed[i][0], renamed[i][1], 1);
    return g_str_equal(pattern, "*") || cc_token_equals(signature, pattern) ||
           cc_token_equals(signature, migrated->str + 1);
}

bool cc_known_list_contains(const cc_known_list *known_list, const cc_finding *finding) {
    g_auto(GStrv) actual = make_entry(finding);
    for (uint32_t i = 0; known_list && i < known_list->entries->len; i++) {
        char *const *entry = known_list->entries->pdata[i];
        uint32_t field = 0;
        while (entry[field] && (field == SIGNATURE ? matches_signature(entry[field], actual[field])
                                                   : cc_token_equals(actual[field], entry[field])))
            field++;
        if (!entry[field])
            return true;
    }
    return false;
}

bool cc_known_list_accept(const char *path, GPtrArray *findings, GError **error) {
    g_autofree char *old_text =
        g_file_test(path, G_FILE_TEST_EXISTS)
            ? cc_file_read(path, nullptr, error)
            : g_strdup("; Findings that do not fail a build: RULE PROPERTY [SIGNATURE [LEVEL]]\n");
    if (!old_text)
        return false;
    g_autoptr(GString) text = g_string_new(old_text);
    if (text->len && !strchr("\r\n", old_text[text->len - 1]))
        g_string_append_c(text, '\n');
    for (uint32_t i = 0; i < findings->len; i++) {
        cc_finding *finding = findings->pdata[i];
        g_auto(GStrv) tokens = make_entry(finding);
        g_autofree char *line = g_strjoinv(" ", tokens);
        if (!finding->is_known)
            g_string_append_printf(text, "%s\n", line);
        finding->is_known = true;
    }
    g_autofree char *target = cc_path_follow_links(path);
    struct stat status;
    const bool exists = stat(target, &status) == 0;
    if (!cc_file_write(target, text->str, -1, error))
        return false;
    if (exists) // the write replaced the file, which reset its permissions to the default
        chmod(target, status.st_mode & ALLPERMS);
    return true;
}
