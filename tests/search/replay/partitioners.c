// Replay of operation sequences and actors: the shipped partitioners pass, and each injected fault is
// reported.
#include "tests/support/cli.h"

#include "sim/support/text.h"

#define HILLS "slope $SRC/corpus/slopes/hills.map $SRC/corpus/slopes/hills.joy"
#define BUCKETS "$SRC/tests/data/buckets/adapter.c"
#define LOOSE_BUCKETS "$SRC/tests/data/buckets/loose.ini"

static json_t *get_last_check(command_result result) {
    json_t *checks = require_array(result.json, "checks");
    return json_array_get(checks, json_array_size(checks) - 1);
}

static command_result replay_operations(const char *fault, const char *rule, const char *operations) {
    write_file("case.ops", operations);
    return run_shell("FAULT=%s clipcheck replay %s case.ops --json", fault, rule);
}

// Asserts that the run failed with a finding of `property`, and returns that finding.
static json_t *require_failure(command_result result, const char *property) {
    assert_exit(result, 1);
    return require_finding(result, property);
}

Test(partitioners, every_index_passes_the_corpus_and_actors) {
    static const struct {
        const char *rule;
        bool over_reports;
    } rules[] = {{"grid", false},
                 {"bsp", false},
                 {"$SRC/examples/chipmunk/tree.ini", false},
                 {"$SRC/examples/chipmunk/hash.ini", true}};
    char **sequences = cc_directory_list(CC_SOURCE_DIR "/corpus/partition", ".ops");
    cr_assert_geq(g_strv_length(sequences), 7);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        for (char **name = sequences; *name; name++) {
            command_result result =
                run_shell("clipcheck replay %s $SRC/corpus/partition/%s.ops --json", rules[i].rule, *name);
            assert_exit(result, 0);
            cr_assert_gt(require_int(get_last_check(result), "overlaps"), 0);
        }
        command_result result =
            run_shell("clipcheck replay " HILLS " --partitioner %s --actors 24 --json", rules[i].rule);
        assert_exit(result, 0);
        const json_t *check = get_last_check(result);
        cr_assert_eq(require_int(check, "extra_results") > 0, rules[i].over_reports);
        cr_assert_eq(require_int(check, "frames"), 632);
        cr_assert_geq(require_int(check, "queries"), 24 * 632);
        cr_assert_geq(require_int(check, "pair_lists"), 632);
        cr_assert_geq(require_int(check, "pool_checks"), 632);
    }
}

#define TWO_PROXIES "insert 0 0 0 8 8 flags=1\ninsert 1 4 4 8 8 flags=1\n"
#define ONE_MOVE "insert 0 0 0 8 8\nmove 0 100 0 8 8\n"
#define FOUR_PROXIES "insert 0-3 0 0 8 8 by 4 0 flags=1\n"

