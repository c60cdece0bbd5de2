// Tests the formatting of counts, and the escaping of text for terminals and shells.
#include "tests/support/cli.h"

#include "reports/views/format.h"

Test(format, a_count_has_thousands_separators_and_a_plural_noun) {
    GString *out = g_string_new(nullptr);
    cc_append_count(out, 1, "frame");
    cc_append_count(g_string_append(out, "; "), 1234567, "state");
    cc_append_count(g_string_append(out, "; "), -100, nullptr);
    cr_assert_str_eq(out->str, "1 frame; 1,234,567 states; -100");
}

Test(format, a_shell_parses_any_quoted_argument_back_to_its_text) {
    GRand *random = g_rand_new_with_seed(3);
    GString *arguments = g_string_new(nullptr);
    GString *expected = g_string_new(nullptr);
    for (int round = 0; round < 300; round++) {
        char text[8] = {0};
        for (int i = g_rand_int_range(random, 0, 7); i-- > 0;)
            text[i] = (char)g_rand_int_range(random, 1, round % 2 ? 128 : 256);
        const char *argument = cc_quote_shell_argument(text);
        cr_assert_str_eq(cc_escape_unprintable(argument), argument);
        g_string_append_printf(arguments, " %s", argument);
        g_string_append_printf(expected, "[%s]", text);
    }
    cr_assert_str_eq(run_shell("printf '[%%s]' %s", arguments->str).out, expected->str);
}
