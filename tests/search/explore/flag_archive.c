// The archive search on a level where most positions are behind a door that hidden state opens.
#include "tests/support/cli.h"

#include "tests/support/fuzzing.h"

static command_result explore_vault(const char *definition, const char *options) {
    g_autofree char *wall = g_strnfill(200, 'W');
    g_autofree char *air = g_strnfill(198, '.');
    air[60] = '@';
    write_file("vault.map", g_strdup_printf("%s\nW%sW\n%s\n", wall, air, wall));
    assert_exit(run_shell("cp $SRC/tests/data/search/vault.c ."), 0);
    write_file("rule.ini", g_strdup_printf("[rule]\nadapter = vault.c\nflags = -D%s\n", definition));
    return run_shell("clipcheck explore rule.ini vault.map --jobs 1 --seed %ju %s",
                     (uintmax_t)get_test_seed(), options);
}

static void assert_bug_is_found(const char *definition) {
    const command_result result = explore_vault(definition, "--archive --first --runs 400000 --json");
    assert_exit(result, 1);
    cr_assert_gt(require_int(require_finding(result, "in-wall"), "x"), 1500);
}

Test(flag_archive, carries_a_key_to_its_door) {
    assert_bug_is_found("KEY");
}

Test(flag_archive, collects_two_keys_among_many_coins) {
    assert_bug_is_found("TWO_KEYS");
}

Test(flag_archive, finds_a_flag_that_shares_its_byte_with_volatile_bits) {
    assert_bug_is_found("KEY_IN_BITFIELD");
}

Test(flag_archive, raises_a_counter) {
    assert_bug_is_found("COUNTER");
}

Test(flag_archive, brings_a_key_back_from_another_room) {
    assert_bug_is_found("KEY_IN_ROOM");
}

Test(flag_archive, a_door_that_never_opens_leaves_the_search_inconclusive) {
    const command_result result = explore_vault("LOCKED", "--runs 2000 --json");
    assert_exit(result, 3);
    cr_assert_eq(require_int(result.json, "reached_percent"), 38); // 76 of 198 cells
    const command_result accepted = explore_vault("LOCKED", "--runs 2000 --min-reached 30");
    assert_exit(accepted, 0);
    assert_contains(accepted.out, "PASS: nothing was found; sampling reached 38% of the standing positions");
    assert_exit(explore_vault("LOCKED", "--min-reached 101"), 2);
}
