// Builds and compares findings.
#include "reports/model/finding.h"

#include "sim/rule/spec.h"
#include "sim/support/text.h"

const char *const cc_case_section_names[] = {"script", "operations", "queries", nullptr};

static_assert(G_N_ELEMENTS(cc_case_section_names) == CC_CASE_KIND_COUNT + 1);

cc_finding *cc_finding_new(const cc_alarm *alarm) {
    cc_finding *finding = g_new0(cc_finding, 1);
    finding->alarm = *alarm;
    return finding;
}

void cc_finding_free(cc_finding *finding) {
    cc_value_free(&cc_finding_schema, finding);
}

void cc_finding_set_case(cc_finding *finding, cc_case_kind kind, const char *level_text,
                         const char *input_text) {
    g_assert(kind < CC_CASE_KIND_COUNT);
    finding->case_kind = kind;
    cc_replace_string(&finding->level.text, g_strdup(level_text));
    cc_replace_string(&finding->input.text, g_strdup(input_text));
}

const char *cc_finding_get_origin(const cc_finding *finding, const cc_finding_section *section,
                                  int32_t *first_line) {
    *first_line = MAX(section->first_line, 1);
    return finding->file ? finding->file : "a finding";
}

bool cc_finding_is_after_effect(const cc_finding *finding) {
    return g_str_equal(finding->alarm.signature, CC_AFTER_EFFECT);
}

bool cc_finding_has_same_rule(const cc_finding *a, const cc_finding *b) {
    return g_strcmp0(a->settings.rule, b->settings.rule) == 0 &&
           g_strcmp0(a->settings.break_name, b->settings.break_name) == 0 &&
           g_strcmp0(a->settings.cpu, b->settings.cpu) == 0;
}

char *cc_finding_resolve_rule(const cc_finding *finding) {
    const char *rule = finding->settings.rule;
    if (!cc_rule_is_path(rule) || g_path_is_absolute(rule) || g_file_test(rule, G_FILE_TEST_EXISTS))
        return g_strdup(rule);
    g_autofree char *directory = g_canonicalize_filename(finding->file, nullptr);
    while (!g_str_equal(directory, "/")) {
        cc_replace_string(&directory, g_path_get_dirname(directory));
        g_autofree char *path = g_canonicalize_filename(rule, directory);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return g_strdup(rule);
}
