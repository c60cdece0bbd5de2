// Parses and formats input scripts.
#include "sim/level/script.h"

#include <string.h>

static const char *const body_subjects[] = {"x", "y", "grounded", nullptr};

typedef struct script_parser {
    cc_lines lines;
    const cc_names *names;
    GArray *buttons, *expectations;
} script_parser;

cc_script *cc_script_new(const uint32_t *buttons, uint32_t frame_count) {
    cc_script *script = g_new0(cc_script, 1);
    script->frame_count = frame_count;
    script->buttons =
        buttons ? g_memdup2(buttons, frame_count * sizeof *buttons) : g_new0(uint32_t, frame_count);
    return script;
}

void cc_script_free(cc_script *script) {
    if (!script)
        return;
    g_free(script->buttons);
    g_free(script->expectations);
    g_free(script);
}

const char *cc_expectation_get_subject_name(int32_t subject, const cc_names *names) {
    return subject < CC_EXPECT_COUNTER ? body_subjects[subject]
                                       : names->counters[subject - CC_EXPECT_COUNTER];
}

static bool read_button(script_parser *parser, const char *token, uint32_t *buttons, GError **error) {
    const int32_t bit = cc_token_find((const char *const *)parser->names->buttons, token);
    if (bit >= 0)
        *buttons |= 1u << bit;
    if (bit >= 0 || cc_token_equals(token, "none"))
        return true;
    g_autofree char *button_list = g_strjoinv(", ", parser->names->buttons);
    return cc_lines_fail(&parser->lines, error, "unknown button '%s'; use 'none' or the rule's buttons: %s",
                         token, button_list);
}

static bool read_expectation(script_parser *parser, const char *name, const char *value, uint32_t frame_count,
                             GError **error) {
    cc_expectation expected = {.frame_count = frame_count, .subject = cc_token_find(body_subjects, name)};
    if (expected.subject < 0) {
        const int32_t counter = cc_token_find((const char *const *)parser->names->counters, name);
        if (counter < 0)
            return cc_lines_fail(&parser->lines, error, "'%s' is not x, y, grounded or a counter of the rule",
                                 name);
        expected.subject = CC_EXPECT_COUNTER + counter;
    }
    if (!cc_token_parse_int(value, -(1 << 30), 1 << 30, &expected.value))
        return cc_lines_fail(&parser->lines, error, "expected an integer after %s=", name);
    g_array_append_val(parser->expectations, expected);
    return true;
}

// FRAMES BUTTON[+BUTTON]... [NAME=VALUE]...
static bool read_line(script_parser *parser, const char *text, GError **error) {
    g_autoptr(GString) spaced = g_string_new(text);
    g_string_replace(spaced, "=", " = ", 0);
    g_auto(GStrv) tokens = cc_split_tokens(spaced->str, "+,");
    int32_t count = 0;
    if (!cc_token_parse_int(tokens[0], 0, INT32_MAX, &count))
        return cc_lines_fail(
            &parser->lines, error,
            "expected a number of frames and a button list, as in '16 right'; a comment starts with ;");
    if ((uint32_t)count > CC_MAX_SCRIPT_FRAMES - parser->buttons->len)
        return cc_lines_fail(&parser->lines, error, "a script has at most %d frames", CC_MAX_SCRIPT_FRAMES);
    uint32_t buttons = 0;
    bool has_buttons = false;
    for (char **token = tokens + 1; *token; token++) {
        if (cc_token_equals(token[1], "=")) {
            if (!read_expectation(parser, token[0], token[2], parser->buttons->len + (uint32_t)count, error))
                return false;
            token += 2;
        } else if (read_button(parser, *token, &buttons, error)) {
            has_buttons = true;
        } else {
            return false;
        }
    }
    for (int32_t i = 0; i < count; i++)
        g_array_append_val(parser->buttons, buttons);
    return has_buttons || !count ||
           cc_lines_fail(&parser->lines, error, "expected a button list or 'none' after frame count %d",
                         count);
}

cc_script *cc_script_parse(const char *text, const char *file, int32_t first_line, const cc_names *names,
                           GError **error) {
    script_parser parser = {cc_lines_open(text, file, first_line), names,
                            g_array_new(false, false, sizeof(uint32_t)),
                            g_array_new(false, false, sizeof(cc_expectation))};
    parser.lines.normalize_spaces = true;
    bool ok = true;
    for (const char *line; ok && (line = cc_lines_next(&parser.lines));)
        ok = read_line(&parser, line, error);
    cc_lines_close(&parser.lines);

    g_autoptr(cc_script) script = g_new0(cc_script, 1);
    script->frame_count = parser.buttons->len;
    script->buttons = (uint32_t *)(void *)g_array_free(parser.buttons, false);
    script->expectation_count = parser.expectations->len;
    script->expectations = (cc_expectation *)(void *)g_array_free(parser.expectations, false);
    return ok ? g_steal_pointer(&script) : nullptr;
}

cc_script *cc_script_read(const char *path, const cc_names *names, GError **error) {
    g_autofree char *text = cc_text_read(path, error);
    g_autoptr(cc_script) script = text ? cc_script_parse(text, path, 1, names, error) : nullptr;
    if (script && !script->frame_count) {
        cc_fail_at(error, path, 1, "the script has no frames; add a line such as '16 right'");
        return nullptr;
    }
    return g_steal_pointer(&script);
}

char *cc_buttons_format(uint32_t buttons, const cc_names *names) {
    GString *out = g_string_new(buttons ? "" : "none");
    for (uint32_t bit = 0; names->buttons[bit]; bit++)
        if (buttons >> bit & 1)
            g_string_append_printf(out, "%s%s", out->len ? "+" : "", names->buttons[bit]);
    return g_string_free(out, false);
}

char *cc_script_format(const cc_script *script, uint32_t frame_count, const cc_names *names) {
    GString *out = g_string_new(nullptr);
    const cc_expectation *expected = script->expectations;
    uint32_t remaining = script->expectation_count;
    for (uint32_t from = 0; from < frame_count || (remaining && expected->frame_count == from);) {
        const uint32_t limit = remaining ? MIN(expected->frame_count, frame_count) : frame_count;
        uint32_t to = from;
        while (to < limit && script->buttons[to] == script->buttons[from])
            to++;
        g_autofree char *button_text = cc_buttons_format(to > from ? script->buttons[from] : 0, names);
        g_string_append_printf(out, "%u %s", to - from, button_text);
        for (; remaining && expected->frame_count == to; expected++, remaining--)
            g_string_append_printf(out, " %s=%d", cc_expectation_get_subject_name(expected->subject, names),
                                   expected->value);
        g_string_append_c(out, '\n');
        from = to;
    }
    return g_string_free(out, false);
}
