// Builds the subject and the coverage line of a check, and dispatches to the view of its search.
#include "reports/views/check_text.h"

#include "reports/views/cost_view.h"
#include "reports/views/finding_text.h"
#include "reports/views/format.h"
#include "reports/views/mutation_view.h"
#include "reports/views/proof_view.h"

// `append_counts` and `write_section` may each be nullptr. The HTML report also shows the text of
// `write_section`.
typedef struct search_view {
    void (*append_counts)(GString *out, const cc_check *check); // replaces append_default_counts
    void (*write_section)(cc_console *console, const cc_check *check);
} search_view;

static const search_view search_views[CC_SEARCH_KIND_COUNT] = {
    [CC_SEARCH_PROVE] = {.write_section = cc_proof_write_section},

    [CC_SEARCH_MUTATE] = {cc_mutation_append_counts, cc_mutation_write_section},

    [CC_SEARCH_COST] = {cc_cost_append_counts, cc_cost_write_section},
};

static void append_default_counts(GString *out, const cc_check *check) {
    const struct {
        cc_optional_int count;
        const char *noun;
    } entries[] = {{check->states, "state"}, {check->positions, "position"}, {check->patterns, "pattern"},
                   {check->maps, "map"},     {check->runs, "run"},           {check->operations, "operation"},
                   {check->frames, "frame"}};
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
        if (entries[i].count.is_set)
            cc_append_count(g_string_append(out, out->len ? ", " : ""), entries[i].count.value,
                            entries[i].noun);
    if (check->reached_percent.is_set)
        g_string_append_printf(out, "; %jd%% reached", (intmax_t)check->reached_percent.value);
}

char *cc_format_check_subject(const cc_check *check) {
    return cc_format_subject(check->rule, check->break_name, check->cpu, check->level);
}

char *cc_format_coverage(const cc_check *check) {
    GString *out = g_string_new(check->coverage == CC_COVERAGE_SCRIPT ? "one script"
                                                                      : cc_coverage_names[check->coverage]);
    if (check->coverage == CC_COVERAGE_DEPTH)
        cc_append_count(g_string_assign(out, "complete to a depth of "), check->depth.value, "frame");
    g_autoptr(GString) counts = g_string_new(nullptr);
    const search_view *view = &search_views[check->search];
    (view->append_counts ? view->append_counts : append_default_counts)(counts, check);
    g_string_append_printf(out, "%s%s", out->len && counts->len ? "; " : "", counts->str);
    return g_string_free(out, false);
}

void cc_write_search_section(cc_console *console, const cc_check *check) {
    if (search_views[check->search].write_section)
        search_views[check->search].write_section(console, check);
}
