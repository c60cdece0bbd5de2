// State outside a rule's globals and heap is either captured, or prevents the results `complete` and
// `proved`.
#include "tests/support/walker_rule.h"

#define CONSTRUCTOR "__attribute__((constructor)) static void initialize(void) "

// The body enters the wall once `*count`, the number of frames spent pushing against the wall, reaches 20.
#define PUSH_THROUGH WALK "*count = x == 70 && held == CC_RIGHT ? *count + 1 : 0; if (*count == 20) x = 72;"

static void assert_withheld(command_result result, const char *cause) {
    assert_exit(result, 3);
    cr_assert_not(require_bool(result.json, "exhaustive"));
    cr_assert_str_eq(require_string(json_array_get(require_array(result.json, "checks"), 0), "coverage"),
                     "sampled");
    assert_contains(result.out, cause);
}

static void assert_complete(command_result result) {
    assert_exit(result, 0);
    cr_assert(require_bool(result.json, "exhaustive"));
}

Test(hidden_state, anonymous_mappings_line_buffers_and_custom_sections_are_captured) {
    static const char *const declarations[] = {
        "#include <sys/mman.h>\nint *count;" CONSTRUCTOR
        "{ count = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }",
        // An arena that is reserved, then committed, with a guard page
        "#include <sys/mman.h>\nint *count;" CONSTRUCTOR
        "{ char *arena = mmap(0, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);"
        "  mprotect(arena, 8192, PROT_READ | PROT_WRITE); mprotect(arena, 4096, PROT_NONE);"
        "  count = (int *)(arena + 4096); }",
        "#include <stdio.h>\nchar *count;" CONSTRUCTOR "{ size_t size = 0; FILE *file = fopen(\"go.joy\", "
        "\"r\"); getline(&count, &size, file); fclose(file);"
        "  *count = count[3] != 'r'; }",
        "__attribute__((section(\".iwram\"))) char pushes[3] = {1}; char *count = &pushes[2];",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(declarations); i++) {
        write_rule(declarations[i], PUSH_THROUGH, "");
        assert_replayable(explore_rule("--exhaustive --first --jobs 1"), "in-wall", 77, nullptr);
        write_rule(declarations[i], WALK "*count = held == CC_UP;", "");
        const command_result result = explore_rule("--exhaustive --jobs 2");
        assert_complete(result);
        cr_assert_eq(require_int(result.json, "states"), 61 * 2);
    }
}

Test(hidden_state, a_step_that_uses_an_unknown_import_or_instruction_is_named) {
    static const struct {
        const char *declarations, *statement, *cause;
    } cases[] = {
        {"#include <stdlib.h>", "if (x == 70 && !arc4random()) x = 0;", "calls arc4random"},
        {"#include <sys/random.h>", "long r = 1; if (x == 70) getrandom(&r, 8, 0); if (!r) x = 0;",
         "calls getrandom"},
        {"#include <stdlib.h>\nint (*volatile draw)(void) = rand;", "if (x == 70 && draw() == 7) x = 0;",
         "calls rand"},
        {"#include <stdio.h>", "if (x == 70 && fopen(\"absent\", \"r\")) x = 0;", "calls fopen on absent"},
        {"#include <errno.h>", "errno = x == 70 ? errno + 1 : 0;", "calls __errno_location"},
        {"extern char **environ;", "if (!environ) x = 0;", "uses environ"},
        {"#include <fenv.h>", "if (x == 70) fesetround(FE_TONEAREST);", "calls fesetround"},
#ifdef __x86_64__
        {"", "if (!__builtin_ia32_rdtsc()) x = 0;", "the instruction 'rdtsc' in step"},
        {"", "long r = 39; __asm__ volatile(\"syscall\" : \"+a\"(r) : : \"rcx\", \"r11\");",
         "the instruction 'syscall'"},
#endif
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_rule(cases[i].declarations, g_strconcat(WALK, cases[i].statement, nullptr), "");
        assert_withheld(explore_rule("--exhaustive --jobs 2"), cases[i].cause);
    }
}

