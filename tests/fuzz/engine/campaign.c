// `clipcheck fuzz` with both engines: findings, shrinking, sanitizers, verdicts and interruption.
#include "sim/support/toolchain.h"
#include "tests/support/fuzzing.h"

// Returns the number of cells in a finding's level that are not air.
static int32_t count_tiles(const json_t *finding) {
    const command_result counted = run_shell(
        "sed '1,/^.level/d; /^.script/,$d; /^\\(start\\|tile\\|glyph\\) /d' %s | tr -d '.\\n' | wc -c",
        require_string(finding, "file"));
    cr_assert_str_empty(counted.err);
    return (int32_t)g_ascii_strtoll(counted.out, nullptr, 10);
}

static void assert_finds_c64_slope_faults(const char *engine) {
    const command_result result =
        run_shell(FUZZ "c64-slope --engine %s --runs 20000 --off bad-read,off-surface", engine);
    assert_exit(result, 1);
    const json_t *const findings[] = {require_group(result, "in-wall", "wall"),
                                      require_group(result, "in-ground", "feet-drop-ground"),
                                      require_group(result, "through-wall", "wall"),
                                      require_group(result, "phantom-block", "walk-platform")};
    for (size_t i = 0; i < G_N_ELEMENTS(findings); i++) {
        const char *text = read_file(require_string(findings[i], "file"));
        cr_assert_leq(count_tiles(findings[i]), 6, "%s", text);
        cr_assert_leq(require_int(findings[i], "frames"), 20, "%s", text);
        assert_replays(findings[i]);
    }
    cr_assert_null(find_finding(result, "bad-spawn"));
    cr_assert_null(find_finding(result, "bad-read"));
    cr_assert_eq(json_array_size(require_array(result.json, "related")), 0);
}

// Fuzzes `slope` from an empty corpus, and lists the resulting corpus on stderr.
static command_result fuzz_slope(const char *engine, uint64_t seed) {
    const command_result result =
        run_shell("rm -rf out; " FUZZ
                  "slope --engine %s --runs 1500 --seed %ju --out out && ls out/fuzz/slope/corpus >&2",
                  engine, (uintmax_t)seed);
    assert_exit(result, 0);
    return result;
}

static void assert_reproducible(const char *engine) {
    const command_result first = fuzz_slope(engine, get_test_seed());
    const command_result second = fuzz_slope(engine, get_test_seed());
    cr_assert_str_eq(require_string(first.json, "verdict"), "pass");
    cr_assert_gt(require_int(first.json, "maps"), 1400);
    cr_assert_gt(require_int(first.json, "frames"), 100000);
    cr_assert_gt(require_int(first.json, "corpus"), 20);
    cr_assert_str_eq(first.out, second.out);
    cr_assert_str_eq(first.err, second.err);
    cr_assert_str_neq(first.err, fuzz_slope(engine, get_test_seed() + 1).err);
}

Test(campaign, libfuzzer_finds_and_shrinks_the_c64_slope_faults) {
    assert_finds_c64_slope_faults("libfuzzer");
}

Test(campaign, afl_finds_and_shrinks_the_c64_slope_faults) {
    assert_finds_c64_slope_faults("afl");
}

Test(campaign, libfuzzer_passes_slope_reproducibly) {
    assert_reproducible("libfuzzer");
}

Test(campaign, afl_passes_slope_reproducibly) {
    assert_reproducible("afl");
}

Test(campaign, finds_a_pool_leak_and_reports_its_counts) {
    const command_result result = run_shell(FUZZ "grid --break no-unlink --runs 200");
    assert_exit(result, 1);
    const json_t *leak = require_finding(result, "pool-leak");
    cr_assert_eq(require_int(leak, "frames"), 2);
    cr_assert(g_regex_match_simple("live entries \\d+, expected \\d+", require_string(leak, "detail"), 0, 0));
}

Test(campaign, a_partitioner_that_refuses_every_proxy_is_inconclusive) {
    assert_exit(run_shell("FAULT=no-room " FUZZ "$SRC/tests/data/buckets/adapter.c --runs 200"), 3);
}

// Fuzzes tests/data/fuzz/faulty.c, compiled with `flags`.
static command_result fuzz_faulty(const char *flags, const char *contract, const char *options) {
    write_file("faulty.ini",
               g_strdup_printf("[rule]\nadapter = faulty.c\nflags = %s\n[contract]\n%s\n", flags, contract));
    return run_shell("cp $SRC/tests/data/fuzz/faulty.c .; " FUZZ "faulty.ini --runs 3000 %s", options);
}

// Asserts that `result` has a replayable finding with `property` and `signature`, and returns the finding.
// Every FAULT of faulty.c shrinks to one crate tile and one frame.
static const json_t *assert_fault(command_result result, const char *property, const char *signature) {
    assert_exit(result, 1);
    const json_t *finding = require_group(result, property, signature);
    const char *text = read_file(require_string(finding, "file"));
    cr_assert_eq(require_int(finding, "frames"), 1, "%s", text);
    cr_assert_eq(count_tiles(finding), 1, "%s", text);
    assert_replays(finding);
    return finding;
}

