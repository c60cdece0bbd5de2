// clipcheck report: rebuilding a run's views, and merging runs and shards.
#include "tests/support/cli.h"
#include "tests/support/runs.h"

// The scripts and the searches reach the same faults, so one group has alarms in several shards.
static void write_project(void) {
    write_file(
        "clipcheck.ini",
        "[project]\nknown = known.txt\n[suite a]\nrule = c64-slope\nlevels = *.map\nscripts = *.joy\n");
    write_file("known.txt", "c64-slope phantom-block\n");
    assert_exit(run_shell("cp $SRC/corpus/slopes/{low-platform,wall-at-head}.{map,joy} ."), 0);
}

// Runs `command` unsharded and in `shard_count` shards. The merged files must be identical to the unsharded
// ones.
static void assert_shards_merge(const char *command, int shard_count) {
    const command_result unsharded =
        run_shell("%s --jobs 1 --out out > unsharded.txt; code=$?; mv out unsharded; exit $code", command);
    cr_assert_leq(unsharded.exit_code, 1, "%s", unsharded.err);
    run_shell("for i in $(seq %d); do %s --jobs 1 --shard $i/%d --out part; mv part moved-$i; done",
              shard_count, command, shard_count);
    assert_exit(run_shell("clipcheck report $(ls -dr moved-*) --out out > merged.txt"), unsharded.exit_code);
    assert_exit(run_shell("diff -r -x pictures -x .clipcheck-files unsharded out && grep -v ^Pictures: "
                          "merged.txt | diff unsharded.txt -"),
                0);
}

Test(merge, shards_of_check_give_the_files_of_one_run) {
    write_project();
    assert_shards_merge("clipcheck check", 3);
    assert_contains(read_file("merged.txt"), "Known findings");
}

Test(merge, idle_shards_add_no_check) {
    write_project();
    assert_shards_merge("clipcheck check", 6);
}

Test(merge, shards_of_mutate_give_the_files_of_one_run) {
    assert_shards_merge("clipcheck mutate c64-slope --named", 2);
    assert_contains(read_file("merged.txt"), "snap-zero");
}

Test(merge, shards_of_prove_give_the_files_of_one_run) {
    assert_shards_merge("clipcheck prove c64-slope --size 2x3", 2);
    assert_contains(read_file("merged.txt"), "most general pattern");
}

Test(merge, a_missing_shard_is_inconclusive_and_a_repeated_one_refused) {
    write_file("clipcheck.ini", "[suite a]\nrule = slope\nlevels = hills.map\nscripts = hills.joy\n");
    assert_exit(run_shell("cp $SRC/corpus/slopes/hills.* .; clipcheck check --shard 1/2 --out one"), 0);
    assert_exit(run_shell("clipcheck report one"), 0);
    const command_result missing = run_shell("clipcheck report one --out all");
    assert_exit(missing, 3);
    assert_contains(missing.out, "shard 2/2 of 'check' is missing");
    const command_result twice = run_shell("cp -r one again; clipcheck report one again --out all");
    assert_exit(twice, 2);
    assert_contains(twice.err, "one and again hold the same shard");
}

Test(merge, shards_of_different_work_do_not_complete_each_other) {
    const command_result result =
        run_shell("clipcheck prove slope --size 2x4 --shard 1/2 --jobs 1 --out one >&2;"
                  "clipcheck prove slope --size 3x4 --shard 2/2 --jobs 1 --out two >&2;"
                  "clipcheck report one two --out all");
    assert_exit(result, 3);
    assert_contains(result.out, "shard 2/2 of 'prove slope --size 2x4' is missing");
}

Test(merge, a_split_proof_has_the_worst_frame_of_all_its_shards) {
    // A proof this small is not split, so each shard is an edited copy of one unsharded run.
    assert_exit(run_shell("clipcheck prove zx-cell --cpu z80 --size 3x4 --jobs 1 --out unsharded"), 0);
    json_t *results = json_loads(read_file("unsharded/results.json"), 0, nullptr);
    json_t *check = json_array_get(require_array(results, "checks"), 0);
    json_object_set_new(check, "partial", json_true());
    for (int index = 1; index <= 3; index++) {
        const int cycles = index == 2 ? 700 : 500;
        json_object_set_new(results, "shard",
                            json_pack("{s:s, s:i, s:i}", "of", "prove", "index", index, "count", 3));
        json_object_set_new(results, "headline", json_pack("{s:i}", "worst", cycles));
        json_object_set_new(check, "worst_frame",
                            json_pack("{s:i, s:b}", "cycles", cycles, "confirmed", false));
        write_file(g_strdup_printf("%d/results.json", index), json_dumps(results, 0));
    }
    const command_result merged = run_shell("clipcheck report 1 2 3 --out all --json");
    assert_exit(merged, 0);
    cr_assert_eq(require_int(merged.json, "worst"), 700);
    const json_t *merged_check = json_array_get(require_array(merged.json, "checks"), 0);
    cr_assert_eq(require_int(require_object(merged_check, "worst_frame"), "cycles"), 700);
    cr_assert_eq(require_int(merged_check, "states"), 3 * require_int(check, "states"));
}

Test(merge, every_view_is_rebuilt_from_results_json_alone) {
    assert_exit(run_shell(LOW_PLATFORM), 1);
    assert_exit(run_shell("mv out first && mkdir out && cp first/results.json out"), 0);
    assert_exit(run_shell("clipcheck report out out/ --out out"), 1);
    assert_exit(run_shell("diff -r -x pictures -x .clipcheck-files first out"), 0);
}

Test(merge, bad_input_names_the_cause_and_loses_nothing) {
    assert_exit(run_shell(LOW_PLATFORM), 1);
    assert_exit(run_shell("cp -r out other && cp -r out kept && mkdir bad"), 0);
    static const char *const cases[][2] = {
        {"clipcheck report nowhere", "nowhere: there is no results.json"},
        {"clipcheck report out other --out out", "would replace those in out"},
        {"head -c 300 out/results.json > bad/results.json; clipcheck report bad",
         "bad/results.json:1: the file is damaged"},
        {"echo '[]' > bad/results.json; clipcheck report bad", "not results that clipcheck saved"},
        {"echo '{\"version\": 9}' > bad/results.json; clipcheck report bad", "need a newer clipcheck"},
        {"sed 's/\"in-ground\"/7/' out/results.json > bad/results.json; clipcheck report bad",
         "findings[0]: property: expected a string"},
        {"sed 's/\"search\":\"explore\",\"rule\"/\"inconclusive\":true,&/' out/results.json > "
         "bad/results.json; clipcheck report bad",
         "checks[0]: inconclusive: expected a string"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const command_result result = run_shell("%s", cases[i][0]);
        assert_exit(result, 2);
        assert_contains(result.err, cases[i][1]);
    }
    assert_exit(run_shell("diff -r out kept"), 0);
}
