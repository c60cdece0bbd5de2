// `mutate`: named breaks, automatic mutants, survivors and the results.
#include "tests/support/mutants.h"

// Writes a project whose body moves along a corridor. Its script only moves right, so line 5 of game.c, the
// step to the left, is not covered. `suite_keys` are added to its suite.
static void write_corridor_project(const char *suite_keys) {
    write_file("game.c", "#define SPEED 2\n"
                         "static int x;\n"
                         "static void update(unsigned held) {\n"
                         "    int to = x;\n"
                         "    if (held & 1) to -= 1;\n"
                         "    if (held & 2) to += SPEED;\n"
                         "    if (to >= 8 && to <= 32) x = to;\n"
                         "    x = x * 1;\n"
                         "}\n");
    write_file("adapter.c",
               "#include \"clipcheck.h\"\n"
               "#include \"game.c\"\n"
               "static const char *load(const cc_level *level) {\n"
               "    x = level->start_x - 4;\n"
               "    for (int i = 0; i < 6; i++)\n"
               "        if (level->cols != 6 || level->rows != 1 || level->start_y != 8 ||\n"
               "            !level->cells[i] == (i % 5 == 0) || level->tile_w != 8)\n"
               "            return \"only the corridor is supported\";\n"
               "    return 0;\n"
               "}\n"
               "static void observe(cc_body *b) { b->x = x; b->w = b->h = 8; }\n"
               "const cc_mover clipcheck_mover = {.buttons = \"left right\", .contract.top_down = 1,\n"
               "    .contract.levels.glyphs = \".W\", .load = load, .step = update, .observe = observe};\n");
    write_file("corridor.map", "start 20 8\nW....W\n");
    write_file("corridor.joy", "2 right x=24\n20 right\n");
    write_file("clipcheck.ini",
               g_strconcat("[suite corridor]\nrule = adapter.c\nlevels = *.map\nscripts = *.joy\n",
                           suite_keys, "\n", nullptr));
}

static void write_speed_break(const char *name, const char *header, const char *definition) {
    write_file(g_strconcat("breaks/", name, ".patch", nullptr),
               g_strconcat(header, "\n--- game.c\n+++ game.c\n@@ -1,2 +1,2 @@\n-#define SPEED 2\n+",
                           definition, "\n static int x;\n", nullptr));
}

Test(mutation, c64_slope_breaks_have_their_published_symptoms) {
    const command_result result = run_shell("clipcheck mutate c64-slope --named --json");
    assert_exit(result, 0);
    assert_mutant(result, "no-cell-above", "killed_by", "off-surface");
    cr_assert_eq(require_int(require_mutant(result, "no-cell-above"), "error_px"), 24);
    assert_contains(require_string(require_mutant(result, "snap-zero"), "symptom"), "x is 59, not 18");
    assert_contains(require_string(require_mutant(result, "no-drop-offset"), "symptom"),
                    "y is 128, not 168: 40 px off");
    cr_assert_eq(require_mutant_count(result, "killed_by_oracles"), 1);
    cr_assert_eq(require_mutant_count(result, "killed_by_expectations"), 2);
}

Test(mutation, no_unlink_survives_unless_the_pool_is_counted) {
    write_file("drift.ops", "cell 16 16\ninsert 0 4 4 8 8\nmove 0 8 4 8 8 by 4 0 times 200\n"
                            "query 0 0 1000 16\nquery 800 0 16 16\npairs\n");
    write_file("clipcheck.ini", "[suite drift]\nrule = grid\nsequences = drift.ops\n");
    const command_result counted = run_shell("clipcheck mutate grid --break no-unlink --json");
    assert_exit(counted, 0);
    assert_mutant(counted, "no-unlink", "killed_by", "pool-leak");
    const command_result uncounted =
        run_shell("clipcheck mutate grid --break no-unlink --off pool-leak --settle 0 --json");
    assert_exit(uncounted, 1);
    assert_mutant(uncounted, "no-unlink", "status", "survived");
}

