// `mutate` on each language that a rule can be written in: the mutants exist, and the schemata run them
// exactly as
// --recompile does. Each rule computes a checksum, so a mutant's symptom reflects every value that it
// computed.
#include "tests/support/mutants.h"

#define TANGLE "--project $SRC/tests/data/tangle/clipcheck.ini"
#define TANGLE_CXX "--project $SRC/tests/data/tangle-cxx/clipcheck.ini"
#define DESCRIPTIONS(...) ((const char *const[]){__VA_ARGS__, nullptr})

// Asserts that each of `descriptions` matches one mutant of `result`, which a test kills, and that this
// mutant has the same symptom under --recompile. `project` is the option that selects the project.
static void assert_killed_like_recompiled(command_result result, const char *project,
                                          const char *const *descriptions) {
    assert_exit(result, 0);
    cr_assert_null(strstr(result.out, "compiled separately"), "the schemata were not used:\n%s", result.out);
    GString *selection = g_string_new(nullptr);
    for (const char *const *description = descriptions; *description; description++)
        g_string_append_printf(selection, " --only %s",
                               require_string(require_described_mutant(result, *description), "name"));
    const command_result recompiled =
        run_shell("clipcheck mutate %s --settle 0 --recompile --json %s", project, selection->str);
    assert_exit(recompiled, 0);
    for (const char *const *description = descriptions; *description; description++) {
        const json_t *mutant = require_described_mutant(result, *description);
        const char *name = require_string(mutant, "name");
        assert_mutant(result, name, "status", "killed");
        assert_mutant(recompiled, name, "status", "killed");
        assert_mutant(recompiled, name, "symptom", require_string(mutant, "symptom"));
    }
}

// Writes a project around game.c, whose function `compute` must return `expected` for the argument 3.
static void write_c_project(const char *source, int expected, const char *flags) {
    write_file("game.c", source);
    write_file("adapter.c",
               "#include \"clipcheck.h\"\n"
               "int compute(int);\n"
               "static int value;\n"
               "static const char *load(const cc_level *level) { return 0; }\n"
               "static void step(cc_u32 held) { value = compute(3); }\n"
               "static void observe(cc_body *body) { body->w = body->h = 8; }\n"
               "static cc_i32 get_counter(cc_i32 index) { return value; }\n"
               "const cc_mover clipcheck_mover = {.contract.top_down = 1, .load = load, .step = step,\n"
               "    .observe = observe, .counters = \"value\", .counter = get_counter};\n");
    write_file("rule.ini",
               g_strdup_printf("[rule]\nadapter = adapter.c\nsources = game.c\nflags = %s\n", flags));
    write_file("room.map", "start 4 8\n..\n");
    write_file("room.joy", g_strdup_printf("1 none value=%d\n", expected));
    write_file("clipcheck.ini",
               "[suite value]\nrule = rule.ini\nlevels = room.map\nscripts = room.joy\nexplore = no\n");
    assert_exit(run_shell("clipcheck check"), 0);
}

Test(mutation_languages, c_macros_and_static_tables) {
    const command_result result =
        run_shell("clipcheck mutate " TANGLE " --settle 0 --json --only 'tangle.h:*:plus-one' "
                  "--only 'tangle.h:*:arithmetic' --only 'tangle.h:8:*' --only 'tangle.c:*:plus-one'");
    assert_killed_like_recompiled(result, TANGLE,
                                  DESCRIPTIONS("BIAS [[1 => 2]] + 2", "BIAS 1 [[+ => -]] 2",
                                               "MODE [[2 => 3]]", "((x) [[>> => <<]] SHIFT)",
                                               "sealed[] = {[[9 => 10]]}", "{[['a' => ('a' + 1)]], 2}",
                                               ".speed = [[6 => 7]]", "weight_1 = [[11 => 12]]",
                                               "steps[] = {[[3 => 4]], 8}", "calls = [[20 => 21]]"));
}

Test(mutation_languages, old_c) {
    write_c_project("static bias = 5;\n"
                    "int bool = 6;\n"
                    "compute(tick) {\n"
                    "    register total = scale(tick, 7);\n"
                    "    char *bytes = &bias;\n"
                    "    long address = bytes;\n"
                    "    if (address == 0) draw_error_screen(error_code);\n"
                    "    return total + *bytes + bool;\n"
                    "}\n"
                    "scale(value, factor) short factor; { return value * factor; }\n",
                    32, "-Derror_code=1");
    assert_killed_like_recompiled(run_shell("clipcheck mutate --settle 0 --json"), "",
                                  DESCRIPTIONS("static bias = [[5 => 6]]", "scale(tick, [[7 => 8]])",
                                               "address [[== => !=]] 0", "total [[+ => -]] *bytes",
                                               "value [[* => /]] factor"));
}

