// The exact search's use of --memory.
#include "tests/support/corridor.h"

// Every step rewrites a buffer of `buffer_bytes` with the body's position, so each state has that size.
static command_result explore_with_buffer(int buffer_bytes, const char *options) {
    write_file("rule.c",
               g_strdup_printf("#include <string.h>\n" CLAMP_MOVE "unsigned char frame_buffer[%d];\n"
                               "int move_body(int x, int direction) {\n"
                               "    memset(frame_buffer, x, sizeof frame_buffer);\n"
                               "    return clamp_move(x, direction);\n"
                               "}\n" CORRIDOR_ADAPTER,
                               buffer_bytes));
    write_file("corridor.map", CORRIDOR_MAP);
    return run_shell("clipcheck explore rule.c corridor.map --exhaustive %s", options);
}

// The state count: 17 positions, each entered from the left, from the right or by standing still, and the
// initial state.
constexpr int64_t CORRIDOR_STATES = 17 * 3 - 2 + 1;

Test(exact, large_states_may_use_all_of_the_memory) {
    const command_result result = explore_with_buffer(1 << 20, "--memory 32 --json");
    assert_exit(result, 0);
    cr_assert_eq(require_int(result.json, "states"), CORRIDOR_STATES);
}

Test(exact, a_state_may_exceed_4_mb) {
    const command_result result = explore_with_buffer(5 << 20, "--memory 200 --jobs 3 --runs 1000000 --json");
    assert_exit(result, 0);
    cr_assert_eq(require_int(result.json, "states"), CORRIDOR_STATES);
}

Test(exact, running_out_of_memory_names_the_size_of_a_state) {
    const command_result result = explore_with_buffer(1 << 20, "--memory 8");
    assert_exit(result, 3);
    assert_contains(result.out, "--memory ran out");
    assert_contains(result.out, "each state takes about 10");
}
