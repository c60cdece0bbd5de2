// Helpers for the tests of `clipcheck fuzz` and of the case generators.
#include "tests/support/fuzzing.h"

uint64_t get_test_seed(void) {
    const char *seed = g_getenv("CLIPCHECK_TEST_SEED");
    return seed ? g_ascii_strtoull(seed, nullptr, 10) : 1;
}

cc_rule *open_guarded_rule(const char *argument) {
    cc_rule *rule = open_rule(argument, nullptr);
    cc_fault_handler_install();
    return rule;
}

json_t *require_group(command_result result, const char *property, const char *signature) {
    const json_t *findings = require_array(result.json, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        if (g_str_equal(require_string(finding, "property"), property) &&
            strstr(require_string(finding, "signature"), signature))
            return finding;
    }
    cr_assert_fail("no %s finding with '%s' in its signature:\n%s", property, signature, result.out);
    return nullptr;
}

void assert_replays(const json_t *finding) {
    const command_result replayed =
        run_shell("clipcheck replay --json --out replayed %s", require_string(finding, "file"));
    assert_exit(replayed, 1);
    require_group(replayed, require_string(finding, "property"), require_string(finding, "signature"));
}

command_result fuzz_walker(const char *flags, const char *options) {
    write_file("walker.ini",
               g_strdup_printf("[rule]\nname = walker\nadapter = walker.c\nflags = %s\n", flags));
    return run_shell("cp $SRC/tests/data/fuzz/walker.c .; rm -rf clipcheck-out; " FUZZ
                     "walker.ini --no-sanitizers %s",
                     options);
}
