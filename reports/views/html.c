// Builds the data of the HTML report, and inserts it into the template with the style sheet and the scripts.
#include "reports/views/html.h"

#include "reports/views/check_text.h"
#include "reports/views/finding_text.h"
#include "reports/views/format.h"
#include "reports/views/plot.h"
#include "reports/views/style_sheet.h"
#include "reports/views/verdict_text.h"
#include "sim/level/text_map.h"

#include <string.h>

// The page omits a script that is longer than MAX_SCRIPT_BYTES.
constexpr size_t MAX_SCRIPT_BYTES = 4000;

static const unsigned char page_template[] = {
#embed "reports/web/page.html" suffix(, 0)
};

// The files share one scope. A file's top-level statements may use only the definitions of earlier files.
static const unsigned char page_scripts[] = {
#embed "reports/web/data.js" suffix(, )
#embed "reports/web/dom.js" suffix(, )
#embed "reports/web/viewport.js" suffix(, )
#embed "reports/web/tiles.js" suffix(, )
#embed "reports/web/playback.js" suffix(, )
#embed "reports/web/mover.js" suffix(, )
#embed "reports/web/proxies.js" suffix(, )
#embed "reports/web/finding.js" suffix(, )
#embed "reports/web/heat.js" suffix(, )
#embed "reports/web/mutants.js" suffix(, )
#embed "reports/web/check.js" suffix(, )
#embed "reports/web/summary.js" suffix(, )
#embed "reports/web/app.js" suffix(, 0)
};

typedef struct page_builder {
    cc_page *page;
    const char *output_directory;
    GHashTable *level_indices; // maps a level's text, which the results own, to its index in page->levels
    uint32_t plot_count;
} page_builder;

// Returns the index of the text map `text` in the page, and adds the level if it is new.
// The index is absent if `text` is nullptr or invalid.
static cc_optional_int intern_level(page_builder *builder, const char *text) {
    if (!text)
        return (cc_optional_int){};
    void *index = nullptr;
    if (!g_hash_table_lookup_extended(builder->level_indices, text, nullptr, &index)) {
        cc_level *level = cc_text_map_parse(text, "level", 1, nullptr, nullptr);
        if (!level)
            return (cc_optional_int){};
        index = GSIZE_TO_POINTER(builder->page->levels.count);
        g_hash_table_insert(builder->level_indices, (void *)text, index);
        cc_list_append(&builder->page->levels, cc_page_level_make(level));
        cc_level_free(level);
    }
    return CC_OPTIONAL_INT(GPOINTER_TO_SIZE(index));
}

static void add_finding(page_builder *builder, const cc_finding *finding) {
    cc_page_finding entry = {.finding = cc_value_copy(&cc_finding_schema, finding),
                             .subject = cc_format_finding_subject(finding),
                             .level_index = intern_level(builder, finding->level.text)};
    const char *input = finding->input.text;
    if (input && finding->case_kind == CC_CASE_SCRIPT && strlen(input) <= MAX_SCRIPT_BYTES)
        entry.script = g_strdup(input);
    if (finding->case_kind == CC_CASE_QUERIES)
        entry.queries = g_strdup(input);
    g_clear_pointer(&entry.finding->level.text, g_free);
    g_clear_pointer(&entry.finding->input.text, g_free);
    cc_list_append(&builder->page->findings, entry);
}

static bool add_check(page_builder *builder, const cc_check *check, GError **error) {
    cc_console section = {.text = g_string_new(nullptr)};
    cc_write_search_section(&section, check);
    cc_page_check entry = {.check = cc_value_copy(&cc_check_schema, check),
                           .subject = cc_format_check_subject(check),
                           .coverage_text = cc_format_coverage(check),
                           .section = g_string_free(section.text, false)};
    if (check->heat) {
        entry.level_index = intern_level(builder, check->heat->level);
        g_clear_pointer(&entry.check->heat->level, g_free);
    }
    bool is_saved = true;
    for (size_t i = 0; is_saved && i < check->plots.count; i++) {
        cc_plot_image image = {};
        is_saved = cc_plot_render(&check->plots.items[i], builder->output_directory, ++builder->plot_count,
                                  &image, error);
        cc_list_append(&entry.plot_images, image);
    }
    cc_list_append(&builder->page->checks, entry);
    return is_saved;
}

static bool build_page(cc_page *page, const cc_results *results, const char *output_directory,
                       GError **error) {
    *page = (cc_page){.version = g_strdup(CC_VERSION),
                      .verdict = g_strdup(cc_verdict_get_name(cc_results_get_verdict(results))),
                      .verdict_text = cc_format_verdict(results),
                      .rule_verdicts = cc_format_rule_verdicts(results),
                      .quoted_directory = cc_quote_shell_argument(output_directory)};
    for (cc_property property = 0; property < CC_PROPERTY_COUNT; property++)
        cc_list_append(&page->properties, {property, g_strdup(cc_property_get_summary(property))});
    g_autoptr(GHashTable) level_indices = g_hash_table_new(g_str_hash, g_str_equal);
    page_builder builder = {
        .page = page, .output_directory = output_directory, .level_indices = level_indices};
    for (size_t i = 0; i < results->findings->len; i++)
        add_finding(&builder, cc_results_get_finding(results, i));
    for (size_t i = 0; i < results->checks->len; i++)
        if (!add_check(&builder, cc_results_get_check(results, i), error))
            return false;
    return true;
}

static void replace_placeholder(GString *html, const char *placeholder, const char *text) {
    const unsigned replacement_count = g_string_replace(html, placeholder, text, 1);
    g_assert(replacement_count == 1);
}

char *cc_format_html(const cc_results *results, const char *output_directory, GError **error) {
    g_auto(cc_page) page = {};
    if (!build_page(&page, results, output_directory, error))
        return nullptr;
    // Without a "<", the data cannot close its <script> element or open a comment.
    g_autofree char *json = cc_value_format_json(&cc_page_schema, &page, CC_JSON_STORED);
    g_auto(GStrv) parts = g_strsplit(json, "<", -1);
    g_autofree char *escaped_json = g_strjoinv("\\u003c", parts);

    // The data is substituted last, so that user-supplied text is never searched for a placeholder.
    GString *html = g_string_new((const char *)page_template);
    replace_placeholder(html, "@STYLE@", (const char *)cc_style_sheet);
    replace_placeholder(html, "@SCRIPTS@", (const char *)page_scripts);
    replace_placeholder(html, "@DATA@", escaped_json);
    return g_string_free(html, false);
}
