// No command overwrites an input or a file that clipcheck did not write, or leaves a stale verdict in its
// output.
#include "tests/support/cli.h"

#define PASSING_RUN "clipcheck replay slope $SRC/corpus/slopes/hills.{map,joy}"
#define FAILING_RUN "clipcheck replay c64-slope $SRC/corpus/slopes/low-platform.{map,joy}"

static void assert_not_replaced(const char *command, const char *file, const char *reason) {
    assert_exit(run_shell("cp '%s' expected", file), 0);
    const command_result result = run_shell("%s", command);
    assert_exit(result, 2);
    assert_contains(result.err, file);
    assert_contains(result.err, reason);
    assert_exit(run_shell("cmp '%s' expected", file), 0);
}

static void assert_no_verdict(const char *directory) {
    const command_result result =
        run_shell("cd %s && ls results.json report.html summary.md junit.xml", directory);
    assert_exit(result, 2);
    cr_assert_str_empty(result.out);
}

Test(output_file, a_users_file_with_the_name_of_an_output_is_kept) {
    static const char *const cases[][2] = {
        {"out/summary.md", PASSING_RUN},
        {"out/report.html", PASSING_RUN},
        {"out/results.json", PASSING_RUN},
        {"out/junit.xml", PASSING_RUN},
        {"out/levels/hills-map.png", "clipcheck level $SRC/corpus/slopes/hills.map"},
        {"out/worst.joy", "clipcheck cost slope $SRC/corpus/slopes/hills.{map,joy}"},
        {"out/plots/1-by-frame.tsv", "clipcheck cost grid $SRC/corpus/grid/counts.ops"},
        {"out/mutation.json", "clipcheck mutate c64-slope --named --jobs 1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_exit(run_shell("rm -rf out"), 0);
        write_file(cases[i][0], "mine\n");
        assert_not_replaced(g_strconcat(cases[i][1], " --out out", nullptr), cases[i][0], "did not write");
    }
}

Test(output_file, an_output_is_replaced_until_the_user_edits_it) {
    assert_exit(run_shell(PASSING_RUN " --out ."), 0);
    assert_exit(run_shell(FAILING_RUN " --out $PWD"), 1);
    assert_contains(read_file("summary.md"), "fail");
    assert_exit(run_shell("echo note >> summary.md"), 0);
    assert_not_replaced(PASSING_RUN " --out .", "summary.md", "edited since");
}

Test(output_file, a_symbolic_link_is_not_replaced) {
    write_file("notes.md", "mine\n");
    assert_exit(run_shell("mkdir out && ln -s ../notes.md out/summary.md"), 0);
    assert_not_replaced(PASSING_RUN " --out out", "out/summary.md", "did not write");
}

Test(output_file, tmx_replaces_neither_an_input_nor_an_edited_map) {
    assert_exit(run_shell("cp $SRC/corpus/slopes/low-platform.{map,joy} ."), 0);
    assert_not_replaced("clipcheck replay c64-slope low-platform.{map,joy} --tmx low-platform.map",
                        "low-platform.map", "is an input");
    assert_exit(run_shell("test ! -e low-platform-tiles.png"), 0);
    assert_exit(run_shell(FAILING_RUN " --tmx cave.tmx"), 1);
    assert_exit(
        run_shell("clipcheck replay c64-slope $SRC/corpus/slopes/wall-at-head.{map,joy} --tmx cave.tmx"), 1);
    assert_contains(read_file("cave.tmx"), "name=\"through-wall\"");
    assert_exit(run_shell("clipcheck level cave.tmx"), 0);
    assert_exit(run_shell("echo '<!-- mine -->' >> cave.tmx"), 0);
    assert_not_replaced(FAILING_RUN " --tmx cave.tmx", "cave.tmx", "edited since");
}

Test(output_file, an_output_that_is_now_an_input_is_kept) {
    const char *cost = "clipcheck cost slope $SRC/corpus/slopes/hills.map --out out";
    assert_exit(run_shell("%s $SRC/corpus/slopes/hills.joy", cost), 0);
    assert_exit(run_shell("%s out/worst.joy", cost), 0); // `cost` rewrites the same script
    assert_not_replaced(g_strconcat(cost, " out/worst.joy --cpu 6502", nullptr), "out/worst.joy",
                        "is an input");
}

Test(output_file, an_edited_finding_is_kept_beside_the_new_one) {
    const char *file = require_string(require_finding(run_shell(FAILING_RUN " --json"), "in-ground"), "file");
    assert_exit(run_shell("echo '; note' >> %s", file), 0);
    const command_result result = run_shell(FAILING_RUN " --json");
    assert_exit(result, 1);
    assert_contains(require_string(require_finding(result, "in-ground"), "file"), "-2.finding");
    assert_contains(read_file(file), "; note");
}

Test(output_file, a_failed_run_leaves_no_earlier_verdict) {
    write_file("broken.c", "int x = ;\n");
    static const char *const commands[] = {
        "clipcheck explore broken.c $SRC/corpus/slopes/hills.map --out out",
        "clipcheck check missing.ini --out out",
        "clipcheck check --jobs 0 --out out",
        "clipcheck check --unknown --out=out",
        "clipcheck report missing --out out",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        assert_exit(run_shell(PASSING_RUN " --out out"), 0);
        assert_exit(run_shell("%s", commands[i]), 2);
        assert_no_verdict("out");
    }
    assert_exit(run_shell("clipcheck report out"), 2);
}

Test(output_file, commands_that_save_no_results_keep_the_earlier_ones) {
    assert_exit(run_shell(FAILING_RUN), 1);
    assert_exit(
        run_shell(PASSING_RUN
                  " --trace && clipcheck level $SRC/corpus/slopes/hills.map && clipcheck check --help"),
        0);
    assert_exit(run_shell("clipcheck report"), 1);
}

Test(output_file, a_directory_without_a_manifest_is_reused_but_the_users_files_in_it_are_kept) {
    const char *cost = "clipcheck cost slope $SRC/corpus/slopes/hills.{map,joy} --out out";
    assert_exit(run_shell("%s --cpu 6502 && rm out/.clipcheck-files", cost), 0);
    assert_exit(run_shell("%s", cost), 0);
    assert_exit(run_shell("rm out/.clipcheck-files && echo mine > out/summary.md"), 0);
    assert_not_replaced(cost, "out/summary.md", "did not write");
}

Test(output_file, a_directory_of_version_0_1_1_is_reused) {
    assert_exit(run_shell("cp -r $SRC/tests/data/release-0.1.1/results/explore out"), 0);
    assert_exit(run_shell(PASSING_RUN " --out out"), 0);
    assert_exit(run_shell("clipcheck report out"), 0);
}

Test(output_file, export_replaces_only_its_own_files) {
    const char *export = "clipcheck fuzz slope --no-sanitizers --export out";
    assert_exit(run_shell("%s && %s --off jitter", export, export), 0);
    assert_exit(run_shell("rm out/.clipcheck-files out/*.zip && %s", export),
                0); // the layout of version 0.1.1
    assert_exit(run_shell("echo 'timeout = 5' >> out/slope-libfuzzer.options"), 0);
    assert_not_replaced(export, "out/slope-libfuzzer.options", "did not write");
}
