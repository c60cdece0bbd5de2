// Opens a project's rules to read their legends.
#include "suite/check/project_glyphs.h"

#include "sim/loader/loader.h"

#include <string.h>

static bool uses_custom_glyph(const cc_ini *ini) {
    for (const cc_ini_entry *entry = ini->entries; entry < ini->entries + ini->count; entry++)
        if (g_str_equal(entry->section, "legend") && g_utf8_strlen(entry->value, -1) == 1 &&
            !strchr(CC_STANDARD_GLYPHS, *entry->value))
            return true;
    return false;
}

char *cc_project_collect_glyph_lines(const cc_project *project, GError **error) {
    g_autoptr(GString) lines = g_string_new(nullptr);
    const bool is_needed = project && uses_custom_glyph(project->ini);
    for (uint32_t i = 0; is_needed && i < project->suites->len; i++) {
        const cc_suite *suite = project->suites->pdata[i];
        g_autoptr(cc_rule) rule = cc_rule_open(suite->rule, &(cc_rule_options){}, error);
        if (!rule)
            return nullptr;
        if (rule->mover && rule->mover->legend)
            g_string_append_printf(lines, "%s\n", rule->mover->legend);
    }
    return g_strdup(lines->str);
}
