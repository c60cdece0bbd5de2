// Formats counts and lists, and escapes text for terminals and shells.
#include "reports/views/format.h"

#include <string.h>

void cc_append_count(GString *out, int64_t count, const char *noun) {
    char digits[24];
    const int32_t length = g_snprintf(digits, sizeof digits, "%jd", (intmax_t)count);
    for (int32_t i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0 && digits[i - 1] != '-')
            g_string_append_c(out, ',');
        g_string_append_c(out, digits[i]);
    }
    if (noun)
        g_string_append_printf(out, " %s%s", noun, count == 1 ? "" : "s");
}

char *cc_format_properties(cc_properties properties) {
    GString *out = g_string_new(nullptr);
    for (cc_property property = 0; property < CC_PROPERTY_COUNT; property++)
        if (properties & CC_BIT(property))
            g_string_append_printf(out, "%s%s", out->len ? ", " : "", cc_property_get_name(property));
    return g_string_free(out, false);
}

static bool is_printable(gunichar character) {
    const GUnicodeType type = g_unichar_type(character);
    return g_unichar_isprint(character) && type != G_UNICODE_LINE_SEPARATOR &&
           type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *cc_escape_unprintable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(nullptr);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        const bool printable = is_printable(g_utf8_get_char(c));
        for (const char *byte = c; byte < g_utf8_next_char(c); byte++) {
            if (printable)
                g_string_append_c(out, *byte);
            else
                g_string_append_printf(out, "\\x%02x", (uint8_t)*byte);
        }
    }
    return g_string_free(out, false);
}

char *cc_quote_shell_argument(const char *text) {
    if (*text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./+,:@")])
        return g_strdup(text);
    g_autofree char *printable = cc_escape_unprintable(text);
    if (g_str_equal(printable, text))
        return g_shell_quote(text);
    g_autofree char *escaped = g_strescape(text, nullptr);
    GString *out = g_string_new(escaped);
    g_string_replace(out, "'", "\\'", 0);
    return g_string_free(g_string_append_c(g_string_prepend(out, "$'"), '\''), false);
}

char *cc_escape_xml_attribute(const char *text) {
    g_autofree char *printable = cc_escape_unprintable(text);
    return g_markup_escape_text(printable, -1);
}
