// `prove` on users' code: an engine that reads its own array, unsound rules, and 8-bit rules.
#include "tests/support/cli.h"

// Proves `source`, a path under tests/data, compiled with the macro `definition`.
static command_result prove_source(const char *source, const char *definition, const char *options) {
    assert_exit(run_shell("cp $SRC/tests/data/%s adapter.c", source), 0);
    write_file("rule.ini", g_strdup_printf("[rule]\nadapter = adapter.c\nflags = -D%s\n", definition));
    return run_shell("clipcheck prove rule.ini %s", options);
}

static command_result prove_faller(const char *definition, const char *options) {
    return prove_source("faller/adapter.c", definition, options);
}

// Returns whether the first check's array `key` contains `property`.
static bool is_listed(command_result result, const char *key, const char *property) {
    size_t i = 0;
    const json_t *name = nullptr;
    json_array_foreach (require_array(json_array_get(require_array(result.json, "checks"), 0), key), i, name)
        if (g_str_equal(json_string_value(name), property))
            return true;
    return false;
}

Test(prove_users_code, an_engine_that_reads_its_own_array_is_proved) {
    const command_result result = prove_faller("UNCHANGED", "--size 5x9");
    assert_exit(result, 0);
    assert_contains(result.out, "proved: crash");
}

Test(prove_users_code, a_property_that_the_adapter_never_exercises_is_not_proved) {
    const command_result result = prove_faller("UNCHANGED", "--size 3x3 --json");
    assert_exit(result, 0);
    cr_assert(is_listed(result, "proved", "off-surface"));
    cr_assert_not(is_listed(result, "proved", "phantom-block"));
    cr_assert(is_listed(result, "unjudged", "phantom-block"));
}

Test(prove_users_code, filters_and_reachability_claims_are_listed_as_not_checked) {
    const command_result baseline = prove_faller("UNCHANGED", "--size 3x3 --json");
    assert_exit(baseline, 0);
    cr_assert_not(is_listed(baseline, "unjudged", "missed"));
    cr_assert_null(strstr(baseline.out, "cc_reach"));
    const command_result with_filter = prove_faller("HAVE_FILTER", "--size 3x3 --json");
    assert_exit(with_filter, 0);
    cr_assert(is_listed(with_filter, "unjudged", "missed"));
    const command_result with_claim = prove_faller("CLAIM_REACH", "--size 3x3");
    assert_exit(with_claim, 0);
    assert_contains(with_claim.out, "cc_reach claims were not checked");
}

// Rooms of up to 23 rows are not split. The room of 35 rows is split, and is still too low for the fastest
// fall.
Test(prove_users_code, a_shard_does_not_claim_all_starts_of_a_split_room) {
    const command_result result = prove_faller("CAREFUL_BELOW=60", "--shard 1/2");
    assert_exit(result, 3);
    assert_contains(result.out,
                    "every map of 5 by 35 cells of 4 by 4 pixels, made of .#W, from this shard's starts");
    assert_contains(result.out, "searched only with --time");
}

Test(prove_users_code, a_rare_call_to_rand_is_inconclusive) {
    const command_result result = prove_faller("ROLL_DICE", "--size 3x3");
    assert_exit(result, 3);
    assert_contains(result.out, "calls rand");
}

Test(prove_users_code, tiles_that_are_equivalent_at_most_reads_are_distinguished_at_the_others) {
    const command_result result = prove_faller("SINK_IN_ICE", "--json --jobs 1 --out one");
    assert_exit(result, 1);
    const char *finding = read_file(require_string(require_finding(result, "in-wall"), "file"));
    cr_assert(g_regex_match_simple("^[.W@]*#[.#W@]*$", finding, G_REGEX_MULTILINE, 0),
              "no map row has '#':\n%s", finding);
    assert_exit(run_shell("clipcheck prove rule.ini --jobs 3 --out three"), 1);
    assert_exit(run_shell("diff -r one/findings three/findings"), 0);
}

Test(prove_users_code, a_value_carried_between_two_reads_distinguishes_tiles_wherever_it_is_stored) {
    const char *const definitions[] = {"IN_REGISTER", "IN_FLOAT", "ON_STACK", "ON_HEAP", "IN_ONE_LOAD"};
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++) {
        const command_result result = prove_source("search/two_reads.c", definitions[i], "--size 3x1 --json");
        assert_exit(result, 1);
        assert_contains(read_file(require_string(require_finding(result, "assertion"), "file")), "\nW#.\n");
    }
}