Test(campaign, sanitizer_reports_are_findings) {
    const command_result result =
        fuzz_faulty("'-DFAULT=buttons & 1 ? entries[four] = 1 : buttons & 2 ? largest += four : "
                    "buttons & 4 ? ((char *)malloc(4))[four] = 1 : !memset(entries, 0, 5 * four)'",
                    "", "--runs 20000");
    const json_t *overflow = assert_fault(result, "crash", "asan-it-wrote-outside-table");
    assert_contains(require_string(overflow, "detail"), "at faulty.c:");
    assert_fault(result, "crash", "ubsan-a-signed-overflowed");
    assert_fault(result, "crash", "asan-it-wrote-freed-memory-or-outside-a-block");
    assert_fault(result, "crash", "in-a-library");
    write_file("faulty.ini", "[rule]\nadapter = faulty.c\n");
    assert_exit(run_shell("clipcheck replay %s", require_string(overflow, "file")), 0);
}

Test(campaign, an_overflow_of_an_uninitialized_global_names_it) {
    write_file("trail.h", "char trail[5]; static char *volatile next = trail;\n");
    assert_fault(fuzz_faulty("-include ./trail.h '-DFAULT=next[four + 1] = 1'", "", ""), "crash",
                 "wrote-outside-trail");
    write_file("other.c", "char trail[5];\n"); // a second definition links only as a common symbol
    assert_exit(
        fuzz_faulty("-include ./trail.h '-DFAULT=next[four] = 1'\nsources = other.c", "", "--out two"), 0);
}

// Fuzzes `rule`, and returns the list of properties that the check did not cover, as JSON text.
static char *list_unchecked_properties(const char *rule) {
    const command_result result = run_shell(FUZZ "%s --runs 200 --no-sanitizers", rule);
    assert_exit(result, 0);
    const json_t *check = json_array_get(require_array(result.json, "checks"), 0);
    return json_dumps(require_array(check, "unjudged"), JSON_COMPACT);
}

Test(campaign, a_property_that_the_adapter_cannot_violate_is_listed_as_unchecked) {
    cr_assert_str_eq(list_unchecked_properties("slope"), "[\"bad-spawn\",\"trapped\"]");
    assert_exit(run_shell("cp $SRC/sim/rules/slope/*.[ch] . && sed -i /refused_x/d adapter.c"), 0);
    cr_assert_str_eq(list_unchecked_properties("adapter.c"), "[\"bad-spawn\",\"trapped\",\"phantom-block\"]");
}

Test(campaign, crashes_and_exits_are_findings) {
    const command_result result =
        fuzz_faulty("'-DFAULT=buttons & 1 ? exit(3) : (void)(*(volatile int *)8 = 1)'", "", "");
    assert_fault(result, "crash", "it-called-exit");
    assert_fault(result, "crash", "it-touched-memory");
    assert_exit(run_shell(FUZZ "faulty.ini --runs 100 --off crash"), 0); // resumes from the crashing cases
}

Test(campaign, continues_after_a_case_terminates_the_target) {
    const command_result result =
        fuzz_faulty("'-DFAULT=syscall(SYS_exit_group, 0)'", "", "--no-sanitizers --runs 600");
    assert_fault(result, "crash", "died");
    cr_assert_geq(require_int(result.json, "runs"), 600);
}

Test(campaign, uses_coverage_from_the_6502_core) {
    const command_result native = run_shell(FUZZ "slope --runs 150 --no-sanitizers --out native");
    const command_result emulated = run_shell(FUZZ "slope --runs 150 --cpu 6502 --out emulated");
    assert_exit(native, 0);
    assert_exit(emulated, 0);
    cr_assert_gt(require_int(emulated.json, "corpus"), require_int(native.json, "corpus"));
}

Test(campaign, a_hang_is_a_finding) {
    const command_result result = fuzz_faulty("'-DFAULT=while (buttons == 0x80000001);'", "", "");
    assert_exit(result, 1);
    cr_assert_eq(require_int(require_finding(result, "hang"), "frames"), 1);
}

Test(campaign, a_crash_in_load_keeps_a_valid_start_position) {
    const command_result result = fuzz_faulty("'-DLOAD_FAULT=abort()'", "", "--runs 20");
    assert_exit(result, 1);
    const json_t *finding = require_group(result, "crash", "abort");
    assert_contains(read_file(require_string(finding, "file")), "\n..\n..\n");
    assert_replays(finding);
}

Test(campaign, nondeterminism_is_a_finding) {
    const command_result result = fuzz_faulty("'-DFAULT=perturb_width()'", "", "--runs 20000");
    assert_exit(result, 1);
    assert_replays(require_finding(result, "nondeterministic"));
}

