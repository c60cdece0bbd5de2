// Parsing of symbol files, and symbol lookup.
#include "tests/support/cli.h"

#include "sim/machine/symbols.h"

Test(symbols, the_syntax_of_each_tool_is_parsed) {
    static const char *const lines[] = {"al 0810 .name",
                                        "al 000810 .name",
                                        "al C:0810 .name",
                                        "al 810 .name\r\n",
                                        "name = $0810",
                                        "\tname\t= $810\t; ?",
                                        "name\t\t= 2064",
                                        ".label name=$810",
                                        ".label name=$810 {",
                                        "name EQU 00810H",
                                        "name: EQU 0x00000810",
                                        "DEF _name 0x810",
                                        "_name = $0810 ; addr, public",
                                        "NAME: equ $0810",
                                        "A title\n\nname := %100000010000"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(cc_symbols) symbols = cc_symbols_new();
        int64_t value = 0;
        cr_assert(cc_symbols_parse(symbols, lines[i], "file", nullptr), "%s", lines[i]);
        cr_assert(cc_symbols_find(symbols, "name", &value, nullptr), "%s", lines[i]);
        cr_assert_eq(value, 0x810, "%s", lines[i]);
    }
}

Test(symbols, an_ambiguous_name_is_rejected_and_an_address_uses_the_nearest_symbol) {
    g_autoptr(cc_symbols) symbols = cc_symbols_new();
    cr_assert(cc_symbols_parse(symbols, "al 0800 .walk\nal 0804 .L0004\nal 0900 .done\nal 0910 .done", "",
                               nullptr));
    int64_t value = 0;
    g_autoptr(GError) error = nullptr;
    cr_assert_not(cc_symbols_find(symbols, "done", &value, &error));
    assert_contains(error->message, "several values");
    cr_assert_str_eq(cc_symbols_describe_address(symbols, 0x805).text, "$0805 (walk+5)");
    cr_assert_str_eq(cc_symbols_describe_address(symbols, 0x700).text, "$0700");
}
