// Tests that each example engine passes unmodified, and that a search finds each of its injected faults.
#include "tests/support/cli.h"

#include "sim/support/text.h"

#define EXPLORE "cd $SRC/examples/%s; clipcheck explore %s %s --archive --runs 5000 --jobs 1 --json --out %s"

static void assert_planted_faults_are_found(const char *directory, const char *rule, const char *level) {
    const command_result unmodified = run_shell(EXPLORE, directory, rule, level, get_test_directory());
    assert_exit(unmodified, 0);
    cr_assert_gt(require_int(unmodified.json, "positions"), 1000);
    const char *breaks = g_strdup_printf(CC_SOURCE_DIR "/examples/%s/breaks", directory);
    char **names = cc_directory_list(breaks, ".patch");
    cr_assert_geq(g_strv_length(names), 4);
    for (char **name = names; *name; name++) {
        char expected_property[32];
        const char *patch = read_file(g_strdup_printf("%s/%s.patch", breaks, *name));
        cr_assert_eq(sscanf(patch, "fate: %31s", expected_property), 1);
        const command_result result =
            run_shell(EXPLORE " --break %s", directory, rule, level, get_test_directory(), *name);
        assert_exit(result, 1);
        cr_expect_not_null(find_finding(result, expected_property), "%s gives no %s", *name,
                           expected_property);
    }
}

Test(examples, hopper_passes_and_its_planted_faults_are_found) {
    assert_planted_faults_are_found("hopper", "hopper.ini", "garden.map");
}

Test(examples, drifter_passes_and_its_planted_faults_are_found) {
    assert_planted_faults_are_found("drifter", "player.ini", "caves.map");
}

Test(examples, courier_passes_and_its_planted_faults_are_found) {
    assert_planted_faults_are_found("courier", "courier.ini", "depot.map");
}

// The block's timer is on the heap. If snapshots omitted the heap, this search would complete with no
// findings.
Test(examples, a_complete_search_of_courier_covers_its_heap) {
    write_file("pit.map", "WWW\nW@W\nWCW\nWWW\n");
    const char *explore =
        "clipcheck explore $SRC/examples/courier/courier.ini pit.map --exhaustive --jobs 1 --json %s";
    const command_result unmodified = run_shell(explore, "");
    assert_exit(unmodified, 0);
    cr_assert(require_bool(unmodified.json, "exhaustive"));
    const command_result broken = run_shell(explore, "--break respawn-on-player");
    assert_exit(broken, 1);
    cr_assert_eq(require_int(require_finding(broken, "in-wall"), "frames"), 24, "the block's respawn frame");
}

Test(examples, init_writes_a_project_that_passes_and_overwrites_nothing) {
    assert_exit(run_shell("clipcheck init && clipcheck check"), 0);
    assert_exit(run_shell("rm level.map; echo mine > adapter.c; clipcheck init"), 2);
    assert_exit(run_shell("grep -q mine adapter.c && test ! -e level.map"), 0);
}