Test(campaign, a_shrunk_level_satisfies_the_contract_limits) {
    const command_result result =
        fuzz_faulty("'-DFAULT=cc_always(0, \"no crates\")'",
                    "framed = yes\nthinnest-wall = 2\nnarrowest-gap = 3\nmin-rows = 9", "");
    assert_exit(result, 1);
    const char *text = read_file(require_string(require_group(result, "assertion", "no-crates"), "file"));
    cr_assert(g_regex_match_simple("\n(W{7,}\n){2}(WW[CW]*(\\.{3,}[CW]{2,})*(?<=WW)\n){5,}(W{7,}\n){2}\n",
                                   text, 0, 0),
              "%s", text);
}

Test(campaign, detects_the_tile_size_if_the_contract_has_none) {
    const command_result result =
        fuzz_faulty("-DFAULT=", "tile-width = 0\ntile-height = 0", "--no-sanitizers");
    assert_exit(result, 0);
    assert_contains(result.out, "so these sizes were generated: 16x16\"");
}

Test(campaign, is_inconclusive_if_most_levels_are_declined) {
    const command_result result =
        fuzz_faulty("'-DLOAD_FAULT=if (level->start_x % 11) return \"not on a multiple of 11\"'", "", "");
    assert_exit(result, 3);
    cr_assert_gt(require_int(result.json, "declined"), 1500);
    assert_contains(result.out, "not on a multiple of 11");
}

Test(campaign, sigint_keeps_the_findings) {
    assert_exit(run_shell("$SRC/tests/data/fuzz/interrupt-campaign libfuzzer INT"), 1);
    assert_contains(read_file("campaign.json"), "interrupted");
    assert_exit(run_shell("clipcheck replay $(ls clipcheck-out/findings/* | head -1)"), 1);
}

Test(campaign, resumes_with_the_other_engine_after_sigkill) {
    assert_exit(run_shell("$SRC/tests/data/fuzz/interrupt-campaign afl KILL"), 128 + 9);
    const command_result result = run_shell(FUZZ "c64-slope --runs 1");
    assert_exit(result, 1);
    cr_assert_gt(require_int(json_array_get(require_array(result.json, "checks"), 0), "resumed"), 0);
    cr_assert_str_eq(run_shell("ls clipcheck-out/fuzz/c64-slope").out, "corpus\n");
    assert_exit(run_shell("cd clipcheck-out/fuzz/c64-slope/corpus && sha1sum * | awk '$1 != $2 { exit 1 }'"),
                0);
}

Test(campaign, resumes_from_a_corpus_of_version_0_1_1) {
    const command_result result =
        run_shell("mkdir -p out/fuzz && cp -r $SRC/tests/data/fuzz/corpus-0.1.1/box out/fuzz && " FUZZ
                  "box --runs 1 --out out");
    assert_exit(result, 0);
    cr_assert_eq(require_int(json_array_get(require_array(result.json, "checks"), 0), "resumed"), 4);
    cr_assert_geq(require_int(result.json, "runs"), 5);
}

Test(campaign, a_project_suite_fuzzes_and_saves_its_progress_plot) {
    write_file("clipcheck.ini", "[suite walker]\nrule = slope\nfuzz-runs = 200\n");
    const command_result result = run_shell("clipcheck check --jobs 2 --json");
    assert_exit(result, 0);
    cr_assert_geq(require_int(json_array_get(require_array(result.json, "checks"), 0), "runs"), 200);
    assert_contains(read_file("clipcheck-out/results.json"), "Fuzzing progress");
}

Test(campaign, a_usage_error_names_its_cause) {
    write_file("bad-engine.ini", "[suite a]\nrule = slope\nengine = x\n");
    write_file("too-narrow.ini", "[rule]\nadapter = " CC_SOURCE_DIR
                                 "/sim/rules/slope/adapter.c\n[contract]\nmax-cols = 4\nnarrowest-gap = 5\n");
    assert_exit(run_shell("mkdir bin && ln -s $(which clipcheck " CC_CLANG " ld) bin"), 0);
    static const struct {
        const char *command, *expected_message;
    } cases[] = {
        {"clipcheck fuzz slope --engine honggfuzz", "--engine must be libfuzzer or afl"},
        {"clipcheck check bad-engine.ini", "bad-engine.ini:3: engine must"},
        {"clipcheck fuzz slope no-such-input", "no-such-input"},
        {"head -c 9000 /dev/zero >large; clipcheck fuzz slope large", "large: the file has 9000 bytes"},
        {"PATH=$PWD/bin clipcheck fuzz slope --engine afl", "apt install afl++"},
        {"clipcheck fuzz too-narrow.ini", "no level size satisfies the contract"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const command_result result = run_shell("%s", cases[i].command);
        assert_exit(result, 2);
        assert_contains(result.err, cases[i].expected_message);
    }
}