// The first room, of 10 rows, is too low for the fall that passes through a floor.
Test(prove_users_code, the_room_grows_until_it_contains_the_fastest_fall) {
    const command_result result = prove_faller("MAX_SPEED=8", "--json");
    assert_exit(result, 1);
    require_finding(result, "through-wall");
    const command_result small = run_shell("clipcheck prove rule.ini --size 5x9");
    assert_exit(small, 0);
    assert_contains(small.out, "every map of 5 by 9 cells");
}

// A fall accelerates by 1 px a frame, so above 8 px a frame two adjacent rows can have the same state count.
Test(prove_users_code, a_gap_between_two_speeds_is_not_a_plateau) {
    const command_result result = prove_faller("CAREFUL_BELOW=16", "--json");
    assert_exit(result, 1);
    require_finding(result, "in-wall");
}

Test(prove_users_code, the_symmetry_of_an_even_room_is_not_a_plateau) {
    const command_result result = prove_source("search/runner.c", "UNCHANGED", "--json");
    assert_exit(result, 1);
    require_finding(result, "in-wall");
}

Test(prove_users_code, a_load_that_crashes_only_at_illegal_starts_passes) {
    assert_exit(prove_faller("CRASH_IN_WALLS", "--size 3x3"), 0);
}

static void assert_rejected(command_result result, const char *expected_message) {
    assert_exit(result, 2);
    assert_contains(result.err, expected_message);
}

Test(prove_users_code, a_rule_that_would_make_the_proof_unsound_is_rejected) {
    assert_rejected(prove_faller("COPY_AT_LOAD", ""), "it copies the map");
    assert_rejected(prove_faller("COPY_AT_STEP", ""), "untraced cell reads");
    assert_rejected(prove_faller("SCAN_AT_LOAD", ""), "reads too many cells");
    assert_rejected(prove_faller("COUNT_FRAMES", ""), "cc_ignore");
    assert_rejected(prove_faller("WRITE_MAP", ""), ".written = 1");
    assert_rejected(run_shell("clipcheck prove box"), "cc_store_map");
}

Test(prove_users_code, a_proof_of_only_a_few_steps_is_still_audited) {
    assert_rejected(prove_source("search/two_reads.c", "IN_BLOCK_COPY", "--size 3x1"), "untraced cell reads");
}

Test(prove_users_code, the_worst_frame_of_an_8_bit_build_equals_what_cost_measures) {
    const command_result proof = run_shell("clipcheck prove zx-cell --cpu z80 --size 4x4 --json");
    assert_exit(proof, 0);
    const command_result cost =
        run_shell("clipcheck cost zx-cell clipcheck-out/worst-frame.{map,joy} --cpu z80 --json --out cost");
    assert_exit(cost, 0);
    cr_assert_gt(require_int(proof.json, "worst"), 0);
    cr_assert_eq(require_int(cost.json, "worst"), require_int(proof.json, "worst"));
}

Test(prove_users_code, binaries_are_proved_and_a_planted_fault_is_found) {
    assert_exit(
        run_shell(
            "cp -r $SRC/examples/{slope-6502,zx-cell-z80} . && make -C slope-6502 && make -C zx-cell-z80"),
        0);
    assert_exit(run_shell("clipcheck prove zx-cell-z80/rule.ini --size 4x4"), 0);
    const command_result matching = run_shell("clipcheck prove slope-6502/rule.ini --size 2x3 --json");
    assert_exit(matching, 0);
    cr_assert(
        is_listed(matching, "unjudged", "mismatch")); // a proof does not run the rule named by `matches`
    cr_assert_not(is_listed(matching, "proved", "mismatch"));

    assert_exit(run_shell("sed -i '/^matches/d; s/^tile = a .*/tile = a $40/' slope-6502/rule.ini"), 0);
    write_file("slope-6502/rule.ini", g_strconcat(read_file("slope-6502/rule.ini"),
                                                  "[contract]\nfooting = point\nstep-up = 2\n", nullptr));
    const command_result faulty = run_shell("clipcheck prove slope-6502/rule.ini --size 2x3 --json");
    assert_exit(faulty, 1);
    cr_assert_not(is_listed(faulty, "unjudged", "mismatch"));
    cr_assert(find_finding(faulty, "phantom-block") || find_finding(faulty, "off-surface"));
}
