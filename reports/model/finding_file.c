// Formats and parses .finding files: a version line, one line for each setting, and then the sections.
#include "reports/model/finding.h"

#include "sim/support/text.h"

#include <string.h>

constexpr int32_t FINDING_VERSION = 1;

static char *format_properties(cc_properties properties) {
    GString *text = g_string_new(nullptr);
    for (cc_property property = 0; property < CC_PROPERTY_COUNT; property++)
        if (properties & CC_BIT(property))
            g_string_append_printf(text, "%s%s", text->len ? " " : "", cc_property_get_name(property));
    return g_string_free(text, !properties);
}

cc_string_map cc_finding_settings_to_map(const cc_finding_settings *settings) {
    g_autofree char *disabled = format_properties(settings->disabled);
    cc_string_map map = {};
    cc_string_map_set(&map, "rule", settings->rule);
    cc_string_map_set(&map, "name", settings->name);
    cc_string_map_set(&map, "break", settings->break_name);
    cc_string_map_set(&map, "cpu", settings->cpu);
    cc_string_map_set(&map, "compiler", settings->compiler);
    cc_string_map_set(&map, "off", disabled);
    cc_string_map_set(&map, "search",
                      settings->search == CC_SEARCH_NONE ? nullptr : cc_search_names[settings->search]);
    cc_string_map_set(&map, "level", settings->level);
    cc_string_map_set(&map, "sanitizers", settings->needs_sanitizers ? "on" : nullptr);
    cc_string_map_set(&map, "never-reached", settings->unreached_claim);
    CC_FOR_EACH (pair, &settings->other)
        cc_string_map_set(&map, pair->key, pair->value);
    return map;
}

bool cc_finding_settings_set(cc_finding_settings *settings, const char *key, const char *value,
                             GError **error) {
    const struct {
        const char *key;
        char **member;
    } strings[] = {{"rule", &settings->rule},
                   {"name", &settings->name},
                   {"break", &settings->break_name},
                   {"cpu", &settings->cpu},
                   {"compiler", &settings->compiler},
                   {"level", &settings->level},
                   {"never-reached", &settings->unreached_claim}};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        if (g_str_equal(key, strings[i].key)) {
            cc_replace_string(strings[i].member, g_strdup(value));
            return true;
        }
    }
    if (g_str_equal(key, "off")) {
        settings->disabled = 0;
        return cc_properties_parse(value, &settings->disabled, error);
    }
    const int32_t search = cc_token_find(cc_search_names, value);
    if (g_str_equal(key, "search") && search >= 0)
        settings->search = (cc_search_kind)search;
    else if (g_str_equal(key, "sanitizers") && cc_token_equals(value, "on"))
        settings->needs_sanitizers = true;
    else
        cc_string_map_set(&settings->other, key, value);
    return true;
}

static void append_setting(GString *out, const char *key, const char *value) {
    g_autofree char *line = g_strdelimit(g_utf8_make_valid(value, -1), "\r\n", ' ');
    if (*line)
        g_string_append_printf(out, "%s %s\n", key, line);
}

static void append_section(GString *out, const char *name, const cc_finding_section *section) {
    g_autofree char *text = section->text ? g_strchomp(g_utf8_make_valid(section->text, -1)) : nullptr;
    if (text)
        g_string_append_printf(out, "\n[%s]\n%s\n", name, text);
}

char *cc_finding_format(const cc_finding *finding) {
    const cc_alarm *alarm = &finding->alarm;
    GString *out = g_string_new(nullptr);
    g_string_append_printf(out, "clipcheck finding %d\nproperty %s\nsignature %s\nframes %u\nat %d %d\n",
                           FINDING_VERSION, cc_property_get_name(alarm->property), alarm->signature,
                           alarm->frames, alarm->x, alarm->y);
    if (alarm->error_px != CC_NO_ERROR_PX)
        g_string_append_printf(out, "error %d\n", alarm->error_px);
    append_setting(out, "detail", alarm->detail);
    g_auto(cc_string_map) settings = cc_finding_settings_to_map(&finding->settings);
    CC_FOR_EACH (pair, &settings)
        append_setting(out, pair->key, pair->value);
    append_section(out, "level", &finding->level);
    append_section(out, cc_case_section_names[finding->case_kind], &finding->input);
    return g_string_free(out, false);
}

static bool read_version(cc_lines *lines, GError **error) {
    g_auto(GStrv) tokens = cc_split_tokens(cc_lines_next(lines), "");
    int32_t version = 0;
    if (g_strv_length(tokens) != 3 || !cc_token_equals(tokens[0], "clipcheck") ||
        !cc_token_equals(tokens[1], "finding") || !cc_token_parse_int(tokens[2], 1, INT32_MAX, &version))
        return cc_fail_at(error, lines->file, MAX(lines->number, 1),
                          "this is not a finding, which starts with 'clipcheck finding %d'", FINDING_VERSION);
    return version <= FINDING_VERSION ||
           cc_lines_fail(lines, error, "this finding has format %d; it needs a newer clipcheck", version);
}

