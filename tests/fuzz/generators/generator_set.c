// Stored corpora decode to the same cases across versions. Each case in
// tests/data/fuzz/corpus-0.1.1/RULE/corpus comes from a campaign of version 0.1.1, and RULE/CASE.txt contains
// the level and input that 0.1.1 decoded from it.
#include "fuzz/generators/generator_set.h"
#include "sim/support/text.h"
#include "tests/support/fuzzing.h"

static char *decode_stored_case(const cc_generator_set *generators, const char *path) {
    size_t size = 0;
    g_autofree char *bytes = cc_file_read(path, &size, nullptr);
    cr_assert_not_null(bytes, "%s", path);
    cc_fuzz_input input;
    cc_fuzz_input_set(&input, bytes, size);
    g_autoptr(cc_finding) finding = cc_finding_new(&(cc_alarm){.frames = INT32_MAX});
    cc_generator_set_describe(generators, &input, false, finding);
    return g_strconcat(finding->level.text ? finding->level.text : "", finding->input.text, nullptr);
}

Test(generator_set, cases_of_version_0_1_1_decode_to_the_same_text) {
    static const char *const rules[] = {"c64-slope", "zx-cell", "box", "grid"};
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_autoptr(cc_generator_set) generators = cc_generator_set_open(open_rule(rules[i], nullptr), nullptr);
        cr_assert_not_null(generators);
        const char *directory =
            g_build_filename(CC_SOURCE_DIR "/tests/data/fuzz/corpus-0.1.1", rules[i], nullptr);
        g_auto(GStrv) names = cc_directory_list(directory, ".txt");
        cr_assert_geq(g_strv_length(names), 2);
        for (char **name = names; *name; name++) {
            const char *expected =
                cc_file_read(g_strdup_printf("%s/%s.txt", directory, *name), nullptr, nullptr);
            const char *actual =
                decode_stored_case(generators, g_build_filename(directory, "corpus", *name, nullptr));
            cr_assert_str_eq(actual, expected, "%s/%s decodes to:\n%s", rules[i], *name, actual);
        }
    }
}
