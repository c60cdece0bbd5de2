// Reads a rule's list of expected survivors.
#include "suite/mutate/expected_survivors.h"

#include "sim/support/text.h"

#include <string.h>

// Returns a table from descriptions to arrays of mutants: identical lines of one function share a
// description. Also sets the expected result of all `mutants` to killed.
static GHashTable *index_mutants(const GPtrArray *mutants) {
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (uint32_t i = 0; i < mutants->len; i++) {
        cc_mutant *mutant = mutants->pdata[i];
        mutant->expected.status = CC_MUTANT_KILLED;
        g_autofree char *description = cc_mutant_describe(mutant);
        if (!g_hash_table_contains(index, description))
            g_hash_table_insert(index, g_strdup(description), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(index, description), mutant);
    }
    return index;
}

static void mark_expected_survivors(const GPtrArray *mutants, const char *reason) {
    for (uint32_t i = 0; i < mutants->len; i++) {
        cc_mutant *mutant = mutants->pdata[i];
        mutant->expected.status = CC_MUTANT_SURVIVED;
        cc_replace_string(&mutant->note, g_strdup(reason));
    }
}

bool cc_expected_survivors_apply(const cc_rule_spec *spec, const GPtrArray *mutants, GPtrArray *stale_notes,
                                 GError **error) {
    g_autofree char *path = g_build_filename(spec->directory, CC_SURVIVORS_FILE, nullptr);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *text = cc_text_read(path, error);
    if (!text)
        return false;
    g_autoptr(GHashTable) index = index_mutants(mutants);
    g_autofree char *reason = nullptr;
    bool previous_is_reason = false;
    g_auto(cc_lines) lines = cc_lines_open(text, path, 1);
    for (const char *raw; (raw = cc_lines_next_raw(&lines));) {
        g_auto(GStrv) tokens = cc_split_tokens(raw, "");
        g_autofree char *line = g_strjoinv(" ", tokens);
        if (!*line || strchr(";#", *line))
            continue;
        const bool is_reason = g_ascii_strncasecmp(line, "why:", 4) == 0;
        if (is_reason)
            cc_replace_string(&reason, g_strstrip(g_strconcat(previous_is_reason ? reason : "", " ",
                                                              g_strchug(line + 4), nullptr)));
        else if (!strstr(line, "[[") || !strstr(line, "=>"))
            return cc_lines_fail(
                &lines, error,
                "expected 'why: REASON', or a mutant as mutate prints it, with [[OLD => NEW]]");
        else if (!reason || !*reason)
            return cc_lines_fail(&lines, error,
                                 "this mutant has no reason; put a line 'why: REASON' above it");
        else if (g_hash_table_contains(index, line))
            mark_expected_survivors(g_hash_table_lookup(index, line), reason);
        else
            g_ptr_array_add(stale_notes, g_strdup_printf(CC_SURVIVORS_FILE ":%d matches no mutant; remove it",
                                                         lines.number));
        previous_is_reason = is_reason;
    }
    return true;
}