static bool read_setting(cc_finding *finding, const cc_lines *lines, char *line, GError **error) {
    const size_t key_length = strcspn(line, " \t");
    g_autofree char *key = g_ascii_strdown(line, (gssize)key_length);
    const char *value = g_strchug(line + key_length);
    g_auto(GStrv) tokens = cc_split_tokens(value, ",");
    cc_alarm *alarm = &finding->alarm;
    bool is_valid = true;
    if (g_str_equal(key, "property")) {
        is_valid = cc_property_find(value) >= 0;
        alarm->property = (cc_property)cc_property_find(value);
    } else if (g_str_equal(key, "frames")) {
        is_valid = cc_token_parse_int(value, 0, INT32_MAX, (int32_t *)&alarm->frames);
    } else if (g_str_equal(key, "at")) {
        is_valid = cc_token_parse_int(tokens[0], INT32_MIN, INT32_MAX, &alarm->x) &&
                   cc_token_parse_int(tokens[1], INT32_MIN, INT32_MAX, &alarm->y);
    } else if (g_str_equal(key, "error")) {
        is_valid = cc_token_parse_int(value, 0, INT32_MAX, &alarm->error_px);
    } else if (g_str_equal(key, "signature")) {
        g_strlcpy(alarm->signature, value, sizeof alarm->signature);
    } else if (g_str_equal(key, "detail")) {
        g_strlcpy(alarm->detail, value, sizeof alarm->detail);
    } else if (*value && !cc_finding_settings_set(&finding->settings, key, value, error)) {
        g_prefix_error(error, "%s:%d: ", lines->file, lines->number);
        return false;
    }
    return is_valid || cc_lines_fail(lines, error, "'%s' is not a value for %s", value, key);
}

/// If `line` is a section header, sets `section` to the corresponding member of `finding`. Map rows may also
/// consist of brackets, so only the known section names match.
static bool read_section_header(cc_finding *finding, const cc_lines *lines, const char *line,
                                cc_finding_section **section, GError **error) {
    *section = nullptr;
    if (*line != '[' || !g_str_has_suffix(line, "]"))
        return true;
    g_autofree char *name = g_strndup(line + 1, strlen(line) - 2);
    const int32_t kind = cc_token_find(cc_case_section_names, name);
    if (cc_token_equals(name, "level")) {
        *section = &finding->level;
    } else if (kind >= 0) {
        if (finding->input.first_line && (cc_case_kind)kind != finding->case_kind)
            return cc_lines_fail(lines, error, "a finding cannot have both [%s] and [%s]; remove one",
                                 cc_case_section_names[finding->case_kind], cc_case_section_names[kind]);
        finding->case_kind = (cc_case_kind)kind;
        *section = &finding->input;
    }
    return true;
}

cc_finding *cc_finding_parse(const char *text, const char *file, GError **error) {
    g_auto(cc_lines) lines = cc_lines_open(text, file, 1);
    const cc_alarm blank_alarm = cc_alarm_make(CC_PROPERTY_COUNT, 0);
    g_autoptr(cc_finding) finding = cc_finding_new(&blank_alarm);
    finding->file = g_strdup(file);
    if (!read_version(&lines, error))
        return nullptr;
    g_autoptr(GString) body = g_string_new(nullptr);
    cc_finding_section *section = nullptr;
    for (char *line; (line = cc_lines_next_raw(&lines));) {
        cc_finding_section *next_section = nullptr;
        if (!read_section_header(finding, &lines, g_strstrip(line), &next_section, error))
            return nullptr;
        if (next_section) {
            if (section)
                cc_replace_string(&section->text, g_strdup(body->str));
            section = next_section;
            section->first_line = lines.number + 1;
            g_string_truncate(body, 0);
        } else if (section) {
            g_string_append_c(g_string_append(body, line), '\n');
        } else if (*line && *line != ';' && !read_setting(finding, &lines, line, error)) {
            return nullptr;
        }
    }
    if (!section || finding->alarm.property == CC_PROPERTY_COUNT || !finding->settings.rule) {
        cc_lines_fail(&lines, error,
                      "the finding is incomplete: it needs a property, a rule and its sections");
        return nullptr;
    }
    cc_replace_string(&section->text, g_string_free(g_steal_pointer(&body), false));
    return g_steal_pointer(&finding);
}

cc_finding *cc_finding_read(const char *path, GError **error) {
    g_autofree char *text = cc_text_read(path, error);
    return text ? cc_finding_parse(text, path, error) : nullptr;
}