Test(partitioners, each_property_is_violated_only_with_its_fault) {
    static const struct {
        const char *fault, *rule, *operations, *property, *detail;
    } cases[] = {
        {"not-refiled", BUCKETS, ONE_MOVE, "missed", "a query of 100 0 8 8 leaves out proxy 0"},
        {"not-refiled", BUCKETS, TWO_PROXIES "insert 2 99 0 8 8 flags=1\nmove 1 100 0 8 8\npairs", "missed",
         "the pairs leave out proxy 1 at 100 0 8 8 with proxy 2"},
        {"strict", LOOSE_BUCKETS, "insert 0 8 0 8 8\nquery 0 0 8 8", "missed", "leaves out proxy 0"},
        {"group-rejects-all", BUCKETS, TWO_PROXIES, "missed", "share a lone flag"},
        {"ignores-groups", BUCKETS, TWO_PROXIES, "assertion", "the filter accepts"},
        {"not-removed", BUCKETS, TWO_PROXIES "remove 1\nquery 4 4 1 1", "stale", "reports proxy 1"},
        {"not-removed", BUCKETS, TWO_PROXIES "remove 1\npairs", "stale", "the pair of 0 and 1"},
        {"not-removed", BUCKETS, TWO_PROXIES, "stale", "once every proxy is removed"},
        {"both-ways", BUCKETS, TWO_PROXIES, "duplicate-pair", "proxy 0 at 0 0 8 8 with proxy 1"},
        {"keeps-cells", BUCKETS, ONE_MOVE, "pool-leak", "live entries 2, expected 1"},
        {"keeps-cells", LOOSE_BUCKETS, ONE_MOVE, "pool-leak", "live entries 2, expected 0"},
        {"remembers", BUCKETS, ONE_MOVE, "pool-leak", "live entries 2, expected 1"},
        {"leaks-on-refusal", BUCKETS, FOUR_PROXIES, "pool-leak", "live entries 2, expected 1"},
        {"crashes", BUCKETS, ONE_MOVE, "crash", "abort"},
        {"claims", BUCKETS, ONE_MOVE, "assertion", "the hash is sound"},
        {"reads-clock", BUCKETS, ONE_MOVE, "nondeterministic", "a second run"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_exit(replay_operations("none", cases[i].rule, cases[i].operations), 0);
        const json_t *finding = require_failure(
            replay_operations(cases[i].fault, cases[i].rule, cases[i].operations), cases[i].property);
        assert_contains(require_string(finding, "detail"), cases[i].detail);
        const char *file = require_string(finding, "file");
        assert_exit(run_shell("FAULT=%s clipcheck replay %s", cases[i].fault, file), 1);
        assert_exit(run_shell("clipcheck replay %s", file), 0);
    }
}

Test(partitioners, an_infinite_loop_is_a_hang) {
    require_failure(replay_operations("hangs", BUCKETS, ONE_MOVE), "hang");
}

Test(partitioners, behavior_that_the_contract_allows_passes) {
    command_result touching = replay_operations("strict", BUCKETS, "insert 0 8 0 8 8\nquery 0 0 8 8");
    assert_exit(touching, 0);
    command_result history = replay_operations("remembers", LOOSE_BUCKETS, ONE_MOVE "check\nremove 0");
    assert_exit(history, 0);
    command_result full = replay_operations("small", BUCKETS, FOUR_PROXIES "check\nremove 0\nmove 3 2 2 8 8");
    assert_exit(full, 0);
    assert_contains(full.out, "refused 1 inserts or moves");
    command_result filtered = replay_operations(
        "none", BUCKETS, "insert 0 0 0 8 8 group=1 flags=1\ninsert 1 0 0 8 8 flags=1\npairs found=0");
    assert_exit(filtered, 0);
}

Test(partitioners, pool_leak_is_unchecked_without_live) {
    write_file("case.ops", ONE_MOVE);
    command_result result =
        run_shell("sed /.live.=/d " BUCKETS
                  " > without-live.c; FAULT=keeps-cells clipcheck replay without-live.c case.ops");
    assert_exit(result, 0);
    assert_contains(result.out, "not checked: pool-leak");
}

Test(partitioners, extra_results_are_counted) {
    command_result result = replay_operations("none", BUCKETS, "insert 0 0 0 4 4\ninsert 1 8 8 4 4");
    assert_exit(result, 0);
    cr_assert_eq(require_int(get_last_check(result), "overlaps"), 2);
    cr_assert_eq(require_int(get_last_check(result), "extra_results"), 2);
}

Test(partitioners, a_wrong_expected_value_violates_expectation) {
    command_result result = replay_operations("none", "grid", "insert 0 8 8 16 16\ncheck live=3 found=0\n");
    cr_assert_str_eq(require_string(require_failure(result, "expectation"), "detail"), "live is 4, not 3");
}

Test(partitioners, only_the_pool_count_detects_leaked_entries) {
    const char *command = "clipcheck replay grid $SRC/corpus/partition/travel.ops --break no-unlink --json";
    command_result counted = run_shell("%s", command);
    require_failure(counted, "pool-leak");
    command_result uncounted = run_shell("%s --off pool-leak", command);
    assert_exit(uncounted, 0);
}

Test(partitioners, actors_find_the_breaks_and_shrink_them) {
    command_result duplicate =
        run_shell("clipcheck replay " HILLS " --partitioner grid --break no-min-cell --json");
    cr_assert_eq(require_int(require_failure(duplicate, "duplicate-pair"), "frames"), 2);
    command_result leak =
        run_shell("clipcheck replay " HILLS " --partitioner grid --actors 2 --break no-unlink --json");
    cr_assert_eq(require_int(require_failure(leak, "pool-leak"), "frames"), 2);
    command_result alone =
        run_shell("clipcheck replay %s", require_string(require_finding(leak, "pool-leak"), "file"));
    assert_exit(alone, 1);
    command_result same = run_shell("clipcheck replay " HILLS " --partitioner grid --break truncate");
    assert_exit(same, 0);
}

Test(partitioners, a_break_applies_to_the_rule_that_defines_it) {
    command_result result =
        run_shell("clipcheck replay c64-$(echo " HILLS ") --partitioner grid --break snap-zero --json");
    require_failure(result, "expectation");
    cr_assert_str_eq(require_string(json_array_get(require_array(result.json, "checks"), 0), "break"),
                     "snap-zero");
    cr_assert_str_eq(require_string(get_last_check(result), "rule"), "grid");
    cr_assert_null(json_object_get(get_last_check(result), "break"));
    command_result neither = run_shell("clipcheck replay " HILLS " --partitioner grid --break nothing");
    assert_exit(neither, 2);
}

Test(partitioners, a_suite_runs_sequences_and_actors) {
    write_file("moved.ops", ONE_MOVE);
    write_file("clipcheck.ini", "[suite alone]\nrule = grid\nsequences = *.ops\n"
                                "[suite crowd]\nrule = slope\nexplore = no\npartitioner = grid\nactors = 5\n"
                                "levels = " CC_SOURCE_DIR "/corpus/slopes/hills.map\n"
                                "scripts = " CC_SOURCE_DIR "/corpus/slopes/hills.joy\n");
    command_result clean = run_shell("clipcheck check --json");
    assert_exit(clean, 0);
    cr_assert_eq(json_array_size(require_array(clean.json, "checks")), 3);
    cr_assert_eq(require_int(get_last_check(clean), "actors"), 5);
    command_result with_break = run_shell("clipcheck check --break no-min-cell --json");
    require_failure(with_break, "duplicate-pair");
}

Test(partitioners, evidence_has_the_boxes_and_the_pool_over_time) {
    assert_exit(replay_operations("keeps-cells", BUCKETS, ONE_MOVE "move 0 200 0 8 8"), 1);
    json_t *results = json_loads(read_file("clipcheck-out/results.json"), 0, nullptr);
    json_t *evidence = require_object(json_array_get(require_array(results, "findings"), 0), "evidence");
    cr_assert_str_eq(json_dumps(require_array(evidence, "pool"), JSON_COMPACT), "[[1,1],[2,1],[3,1]]");
    cr_assert_eq(require_number(json_array_get(require_array(evidence, "boxes"), 0), "x"), 200);
    cr_assert_eq(require_number(json_array_get(require_array(evidence, "earlier_boxes"), 1), "x"), 100);
}

Test(partitioners, bad_input_names_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"; nothing\n", "case.ops:1: this sequence is empty"},
        {"My test\ninsert 0 0 0 8 8", "case.ops:1: unknown operation 'My'"},
        {"insert 0 0 0 8", "case.ops:1: expected a box"},
        {"insert 0 0 0 8 nan", "case.ops:1: expected a box"},
        {"insert 40 0 0 8 8", "an id from 0 to 39"},
        {"insert 0 0 0 -8 8", "negative width"},
        {"insert 0 0.5 0 8 8", "limits.fractions"},
        {"insert 0-9 0 0 8 8 by 100 0", "outside the rule's limits.area"},
        {"insert 0 0 0 8 8 group=3", "from 0 to 2 after group"},
        {"\nmove 0 0 0 8 8", "case.ops:2: proxy 0 is not in the index"},
        {TWO_PROXIES "insert 1 0 0 8 8", "case.ops:3: proxy 1 is in the index already"},
        {TWO_PROXIES "cell 8 8", "before the first operation"},
        {TWO_PROXIES "pairs bounds-tests=1", "does not count bounds-tests"},
        {TWO_PROXIES "move 0 0 0 8 8 times 4000000", "at most 4000000 steps"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        command_result result = replay_operations("none", BUCKETS, cases[i][0]);
        assert_exit(result, 2);
        assert_contains(result.err, cases[i][1]);
    }
    command_result mover = replay_operations("none", "slope", TWO_PROXIES);
    assert_exit(mover, 2);
    assert_contains(mover.err, "slope is a mover");
    command_result too_many_actors = run_shell("clipcheck replay " HILLS " --partitioner grid --actors 1025");
    assert_exit(too_many_actors, 2);
    assert_contains(too_many_actors.err, "from 1 to 1024 actors");
}

