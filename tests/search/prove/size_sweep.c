// A proof, a level without marks and an equivalent mutant each require every level size that they claim.
#include "tests/support/mutants.h"

static void write_slider(const char *flags) {
    assert_exit(run_shell("cp $SRC/tests/data/search/slider*.c ."), 0);
    write_file("rule.ini", g_strdup_printf("[rule]\nadapter = slider.c\nflags = %s\n", flags));
}

static command_result prove_slider(const char *flags, const char *options) {
    write_slider(flags);
    return run_shell("clipcheck prove rule.ini --jobs 1 %s", options);
}

static void assert_inconclusive(command_result result, const char *expected_reason) {
    assert_exit(result, 3);
    assert_contains(result.out, expected_reason);
    cr_assert_null(strstr(result.out, "proved:"), "%s", result.out);
}

// Writes a level of `cols` cells with a wall in its last column.
static void write_row(const char *name, int cols) {
    write_file(name, g_strdup_printf("start 4 8\n%sW\n", g_strnfill(cols - 1, '.')));
}

Test(size_sweep, a_rule_passes_if_every_accepted_size_is_proved) {
    const command_result result = prove_slider("-DREJECT_COLS=3", "");
    assert_exit(result, 0);
    assert_contains(result.out, "every map of every size from 1 by 1 to 40 by 1 cells");
    assert_contains(result.out, "proved: crash");
}

Test(size_sweep, a_fault_at_one_small_size_is_found) {
    const command_result result = prove_slider("-DBLIND_AT_COLS=2", "--json");
    assert_exit(result, 1);
    require_finding(result, "in-wall");
    assert_exit(prove_slider("-DBLIND_AT_COLS=2", "--size 40x1"), 0);
}

Test(size_sweep, a_load_that_crashes_at_one_size_does_not_pass) {
    assert_inconclusive(prove_slider("-DCRASH_AT_COLS=3", ""), "the room of 3 by 1 cells cannot be searched");
}

Test(size_sweep, sizes_that_cannot_be_searched_are_inconclusive_unless_size_is_given) {
    const char *flags = "-DMAX_COLS=4000 -DBLIND_FROM_COL=32";
    assert_inconclusive(prove_slider(flags, ""), "the contract accepts up to 4000 by 1 cells");
    assert_exit(prove_slider(flags, "--size 20x1"), 0);
    assert_exit(prove_slider(flags, "--size 40x1"), 1);
}

Test(size_sweep, a_contract_with_open_cell_sizes_or_tiles_is_inconclusive) {
    write_slider("-DMAX_COLS=8");
    assert_inconclusive(run_shell("sed -i 's/.tile_w = 8, //' slider.c && clipcheck prove rule.ini"),
                        "tile-width");
    write_slider("-DMAX_COLS=8");
    assert_inconclusive(
        run_shell(
            "sed -i 's/.glyphs = \".W\"/.glyphs = 0/; s/tile->kinds != 0/tile->glyph != 46/' slider.c && "
            "clipcheck prove rule.ini --off bad-spawn,in-ground,in-wall,through-wall"),
        "lists no glyphs");
}

Test(size_sweep, a_rule_that_does_nothing_is_not_proved) {
    assert_inconclusive(prove_slider("-DNEVER_MOVE", ""), "no step moves the body");
    assert_inconclusive(prove_slider("-DNEVER_MOVE", "--size 9x1"), "no step moves the body");
    assert_inconclusive(prove_slider("-DIGNORE_BUTTONS", ""), "no button has any effect");
}

Test(size_sweep, a_level_passes_only_by_a_proof_of_its_own_size) {
    write_slider("-DMAX_COLS=4000 -DBLIND_FROM_COL=32");
    write_row("short.map", 20);
    write_row("long.map", 40);
    write_row("huge.map", 200);
    assert_exit(run_shell("clipcheck level short.map --rule rule.ini"), 0);
    assert_exit(run_shell("clipcheck level long.map --rule rule.ini"), 1);
    assert_inconclusive(run_shell("clipcheck level huge.map short.map --rule rule.ini"),
                        "huge.map has 200 by 1 cells");
}

// With --runs 1, no proof could finish.
Test(size_sweep, a_level_uses_the_cached_proof_of_its_size) {
    write_slider("-DMAX_COLS=4000");
    write_row("row.map", 20);
    const char *command = "CLIPCHECK_CACHE=cache clipcheck";
    assert_exit(run_shell("%s prove rule.ini", command), 3);
    assert_exit(run_shell("%s level row.map --rule rule.ini --runs 1", command), 3);
    assert_exit(run_shell("%s prove rule.ini --size 20x1", command), 0);
    assert_exit(run_shell("%s level row.map --rule rule.ini --runs 1", command), 0);
}

static command_result mutate_slider(const char *flags, const char *options) {
    write_slider(flags);
    write_row("row.map", 5);
    write_file("row.joy", "6 right\n");
    write_file("clipcheck.ini",
               "[suite row]\nrule = rule.ini\nlevels = row.map\nscripts = row.joy\nexplore = no\n");
    return run_shell("clipcheck mutate --settle 1 --json %s", options);
}

// The mutant changes `index > 999` to `index >= 999`, which matters only in a level of 1,000 columns.
Test(size_sweep, a_mutant_is_equivalent_only_on_every_accepted_size) {
    const char *name = "slider_game.c:18:15:boundary";
    const command_result bounded = mutate_slider("-DMAX_COLS=12", g_strconcat("--only ", name, nullptr));
    assert_exit(bounded, 0);
    assert_mutant(bounded, name, "status", "equivalent");
    assert_contains(require_string(require_mutant(bounded, name), "remark"), "proved");
    const command_result wide = mutate_slider("-DMAX_COLS=4000", g_strconcat("--only ", name, nullptr));
    assert_exit(wide, 0);
    assert_mutant(wide, name, "status", "survived");
}

Test(size_sweep, a_mutation_run_in_which_the_body_never_moves_is_inconclusive) {
    const command_result result = mutate_slider("-DNEVER_MOVE", "--only '*:arithmetic' --min-score 100");
    assert_exit(result, 3);
    assert_contains(result.out, "no test moves the body");
}