Test(mutation_languages, c23) {
    write_file("bytes.bin", "\x01\x02\x03\x04");
    write_c_project("constexpr int width = 6;\n"
                    "enum phase : char { rising = 0b11 };\n"
                    "static const char bytes[] = {\n"
                    "#embed \"bytes.bin\"\n"
                    "};\n"
                    "#pragma pack(1)\n"
                    "struct packed { char flag; int value; };\n"
                    "static bool is_small(int value) { return value < 1'000; }\n"
                    "int compute(int tick) {\n"
                    "    constexpr int rows = 2;\n"
                    "    char small = tick;\n"
                    "    auto negated = -small;\n"
                    "    auto half = tick * 0.5;\n"
                    "    typeof(tick) total = width * rows + rising + bytes[tick] + sizeof(struct packed);\n"
                    "    return total + is_small(999) + sizeof negated + half * 2;\n"
                    "}\n",
                    32, "-std=c23");
    const command_result result = run_shell("clipcheck mutate --settle 0 --json");
    assert_killed_like_recompiled(result, "",
                                  DESCRIPTIONS("width = [[6 => 7]]", "[[0b11 => 4]]", "[[1'000 => 999]]",
                                               "rows = [[2 => 1]]", "[[- => ]]small", "tick [[* => /]] 0.5",
                                               "width [[* => /]] rows"));
}

Test(mutation_languages, c23_declarations_lose_no_mutants) {
    const char *command = "clipcheck mutate --runs 1 --settle 0 --only '*:arithmetic' --json";
    assert_exit(run_shell("clipcheck init"), 0);
    const command_result before = run_shell("%s", command);
    assert_exit(before, 0);
    assert_exit(run_shell("sed -i -E 's/^#define BODY_W ([0-9]+)/constexpr int BODY_W = \\1;/; s/^    int "
                          "(\\w+) =/    auto \\1 =/' sample.c && "
                          "grep -q constexpr sample.c && grep -q auto sample.c"),
                0);
    const command_result after = run_shell("%s", command);
    assert_exit(after, 0);
    cr_assert_gt(json_array_size(require_mutants(before)), 10);
    cr_assert_eq(json_array_size(require_mutants(after)), json_array_size(require_mutants(before)));
}

Test(mutation_languages, cxx_classes_templates_and_lambdas) {
    const command_result result = run_shell("clipcheck mutate " TANGLE_CXX " --settle 0 --json "
                                            "--only language.cpp --only geometry.hpp");
    assert_killed_like_recompiled(
        result, TANGLE_CXX,
        DESCRIPTIONS("Shape::measure: return size [[+ => -]] margin", "int margin = [[4 => 5]]",
                     "Shape(side [[* => /]] side)", "friction{[[3 => 4]]}", "is_solid = [[true => false]]",
                     "y [[+ => -]] other.y", "position [[+ => -]] -Vector", "moved [[!= => ==]] position",
                     "count [[+ => -]] count;", "rising = [[5 => 6]]", "gravity = [[0.5f => (0.5f + 1)]]",
                     "heights[] = {[[6 => 7]], 9}", "startup_square([[7 => 8]])",
                     "if constexpr (Count [[> => >=]] 2)", "rows = [[3 => 4]]", "cells[tick [[% => /]] 2]",
                     "[[mix(value) => ]]", "negated = [[- => ]]small", "x [[< => >=]] y * y",
                     "value [[* => /]] tick", "tick + [[14 => 15]]", "scale(value) [[- => +]] 15",
                     "[[call_twice("));
}

Test(mutation_languages, cxx_standard_containers) {
    const command_result result =
        run_shell("clipcheck mutate " TANGLE_CXX " --settle 0 --json --only library.cpp");
    assert_killed_like_recompiled(result, TANGLE_CXX,
                                  DESCRIPTIONS("history{[[16 => 17]]}", "entry [[!= => ==]] history.end()"));
}

// A library in the build cache is a mutant that was compiled separately, the original, or the schemata.
Test(mutation_languages, cxx_mutants_in_run_time_code_need_no_separate_compilation) {
    const command_result result =
        run_shell("CLIPCHECK_CACHE=cache clipcheck mutate " TANGLE_CXX " --settle 0 --json --only '*:delete' "
                  "--only '*:comparison' --only 'language.cpp:*:arithmetic'");
    assert_exit(result, 0);
    cr_assert_geq(require_mutant_count(result, "killed"), 30);
    const command_result libraries = run_shell("find cache -name '*.so' | wc -l");
    assert_exit(libraries, 0);
    const int64_t library_count = g_ascii_strtoll(libraries.out, nullptr, 10);
    cr_assert(library_count >= 2 && library_count <= 5, "%s libraries were built", libraries.out);
}

// A wrapper around the compiler injects a syntax error into the preprocessed text, which only libclang
// parses.
Test(mutation_languages, a_parse_error_is_reported_instead_of_losing_mutants) {
    write_c_project("int compute(int tick) { return tick + 1; }\n", 4, "-O1");
    write_file("clang-" CC_LLVM_VERSION,
               "#!/bin/sh\n"
               "case \"$*\" in *\\ -E\\ *|*-dump-tokens*) set -- \"$@\" '-Dreturn=return )';; esac\n"
               "exec \"$REAL_COMPILER\" \"$@\"\n");
    const command_result result =
        run_shell("chmod +x clang-* && REAL_COMPILER=$(command -v clang-" CC_LLVM_VERSION
                  ") PATH=$PWD:$PATH CLIPCHECK_CACHE=cache clipcheck mutate");
    assert_exit(result, 2);
    assert_contains(result.err, "libclang cannot parse");
    assert_contains(result.err, "expected expression");
}

Test(mutation_languages, a_missing_libclang_is_an_error) {
    const command_result result = run_shell("CLIPCHECK_LIBCLANG=./missing.so clipcheck mutate " TANGLE);
    assert_exit(result, 2);
    assert_contains(result.err, "libclang1-" CC_LLVM_VERSION);
}
