// The choice of the level on which a script runs.
#include "tests/support/cli.h"

#include "suite/check/project.h"

// Returns the level that `script` runs on, relative to the test directory, or else the error message.
static const char *find_level(const char *script, const char *levels) {
    write_file(script, "");
    write_file("clipcheck.ini",
               g_strdup_printf("[suite]\nrule = slope\nlevels = %s\nscripts = %s\n", levels, script));
    GError *error = nullptr;
    const cc_project *project =
        cc_project_read(g_build_filename(get_test_directory(), "clipcheck.ini", nullptr), &error);
    if (!project)
        return error->message;
    const cc_suite *suite = project->suites->pdata[0];
    return g_array_index(suite->replays, cc_replay_item, 0).level + strlen(get_test_directory()) + 1;
}

Test(script_pairing, the_longest_and_nearest_name_wins_and_a_tie_is_refused) {
    assert_exit(run_shell("mkdir ice sand && touch ice/one.map sand/one.map sand/one.csv game.ldtk"), 0);
    cr_assert_str_eq(find_level("sand/one-drop.joy", "ice sand"), "sand/one.csv");
    cr_assert_str_eq(find_level("scripts/sand/one.joy", "*/*.map"), "sand/one.map");
    assert_contains(find_level("one.joy", "ice sand"), "one.joy matches both");
    cr_assert_str_eq(find_level("cave.joy", "game.ldtk#Hill game.ldtk#Cave"), "game.ldtk#Cave");
    cr_assert_str_eq(find_level("Cave.joy", "game.ldtk#A/Hill game.ldtk#A/Cave"), "game.ldtk#A/Cave");
    cr_assert_str_eq(find_level("game.joy", "ice game.ldtk#Cave"), "game.ldtk#Cave");
    assert_contains(find_level("game.joy", "game.ldtk#Hill game.ldtk#Cave"), "game.joy matches both");
}