Test(mutation, a_break_must_apply_compile_and_have_its_expected_status) {
    write_corridor_project("explore = no");
    write_speed_break("fast", "Fate: In-Wall ; a comment\r", "#define SPEED 3");
    const command_result unexpected = run_shell("clipcheck mutate --named");
    assert_exit(unexpected, 1);
    assert_contains(unexpected.out, "killed by expectation in corridor.joy; its patch expects in-wall");

    write_speed_break("fast", "fate: maybe", "#define SPEED 3");
    const command_result malformed = run_shell("clipcheck mutate --named");
    assert_exit(malformed, 2);
    assert_contains(malformed.err, "fast.patch:1: 'fate' must be");
    write_speed_break("fast", "", "#define SPEED (");
    const command_result uncompilable = run_shell("clipcheck mutate --named");
    assert_exit(uncompilable, 2);
    assert_contains(uncompilable.err, "does not compile");
    const command_result stale =
        run_shell("sed -i 's/SPEED 2/SPEED  (2)/' game.c && clipcheck mutate --named");
    assert_exit(stale, 2);
    assert_contains(stale.err, "does not apply");
}

Test(mutation, a_run_without_mutants_or_suites_does_not_pass) {
    write_corridor_project("explore = no");
    assert_exit(run_shell("clipcheck mutate --named"), 3);
    assert_exit(run_shell("clipcheck mutate --break absent"), 2);
    const command_result no_suite = run_shell("rm clipcheck.ini && clipcheck mutate adapter.c");
    assert_exit(no_suite, 2);
    assert_contains(no_suite.err, "no suite tests adapter.c");
}

Test(mutation, a_survivor_comes_with_a_test_that_kills_it) {
    write_corridor_project("explore = no");
    const command_result before = run_shell("clipcheck mutate --only game.c:5:25 --settle 200 --json");
    assert_exit(before, 0);
    assert_mutant(before, "game.c:5:25:plus-one", "status", "survived");
    assert_contains(read_file("clipcheck-out/survivors/game-c-5-25-plus-one.joy"), "1 left x=");
    assert_exit(run_shell("cp clipcheck-out/survivors/* . && clipcheck check"), 0);
    const command_result after = run_shell("clipcheck mutate --only game.c:5:25 --min-score 100 --json");
    assert_exit(after, 0);
    assert_mutant(after, "game.c:5:25:plus-one", "killed_by", "expectation");
}

Test(mutation, a_survivor_with_identical_machine_code_is_equivalent) {
    write_corridor_project("");
    const command_result result = run_shell("clipcheck mutate --only game.c:8:11 --settle 0 --json");
    assert_exit(result, 0);
    assert_mutant(result, "game.c:8:11:arithmetic", "status", "survived");
    const command_result analyzed =
        run_shell("clipcheck mutate --only game.c:8:11 --only game.c:7:15:plus-one --settle 50 --json");
    assert_exit(analyzed, 0);
    assert_mutant(analyzed, "game.c:8:11:arithmetic", "status", "equivalent");
    assert_mutant(analyzed, "game.c:7:15:plus-one", "status",
                  "survived"); // the mutant differs, but violates no property
}

Test(mutation, dead_code_that_is_excluded_from_the_score_is_noted) {
    write_corridor_project("explore = no");
    const char *command = "clipcheck mutate --settle 10 --only";
    assert_exit(run_shell("echo 'void push(void) { x--; }' >>game.c"), 0);
    const command_result dead = run_shell("%s game.c:10", command);
    assert_exit(dead, 0);
    assert_contains(dead.out, "never runs, such as game.c line 10");
    const command_result live = run_shell("%s game.c:8:11", command);
    assert_exit(live, 0);
    assert_contains(live.out, "1 equivalent");
    cr_assert_null(strstr(live.out, "never runs"));
}

