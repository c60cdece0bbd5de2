// Compares the rules `c64-slope` and `slope` with the recorded traces and figures of the original walker.
#include "tests/support/cli.h"

#include "sim/support/text.h"

#define HILLS "$SRC/corpus/slopes/hills.map $SRC/corpus/slopes/hills.joy"

Test(slope_walkers, c64_slope_gives_every_recorded_trace) {
    char **cases = cc_directory_list(CC_SOURCE_DIR "/corpus/slopes", ".joy");
    cr_assert_geq(g_strv_length(cases), 10);
    for (char **name = cases; *name; name++) {
        command_result result = run_shell(
            "c=$SRC/corpus/slopes/%s; clipcheck replay c64-slope $c.map $c.joy --trace | diff - $c.tsv",
            *name);
        assert_exit(result, 0);
    }
}

Test(slope_walkers, slope_gives_the_same_trace_on_hills) {
    command_result result = run_shell("set -o pipefail; clipcheck replay slope " HILLS
                                      " --trace | diff - $SRC/corpus/slopes/hills.tsv");
    assert_exit(result, 0);
}

Test(slope_walkers, no_cell_above_is_24_pixels_off_the_surface) {
    command_result result = run_shell("clipcheck replay c64-slope " HILLS " --break no-cell-above --json");
    assert_exit(result, 1);
    cr_assert_eq(require_int(require_finding(result, "off-surface"), "error_px"), 24);
}

Test(slope_walkers, snap_zero_ends_at_x_59) {
    command_result result = run_shell("clipcheck replay c64-slope " HILLS " --break snap-zero --json");
    assert_exit(result, 1);
    json_t *related = require_array(result.json, "related");
    json_t *last = json_array_get(related, json_array_size(related) - 1);
    cr_assert_eq(require_int(last, "frames"), 632);
    cr_assert_eq(require_int(last, "x"), 59);
    cr_assert_eq(require_int(last, "error_px"), 59 - 18);
    cr_assert_null(find_finding(result, "jitter"), "falling down a hill in steps is not jitter");
}

Test(slope_walkers, no_drop_offset_is_40_pixels_off_after_the_fall) {
    command_result result = run_shell("clipcheck replay c64-slope " HILLS " --break no-drop-offset --json");
    assert_exit(result, 1);
    cr_assert_eq(require_int(require_finding(result, "expectation"), "error_px"), 40);
}

Test(slope_walkers, may_start_on_a_walls_corner_under_a_slope) {
    write_file("corner.map", "start 6 32\n..\n..\n..\n./\n/W\n");
    write_file("wait.joy", "2 none x=6 y=32\n");
    assert_exit(run_shell("clipcheck replay slope corner.map wait.joy"), 0);
}
