// Formats results as JUnit XML, with one test case for each finding and check.
#include "reports/views/junit.h"

#include "reports/views/check_text.h"
#include "reports/views/finding_text.h"
#include "reports/views/format.h"
#include "reports/views/terminal.h"

typedef enum case_status {
    STATUS_PASSED,
    STATUS_FAILURE,
    STATUS_ERROR,
    STATUS_SKIPPED,
    STATUS_COUNT
} case_status;

typedef struct test_suite {
    GString *cases;
    uint32_t counts[STATUS_COUNT];
    GHashTable *failing_subjects; // the set of subjects that have a new finding
} test_suite;

static void append_attribute(GString *out, const char *name, const char *value) {
    g_autofree char *escaped = cc_escape_xml_attribute(value);
    g_string_append_printf(out, " %s=\"%s\"", name, escaped);
}

static void add_case(test_suite *suite, const char *subject, const char *name, case_status status,
                     const char *message, const char *text) {
    static const char *const tags[STATUS_COUNT] = {"system-out", "failure", "error", "skipped"};
    GString *out = suite->cases;
    suite->counts[status]++;
    g_string_append(out, "    <testcase");
    append_attribute(out, "classname", *subject ? subject : "clipcheck");
    append_attribute(out, "name", name);
    g_string_append_printf(out, ">\n      <%s", tags[status]);
    if (status != STATUS_PASSED)
        append_attribute(out, "message", message);
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append_printf(out, ">%s</%s>\n    </testcase>\n", escaped, tags[status]);
}

static void add_finding(test_suite *suite, const cc_finding *finding, bool is_leading) {
    g_autofree char *subject = cc_format_finding_subject(finding);
    g_autofree char *name =
        g_strdup_printf("%s (%s)", cc_property_get_name(finding->alarm.property), finding->alarm.signature);
    g_autofree char *message = g_strconcat(finding->is_known ? "Known. " : "", finding->sentence, nullptr);
    g_autoptr(GString) text = g_string_new(nullptr);
    cc_console console = {.text = text};
    if (is_leading)
        cc_terminal_write_finding(&console, finding);
    else
        cc_console_write_line(&console, CC_STYLE_PLAIN, "  %s",
                              finding->command ? finding->command : finding->sentence);
    add_case(suite, subject, name, finding->is_known ? STATUS_SKIPPED : STATUS_FAILURE, message, text->str);
    if (!finding->is_known)
        g_hash_table_add(suite->failing_subjects, g_steal_pointer(&subject));
}

// A check is not listed as passed if its rule and level have a new finding.
static void add_check(test_suite *suite, const cc_check *check) {
    const case_status status = cc_check_has_failed(check)        ? STATUS_FAILURE
                               : cc_check_is_inconclusive(check) ? STATUS_ERROR
                                                                 : STATUS_PASSED;
    g_autofree char *subject = cc_format_check_subject(check);
    if (status == STATUS_PASSED && g_hash_table_contains(suite->failing_subjects, subject))
        return;
    g_autofree char *name = g_strjoin(" ", cc_search_names[check->search], check->script, nullptr);
    g_autoptr(GString) text = g_string_new(nullptr);
    cc_terminal_write_check(&(cc_console){.text = text}, check);
    const cc_reason *reason = status == STATUS_FAILURE ? &check->failed : &check->inconclusive;
    add_case(suite, subject, name, status, reason->message, text->str);
}

char *cc_format_junit(const cc_results *results) {
    g_autoptr(GString) cases = g_string_new(nullptr);
    g_autoptr(GHashTable) failing_subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    test_suite suite = {.cases = cases, .failing_subjects = failing_subjects};
    for (size_t i = 0; i < results->findings->len; i++)
        add_finding(&suite, cc_results_get_finding(results, i), cc_results_is_leading_finding(results, i));
    for (size_t i = 0; i < results->checks->len; i++)
        add_check(&suite, cc_results_get_check(results, i));
    if (!cases->len)
        add_case(&suite, "", "run", STATUS_ERROR, "nothing was checked", "");
    const uint32_t *counts = suite.counts;
    return g_strdup_printf(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"clipcheck\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n"
        "%s  </testsuite>\n</testsuites>\n",
        counts[STATUS_PASSED] + counts[STATUS_FAILURE] + counts[STATUS_ERROR] + counts[STATUS_SKIPPED],
        counts[STATUS_FAILURE], counts[STATUS_ERROR], counts[STATUS_SKIPPED], cases->str);
}