Test(hidden_state, a_load_that_starts_a_thread_or_reads_entropy_is_named) {
    static const char *const cases[][2] = {
        {"#include <pthread.h>\nstatic void *run(void *p) { return p; }" CONSTRUCTOR
         "{ pthread_t thread; pthread_create(&thread, 0, run, 0); pthread_join(thread, 0); }",
         "calls pthread_create"},
        {"#include <stdio.h>\n" CONSTRUCTOR "{ fclose(fopen(\"/dev/urandom\", \"r\")); }",
         "calls fopen on /dev/urandom"},
        {"#include <time.h>\n" CONSTRUCTOR "{ time(0); }", "calls time"},
        {"#include <sys/mman.h>\n" CONSTRUCTOR
         "{ mmap(0, 1 << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }",
         "raise 'heap'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_rule(cases[i][0], WALK, "");
        assert_withheld(explore_rule("--exhaustive --jobs 1"), cases[i][1]);
    }
}

Test(hidden_state, data_files_printing_mathematics_and_uncalled_imports_do_not_weaken_a_result) {
    write_file("speed.txt", "1\n");
    write_rule(
        "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint "
        "speed;" CONSTRUCTOR
        "{ FILE *file = fopen(\"speed.txt\", \"r\"); fscanf(file, \"%d\", &speed); fclose(file); rand(); }",
        WALK "char text[20]; snprintf(text, sizeof text, \"%.1Lf\", (long double)sinf(x) * speed);"
             "if (atof(text) > 2) x = time(0);",
        "");
    assert_complete(explore_rule("--exhaustive"));
}

static void write_library_rule(const char *library) {
    write_file("engine.c", "static int pushes; int *get_count(void) { return &pushes; }\n");
    assert_exit(
        run_shell("cc -fPIC -c engine.c && cc -shared -o libengine.so engine.o && ar r libengine.a engine.o"),
        0);
    write_rule("int *get_count(void), *count;" CONSTRUCTOR "{ count = get_count(); *count = 0; }",
               PUSH_THROUGH, "");
    write_file("rule.ini", g_strdup_printf("[rule]\nadapter = rule.c\nlibs = %s\n", library));
}

Test(hidden_state, a_shared_library_is_named_and_its_archive_is_captured) {
    const char *command = "clipcheck explore rule.ini corridor.map --exhaustive --first --jobs 1 --json";
    write_library_rule("libengine.so");
    assert_withheld(run_shell("%s", command), "calls get_count in libengine.so");
    write_library_rule("libengine.a");
    assert_replayable(run_shell("%s", command), "in-wall", 77, nullptr);
}

Test(hidden_state, a_sampled_search_passes_with_a_note) {
    write_rule("#include <stdlib.h>", WALK "if (x == 70 && !arc4random()) x = 0;", "");
    const command_result result = explore_rule("--runs 2000 --jobs 1");
    assert_exit(result, 0);
    cr_assert_not(require_bool(result.json, "exhaustive"));
    assert_contains(result.out, "calls arc4random");
}

Test(hidden_state, a_proof_is_withheld) {
    const command_result result =
        run_shell("clipcheck init . && sed -i '1i #include <stdlib.h>' adapter.c && "
                  "sed -i 's/update_player(\\(.*\\));/& arc4random();/' adapter.c && clipcheck prove "
                  "adapter.c --size 4x4 --jobs 1");
    assert_exit(result, 3);
    assert_contains(result.out, "calls arc4random");
}

static command_result explore_cxx_rule(void) {
    return run_shell(
        "mv rule.c rule.cpp && clipcheck explore rule.cpp corridor.map --exhaustive --jobs 1 --json");
}

Test(hidden_state, cxx_streams_are_safe_and_clocks_are_not) {
    write_rule(
        "#include <fstream>\n#include <iostream>\n#include <sstream>\n#include <stdexcept>\n"
        "static std::string first_line = [] { std::string line; std::ifstream file(\"go.joy\"); "
        "std::getline(file, line); return line; }();",
        WALK
        "if (x == 70) try { std::ostringstream text; text << x * 0.5; throw std::runtime_error(text.str()); }"
        "catch (const std::exception &) { std::cerr << \"\" << std::flush; }",
        "");
    assert_complete(explore_cxx_rule());
    write_rule("#include <chrono>", WALK "if (x == 70) std::chrono::steady_clock::now();", "");
    assert_withheld(explore_cxx_rule(), "calls clock_gettime");
}
