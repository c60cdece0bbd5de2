// A cached build is reused until any file that the compiler or the linker read, or searched for, changes.
#include "tests/support/corridor.h"

// The rule is correct if LIMIT is 24, and enters the wall if LIMIT is 25.
#define MOVE_TO_LIMIT                                                                                        \
    "int move_body(int x, int direction) { return x + direction > LIMIT ? x : x + direction; "               \
    "}\n" CORRIDOR_ADAPTER

static void write_rule(const char *prelude, const char *settings) {
    write_file("adapter.c", g_strconcat(prelude, MOVE_TO_LIMIT, nullptr));
    write_file("rule.ini", g_strconcat("[rule]\nadapter = adapter.c\n", settings, nullptr));
}

static void assert_replay_exit(int expected) {
    assert_exit(replay_corridor("rule.ini", "12 right\n"), expected);
}

static void assert_change_is_detected(const char *command) {
    assert_replay_exit(0);
    assert_exit(run_shell("%s", command), 0);
    assert_replay_exit(1);
}

Test(cache, a_new_header_shadows_one_on_the_include_path) {
    write_file("lib/limit.h", "#define LIMIT 24\n");
    write_rule("#include \"limit.h\"\n", "include = lib\n");
    assert_change_is_detected("echo '#define LIMIT 25' > limit.h");
}

Test(cache, a_header_that_has_include_looked_for_appears) {
    write_rule("#if __has_include(\"local.h\")\n#define LIMIT 25\n#else\n#define LIMIT 24\n#endif\n", "");
    assert_change_is_detected("touch local.h");
}

Test(cache, a_response_file_changes) {
    write_file("flags.rsp", "-DLIMIT=24\n");
    write_rule("", "flags = @flags.rsp\n");
    assert_change_is_detected("echo -DLIMIT=25 > flags.rsp");
}

Test(cache, an_embedded_file_changes) {
    write_file("limit.bin", "\x18");
    write_rule("const int LIMIT =\n#embed \"limit.bin\"\n;\n", "");
    assert_change_is_detected("printf '\\x19' > limit.bin");
}

#define BUILD_ARCHIVE(limit, directory)                                                                      \
    "mkdir -p " directory " && echo 'const int LIMIT = " limit                                               \
    ";' | cc -fPIC -xc -c - -o limit.o && ar r " directory "/liblimit.a limit.o"

Test(cache, an_archive_found_through_a_search_directory_is_rebuilt) {
    assert_exit(run_shell(BUILD_ARCHIVE("24", ".")), 0);
    write_rule("extern const int LIMIT;\n", "libs = -L. -llimit\n");
    assert_change_is_detected(BUILD_ARCHIVE("25", "."));
}

Test(cache, a_new_archive_shadows_one_in_a_later_search_directory) {
    assert_exit(run_shell("mkdir first && " BUILD_ARCHIVE("24", "second")), 0);
    write_rule("extern const int LIMIT;\n", "libs = -Lfirst -Lsecond -llimit\n");
    assert_change_is_detected(BUILD_ARCHIVE("25", "first"));
}

Test(cache, cpath_changes) {
    write_file("a/limit.h", "#define LIMIT 24\n");
    write_file("b/limit.h", "#define LIMIT 25\n");
    write_rule("#include <limit.h>\n", "");
    g_setenv("CPATH", "a", true);
    assert_replay_exit(0);
    g_setenv("CPATH", "b", true);
    assert_replay_exit(1);
}

Test(cache, a_file_changes_with_its_size_and_modification_time_preserved) {
    write_file("limit.h", "#define LIMIT 24\n");
    write_rule("#include \"limit.h\"\n", "");
    assert_change_is_detected(
        "touch -r limit.h time && echo '#define LIMIT 25' > limit.h && touch -r time limit.h");
}

Test(cache, a_header_of_a_second_source_changes) {
    write_file("limit.h", "#define VALUE 24\n");
    write_file("limit.c", "#include \"limit.h\"\nconst int LIMIT = VALUE;\n");
    write_rule("extern const int LIMIT;\n", "sources = limit.c\n");
    assert_change_is_detected("echo '#define VALUE 25' > limit.h");
}

Test(cache, a_break_of_a_header_reaches_every_source_that_reads_it) {
    write_file("limit.h", "#define VALUE 24\n");
    write_file("limit.c", "#include \"./limit.h\"\nconst int LIMIT = VALUE;\n");
    write_file("breaks/far.patch",
               "--- limit.h\n+++ limit.h\n@@ -1 +1 @@\n-#define VALUE 24\n+#define VALUE 25\n");
    write_rule("extern const int LIMIT;\n", "sources = limit.c\n");
    assert_replay_exit(0);
    assert_exit(replay_corridor("rule.ini --break far", "12 right\n"), 1);
    assert_replay_exit(0);
}

Test(cache, an_unchanged_rule_is_not_built_again_and_an_edit_compiles_one_source) {
    write_file("limit.c", "const int LIMIT = 24;\n");
    write_rule("extern const int LIMIT;\n", "sources = limit.c\n");
    write_file("corridor.map", CORRIDOR_MAP);
    write_file("corridor.joy", "12 right\n");
    const command_result result =
        run_shell("export CLIPCHECK_CACHE=$PWD/cache; replay() { clipcheck replay rule.ini corridor.map "
                  "corridor.joy >log; };"
                  "replay; touch stamp; sleep 0.02; replay; find cache -type f -newer stamp | wc -l;"
                  "echo '// edited' >> limit.c; replay; find cache -name '*.o' -newer stamp | wc -l");
    assert_exit(result, 0);
    cr_assert_str_eq(result.out, "0\n1\n");
}
