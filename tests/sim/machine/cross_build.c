// --cpu builds: preprocessor options, undefined symbols, and the invalidation of cached builds.
#include "tests/support/cli.h"

static const char *const cpus[] = {"6502", "z80"};

// Writes a rule whose 8-bit build agrees with its host build only if the macro SPEED is 1. `declarations`
// precede the target's functions, and `on_fire` is a statement that runs while fire is held.
static void write_rule(const char *ini_lines, const char *declarations, const char *on_fire) {
    assert_exit(run_shell("cp $SRC/tests/data/portable/adapter.c ."), 0);
    write_file("room.map", "start 4 8\n....\n");
    write_file("walk.joy", "3 right\n");
    write_file("rule.ini",
               g_strconcat("[rule]\nadapter = adapter.c\ntarget = target.c\n", ini_lines, "\n", nullptr));
    write_file("target.c", g_strdup_printf("#include \"clipcheck_target.h\"\n"
                                           "%s\n"
                                           "static short x;\n"
                                           "void cc_target_load(void) { x = cc_start_x - 4; }\n"
                                           "void cc_target_step(void) {\n"
                                           "    if (x < 24 && (cc_held & 1)) x += SPEED;\n"
                                           "    if (cc_held & 2) { %s }\n"
                                           "}\n"
                                           "void cc_target_observe(void) { cc_body_x = x; cc_body_y = 0; }\n",
                                           declarations, on_fire));
}

// `environment` is a list of shell assignments.
static command_result replay_walk(const char *environment, const char *cpu) {
    return run_shell("%s clipcheck replay rule.ini room.map walk.joy --json --cpu %s", environment, cpu);
}

static void assert_mismatch(command_result result) {
    assert_exit(result, 1);
    require_finding(result, "mismatch");
}

Test(cross_build, a_two_word_define_reaches_both_compilers) {
    write_rule("flags = -D GAME", "#ifndef GAME\n#error GAME is not defined\n#endif\n#define SPEED 1", "");
    for (size_t i = 0; i < G_N_ELEMENTS(cpus); i++)
        assert_exit(run_shell("clipcheck cost rule.ini room.map --jobs 1 --cpu %s", cpus[i]), 0);
}

Test(cross_build, every_kind_of_preprocessor_option_reaches_both_compilers) {
    write_file("quote dir/a.h", "#define A 1\n");
    write_file("system/b.h", "#define B 1\n");
    write_file("late/c.h", "#define C 1\n");
    write_file("late/limits.h", "#error the standard header must come first\n");
    write_file("forced.h", "#define D 1\n");
    write_file("system/searched.h", "#define E 1\n");
    write_file("options.rsp", "'-DTIMES(a, b)=((a) * (b))' '-DNAME=\"a b\"'\n");
    write_rule("flags = -iquote \"quote dir\" -isystem system -idirafter late -include forced.h -include "
               "searched.h\n"
               "flags = -DSLOW -U SLOW -Wp,-DF=1 @options.rsp",
               "#include \"a.h\"\n#include <b.h>\n#include <c.h>\n#include <limits.h>\n"
               "#ifdef SLOW\n#error SLOW is still defined\n#endif\n"
               "#define SPEED (TIMES(A * B * C, D * E * F) * sizeof(NAME) / 4)",
               "");
    for (size_t i = 0; i < G_N_ELEMENTS(cpus); i++)
        assert_exit(replay_walk("", cpus[i]), 0);
}

Test(cross_build, a_game_may_have_its_own_main) {
    const char *const games[] = {"#define SPEED 1\nint main(void) { for (;;) {} return 0; }",
                                 "#define SPEED 1\n#define main game_main\nint main(void) { return 0; }"};
    for (size_t i = 0; i < G_N_ELEMENTS(games); i++) {
        write_rule("", games[i], "");
        assert_exit(replay_walk("", "6502"), 0);
    }
}

Test(cross_build, an_undefined_symbol_is_an_error_only_when_a_step_uses_it) {
    static const struct {
        const char *statement, *message;
    } cases[] = {{"play_sound();", "undefined symbol 'play_sound'"},
                 {"x += sprites[40];", "undefined symbol 'sprites'"},
                 {"score = 1;", "undefined symbol 'score'"}};
    const char *declarations = "#define SPEED 1\n"
                               "void play_sound(void);\nextern char sprites[], score;\n"
                               "#ifdef __CC65__\n#pragma zpsym(\"score\")\n#endif\n"
                               "void draw(void) { play_sound(); sprites[0] = score; }";
    write_file("fire.joy", "1 fire\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_rule("", declarations, cases[i].statement);
        for (size_t k = 0; k < G_N_ELEMENTS(cpus); k++) {
            assert_exit(replay_walk("", cpus[k]), 0);
            const command_result result =
                run_shell("clipcheck replay rule.ini room.map fire.joy --cpu %s", cpus[k]);
            assert_exit(result, 2);
            assert_contains(result.err, cases[i].message);
            assert_contains(result.err, "_cc_target_step");
            assert_contains(result.err, "Also undefined: ");
        }
    }
    const command_result search = run_shell("clipcheck explore rule.ini room.map --cpu 6502 --jobs 1");
    assert_exit(search, 2);
    assert_contains(search.err, "undefined symbol 'score'");
}

