// Rules in old C, C23 and C++ build with no flags, and all of their state is inside the snapshot.
#include "tests/support/corridor.h"

// Requires `count_push()`, which returns the number of consecutive frames spent pushing against the wall, and
// `reset_pushes()`.
#define ENTER_WALL_AFTER_40_PUSHES                                                                           \
    CLAMP_MOVE "int move_body(int x, int direction) {\n"                                                     \
               "    if (x != 24 || direction <= 0) return reset_pushes(), clamp_move(x, direction);\n"       \
               "    return count_push() == 40 ? x + 1 : x;\n"                                                \
               "}\n"

static void assert_finds_the_40th_push(const char *rule) {
    const command_result result = explore_corridor(rule);
    assert_exit(result, 1);
    cr_assert_eq(require_int(require_finding(result, "in-wall"), "frames"), 8 + 40);
}

Test(languages, old_c_builds) {
    write_file("old.c", "typedef char bool;\n"
                        "static limit = 24;\n"
                        "move_body(x, direction) int x, direction; {\n"
                        "    long *wrong_type = &limit;\n"
                        "    int address = wrong_type;\n"
                        "    void (*callback)(char) = move_body;\n"
                        "    return is_free(x + direction) ? x + direction : x;\n"
                        "}\n"
                        "is_free(x) { return x >= 8 && x <= limit; }\n" CORRIDOR_ADAPTER);
    const command_result result = explore_corridor("old.c");
    assert_exit(result, 0);
    cr_assert_eq(require_int(result.json, "positions"), 17);
}

Test(languages, c23_builds_and_auto_is_not_an_implicit_int) {
    write_file("auto.c", CLAMP_MOVE "int move_body(int x, int direction) {\n"
                                    "    auto half = 0.5;\n"
                                    "    return clamp_move(x, (int)(2 * half * direction));\n"
                                    "}\n" CORRIDOR_ADAPTER);
    const command_result result = explore_corridor("auto.c");
    assert_exit(result, 0);
    cr_assert_eq(require_int(result.json, "positions"), 17);
}

Test(languages, a_compile_error_is_reported_under_the_standard_that_fits) {
    write_file("old.c", "move_body(x, direction) { return x + misspelled; }\n" CORRIDOR_ADAPTER);
    command_result result = explore_corridor("old.c");
    assert_exit(result, 2);
    assert_contains(result.err, "misspelled");
    assert_contains(result.err, "1 error generated");

    write_file("new.c", "constexpr bool on = true;\nint move_body(int x, int) { return on + misspelled; "
                        "}\n" CORRIDOR_ADAPTER);
    result = explore_corridor("new.c");
    assert_exit(result, 2);
    assert_contains(result.err, "1 error generated");
}

Test(languages, a_c99_inline_function_needs_no_external_definition) {
    write_file("inline.c",
               "inline int is_free(int x) { return x >= 8 && x <= 24; }\n"
               "int move_body(int x, int d) { return is_free(x + d) ? x + d : x; }\n" CORRIDOR_ADAPTER);
    write_file("rule.ini", "[rule]\nadapter = inline.c\nflags = -O0\n");
    assert_exit(explore_corridor("rule.ini"), 0);
}

Test(languages, containers_virtual_calls_and_static_constructors_are_in_the_snapshot) {
    write_file(
        "engine.cpp",
        "#include <map>\n#include <memory>\n#include <string>\n"
        "struct Counter { virtual ~Counter() = default; virtual int add() = 0; virtual void reset() = 0; };\n"
        "struct TextCounter : Counter {\n"
        "    std::map<int, std::string> texts{{0, std::string(100, 'x')}};\n"
        "    int add() override { return texts[0].append(\"x\").size() - 100; }\n"
        "    void reset() override { texts[0].assign(150, 'x').resize(100); }\n"
        "};\n"
        "__attribute__((init_priority(200))) std::unique_ptr<Counter> counter{new TextCounter};\n"
        "Counter *alias = counter.get();\n"
        "int count_push() { return alias->add(); }\n"
        "void reset_pushes() { alias->reset(); }\n" ENTER_WALL_AFTER_40_PUSHES CORRIDOR_ADAPTER);
    assert_finds_the_40th_push("engine.cpp");
}

#define COUNTER_BEHIND_NEW                                                                                   \
    "static int *get_pushes() { static int *pushes = new int{}; return pushes; }\n"                          \
    "extern \"C\" int count_push() { return ++*get_pushes(); }\n"                                            \
    "extern \"C\" void reset_pushes() { *get_pushes() = 0; }\n"
#define C_ADAPTER                                                                                            \
    "int count_push(void);\nvoid reset_pushes(void);\n" ENTER_WALL_AFTER_40_PUSHES CORRIDOR_ADAPTER

Test(languages, a_c_adapter_links_with_cxx_sources_and_each_language_gets_its_standard) {
    write_file("counter.cc", "static_assert(__cplusplus == 201402);\n" COUNTER_BEHIND_NEW);
    write_file("adapter.c", "typedef char is_c99[__STDC_VERSION__ == 199901 ? 1 : -1];\n" C_ADAPTER);
    write_file("rule.ini",
               "[rule]\nadapter = adapter.c\nsources = counter.cc\nflags = -std=c99 -std=c++14\n");
    assert_finds_the_40th_push("rule.ini");
}

