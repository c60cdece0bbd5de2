// Allocates test cases, and parses the section that several kinds share.
#include "search/replay/test_case.h"

#include "sim/level/text_map.h"

cc_test_case *cc_test_case_new(cc_case_kind kind) {
    cc_test_case *test_case = g_new0(cc_test_case, 1);
    test_case->kind = kind;
    return test_case;
}

void cc_test_case_free(cc_test_case *test_case) {
    if (!test_case)
        return;
    cc_level_free((cc_level *)test_case->level);
    cc_script_free((cc_script *)test_case->script);
    cc_sequence_free((cc_sequence *)test_case->sequence);
    g_free((cc_query *)test_case->queries);
    g_free(test_case);
}

cc_level *cc_finding_parse_level(const cc_finding *finding, const cc_rule *rule, GError **error) {
    int32_t line = 0;
    const char *file = cc_finding_get_origin(finding, &finding->level, &line);
    if (!finding->level.text) {
        cc_fail_at(error, file, 1, "a finding for %s needs [level]", rule->spec->name);
        return nullptr;
    }
    const char *legend = rule->mover ? rule->mover->legend : nullptr;
    g_autoptr(cc_level) level = cc_text_map_parse(finding->level.text, file, line, legend, error);
    return level && cc_rule_check_level(rule, level, error) ? g_steal_pointer(&level) : nullptr;
}
