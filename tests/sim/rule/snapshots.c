// A rule's state is saved and restored, wherever it is stored.
#include "tests/support/walker_rule.h"

Test(snapshots, function_statics_initialised_data_and_the_heap_are_state) {
    write_rule("#include <stdlib.h>\nint *boxes[] = {(int[]){0}}; struct node { struct node *next; } *list;",
               "static int speed = 1;"
               "if (held == CC_UP && !list) list = calloc(1, 5000);"
               "else if (held == CC_DOWN && list && !list->next) list->next = malloc(8);"
               "else if (held == CC_FIRE && list && list->next) { free(list->next); free(list); list = 0; "
               "*boxes[0] = 1; }"
               "else if (held == CC_LEFT && *boxes[0]) speed = 64;"
               "else if (held == CC_RIGHT && x == 12) x += speed;",
               "");
    assert_replayable(explore_rule("--off trapped"), "in-wall", 5, nullptr);
}

Test(snapshots, a_large_state_is_restored_wherever_it_is_written) {
    // Three flags at distant addresses must all be set. The last is in a heap block that a constructor
    // allocated.
    write_rule("#include <stdlib.h>\nchar large_array[90000], data[30000] = {1}, *far;"
               "__attribute__((constructor)) static void allocate_block(void) { far = malloc(50000); }",
               WALK
               "large_array[x * 1111] |= x == 14 && held == CC_UP; data[29999] |= x == 16 && held == CC_DOWN;"
               "far[49999] |= x == 18 && held == CC_FIRE;"
               "if (x == 10 && large_array[14 * 1111] && data[29999] && far[49999]) x = 9;",
               "");
    const command_result result = explore_rule("--off trapped --exhaustive");
    assert_replayable(result, "in-wall", 17, nullptr);
    cr_assert_eq(require_int(result.json, "states"), 61 * 8);
}

Test(snapshots, a_large_state_may_have_a_crash_handler_of_its_own) {
    write_rule(
        "#include <signal.h>\n#include <stdlib.h>\nchar large_array[90000]; static void on_signal(int n) { "
        "exit(n); }"
        "__attribute__((constructor)) static void install_handler(void) { signal(SIGSEGV, on_signal); }",
        WALK "large_array[50000] = x;", "");
    assert_exit(explore_rule("--exhaustive"), 0);
}

Test(snapshots, a_step_may_read_a_file_into_a_large_state) {
    write_rule(
        "#include <errno.h>\n#include <fcntl.h>\n#include <unistd.h>\nchar buffer[90000];",
        WALK "if (x == 30) { int f = open(\"buffer.bin\", O_RDONLY); read(f, buffer + 50000, 1); close(f); }"
             "errno = 0; if (buffer[50000]) x = 75;",
        "");
    write_file("buffer.bin", "W");
    assert_replayable(explore_rule("--off trapped"), "in-wall", 18, nullptr);
}

Test(snapshots, state_outside_the_snapshot_is_nondeterministic) {
    write_rule("int rand(void);", "x = 20 + rand() % 8;", "");
    assert_replayable(explore_rule(""), "nondeterministic", -1, "outside the snapshot");
}

Test(snapshots, a_search_that_calls_rand_is_complete_only_with_its_own_rand) {
    write_rule("int rand(void);", WALK "if (x == 70 && rand() == 7) x = 0;", "");
    command_result result = explore_rule("--exhaustive");
    assert_exit(result, 3);
    assert_contains(result.out, "calls rand");
    write_rule("int rand(void) { return 4; }", WALK "if (x == 70 && rand() == 7) x = 0;", "");
    assert_exit(explore_rule("--exhaustive"), 0);
}

Test(snapshots, thread_locals_aligned_memory_and_what_constructors_allocate_are_state) {
    write_rule(
        "#include <stdlib.h>\nstatic _Thread_local int near; static int *far;"
        "__attribute__((constructor)) static void allocate_block(void) { far = aligned_alloc(256, 256); }",
        "x += held == CC_RIGHT && x < 70; near |= x == 13 && held == CC_UP; *far |= x == 14 && held == CC_UP;"
        "cc_always((size_t)far % 256 == 0, \"aligned\"); if (x == 60 && !near && *far) x = 75;",
        "");
    command_result result = explore_rule("--off trapped");
    assert_replayable(result, "in-wall", 49, nullptr);
    cr_assert_null(find_finding(result, "assertion"));
}

Test(snapshots, writing_memory_declared_constant_is_an_error) {
    write_rule("static long long table[4];", "table[1] += held;", "");
    assert_exit(run_shell("sed -i 's/x = level->start_x;/& cc_constant(table, sizeof table);/' rule.c"), 0);
    command_result result = explore_rule("");
    assert_exit(result, 2);
    assert_contains(result.err, "state escapes the snapshot");
}

Test(snapshots, a_result_that_depends_on_a_key_reports_the_assumption) {
    write_rule("static unsigned clock; static cc_size key(cc_u8 *bytes) { *bytes = x; return 1; }",
               WALK "x += !++clock;", ".key = key");
    command_result result = explore_rule("--exhaustive");
    assert_exit(result, 0);
    cr_assert_eq(require_int(result.json, "states"), 61);
    assert_contains(result.out, "omitted by the adapter's key or cc_ignore");
}