Test(languages, new_in_a_prebuilt_object_is_in_the_snapshot) {
    write_file("counter.cpp", COUNTER_BEHIND_NEW);
    write_file("adapter.c", C_ADAPTER);
    write_file("rule.ini", "[rule]\nadapter = adapter.c\nlibs = counter.o -lstdc++\n");
    assert_exit(run_shell("clang++-" CC_LLVM_VERSION " -O0 -fPIC -c counter.cpp"), 0);
    assert_finds_the_40th_push("rule.ini");
}

Test(languages, cxx_thread_locals_are_in_the_snapshot) {
    write_file("engine.cxx",
               "struct Pushes { int count = 0; ~Pushes() { count = -1; } };\n"
               "int &get_pushes() { thread_local Pushes pushes; return pushes.count; }\n"
               "int count_push() { return ++get_pushes(); }\n"
               "void reset_pushes() { get_pushes() = 0; }\n" ENTER_WALL_AFTER_40_PUSHES CORRIDOR_ADAPTER);
    assert_finds_the_40th_push("engine.cxx");
}

Test(languages, a_caught_exception_passes_and_an_uncaught_one_is_a_crash) {
    write_file("engine.cpp",
               "#include <iostream>\n#include <stdexcept>\n"
               "static void check(int x, int limit) { if (x > limit) throw std::range_error(\"too far\"); }\n"
               "int move_body(int x, int direction) {\n"
               "    try { check(x + direction, 24); } catch (const std::exception &) { return x; }\n"
               "    std::cout << x << std::endl;\n"
               "    check(-(x + direction), -8);\n"
               "    return x + direction;\n"
               "}\n" CORRIDOR_ADAPTER);
    assert_exit(replay_corridor("engine.cpp", "30 right\n"), 0);
    const command_result result = explore_corridor("engine.cpp");
    assert_exit(result, 1);
    const json_t *crash = require_finding(result, "crash");
    cr_assert_eq(require_int(crash, "frames"), 9);
    cr_assert_str_eq(require_string(crash, "signature"), "uncaught-std-range-error");
    assert_contains(require_string(crash, "detail"), "std::range_error: too far");
}

Test(languages, old_cxx_builds) {
    write_file("old.cpp", "int concept = 24, requires = 8;\n"
                          "int move_body(register int x, int direction) throw(int) {\n"
                          "    char narrowed[] = {x + direction};\n"
                          "    return *narrowed < requires || *narrowed > concept ? x : *narrowed;\n"
                          "}\n" CORRIDOR_ADAPTER);
    assert_exit(explore_corridor("old.cpp"), 0);
}

Test(languages, a_shared_library_loads_by_its_bare_name_or_through_a_search_directory) {
    write_file("engine.c",
               CLAMP_MOVE "int move_body(int x, int direction) { return clamp_move(x, direction); }\n");
    write_file("adapter.c", "int move_body(int, int);\n" CORRIDOR_ADAPTER);
    assert_exit(run_shell("mkdir lib && cc -shared -fPIC engine.c -o libengine.so && "
                          "cc -shared -fPIC engine.c -Wl,-soname,libother.so -o lib/libother.so"),
                0);
    write_file("bare.ini", "[rule]\nadapter = adapter.c\nlibs = libengine.so\n");
    write_file("search.ini", "[rule]\nadapter = adapter.c\nlibs = -L lib -lother\n");
    assert_exit(replay_corridor("bare.ini", "20 right\n"), 0);
    assert_exit(replay_corridor("search.ini", "20 right\n"), 0);
}

Test(languages, an_exception_from_the_standard_library_names_its_type) {
    write_file("engine.cpp",
               "#include <vector>\n"
               "std::vector<int> columns(25);\n"
               "int move_body(int x, int d) { return x + d + columns.at(x + d); }\n" CORRIDOR_ADAPTER);
    const command_result result = replay_corridor("engine.cpp", "20 right\n");
    assert_exit(result, 1);
    cr_assert_str_eq(require_string(require_finding(result, "crash"), "signature"),
                     "uncaught-std-out-of-range");
}

Test(languages, a_static_constructor_may_initialize_the_descriptor) {
    write_file("engine.cpp",
               "#include \"clipcheck.h\"\n#include <string>\n"
               "static int x, y;\n"
               "static const std::string buttons = std::string(\"left\") + \" right some-long-name\";\n"
               "static cc_mover create_mover() {\n"
               "    cc_mover mover{};\n"
               "    mover.buttons = buttons.c_str();\n"
               "    mover.contract.levels.glyphs = \".W\";\n"
               "    mover.load = [](const cc_level *level) -> const char * {\n"
               "        x = level->start_x - 4, y = level->start_y - 8;\n"
               "        return nullptr;\n"
               "    };\n"
               "    mover.step = [](cc_u32 held) { x += held == 2 && x < 25; };\n"
               "    mover.observe = [](cc_body *body) { body->x = x, body->y = y, body->w = body->h = 8; };\n"
               "    return mover;\n"
               "}\n"
               "const cc_mover clipcheck_mover = create_mover();\n");
    const command_result result = replay_corridor("engine.cpp", "20 right\n");
    assert_exit(result, 1);
    cr_assert_eq(require_int(require_finding(result, "in-wall"), "frames"), 9);
    assert_exit(run_shell("clipcheck fuzz engine.cpp --runs 300 --jobs 1"), 1);
}
