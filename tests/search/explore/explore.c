// `explore`: the exact search and the archive search.
#include "tests/support/cli.h"

#include "sim/support/text.h"

// Asserts the length of the shortest counterexample of `property`. `expected` is a number, or "-" for none.
static void assert_shortest_run(command_result result, const char *property, const char *expected) {
    if (g_str_equal(expected, "-"))
        cr_assert_null(find_finding(result, property), "%s", result.out);
    else
        cr_assert_eq(require_int(require_finding(result, property), "frames"),
                     g_ascii_strtoll(expected, nullptr, 10), "%s", result.out);
}

Test(explore, gives_the_recorded_positions_and_shortest_counterexamples) {
    char **rows = g_strsplit(g_strchomp(read_file(CC_SOURCE_DIR "/corpus/slopes/expected.tsv")), "\n", -1);
    cr_assert_eq(g_strv_length(rows), 11);
    for (char **row = rows + 1; *row; row++) {
        char **fields = cc_split_tokens(*row, "");
        const command_result result =
            run_shell("clipcheck explore c64-slope $SRC/corpus/slopes/%s.map --json", fields[0]);
        assert_exit(result, json_array_size(require_array(result.json, "findings")) ? 1 : 0);
        cr_assert(require_bool(result.json, "exhaustive"), "%s", *row);
        cr_assert_eq(require_int(result.json, "positions"), g_ascii_strtoll(fields[1], nullptr, 10), "%s",
                     *row);
        assert_shortest_run(result, "in-wall", fields[2]);
        assert_shortest_run(result, "in-ground", fields[3]);
    }
}

Test(explore, slope_passes_on_every_map_that_breaks_the_original) {
    const command_result result =
        run_shell("clipcheck explore slope $SRC/corpus/slopes/*.map --exhaustive --json");
    assert_exit(result, 0);
    cr_assert_geq(json_array_size(require_array(result.json, "checks")), 10);
}

// Rows of platforms with scattered low ceilings: about 60,000 states, and several alarm groups.
static void write_tower_map(void) {
    GString *map = g_string_new("start 24 32\n");
    for (int row = 0; row < 25; row++) {
        for (int col = 0; col < 40; col++)
            g_string_append_c(map, col < 2 || col > 37 || row == 0 ? 'W'
                                   : row > 22                      ? '#'
                                   : row % 4 == 0                  ? '='
                                   : (col * 7 + row * 3) % 61 == 0 ? "W#"[row % 2]
                                                                   : '.');
        g_string_append_c(map, '\n');
    }
    write_file("tower.map", map->str);
}

Test(explore, the_result_is_the_same_for_any_number_of_jobs) {
    write_tower_map();
    const command_result sequential = run_shell("clipcheck explore c64-slope tower.map --json --jobs 1");
    assert_exit(sequential, 1);
    cr_assert_gt(require_int(sequential.json, "states"), 40000);
    cr_assert_geq(json_array_size(require_array(sequential.json, "findings")), 3);
    const char *expected_file = read_file("clipcheck-out/results.json");
    for (int jobs = 2; jobs <= 5; jobs += 3) {
        const command_result parallel =
            run_shell("rm -r clipcheck-out && clipcheck explore c64-slope tower.map --json --jobs %d", jobs);
        assert_exit(parallel, 1);
        cr_assert_str_eq(parallel.out, sequential.out);
        cr_assert_str_eq(read_file("clipcheck-out/results.json"), expected_file);
    }
}

Test(explore, an_exhaustive_search_that_exceeds_its_budget_is_inconclusive) {
    write_tower_map();
    const command_result limited =
        run_shell("clipcheck explore slope tower.map --exhaustive --runs 1000 --json");
    assert_exit(limited, 3);
    cr_assert_not(require_bool(limited.json, "exhaustive"));
    const command_result out_of_memory =
        run_shell("clipcheck explore slope tower.map --exhaustive --memory 1");
    assert_exit(out_of_memory, 3);
    assert_contains(out_of_memory.out, "--memory ran out");
}

Test(explore, falls_back_to_the_archive_and_lists_the_unreached_regions) {
    write_file("ledge.map", "W..........W\n"
                            "W..........W\n"
                            "W..........W\n"
                            "W......====W\n"
                            "W..........W\n"
                            "W..........W\n"
                            "W.@........W\n"
                            "W##########W\n");
    const command_result result = run_shell("clipcheck explore slope ledge.map --runs 100 --jobs 1 --json");
    assert_exit(result, 0);
    const json_t *check = json_array_get(require_array(result.json, "checks"), 0);
    cr_assert_str_eq(require_string(check, "coverage"), "sampled");
    cr_assert_eq(require_int(result.json, "positions"), 76);
    const json_t *regions = require_array(check, "unreached");
    cr_assert_eq(json_array_size(regions), 1);
    cr_assert_eq(require_int(json_array_get(regions, 0), "x"), 56);
    cr_assert_str_eq(run_shell("clipcheck explore slope ledge.map --runs 100 --jobs 1 --json").out,
                     result.out);
}

Test(explore, an_illegal_start_is_the_only_finding) {
    const command_result result =
        run_shell("clipcheck explore c64-slope $SRC/corpus/slopes/wall-at-head.map --start 66,168 --json");
    assert_exit(result, 1);
    cr_assert_eq(json_array_size(require_array(result.json, "findings")), 1);
    require_finding(result, "bad-spawn");
}

Test(explore, a_read_outside_the_map_ends_only_that_run) {
    write_file("open.map", "....\n"
                           "....\n"
                           "....\n"
                           "..@.\n"
                           "####\n");
    const command_result result = run_shell("clipcheck explore c64-slope open.map --json");
    assert_exit(result, 1);
    assert_shortest_run(result, "bad-read", "10");
    cr_assert_eq(require_int(result.json, "positions"), 28);
    assert_exit(run_shell("clipcheck explore slope open.map"), 0);
}

Test(explore, a_foot_on_the_bottom_edge_counts_only_if_the_body_is_free) {
    // After pushing against the platform, the original drops from the slope's last row to the edge.
    write_file("dip.map", "start 14 30\n"
                          "W..W\n"
                          "W..W\n"
                          "W..W\n"
                          "W\\=W\n");
    const command_result embedded = run_shell("clipcheck explore c64-slope dip.map --json");
    assert_exit(embedded, 1);
    cr_assert_eq(require_int(embedded.json, "positions"), 6, "%s", embedded.out);
    write_file("empty.map", "..\n"
                            "..\n"
                            "@.\n");
    const command_result standing = run_shell("clipcheck explore slope empty.map --json");
    assert_exit(standing, 0);
    cr_assert_eq(require_int(standing.json, "positions"), 12);
}

Test(explore, archive_and_exhaustive_exclude_each_other) {
    const command_result result =
        run_shell("clipcheck explore slope $SRC/corpus/slopes/hills.map --archive --exhaustive");
    assert_exit(result, 2);
    assert_contains(result.err, "cannot be combined");
}
