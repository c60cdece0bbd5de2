// Runs that are interrupted, killed, out of memory or disk space, or share a cache.
#include "fuzz/engine/corpus.h"
#include "tests/support/cli.h"
#include "tests/support/runs.h"

// Starts a search that does not finish, and sets $run and $workers.
#define START_SEARCH "source $SRC/tests/data/start-endless-search.sh; "

Test(endurance, an_interrupted_search_keeps_its_findings) {
    command_result result =
        run_shell(START_SEARCH "kill -INT -- -$run; wait $run; code=$?; cat out.json; exit $code");
    assert_exit(result, 1);
    assert_contains(read_file(require_string(require_finding(result, "phantom-block"), "file")), "[script]");
    cr_assert(json_is_false(json_object_get(result.json, "exhaustive")));
}

Test(endurance, a_killed_worker_loses_no_finding_and_leaves_the_search_incomplete) {
    command_result result = run_shell(START_SEARCH "kill -9 ${workers%%%% *}; wait $run; cat out.json");
    cr_assert_not_null(find_finding(result, "phantom-block"));
    cr_assert_null(find_finding(result, "crash"), "the rule did not cause the termination");
    cr_assert(json_is_false(json_object_get(result.json, "exhaustive")));
}

Test(endurance, no_worker_outlives_a_killed_run) {
    command_result result = run_shell(START_SEARCH "kill -9 $run; wait_for_workers_to_exit");
    assert_exit(result, 0);
}

#if !defined(__SANITIZE_ADDRESS__)
Test(endurance, a_search_under_a_ulimit_is_inconclusive_and_not_killed) {
    const char *explore = "clipcheck explore $SRC/examples/hopper/hopper.ini $SRC/examples/hopper/garden.map "
                          "--jobs 1 --min-reached 0";
    assert_exit(run_shell("%s --runs 1", explore), 0); // clang needs more address space than the search
    command_result result = run_shell("ulimit -v 160000; %s --exhaustive --memory 100000", explore);
    assert_exit(result, 3);
    assert_contains(result.out, "--memory ran out");
    assert_exit(run_shell("ulimit -v 160000; %s --runs 100000000 --time 1", explore), 0);
}
#endif

// Runs `command` with no file size limit, and then under increasing limits until it succeeds. Each failed run
// must name the cause, and may leave only files that are identical to those of the complete run.
static void assert_clean_failures(const char *command) {
    const command_result complete = run_shell("%s --out out; code=$?; mv out complete; exit $code", command);
    cr_assert_leq(complete.exit_code, 1, "%s", complete.err);
    for (int32_t limit_kb = 0;; limit_kb = 4 * limit_kb + 1) {
        const command_result limited = run_shell("rm -rf out; ulimit -f %d; %s --out out", limit_kb, command);
        if (limit_kb && limited.exit_code == complete.exit_code)
            break;
        assert_exit(limited, 2);
        assert_contains(limited.err, "File too large");
        cr_assert_str_empty(limited.out);
        const command_result differences =
            run_shell("diff -rq -x .clipcheck-files complete out | grep -v '^Only in complete'");
        cr_assert_str_empty(differences.out, "with %d KB: %s", limit_kb, differences.out);
    }
    assert_exit(run_shell("diff -r complete out"), 0);
}

Test(endurance, a_full_disk_stops_explore) {
    assert_clean_failures(LOW_PLATFORM);
}

Test(endurance, a_full_disk_stops_replay) {
    assert_clean_failures("clipcheck replay c64-slope $SRC/corpus/slopes/low-platform.{map,joy}");
}

Test(endurance, a_full_disk_stops_prove) {
    assert_clean_failures("clipcheck prove c64-slope --size 2x3 --jobs 1");
}

Test(endurance, a_full_disk_stops_mutate) {
    assert_clean_failures("clipcheck mutate c64-slope --named --jobs 1");
}

Test(endurance, a_full_disk_stops_check) {
    assert_clean_failures("clipcheck check $SRC/corpus/c64-slope.ini --break snap-zero --jobs 1");
}

Test(endurance, a_full_disk_stops_report) {
    assert_exit(run_shell(LOW_PLATFORM "; mv out saved"), 0);
    assert_clean_failures("clipcheck report saved");
}

Test(endurance, a_full_disk_stops_fuzz_and_preserves_its_findings_and_corpus) {
    const char *fuzz = "clipcheck fuzz c64-slope --runs 200 --jobs 1 --out out";
    assert_exit(run_shell("%s; cp -r out before", fuzz), 0);
    const command_result result = run_shell("ulimit -f 0; %s", fuzz);
    assert_exit(result, 2);
    assert_contains(result.err, "File too large");
    assert_exit(run_shell("diff -r {before,out}/findings && diff -r {before,out}/fuzz"), 0);
}

Test(endurance, inputs_that_could_not_be_added_to_the_corpus_are_kept_for_the_next_campaign) {
    cc_corpus *corpus = cc_corpus_open(get_test_directory(), nullptr);
    assert_exit(run_shell("echo case > %s/new; mv corpus moved; touch corpus", corpus->engine_directory), 0);
    cc_corpus_close(corpus);
    assert_exit(run_shell("rm corpus; mv moved corpus"), 0);
    cr_assert_eq(cc_corpus_open(get_test_directory(), nullptr)->count, 1);
}

Test(endurance, results_that_cannot_be_saved_are_still_shown) {
    assert_exit(run_shell(LOW_PLATFORM "; rm -r out"), 0);
    command_result result = run_shell("ulimit -f 0; " LOW_PLATFORM);
    assert_contains(result.err, ": cannot write this file: File too large");
    assert_contains(result.err, "On frame 24 the rule refused a move");
    cr_assert_null(strstr(result.err, "clipcheck replay"), "it names a file that it did not write");
    assert_exit(run_shell("test -z \"$(find out -type f)\""), 0);

    result = run_shell("ulimit -f 64; " LOW_PLATFORM " --off in-ground");
    assert_exit(result, 2);
    assert_contains(result.err, "'clipcheck report out' regenerates them");
    assert_contains(run_shell("clipcheck report out").out, "disabled: in-ground");
}

Test(endurance, a_trace_or_a_new_project_that_is_truncated_is_an_error) {
    const char *trace = "clipcheck replay slope $SRC/corpus/slopes/hills.{map,joy} --trace > trace.tsv";
    assert_exit(run_shell("%s", trace), 0);
    const command_result result = run_shell("ulimit -f 4; %s", trace);
    assert_exit(result, 2);
    assert_contains(result.err, "cannot write to standard output: File too large");
    assert_exit(run_shell("mkdir -p data/cli/data; cp -r $SRC/cli/data/init data/cli/data; seq 999 >> "
                          "data/cli/data/init/sample.c;"
                          "ulimit -f 2; CLIPCHECK_KIT=data clipcheck init game"),
                2);
    assert_exit(run_shell("clipcheck init game"), 0);
}

Test(endurance, runs_share_a_cold_cache) {
    command_result result = run_shell(
        "for run in 1 2 3; do "
        "  CLIPCHECK_CACHE=cache clipcheck replay slope $SRC/corpus/slopes/hills.{map,joy} --trace > "
        "$run.tsv & "
        "done; wait; for run in 1 2 3; do cmp $run.tsv $SRC/corpus/slopes/hills.tsv || exit 1; done");
    assert_exit(result, 0);
}
