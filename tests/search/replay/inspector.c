// The inspector, through `replay --inspect`.
#include "tests/support/cli.h"

#define INSPECT "clipcheck replay c64-slope hill.map hill.joy --inspect "

static void write_hill(void) {
    write_file("hill.map", "........\n"
                           "........\n"
                           "........\n"
                           "..=...W.\n"
                           "...@/aW.\n"
                           "########\n");
    write_file("hill.joy", "3 right\n");
}

static void assert_tile(command_result result, int32_t col, int32_t row, const char *border,
                        const char *text) {
    size_t i = 0;
    json_t *tile = nullptr;
    json_array_foreach (require_array(result.json, "tiles"), i, tile) {
        if (require_int(tile, "col") == col && require_int(tile, "row") == row) {
            cr_assert_str_eq(require_string(tile, "border"), border);
            cr_assert_str_eq(require_string(tile, "text"), text);
            return;
        }
    }
    cr_assert_fail("no tile at (%d, %d) in %s", col, row, result.out);
}

Test(inspector, shows_stored_bytes_and_the_middle_heights_of_slopes) {
    write_hill();
    command_result result = run_shell(INSPECT "3 --json");
    assert_exit(result, 0);
    cr_assert_eq(require_int(result.json, "x"), 31);
    assert_tile(result, 3, 4, "none", "00");
    assert_tile(result, 4, 4, "slope", "3456");
    assert_tile(result, 5, 4, "slope", "2233");
    assert_tile(result, 6, 4, "solid", "03");
    assert_tile(result, 2, 3, "special", "05");
}

Test(inspector, draws_borders_and_marks_the_body) {
    write_hill();
    command_result result = run_shell(INSPECT "0");
    assert_exit(result, 0);
    assert_contains(result.out, "Frame 0: the foot is at (28, 40), stand");
    assert_contains(result.out, "    4   00       00      [00  ]  / 3456 / / 2233 /\n");
    assert_contains(result.out, "    5 # 01   # # 01   #");
}

Test(inspector, refuses_a_frame_that_the_run_does_not_have) {
    write_hill();
    command_result result = run_shell(INSPECT "4");
    assert_exit(result, 2);
    assert_contains(result.err, "from 0, the start, to 3");
    result = run_shell(INSPECT "2 --start 52,40");
    assert_exit(result, 2);
    assert_contains(result.err, "the run ends on frame 0");
}
