// `prove` and `level --rule` on the shipped rules.
#include "tests/support/cli.h"

static const json_t *get_first_check(command_result result) {
    return json_array_get(require_array(result.json, "checks"), 0);
}

// Returns whether `list` has an item with `property` and `signature`. A nullptr `signature` matches any item.
static bool has_group(const json_t *list, const char *property, const char *signature) {
    size_t i = 0;
    const json_t *item = nullptr;
    json_array_foreach (list, i, item)
        if (g_str_equal(require_string(item, "property"), property) &&
            (!signature || g_str_equal(require_string(item, "signature"), signature)))
            return true;
    return false;
}

Test(prove, slope_passes_in_a_room_tall_enough_for_its_fastest_fall) {
    const command_result result = run_shell("clipcheck prove slope --size 5x12");
    assert_exit(result, 0);
    assert_contains(result.out,
                    "through-wall, bad-read, fell-through, in-wall, in-ground, off-surface, phantom-block");
}

Test(prove, zx_cell_passes_on_the_full_screen_and_each_break_fails) {
    const command_result result = run_shell("clipcheck prove zx-cell --size 32x24");
    assert_exit(result, 0);
    assert_contains(result.out, "every map of 32 by 24 cells");
    assert_contains(result.out, "screen-damage");
    const char *const breaks[] = {"wrong-rotation", "third-unmasked", "stale-target-row",
                                  "fixed-row-restore"};
    for (size_t i = 0; i < G_N_ELEMENTS(breaks); i++)
        assert_exit(run_shell("clipcheck prove zx-cell --break %s", breaks[i]), 1);
}

// Returns the marks of c64-slope on the corpus map `map` whose row is at least `min_row`.
static json_t *get_pattern_matches(const char *map, int64_t min_row) {
    const command_result result =
        run_shell("clipcheck level $SRC/corpus/slopes/%s.map --rule c64-slope --json", map);
    assert_exit(result, 1);
    json_t *marks = json_array();
    size_t i = 0;
    json_t *mark = nullptr;
    json_array_foreach (require_array(json_array_get(require_array(result.json, "levels"), 0), "marks"), i,
                        mark)
        if (require_int(mark, "row") >= min_row)
            json_array_append(marks, mark);
    return marks;
}

Test(prove, finds_every_fault_of_the_original_walker_and_marks_them_in_levels) {
    static const char *const groups[][2] = {
        {"in-wall", "head-walk-wall"},     {"in-wall", "feet-walk-wall"}, {"in-ground", "middle-walk-ground"},
        {"in-wall", "head-lift-wall"},     {"in-wall", "feet-fall-wall"}, {"phantom-block", "walk-platform"},
        {"in-ground", "feet-drop-ground"}, {"bad-read", nullptr}};
    const command_result result = run_shell("clipcheck prove c64-slope --json");
    assert_exit(result, 1);
    const json_t *findings = require_array(result.json, "findings");
    const json_t *faults = require_array(get_first_check(result), "faults");
    cr_assert_eq(json_array_size(faults), json_array_size(findings));
    cr_assert_null(json_object_get(get_first_check(result), "unconfirmed"));
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        cr_assert(has_group(findings, groups[i][0], groups[i][1]) &&
                      has_group(faults, groups[i][0], groups[i][1]),
                  "group %zu", i);
    assert_exit(
        run_shell("clipcheck replay %s", require_string(require_finding(result, "phantom-block"), "file")),
        1);

    constexpr int64_t first_reachable_row = 8; // the top of the outer walls
    char **rows = g_strsplit(g_strchomp(read_file(CC_SOURCE_DIR "/corpus/slopes/expected.tsv")), "\n", -1);
    cr_assert_eq(g_strv_length(rows), 11);
    for (char **row = rows + 1; *row; row++) {
        char **fields = g_strsplit(*row, "\t", -1);
        const json_t *marks = get_pattern_matches(fields[0], first_reachable_row);
        cr_assert(*fields[2] == '-' || has_group(marks, "in-wall", nullptr), "%s", *row);
        cr_assert(*fields[3] == '-' || has_group(marks, "in-ground", nullptr), "%s", *row);
    }
    cr_assert_eq(json_array_size(get_pattern_matches("hills", first_reachable_row)), 0);
    cr_assert(has_group(get_pattern_matches("hills", 0), "in-wall", "feet-fall-wall"));
    write_file("flat.map", "WWWWW\n"
                           "W...W\n"
                           "W...W\n"
                           "W...W\n"
                           "W###W\n"
                           "W###W\n");
    assert_exit(run_shell("clipcheck level flat.map --rule c64-slope"), 0);
}