// One mutant changes the magnitude of `lean`, of which only the sign is used. The other mutant enters the
// left wall.
Test(mutation, a_proof_classifies_survivors_that_no_generated_input_distinguishes) {
    write_file("game.c", "int x, y, lean;\n"
                         "static void update(unsigned held) {\n"
                         "    int way = (held >> 1 & 1) - (held & 1);\n"
                         "    lean = way * 4;\n"
                         "    if (!solid(lean > 0 ? x + 8 : x - 1, y)) x += way;\n"
                         "}\n");
    write_file("adapter.c",
               "#include \"clipcheck.h\"\n"
               "static cc_u8 map[3][5];\n"
               "static int solid(int x, int y) { return map[y >> 3][x >> 3] | map[(y + 7) >> 3][x >> 3]; }\n"
               "#include \"game.c\"\n"
               "static cc_u32 encode(const cc_tile *tile) { return tile->kinds != 0; }\n"
               "static const char *load(const cc_level *level) {\n"
               "    cc_store_map(level, &(cc_map){map, sizeof map, .row_stride = 5, .encode = encode});\n"
               "    x = level->start_x - 4, y = level->start_y - 8;\n"
               "    return 0;\n"
               "}\n"
               "static void observe(cc_body *b) { b->x = x; b->y = y; b->w = b->h = 8; }\n"
               "const cc_mover clipcheck_mover = {.buttons = \"left right\", .contract.top_down = 1,\n"
               "    .contract.levels = {5, 3, 5, 3, 8, 8, \".W\", .framed = 1},\n"
               "    .load = load, .step = update, .observe = observe};\n");
    write_file("corridor.map", "start 20 16\nWWWWW\nW...W\nWWWWW\n");
    write_file("corridor.joy", "1 right x=21\n");
    write_file(
        "clipcheck.ini",
        "[suite corridor]\nrule = adapter.c\nlevels = corridor.map\nscripts = corridor.joy\nexplore = no\n");
    const command_result result = run_shell(
        "clipcheck mutate --only game.c:4:18:plus-one --only game.c:5:39:minus-one --settle 1 --json");
    assert_exit(result, 0);
    assert_mutant(result, "game.c:4:18:plus-one", "status", "equivalent");
    assert_contains(require_string(require_mutant(result, "game.c:4:18:plus-one"), "remark"), "proved");
    cr_assert_str_neq(require_string(require_mutant(result, "game.c:5:39:minus-one"), "status"),
                      "equivalent");
    assert_exit(run_shell("cp clipcheck-out/survivors/* . && sed -i 's/corridor\\./*./' clipcheck.ini && "
                          "clipcheck mutate --only game.c:5:39:minus-one --settle 0 --min-score 100"),
                0);
}

Test(mutation, findings_of_the_original_rule_kill_no_mutant) {
    write_corridor_project("");
    assert_exit(
        run_shell("sed -i 's/<= 32/<= 34/' game.c && echo '30 right' >corridor.joy && clipcheck check"), 1);
    const command_result result =
        run_shell("clipcheck mutate --only game.c:7:26 --only game.c:7:17 --settle 0 --json");
    assert_exit(result, 0);
    assert_mutant(result, "game.c:7:26:plus-one", "status", "survived");
    assert_mutant(result, "game.c:7:17:logic", "killed_by", "out-of-bounds");
}

Test(mutation, min_score_and_expected_survivors_determine_the_exit_code) {
    write_corridor_project("explore = no");
    const char *command = "clipcheck mutate --only game.c:5:25:plus-one --only game.c:1 --settle 50";
    assert_exit(run_shell("%s --min-score 66", command), 0);
    assert_exit(run_shell("%s --min-score 67%%", command), 1);
    assert_exit(run_shell("%s --min-score 0.95", command), 2);
    write_file("survivors.txt", "; none\n");
    assert_exit(run_shell("%s", command), 1);
    write_file("survivors.txt",
               "why: Nothing goes left.\r\n  game.c update:  if (held & 1) to -= [[1 => 2]];\r\n");
    const command_result listed =
        run_shell("sed -i '2s/^/\\n/' game.c && clipcheck mutate --only game.c:6:25:plus-one --settle 0");
    assert_exit(listed, 0);
    assert_contains(listed.out, "Nothing goes left.");
}

Test(mutation, results_are_identical_for_any_jobs_and_shards) {
    write_corridor_project("");
    assert_exit(run_shell("clipcheck mutate --settle 0 --min-score 10 --jobs 1 --out one"), 0);
    assert_exit(run_shell("clipcheck mutate --settle 0 --min-score 10 --jobs 3 --out three"), 0);
    assert_exit(
        run_shell("for i in 1 2; do clipcheck mutate --settle 0 --min-score 10 --shard $i/2 --out s$i; done;"
                  "clipcheck report s2 s1 --out merged"),
        0);
    cr_assert_str_eq(read_file("one/results.json"), read_file("three/results.json"));
    cr_assert_str_eq(read_file("one/results.json"), read_file("merged/results.json"));
    cr_assert_str_eq(read_file("one/mutation.json"), read_file("merged/mutation.json"));
    assert_exit(run_shell("clipcheck mutate --settle 0 --min-score 10 --shard 2/2 --time 0.000001 --out s2"),
                3);
    assert_exit(run_shell("clipcheck report s1 s2 --out merged"), 3);
}

