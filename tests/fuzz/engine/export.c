// `clipcheck fuzz --export`: standalone targets for libFuzzer, AFL++ and ClusterFuzzLite.
#include "tests/support/fuzzing.h"

Test(export, a_target_runs_without_clipcheck_and_its_crash_becomes_a_finding) {
    const command_result exported = run_shell("clipcheck fuzz c64-slope --export original --off bad-read");
    assert_exit(exported, 0);
    assert_contains(exported.out, "/original/c64-slope-libfuzzer\n");
    const command_result standalone = run_shell(
        "mv original moved; env -i ASAN_OPTIONS=symbolize=0 moved/c64-slope-libfuzzer -seed=%ju -runs=20000",
        (uintmax_t)get_test_seed());
    assert_exit(standalone, 77); // libFuzzer's exit code after a crash
    assert_contains(standalone.err, "c64-slope violates ");
    assert_exit(run_shell(FUZZ "c64-slope crash-* --runs 1 --off bad-read"), 1);
}

Test(export, a_target_loads_only_glibc_from_the_system) {
    assert_exit(run_shell("clipcheck fuzz slope --export out"), 0);
    const command_result system_libraries =
        run_shell("ldd out/slope-libfuzzer | grep '=>' | grep -v slope-libfuzzer.parts/");
    assert_contains(system_libraries.out, "libc.so");
    cr_assert(
        g_regex_match_simple("^(\tlib(c|m|dl|rt|pthread|resolv)\\.so.*\n)+$", system_libraries.out, 0, 0),
        "%s", system_libraries.out);
}

Test(export, writes_the_seed_archive_and_options_for_clusterfuzzlite) {
    const command_result exported = run_shell("clipcheck fuzz slope --export out --json");
    assert_exit(exported, 0);
    assert_contains(require_string(exported.json, "program"), "/out/slope-libfuzzer");
    assert_contains(require_string(exported.json, "mutator"), "/out/slope-libfuzzer.parts/libcc_fuzz.so");
    assert_exit(run_shell("unzip -d corpus out/slope-libfuzzer_seed_corpus.zip && diff -r corpus %s",
                          require_string(exported.json, "seeds")),
                0);
    assert_contains(read_file("out/slope-libfuzzer.options"), "[libfuzzer]\nmax_len = 8192\n");
    const command_result standalone = run_shell("out/slope-libfuzzer -runs=0 corpus");
    assert_exit(standalone, 0);
    assert_contains(standalone.err, "16 files found in corpus");
}

// Exports faulty.c with `fault` and $SANITIZER, and runs the target.
static command_result run_exported_fault(const char *sanitizer, const char *fault) {
    write_file("faulty.ini",
               g_strdup_printf("[rule]\nname = faulty\nadapter = faulty.c\nflags = '-DFAULT=%s'\n", fault));
    assert_exit(
        run_shell("cp $SRC/tests/data/fuzz/faulty.c .; SANITIZER=%s clipcheck fuzz faulty.ini --export out",
                  sanitizer),
        0);
    return run_shell("ASAN_OPTIONS=symbolize=0 UBSAN_OPTIONS=symbolize=0 out/faulty-libfuzzer -seed=%ju "
                     "-runs=5000 -close_fd_mask=1",
                     (uintmax_t)get_test_seed());
}

Test(export, the_sanitizer_variable_selects_the_sanitizers) {
    static const char signed_overflow[] = "largest += four";
    static const char buffer_overflow[] = "(void)*(volatile int *)(entries + four)";
    assert_contains(run_exported_fault("address", buffer_overflow).err, "violates crash (asan-");
    assert_contains(run_exported_fault("undefined", signed_overflow).err, "violates crash (ubsan-");
    assert_exit(run_exported_fault("undefined", buffer_overflow), 0);
    assert_exit(run_shell("grep -q __asan_init out/faulty-libfuzzer"), 1);
    assert_exit(run_exported_fault("none", signed_overflow), 0);
}

Test(export, an_unsupported_sanitizer_is_an_error) {
    const command_result result = run_shell("SANITIZER=memory clipcheck fuzz slope --export out");
    assert_exit(result, 2);
    assert_contains(result.err, "SANITIZER is 'memory'; --export supports address, undefined and none");
}

Test(export, an_emulated_rule_is_an_error) {
    const command_result result = run_shell("clipcheck fuzz slope --cpu 6502 --export out");
    assert_exit(result, 2);
    assert_contains(result.err, "--export needs a C or C++ rule");
}

Test(export, afl_fuzz_runs_a_target_with_its_mutator) {
    assert_exit(run_shell("clipcheck fuzz slope --engine afl --export out"), 0);
    assert_exit(
        run_shell(
            "AFL_CUSTOM_MUTATOR_LIBRARY=out/slope-afl.parts/libcc_fuzz.so AFL_CUSTOM_MUTATOR_ONLY=1 "
            "AFL_DISABLE_TRIM=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 "
            "afl-fuzz -E 2000 -M main -i out/slope-afl.seeds -o sync -- out/slope-afl"),
        0);
    const command_result imported = run_shell(FUZZ "slope sync/main/queue sync/main/crashes --runs 1");
    assert_exit(imported, 0);
    cr_assert_gt(require_int(imported.json, "corpus"), 20); // includes the 16 seeds
}
