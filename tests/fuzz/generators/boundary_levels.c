// Fuzzing reaches the coordinates at which narrow numeric types overflow or lose precision, with any budget.
#include "tests/support/fuzzing.h"

static const json_t *get_largest_level(command_result result) {
    return require_object(json_array_get(require_array(result.json, "checks"), 0), "largest_level");
}

static void assert_fault_is_found(const char *flags, const char *options) {
    const command_result result = fuzz_walker(flags, options);
    assert_exit(result, 1);
    assert_replays(json_array_get(require_array(result.json, "findings"), 0));
}

Test(boundary_levels, a_correct_rule_passes_and_the_largest_level_is_stated) {
    const command_result result = fuzz_walker("", "--runs 100");
    assert_exit(result, 0);
    cr_assert_eq(require_int(get_largest_level(result), "cols"), 16384);
    cr_assert_eq(require_int(get_largest_level(result), "height_px"), 131072);
    assert_contains(result.out,
                    "levels had up to 16384 columns (131072 px) and up to 16384 rows (131072 px)");
}

Test(boundary_levels, an_8_bit_coordinate_is_found) {
    assert_fault_is_found("'-DX_TYPE=unsigned char'", "--runs 1");
}

Test(boundary_levels, a_16_bit_coordinate_is_found_on_either_axis) {
    assert_fault_is_found("'-DX_TYPE=unsigned short'", "--runs 1");
    assert_fault_is_found("'-DY_TYPE=unsigned short'", "--runs 1 --engine afl");
}

Test(boundary_levels, a_16_bit_cell_offset_is_found) {
    assert_fault_is_found("'-DOFFSET_TYPE=unsigned short'", "--runs 1");
}

Test(boundary_levels, a_float_that_loses_its_epsilon_is_found) {
    // From 32,768 px on, adding 0.001 does not change a float, so the right edge is tested 1 px short.
    assert_exit(fuzz_walker("-DX_TYPE=double -DEPSILON=0.001", "--runs 1"), 0);
    assert_fault_is_found("-DX_TYPE=float -DEPSILON=0.001", "--runs 1");
}

Test(boundary_levels, levels_that_load_rejects_do_not_make_the_run_inconclusive) {
    const command_result result = fuzz_walker("'-DX_TYPE=unsigned short' -DMAX_SIDE=100", "--runs 10");
    assert_exit(result, 0);
    cr_assert_gt(require_int(result.json, "declined"), require_int(result.json, "runs") / 2);
    cr_assert_gt(require_int(get_largest_level(result), "cols"), 64);
    cr_assert_leq(require_int(get_largest_level(result), "cols"), 100);
}
