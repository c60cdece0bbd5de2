// Fuzz targets build from every kind of source that `replay` accepts, with both engines.
#include "tests/support/fuzzing.h"

static const char *const engines[] = {"libfuzzer", "afl"};

// Writes rule.ini for an adapter in tests/data/fuzz.
static void write_rule(const char *adapter, const char *flags) {
    assert_exit(run_shell("cp $SRC/tests/data/fuzz/%s .", adapter), 0);
    write_file("rule.ini", g_strdup_printf("[rule]\nadapter = %s\nflags = %s\n", adapter, flags));
}

static command_result fuzz_rule(const char *engine, const char *options) {
    return run_shell("rm -rf clipcheck-out; " FUZZ "rule.ini --engine %s --runs 300 %s", engine, options);
}

static void assert_passes_with_both_engines(const char *options) {
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        const command_result result = fuzz_rule(engines[i], options);
        assert_exit(result, 0);
        cr_assert_gt(require_int(result.json, "frames"), 10000);
    }
}

static void assert_crashes_with_both_engines(const char *signature) {
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        const command_result result = fuzz_rule(engines[i], "");
        assert_exit(result, 1);
        const json_t *finding = require_group(result, "crash", signature);
        cr_assert_eq(require_int(finding, "frames"), 3);
        assert_replays(finding);
    }
}

Test(target_build, undefined_symbols_that_no_step_reaches_need_no_stub) {
    write_rule("undefined_symbols.c", "");
    assert_passes_with_both_engines("");
    assert_passes_with_both_engines("--no-sanitizers");
}

Test(target_build, an_undefined_symbol_that_a_step_reaches_is_an_error) {
    write_rule("undefined_symbols.c", "-DSTEP_DRAWS");
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        const command_result result = fuzz_rule(engines[i], "");
        assert_exit(result, 2);
        assert_contains(result.err, "sdk_video_control");
        assert_contains(result.err, "sdk_draw_sprite");
    }
    assert_exit(fuzz_rule("libfuzzer", "--off crash"), 2);
}

Test(target_build, c23_builds) {
    write_file("prefix.h",
               "constexpr bool is_c23 = true;\nenum size : char { SMALL };\nstatic auto unset = nullptr;\n");
    write_rule("undefined_symbols.c", "-include ./prefix.h");
    assert_passes_with_both_engines("");
}

Test(target_build, old_c_builds) {
    write_file("prefix.h", "static counter;\nadd(a, b) int a, b; { return a + b + declared_later(); }\n"
                           "declared_later() { int address = &counter; return address; }\n");
    write_rule("undefined_symbols.c", "-include ./prefix.h");
    assert_passes_with_both_engines("");
}

Test(target_build, a_correct_cpp_rule_passes) {
    write_rule("button_history.cpp", "'-DFAULT=try { throw 1; } catch (int) {}'");
    assert_passes_with_both_engines("");
}

Test(target_build, an_uncaught_cpp_exception_is_a_crash) {
    write_rule("button_history.cpp", "'-DFAULT=throw 1'");
    assert_crashes_with_both_engines("uncaught-");
}

Test(target_build, a_cpp_heap_overflow_is_a_crash) {
    write_rule("button_history.cpp", "'-DFAULT=history.data()[history.capacity()] = 0'");
    assert_crashes_with_both_engines("asan-");
}
