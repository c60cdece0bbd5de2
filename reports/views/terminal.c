// Writes checks, findings and the verdict as terminal text.
#include "reports/views/terminal.h"

#include "reports/views/check_text.h"
#include "reports/views/finding_text.h"
#include "reports/views/format.h"
#include "reports/views/terminal_scene.h"
#include "reports/views/verdict_text.h"

constexpr size_t MAX_OPERATIONS = 6;
// The first MAX_FULL_FINDINGS findings are printed in full, and the next MAX_BRIEF_FINDINGS in two lines
// each. The rest are only counted.
constexpr uint32_t MAX_FULL_FINDINGS = 12;
constexpr uint32_t MAX_BRIEF_FINDINGS = 8;

static void write_properties(cc_console *console, const char *label, cc_properties properties) {
    if (!properties)
        return;
    g_autofree char *names = cc_format_properties(properties);
    cc_console_write_line(console, CC_STYLE_DIM, "  %s: %s", label, names);
}

void cc_terminal_write_check(cc_console *console, const cc_check *check) {
    g_autofree char *subject = cc_format_check_subject(check);
    g_autofree char *coverage = cc_format_coverage(check);
    cc_console_write(console, CC_STYLE_BOLD, "%s", cc_search_names[check->search]);
    cc_console_write(console, CC_STYLE_PLAIN, "%s%s", *subject ? " " : "", subject);
    if (check->script)
        cc_console_write(console, CC_STYLE_PLAIN, " with %s", check->script);
    cc_console_write_line(console, CC_STYLE_PLAIN, "%s%s", *coverage ? ": " : "", coverage);
    cc_write_search_section(console, check);
    write_properties(console, "disabled", check->disabled.value);
    write_properties(console, "not checked", check->unchecked.value);
    CC_FOR_EACH (note, &check->notes)
        cc_console_write_line(console, CC_STYLE_DIM, "  note: %s", *note);
    if (cc_check_has_failed(check))
        cc_console_write_line(console, CC_STYLE_ERROR, "  failed: %s", check->failed.message);
    if (cc_check_is_inconclusive(check))
        cc_console_write_line(console, CC_STYLE_WARNING, "  inconclusive: %s", check->inconclusive.message);
}

// Writes `operations`. The last element is the failing operation, and its number is `last_number`.
static void write_operations(cc_console *console, const cc_string_list *operations, int64_t last_number) {
    const size_t count = operations->count;
    for (size_t i = count - MIN(count, MAX_OPERATIONS); i < count; i++) {
        cc_console_write(console, CC_STYLE_DIM, "%8jd  ", (intmax_t)(last_number + 1 - (int64_t)(count - i)));
        cc_console_write_line(console, i + 1 == count ? CC_STYLE_ERROR : CC_STYLE_PLAIN, "%s",
                              operations->items[i]);
    }
}

void cc_terminal_write_finding(cc_console *console, const cc_finding *finding) {
    g_assert(finding->sentence);
    g_autofree char *subject = cc_format_finding_subject(finding);
    g_autoptr(cc_scene) scene = cc_scene_new(finding);
    g_autoptr(GString) alarms = g_string_new(nullptr);
    cc_append_count(alarms, (int64_t)finding->alarm.count, "alarm");
    cc_console_write(console, finding->is_known ? CC_STYLE_WARNING : CC_STYLE_ERROR, "  %s",
                     cc_property_get_name(finding->alarm.property));
    cc_console_write_line(console, CC_STYLE_DIM, "  %s (%s)", subject, alarms->str);
    cc_console_write_line(console, CC_STYLE_PLAIN, "  %s", finding->sentence);
    if (scene)
        cc_terminal_write_scene(console, scene);
    if (finding->partitioner_evidence)
        write_operations(console, &finding->partitioner_evidence->operations, finding->alarm.frames);
    if (finding->command)
        cc_console_write_line(console, CC_STYLE_BOLD, "  %s", finding->command);
}