Test(mutation, mutants_that_crash_or_hang_are_detected) {
    const command_result result =
        run_shell("clipcheck mutate --project $SRC/tests/data/tangle/clipcheck.ini --json "
                  "--only tangle.c:45:13 --only other.c:6:9");
    assert_exit(result, 0);
    assert_mutant(result, "tangle.c:45:13:negate", "killed_by", "crash");
    assert_mutant(result, "other.c:6:9:delete", "status", "timeout");
}

Test(mutation, mutation_json_matches_the_published_schema) {
    const command_result result =
        run_shell("clipcheck init >&2 && clipcheck mutate adapter.c --runs 200 --settle 0 --json");
    assert_exit(result, 0);
    cr_assert_gt(require_mutant_count(result, "killed_by_oracles"), 20);
    if (run_shell("test -d $SRC/tests/schema/node_modules").exit_code)
        cr_skip_test("the schema is not installed; 'make test' installs it");
    assert_exit(run_shell("node $SRC/tests/schema/validate.js clipcheck-out/mutation.json"), 0);
    assert_exit(run_shell("clipcheck mutate c64-slope --named >&2 && node $SRC/tests/schema/validate.js "
                          "clipcheck-out/mutation.json"),
                0);
    assert_exit(run_shell("sed s/Killed/Dead/ clipcheck-out/mutation.json >bad.json && "
                          "node $SRC/tests/schema/validate.js bad.json"),
                1);
}

// The build cache is warm, and a long button name makes the suggested script the first file to exceed 1 KB.
Test(mutation, a_failed_write_is_an_error_and_not_a_mutant_status) {
    write_corridor_project("");
    assert_exit(run_shell("sed -i 's/left right/%s right/' adapter.c", g_strnfill(2000, 'l')), 0);
    write_speed_break("both-ways", "", "#define SPEED (held & 1 ? 3 : 2)");
    const char *mutate = "CLIPCHECK_CACHE=cache clipcheck mutate adapter.c --jobs 1";
    const command_result saved = run_shell("%s --named", mutate);
    assert_exit(saved, 1);
    assert_contains(saved.out, "on frame 1 x is");
    const command_result unsaved = run_shell("ulimit -f 1; %s --named", mutate);
    assert_exit(unsaved, 2);
    assert_contains(unsaved.err, "/0.joy: cannot write this file");
    assert_contains(unsaved.err, "File too large");
    const command_result not_preprocessed = run_shell("ulimit -f 1; %s", mutate);
    assert_exit(not_preprocessed, 2);
    assert_contains(not_preprocessed.err, "File too large");
}

Test(mutation, a_mutant_that_calls_an_undefined_function_is_killed) {
    write_corridor_project("explore = no");
    assert_exit(run_shell("sed -i '8s/.*/if (x < 0) play_sound();/' game.c"), 0);
    for (const char *const *option = (const char *const[]){"", "--recompile", nullptr}; *option; option++) {
        const command_result result =
            run_shell("clipcheck mutate --only game.c:8:7:comparison --json %s", *option);
        assert_exit(result, 0);
        assert_mutant(result, "game.c:8:7:comparison", "killed_by", "crash");
    }
}

// At -O0, where mutants are compiled, this rule fails its script even without a mutation.
Test(mutation, a_difference_between_optimization_levels_kills_no_mutant) {
    write_corridor_project("explore = no");
    assert_exit(
        run_shell(
            "sed -i '6s/.*/int one = 1; if (held \\& 2) to += SPEED * __builtin_constant_p(one);/' game.c"),
        0);
    for (const char *const *option = (const char *const[]){"", "--recompile", nullptr}; *option; option++) {
        const command_result result =
            run_shell("clipcheck mutate --only game.c:8:11 --settle 0 --json %s", *option);
        assert_exit(result, 0);
        assert_contains(result.out, "compiled separately, with optimization");
        assert_mutant(result, "game.c:8:11:arithmetic", "status", "survived");
    }
}