Test(cross_build, the_rule_s_sources_supply_what_the_target_leaves_undefined) {
    write_file("speed.c", "extern int base_speed;\nint get_speed(void) { return base_speed; }\n");
    write_file("tuning.c", "int base_speed = 1;\n");
    write_file("host_only.c",
               "#include <sys/mman.h>\nint get_speed(void);\nint show(void) { return get_speed(); }\n");
    write_rule("sources = host_only.c tuning.c speed.c", "int get_speed(void);\n#define SPEED get_speed()",
               "");
    for (size_t i = 0; i < G_N_ELEMENTS(cpus); i++)
        assert_exit(replay_walk("", cpus[i]), 0);
    write_file("tuning.c", "int base_speed = 2;\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cpus); i++)
        assert_mismatch(replay_walk("", cpus[i]));
}

Test(cross_build, a_cpp_target_is_rejected_with_the_alternatives) {
    write_rule("", "#define SPEED 1", "");
    const command_result result =
        run_shell("mv target.c target.cpp && sed -i s/target.c/target.cpp/ rule.ini && "
                  "clipcheck replay rule.ini room.map walk.joy --cpu 6502");
    assert_exit(result, 2);
    assert_contains(result.err, "target.cpp is C++, and cc65 compiles only C");
    assert_contains(result.err, "--compiler");
}

Test(cross_build, a_new_shadowing_header_invalidates_the_cache) {
    write_file("first/unrelated.h", "");
    write_file("second/speed.h", "#define SPEED 1\n");
    write_rule("include = first second", "#include \"speed.h\"", "");
    const char *const shadowing_paths[] = {"first/speed.h", "speed.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(cpus); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(shadowing_paths); k++) {
            assert_exit(replay_walk("", cpus[i]), 0);
            write_file(shadowing_paths[k], "#define SPEED 2\n");
            assert_mismatch(replay_walk("", cpus[i]));
            assert_exit(run_shell("rm %s", shadowing_paths[k]), 0);
        }
    }
}

Test(cross_build, the_compiler_s_environment_invalidates_the_cache) {
    static const char *const cases[][2] = {{"6502", "CC65_INC"}, {"6502", "CPATH"}, {"z80", "SDCC_INCLUDE"}};
    write_file("slow/speed.h", "#define SPEED 1\n");
    write_file("fast/speed.h", "#define SPEED 2\n");
    write_rule("", "#include <speed.h>", "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_exit(replay_walk(g_strconcat(cases[i][1], "=$PWD/slow", nullptr), cases[i][0]), 0);
        assert_mismatch(replay_walk(g_strconcat(cases[i][1], "=$PWD/fast", nullptr), cases[i][0]));
    }
}

static void build_cc65_library(int speed) {
    write_file("speed.c", g_strdup_printf("int get_speed(void) { return %d; }\n", speed));
    assert_exit(run_shell("mkdir -p lib && cp $(cl65 --print-target-path)/../lib/none.lib lib && "
                          "cl65 -t none -c speed.c && ar65 r lib/none.lib speed.o"),
                0);
}

Test(cross_build, a_rebuilt_runtime_library_invalidates_the_cache) {
    write_rule("", "int get_speed(void);\n#define SPEED get_speed()", "");
    build_cc65_library(1);
    assert_exit(replay_walk("LD65_LIB=$PWD/lib", "6502"), 0);
    build_cc65_library(2);
    assert_mismatch(replay_walk("LD65_LIB=$PWD/lib", "6502"));
}

Test(cross_build, an_unchanged_rule_is_compiled_once) {
    write_rule("", "#define SPEED 1", "");
    write_file("bin/cl65", "#!/bin/sh\necho \"$@\" >> runs.log\nPATH=${PATH#*:} exec cl65 \"$@\"\n");
    assert_exit(run_shell("chmod +x bin/cl65"), 0);
    assert_exit(replay_walk("PATH=$PWD/bin:$PATH", "6502"), 0);
    const char *first_log = read_file("runs.log");
    assert_exit(replay_walk("PATH=$PWD/bin:$PATH", "6502"), 0);
    cr_assert_str_eq(read_file("runs.log"), first_log);
}

Test(cross_build, a_custom_compiler_runs_every_time_and_its_errors_are_shown) {
    const char *compiler = "z80 --compiler 'sdcc -mz80 -I{include} -Iprivate -o {out} {source}'";
    write_rule("", "#include <speed.h>", "");
    write_file("private/speed.h", "#define SPEED 1\n");
    assert_exit(replay_walk("", compiler), 0);
    write_file("private/speed.h", "#define SPEED 2\n");
    assert_mismatch(replay_walk("", compiler));
    const command_result result = replay_walk("", "z80 --compiler 'sdcc -mz80 -o {out} {source}'");
    assert_exit(result, 2);
    assert_contains(result.err, "clipcheck_target.h");
}

// Both expressions are 1 on the host. cc65's int has 16 bits, and SDCC's char is unsigned.
Test(cross_build, a_narrow_int_or_an_unsigned_char_is_a_mismatch_that_replays) {
    static const char *const cases[][2] = {{"6502", "#define SPEED (cc_held * 256 * 256 != 0)"},
                                           {"z80", "#define SPEED ((char)(cc_held * 128) < 0)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_rule("", cases[i][1], "");
        const command_result result =
            run_shell("clipcheck cost rule.ini room.map --cpu %s --json --jobs 1", cases[i][0]);
        assert_mismatch(result);
        cr_assert_not(require_bool(result.json, "exhaustive"));
        assert_exit(
            run_shell("clipcheck replay %s", require_string(require_finding(result, "mismatch"), "file")), 1);
    }
}

Test(cross_build, a_break_patches_both_builds) {
    const command_result result =
        run_shell("clipcheck replay c64-slope $SRC/corpus/slopes/hills.map "
                  "$SRC/corpus/slopes/hills.joy --cpu 6502 --break snap-zero --json");
    assert_exit(result, 1);
    require_finding(result, "expectation");
    cr_assert_null(find_finding(result, "mismatch"));
}
