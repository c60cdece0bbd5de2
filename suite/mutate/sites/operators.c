// The tables of the mutation operators.
#include "suite/mutate/sites/operators.h"

#include <string.h>

typedef struct replacement_rule {
    const char *from, *to, *kind;
} replacement_rule;

static const replacement_rule binary_rules[] = {{"<", "<=", "boundary"},
                                                {"<=", "<", "boundary"},
                                                {">", ">=", "boundary"},
                                                {">=", ">", "boundary"},
                                                {"<", ">=", "comparison"},
                                                {"<=", ">", "comparison"},
                                                {">", "<=", "comparison"},
                                                {">=", "<", "comparison"},
                                                {"==", "!=", "comparison"},
                                                {"!=", "==", "comparison"},
                                                {"+", "-", "arithmetic"},
                                                {"-", "+", "arithmetic"},
                                                {"*", "/", "arithmetic"},
                                                {"/", "*", "arithmetic"},
                                                {"%", "/", "arithmetic"},
                                                {"+=", "-=", "arithmetic"},
                                                {"-=", "+=", "arithmetic"},
                                                {"*=", "/=", "arithmetic"},
                                                {"/=", "*=", "arithmetic"},
                                                {"%=", "/=", "arithmetic"},
                                                {"<<", ">>", "shift"},
                                                {">>", "<<", "shift"},
                                                {"<<=", ">>=", "shift"},
                                                {">>=", "<<=", "shift"},
                                                {"&", "|", "mask"},
                                                {"|", "&", "mask"},
                                                {"^", "&", "mask"},
                                                {"&=", "|=", "mask"},
                                                {"|=", "&=", "mask"},
                                                {"^=", "&=", "mask"},
                                                {"&&", "||", "logic"},
                                                {"||", "&&", "logic"},
                                                {"and", "or", "logic"},
                                                {"or", "and", "logic"},
                                                {}};

static const replacement_rule unary_rules[] = {{"++", "--", "arithmetic"},
                                               {"--", "++", "arithmetic"},
                                               {"-", "", "arithmetic"},
                                               {"~", "", "mask"},
                                               {"!", "", "logic"},
                                               {"not", "", "logic"},
                                               {}};

static const replacement_rule boolean_rules[] = {{"true", "false", "logic"}, {"false", "true", "logic"}, {}};

// Each replacement keeps the suffix of `token` and, if that is hexadecimal, its base and width.
static void list_integer_replacements(const char *token, cc_replacement_callback callback, void *context) {
    g_autoptr(GString) literal = g_string_new(token);
    g_string_replace(literal, "'", "", 0); // digit separators
    const char *text = literal->str;
    const bool is_hexadecimal = g_ascii_strncasecmp(text, "0x", 2) == 0;
    const bool is_binary = g_ascii_strncasecmp(text, "0b", 2) == 0;
    char *suffix = nullptr;
    const uint64_t value = g_ascii_strtoull(text + (is_binary ? 2 : 0), &suffix, is_binary ? 2 : 0);
    for (int32_t delta = 1; delta >= -1; delta -= 2) {
        const uintmax_t changed = value + (uint64_t)(int64_t)delta;
        g_autofree char *replacement =
            !value && delta < 0 ? g_strdup_printf("(-1%s)", suffix)
            : is_hexadecimal    ? g_strdup_printf("0x%0*jX%s", (int)(suffix - text - 2), changed, suffix)
                                : g_strdup_printf("%ju%s", changed, suffix);
        callback(context, delta > 0 ? "plus-one" : "minus-one", replacement);
    }
}

static void list_number_replacements(const char *token, cc_replacement_callback callback, void *context) {
    g_autofree char *incremented = g_strdup_printf("(%s + 1)", token);
    g_autofree char *decremented = g_strdup_printf("(%s - 1)", token);
    callback(context, "plus-one", incremented);
    callback(context, "minus-one", decremented);
}

void cc_list_token_replacements(const char *token, cc_token_role role, cc_replacement_callback callback,
                                void *context) {
    // The checks of the first character reject the literals that the compiler adds, which have no token.
    if (role == CC_ROLE_INTEGER) {
        if (g_ascii_isdigit(*token))
            list_integer_replacements(token, callback, context);
    } else if (role == CC_ROLE_NUMBER) {
        if (g_ascii_isdigit(token[*token == '.']) || strchr(token, '\''))
            list_number_replacements(token, callback, context);
    } else {
        const replacement_rule *rule = role == CC_ROLE_BINARY  ? binary_rules
                                       : role == CC_ROLE_UNARY ? unary_rules
                                                               : boolean_rules;
        for (; rule->from; rule++)
            if (g_str_equal(rule->from, token))
                callback(context, rule->kind, rule->to);
    }
}

static void set_found(void *is_found, const char *, const char *) {
    *(bool *)is_found = true;
}

bool cc_has_token_replacement(const char *token, cc_token_role role) {
    bool is_found = false;
    cc_list_token_replacements(token, role, set_found, &is_found);
    return is_found;
}