static void write_brief_finding(cc_console *console, const cc_finding *finding) {
    cc_console_write(console, CC_STYLE_ERROR, "  %-14s", cc_property_get_name(finding->alarm.property));
    cc_console_write_line(console, CC_STYLE_PLAIN, " %s%s", finding->sentence,
                          cc_finding_is_after_effect(finding) ? " (after-effect)" : "");
    cc_console_write_line(console, CC_STYLE_DIM, "%17s%s", "", finding->command ? finding->command : "");
}

// Writes one line with the per-property counts of `findings`, starting at `first_index`.
static void write_remaining_counts(cc_console *console, const GPtrArray *findings, uint32_t first_index) {
    uint32_t counts[CC_PROPERTY_COUNT] = {};
    for (uint32_t i = first_index; i < findings->len; i++)
        counts[((const cc_finding *)findings->pdata[i])->alarm.property]++;
    const char *prefix = "  The report has ";
    for (cc_property property = 0; property < CC_PROPERTY_COUNT; property++) {
        if (!counts[property])
            continue;
        cc_console_write(console, CC_STYLE_DIM, "%s%u more %s", prefix, counts[property],
                         cc_property_get_name(property));
        prefix = ", ";
    }
    cc_console_end_line(console);
}

static void write_findings(cc_console *console, const cc_results *results, bool is_known) {
    g_autoptr(GPtrArray) full = g_ptr_array_new();
    g_autoptr(GPtrArray) brief = g_ptr_array_new();
    for (size_t i = 0; i < results->findings->len; i++) {
        cc_finding *finding = cc_results_get_finding(results, i);
        if (finding->is_known != is_known)
            continue;
        const bool is_full = full->len < MAX_FULL_FINDINGS && cc_results_is_leading_finding(results, i);
        g_ptr_array_add(is_full ? full : brief, finding);
    }
    if (!full->len && !brief->len)
        return;
    if (!full->len)
        g_ptr_array_add(full, g_ptr_array_steal_index(brief, 0));
    cc_console_end_line(console);
    cc_console_write_line(console, CC_STYLE_BOLD, "%s findings", is_known ? "Known" : "New");
    for (uint32_t i = 0; i < full->len; i++) {
        cc_console_end_line(console);
        cc_terminal_write_finding(console, full->pdata[i]);
    }
    const uint32_t listed_count = is_known ? 0 : MIN(brief->len, MAX_BRIEF_FINDINGS);
    if (brief->len)
        cc_console_end_line(console);
    for (uint32_t i = 0; i < listed_count; i++)
        write_brief_finding(console, brief->pdata[i]);
    if (brief->len > listed_count)
        write_remaining_counts(console, brief, listed_count);
}

void cc_terminal_write_results(cc_console *console, const cc_results *results) {
    for (size_t i = 0; i < results->checks->len; i++)
        cc_terminal_write_check(console, cc_results_get_check(results, i));
    write_findings(console, results, true);
    write_findings(console, results, false);
}

static void write_verdict(cc_console *console, const cc_results *results) {
    static const cc_text_style styles[] = {
        [CC_PASS] = CC_STYLE_SUCCESS, [CC_FAIL] = CC_STYLE_ERROR, [CC_INCONCLUSIVE] = CC_STYLE_WARNING};
    g_auto(cc_string_map) rule_verdicts = cc_format_rule_verdicts(results);
    CC_FOR_EACH (entry, &rule_verdicts)
        cc_console_write_line(console, CC_STYLE_PLAIN, "%s: %s", entry->key, entry->value);
    const cc_verdict verdict = cc_results_get_verdict(results);
    g_autofree char *name = g_ascii_strup(cc_verdict_get_name(verdict), -1);
    g_autofree char *text = cc_format_verdict(results);
    cc_console_write(console, styles[verdict], "%s", name);
    cc_console_write_line(console, CC_STYLE_PLAIN, ": %s.", text);
}

void cc_terminal_write_report(cc_console *console, const cc_results *results, const char *report_path,
                              const char *picture_directory) {
    cc_terminal_write_results(console, results);
    cc_console_end_line(console);
    write_verdict(console, results);
    if (picture_directory)
        cc_console_write_line(console, CC_STYLE_PLAIN, "Pictures: %s", picture_directory);
    cc_console_write_line(console, CC_STYLE_PLAIN, "Report: %s", report_path);
}