Test(partitioners, case_separators_and_line_ends_do_not_matter) {
    command_result clean =
        replay_operations("none", "grid", "cell 8 8\ninsert 0-1 4 4 8 8 by 2 0\ncheck live=8 found=1\n");
    command_result irregular = replay_operations(
        "none", "grid",
        "\xEF\xBB\xBF"
        "CELL 8\r\n\r\n  Insert\t0-1, 4.0, 4, 8, 8 BY 2,0 ; two\r\ncheck LIVE = 8 found=1 ");
    assert_exit(clean, 0);
    assert_exit(irregular, 0);
    cr_assert_str_eq(irregular.out, clean.out);
}

Test(partitioners, cost_counts_the_work_of_each_call_and_frame) {
    write_file("case.ops", "insert 0 8 8 16 16\npairs\nmove 0 9 9 16 16\nmove 0 40 40 4 4\npairs\n");
    command_result result = run_shell("clipcheck cost grid case.ops --json");
    assert_exit(result, 0);
    cr_assert_str_eq(require_string(result.json, "unit"), "entries walked");
    cr_assert_eq(require_int(result.json, "best"), 4, "the pairs walk the four entries");
    cr_assert_eq(require_int(result.json, "worst"), 8, "and the second move unlinks them");
    const json_t *moves = json_array_get(require_array(get_last_check(result), "calls"), 1);
    cr_assert_eq(require_int(moves, "count"), 2);
    cr_assert_eq(require_number(moves, "entries_walked"), 2);
    command_result timed = run_shell("clipcheck cost " HILLS " --partitioner " BUCKETS " --json");
    assert_exit(timed, 0);
    cr_assert_gt(require_number(timed.json, "host_ns"), 0);
    cr_assert_null(json_object_get(timed.json, "worst"));
    command_result wrong = run_shell("clipcheck cost grid case.ops --break no-unlink");
    assert_exit(wrong, 1);
}
