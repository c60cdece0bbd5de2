// Depths and distances of bodies at fractional positions. Cells are 8 by 8 pixels.
#include "oracles/error_distance.h"

#include "sim/level/text_map.h"

#include <criterion/criterion.h>

#define CORRIDOR                                                                                             \
    "WWWWWWW\n"                                                                                              \
    "W..@..W\n"                                                                                              \
    "WWWWWWW\n"
#define POCKET                                                                                               \
    "WWW\n"                                                                                                  \
    "W@W\n"                                                                                                  \
    "WWW\n"
#define ROOM                                                                                                 \
    "........\n"                                                                                             \
    "...@....\n"                                                                                             \
    "..==....\n"                                                                                             \
    "........\n"                                                                                             \
    "########\n"

static cc_contract contract;

static cc_alarm measure_error(const char *map, cc_property property, double x, double y, double w, double h) {
    g_autoptr(cc_level) level = cc_text_map_parse(map, "map", 1, nullptr, nullptr);
    cr_assert_not_null(level);
    cc_terrain terrain = {.contract = &contract};
    cc_pixels_init(&terrain.pixels, level, contract.edges);
    const cc_body body = {.x = x, .y = y, .w = w, .h = h};
    cc_pose pose;
    cc_pose_from_body(&body, &pose);
    cc_alarm alarm = cc_alarm_make(property, 1);
    cc_alarm_measure_error(&alarm, &terrain, &body, &pose);
    return alarm;
}

static void assert_error(cc_alarm alarm, const char *expected_text, int32_t expected_px) {
    const cc_px_text actual = cc_alarm_format_error_px(&alarm);
    cr_assert_str_eq(actual.text, expected_text);
    cr_assert_eq(alarm.error_px, expected_px, "error_px is %d for %s px", alarm.error_px, actual.text);
}

Test(error_distance, a_body_that_exactly_fits_a_corridor_has_its_fractional_depth) {
    assert_error(measure_error(CORRIDOR, CC_IN_WALL, 24, 8 + 1.0 / 32, 8, 8), "0.03125", 1);
    assert_error(measure_error(CORRIDOR, CC_IN_WALL, 24, 5.5, 8, 8), "2.5", 3);
    assert_error(measure_error(CORRIDOR, CC_IN_WALL, 24, 11, 8, 8), "3", 3);
}

Test(error_distance, a_corner_overlap_may_have_a_different_depth_on_each_axis) {
    assert_error(measure_error(POCKET, CC_IN_WALL, 8.25, 7.5, 8, 8), "0.5", 1);
}

Test(error_distance, a_body_larger_than_its_corridor_has_the_depth_of_the_intrusion) {
    assert_error(measure_error(CORRIDOR, CC_IN_WALL, 24, 7.75, 8, 8.25), "0.25", 1);
    assert_error(measure_error(CORRIDOR, CC_IN_WALL, 24, 6, 8, 10), "2", 2);
}

Test(error_distance, a_depth_beyond_the_limit_is_a_lower_bound) {
    assert_error(measure_error(CORRIDOR, CC_IN_WALL, 24, 1000, 8, 8), "at least 256", CC_MAX_DEPTH_PX);
}

Test(error_distance, ground_depth_is_measured_at_the_foot) {
    contract.footing = CC_FOOTING_POINT;
    assert_error(measure_error(ROOM, CC_IN_GROUND, 40, 25.25, 5, 8), "1.25", 2);
    assert_error(measure_error("..#\n"
                               ".@#\n"
                               "..#\n",
                               CC_IN_GROUND, 14.25, 8, 4, 8),
                 "0.25", 1);
}

Test(error_distance, other_distances_keep_their_fractions) {
    assert_error(measure_error(ROOM, CC_OFF_SURFACE, 40, 22.5, 8, 8), "1.5", 1);
    assert_error(measure_error(ROOM, CC_FELL_THROUGH, 20, 10.25, 8, 8), "2.25", 3);
    assert_error(measure_error(ROOM, CC_OUT_OF_BOUNDS, -0.75, 8, 8, 8), "0.75", 1);
}

Test(error_distance, an_integer_body_of_odd_width_has_an_integer_foot) {
    cr_assert_eq(cc_body_get_exact_foot(&(cc_body){.x = 2, .w = 5, .h = 8}).x, 4);
    cr_assert_eq(cc_body_get_exact_foot(&(cc_body){.x = 2.25, .w = 5, .h = 8}).x, 4.75);
}
