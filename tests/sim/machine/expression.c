// Parsing and evaluation of the expressions in a machine's .ini file.
#include "tests/support/cli.h"

#include "sim/machine/expression.h"

static const cc_expression *parse_expression(const char *text) {
    static const char *const buttons[] = {"left", "fire", nullptr};
    static cc_expression_scope scope = {.buttons = buttons, .has_buttons = true};
    if (!scope.owned)
        scope =
            (cc_expression_scope){CC_C64, cc_symbols_new(), buttons, g_ptr_array_new(), .has_buttons = true};
    return cc_expression_parse(&scope, text, nullptr);
}

#define assert_matches_c(expression)                                                                         \
    cr_assert_eq(cc_expression_evaluate(parse_expression(#expression), &(cc_evaluation_context){0}),         \
                 expression, "%s", #expression)

#pragma GCC diagnostic ignored "-Wparentheses"
Test(expression, operators_follow_c_and_invalid_syntax_is_rejected) {
    assert_matches_c(1 + 2 * 3 - 8 / 2 % 3 - 1);
    assert_matches_c(1 | 6 & 3 ^ 8 << 1 + 1);
    assert_matches_c(3 < 4 == 2 >= 2 && !0 || 0); // NOLINT(bugprone-chained-comparison): tests precedence
    assert_matches_c(0 ? 1 : 0 ? 2 : -(~0x10 >> 2));
    cr_assert_eq(cc_expression_evaluate(parse_expression("$10 + %11 + 0Ah + 010 + 1 / 0"),
                                        &(cc_evaluation_context){0}),
                 16 + 3 + 10 + 10);
    cr_assert_eq(cc_expression_evaluate(parse_expression("held.fire + pressed.all * 2"),
                                        &(cc_evaluation_context){.buttons = 2, .pressed = 3}),
                 7);
    static const char *const invalid[] = {"",        "1 +",    "(1",      "1 1",   "byte(",
                                          "held.up", "cpu.hl", "start.x", "1 ? 2", "9z"};
    for (size_t i = 0; i < G_N_ELEMENTS(invalid); i++)
        cr_assert_null(parse_expression(invalid[i]), "%s", invalid[i]);
    cr_assert_null(parse_expression(g_strnfill(60000, '(')));
}