static void assert_level_rejected(const char *map, const char *expected_message) {
    write_file("rejected.map", map);
    const command_result result = run_shell("clipcheck level rejected.map --rule zx-cell");
    assert_exit(result, 2);
    assert_contains(result.err, expected_message);
}

Test(prove, a_proved_rule_marks_nothing_and_levels_outside_the_proof_are_rejected) {
    write_file("room.map", "WWWW\nW..W\nWWWW\n");
    assert_exit(run_shell("clipcheck level room.map --rule zx-cell"), 0);
    assert_level_rejected("WWWW\nW.HW\nWWWW\n", "row 2 has 'H' in column 3");
    assert_level_rejected("WWWW\nW...\nWWWW\n", "frame of walls");
    assert_level_rejected("glyph # wall /\nWWWW\nW.#W\nWWWW\n", "redefines the tile in column 3");
    assert_exit(run_shell("clipcheck level room.map --rule slope --off jitter --runs 10"), 3);
}

Test(prove, a_damaged_pattern_cache_is_an_error) {
    write_file("room.map", "WWWW\nW..W\nWWWW\n");
    assert_exit(run_shell("CLIPCHECK_CACHE=$PWD/cache clipcheck level room.map --rule zx-cell"), 0);
    assert_exit(
        run_shell("sed -i 's/\"faults\"/\"other\"/' $(grep -rl --include='*.json' '\"faults\"' cache)"), 0);
    const command_result result =
        run_shell("CLIPCHECK_CACHE=$PWD/cache clipcheck level room.map --rule zx-cell");
    assert_exit(result, 2);
    assert_contains(result.err, "delete this file");
}

Test(prove, an_exhausted_budget_is_inconclusive_and_gives_the_depth) {
    const command_result result = run_shell("clipcheck prove slope --size 2x4 --runs 900 --json");
    assert_exit(result, 3);
    cr_assert_str_eq(require_string(get_first_check(result), "coverage"), "depth");
    cr_assert_eq(require_int(get_first_check(result), "depth"), 1);
    cr_assert_eq(json_array_size(require_array(get_first_check(result), "proved")), 0);
    const command_result out_of_memory = run_shell("clipcheck prove slope --memory 1");
    assert_exit(out_of_memory, 3);
    assert_contains(out_of_memory.out, "--memory ran out");
    const command_result timeout = run_shell("clipcheck prove slope --time 0.01");
    assert_exit(timeout, 3);
    assert_contains(timeout.out, "--time ran out");
}

Test(prove, a_room_that_the_body_does_not_fit_is_inconclusive) {
    const command_result result = run_shell("clipcheck prove slope --size 2x2");
    assert_exit(result, 3);
    assert_contains(result.out, "no map of 2 by 2 cells has a legal start");
}

Test(prove, invalid_arguments_are_errors) {
    const char *const cases[][2] = {
        {"slope --size 0x9", "--size must be"}, {"zx-cell --size 33x3", "32"}, {"grid", "requires a mover"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const command_result result = run_shell("clipcheck prove %s", cases[i][0]);
        assert_exit(result, 2);
        assert_contains(result.err, cases[i][1]);
    }
}

Test(prove, the_results_are_the_same_for_any_number_of_jobs) {
    assert_exit(run_shell("clipcheck prove c64-slope --size 2x4 --jobs 1"), 1);
    assert_exit(run_shell("mv clipcheck-out sequential && clipcheck prove c64-slope --size 2x4 --jobs 3"), 1);
    assert_exit(run_shell("diff -r sequential/findings clipcheck-out/findings"), 0);
    cr_assert_str_eq(read_file("sequential/results.json"), read_file("clipcheck-out/results.json"));
}

Test(prove, shards_split_a_long_proof_and_the_merge_needs_all_of_them) {
    const command_result first = run_shell("clipcheck prove slope --size 4x8 --shard 1/2 --out a --json");
    assert_exit(first, 0);
    cr_assert(require_bool(get_first_check(first), "partial"));
    assert_exit(run_shell("clipcheck report a --out some"), 3);
    const command_result second = run_shell("clipcheck prove slope --size 4x8 --shard 2/2 --out b --json");
    assert_exit(second, 0);
    const command_result merged = run_shell("clipcheck report a b --out all --json");
    assert_exit(merged, 0);
    cr_assert(require_bool(get_first_check(merged), "joined"));
    cr_assert_eq(require_int(get_first_check(merged), "states"),
                 require_int(get_first_check(first), "states") +
                     require_int(get_first_check(second), "states"));

    assert_exit(run_shell("clipcheck prove slope --size 4x8 --shard 2/2 --out b --time 0.01"), 3);
    assert_exit(run_shell("clipcheck report a b --out unfinished"), 3);
}
