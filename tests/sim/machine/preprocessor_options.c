// The accepted forms of clang's preprocessor options.
#include "tests/support/cli.h"

#include "sim/machine/preprocessor_options.h"

static cc_preprocessor_options *parse_flags(const char *command_line, GError **error) {
    g_unsetenv("CPATH");
    g_unsetenv("C_INCLUDE_PATH");
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    for (char **flag = g_strsplit(command_line, " ", -1); *flag; flag++)
        g_ptr_array_add(flags, *flag);
    return cc_preprocessor_options_parse(flags, error);
}

static char *join_strings(const GPtrArray *strings) {
    GString *text = g_string_new(nullptr);
    for (uint32_t i = 0; i < strings->len; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", (const char *)strings->pdata[i]);
    return g_string_free(text, false);
}

Test(preprocessor_options, macros_keep_their_order_in_every_spelling) {
    const cc_preprocessor_options *options = parse_flags(
        "-DA -O2 -D B=2 --define-macro=C --define-macro D -UA -U B --undefine-macro=C -Wp,-D,E,-UF "
        "-Xpreprocessor -D -Xpreprocessor G -Xclang -DH",
        nullptr);
    cr_assert_str_eq(join_strings(options->macros), "-DA -DB=2 -DC -DD -UA -UB -UC -DE -UF -DG -DH");
}

Test(preprocessor_options, directories_are_sorted_into_search_order) {
    const cc_preprocessor_options *options = parse_flags(
        "-idirafter /late -isystem/system -I /a -I/b --include-directory=/c --include-directory-after /later "
        "-iprefix /sdk/ -iwithprefixbefore d -iwithprefix last -iquote /quote",
        nullptr);
    cr_assert_str_eq(join_strings(options->include_directories), "/quote /a /b /c /sdk/d /system");
    cr_assert_str_eq(join_strings(options->late_directories), "/late /later /sdk/last");
    cr_assert_eq(options->forced_includes->len, 0);
}

Test(preprocessor_options, macro_files_precede_forced_includes) {
    const cc_preprocessor_options *options =
        parse_flags("-include a.h --include=b.h -include-pch c.pch -imacros d.h", nullptr);
    cr_assert_str_eq(join_strings(options->forced_includes), "d.h a.h b.h");
}

Test(preprocessor_options, a_recursive_response_file_is_an_error) {
    const char *flag = g_strconcat("@", get_test_directory(), "/loop.rsp", nullptr);
    write_file("loop.rsp", flag);
    g_autoptr(GError) error = nullptr;
    cr_assert_null(parse_flags(flag, &error));
    assert_contains(error->message, "nested more than 16 deep");
}
