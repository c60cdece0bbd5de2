// Scans the #if, #elif and #define directives of the sources.
#include "suite/mutate/sites/directives.h"

#include "sim/support/text.h"

#include <stdlib.h>

// An #if, #elif or #define.
typedef struct directive {
    const char *start, *end;
    char **identifiers; // identifiers after the keyword; in a #define, the first is the macro's name
    bool is_define, affects_condition;
} directive;

static void clear_directive(void *data) {
    g_strfreev(((directive *)data)->identifiers);
}

static GArray *list_directives(GHashTable *sources) {
    g_autoptr(GRegex) pattern =
        g_regex_new("^[ \\t]*#[ \\t]*(if|elif|define)\\b((?:[^\\\\\\r\\n]++|\\\\\\R?)*+)",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
    GArray *directives = g_array_new(false, false, sizeof(directive));
    g_array_set_clear_func(directives, clear_directive);
    g_autoptr(GList) source_list = g_hash_table_get_values(sources);
    for (const GList *link = source_list; link; link = link->next) {
        const char *text = ((const cc_source *)link->data)->text;
        g_autoptr(GMatchInfo) match = nullptr;
        for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, nullptr)) {
            int start = 0;
            int end = 0;
            g_match_info_fetch_pos(match, 2, &start, &end);
            g_autofree char *body = g_strndup(text + start, (gsize)(end - start));
            g_strcanon(body, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", ' ');
            const directive found = {text + start, text + end, cc_split_tokens(body, ""),
                                     text[start - 1] == 'e', false};
            g_array_append_val(directives, found);
        }
    }
    return directives;
}

// Sets `affects_condition` on each #if and #elif, and on the macros that they use, transitively.
static void mark_conditional_directives(GArray *directives) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < directives->len; i++) {
            directive *current = &g_array_index(directives, directive, i);
            if (current->affects_condition || !*current->identifiers ||
                (current->is_define && !g_hash_table_contains(names, *current->identifiers)))
                continue;
            has_changed = current->affects_condition = true;
            for (char **identifier = current->identifiers; *identifier; identifier++)
                g_hash_table_add(names, *identifier);
        }
    }
}

static int compare_directive_start(const void *first, const void *second) {
    const uintptr_t a = (uintptr_t)((const directive *)first)->start;
    const uintptr_t b = (uintptr_t)((const directive *)second)->start;
    return (a > b) - (a < b);
}

static int compare_byte_to_directive(const void *byte, const void *element) {
    const directive *candidate = element;
    return ((uintptr_t)byte >= (uintptr_t)candidate->end) - ((uintptr_t)byte < (uintptr_t)candidate->start);
}

bool *cc_classify_macro_mutants(GHashTable *sources, const GPtrArray *mutants) {
    g_autoptr(GArray) directives = list_directives(sources);
    mark_conditional_directives(directives);
    g_array_sort(directives, compare_directive_start);
    bool *affects_condition = g_new0(bool, mutants->len);
    for (uint32_t i = 0; directives->len && i < mutants->len; i++) {
        cc_mutant *mutant = mutants->pdata[i];
        const directive *enclosing = bsearch(mutant->source->text + mutant->start, directives->data,
                                             directives->len, sizeof(directive), compare_byte_to_directive);
        affects_condition[i] = enclosing && enclosing->affects_condition;
        if (enclosing)
            cc_replace_string(&mutant->scope, nullptr);
    }
    return affects_condition;
}
