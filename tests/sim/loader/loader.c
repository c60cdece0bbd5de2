// Opening a RULE argument: the backend selected for each kind of rule, and the combinations that are
// rejected.
#include "tests/support/cli.h"

#include "sim/loader/loader.h"

static void build_binary_rule(void) {
    assert_exit(run_shell("cp $SRC/examples/slope-6502/* . && make -B"), 0);
}

Test(loader, each_kind_of_rule_reports_its_capabilities) {
    g_autoptr(cc_rule) native = open_rule("slope", nullptr);
    cr_assert_eq(native->capabilities,
                 CC_CAPABILITY_SOURCE | CC_CAPABILITY_NATIVE | CC_CAPABILITY_BACKGROUND_SNAPSHOT);

    constexpr uint32_t emulated =
        CC_CAPABILITY_CYCLE_COUNT | CC_CAPABILITY_LIVENESS_PRUNING | CC_CAPABILITY_REFERENCE;
    g_autoptr(cc_rule) cross_compiled = cc_rule_open("slope", &(cc_rule_options){.cpu = "6502"}, nullptr);
    cr_assert_not_null(cross_compiled);
    cr_assert_eq(cross_compiled->capabilities,
                 emulated | CC_CAPABILITY_SOURCE | CC_CAPABILITY_REFERENCE_IN_PROOF);

    build_binary_rule();
    g_autoptr(cc_rule) binary =
        open_rule(g_build_filename(get_test_directory(), "rule.ini", nullptr), nullptr);
    cr_assert_eq(binary->capabilities, emulated);
}

Test(loader, options_that_do_not_apply_to_a_binary_exit_2) {
    static const char *const cases[][3] = {
        {"", "--break snap-zero", "--break requires source code"},
        {"", "--cpu z80", "is 6502 code, not z80 code"},
        {"s/matches = slope/matches = grid/", "",
         "edited.ini:6: 'matches' must name a mover that is built from source, but grid is a partitioner"},
        {"s/matches = slope/matches = rule.ini/", "", "but rule.ini is a binary"},
    };
    build_binary_rule();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const command_result result = run_shell(
            "sed '%s' rule.ini > edited.ini; clipcheck explore ./edited.ini $SRC/corpus/slopes/hills.map %s",
            cases[i][0], cases[i][1]);
        assert_exit(result, 2);
        assert_contains(result.err, cases[i][2]);
    }
}
