// Each property of a mover, with steps that violate it and similar steps that do not. The body is 5 by 13
// pixels, on cells of 8.
#include "oracles/error_distance.h"
#include "oracles/jitter_oracle.h"
#include "oracles/signature.h"
#include "sim/level/text_map.h"
#include "sim/support/random.h"

#include <criterion/criterion.h>
#include <math.h>

static cc_contract contract;
static cc_step_oracle oracle;
static cc_oracle_state state;
static cc_pose before, pose;
static cc_body body_template; // supplies the members of the next pose other than its box

#define BIT(name) CC_BIT(CC_##name)
#define assert_violations(violated, expected) cr_assert_eq(violated, expected)

static void set_pose(double x, double y, uint32_t flags) {
    cc_body body = body_template;
    body.w = 5;
    body.h = body_template.h ? body_template.h : 13;
    body.x = x - 2;
    body.y = y - body.h;
    body.flags = flags;
    before = pose;
    cc_pose_from_body(&body, &pose);
}

static const char *check_spawn_position(const char *map, double x, double y, uint32_t flags) {
    cc_level *level = cc_text_map_parse(map, "map", 1, nullptr, nullptr);
    cr_assert_not_null(level);
    cc_step_oracle_init(&oracle, level, &contract, 0, nullptr);
    set_pose(x, y, flags);
    return cc_step_oracle_check_spawn(&oracle, &pose, &state);
}

static cc_properties step_to(double x, double y, uint32_t flags) {
    set_pose(x, y, flags);
    return cc_step_oracle_check_step(&oracle, &before, &pose, &state);
}

static cc_properties step_with_refusal(double x, double y, double dx, double dy) {
    body_template.refused_x = dx;
    body_template.refused_y = dy;
    return step_to(x, y, CC_GROUNDED);
}

static int32_t measure_error_px(cc_property property) {
    const cc_rect box = pose.rect.box;
    const cc_body body = {.x = box.left, .y = box.top, .w = box.right - box.left, .h = box.bottom - box.top};
    cc_alarm alarm = cc_alarm_make(property, 1);
    cc_alarm_measure_error(&alarm, &oracle.terrain, &body, &pose);
    return alarm.error_px;
}

#define ROOM                                                                                                 \
    "........\n"                                                                                             \
    "........\n"                                                                                             \
    "....W...\n"                                                                                             \
    "....W...\n"                                                                                             \
    "########\n"

#define HILL                                                                                                 \
    "......\n"                                                                                               \
    "......\n"                                                                                               \
    "......\n"                                                                                               \
    "../#\\.\n"                                                                                              \
    "######\n"

#define PLATFORM                                                                                             \
    "......\n"                                                                                               \
    "......\n"                                                                                               \
    "..==..\n"                                                                                               \
    "......\n"                                                                                               \
    "......\n"                                                                                               \
    "######\n"

Test(step_oracle, bad_spawn) {
    cr_assert_null(check_spawn_position(ROOM, 12, 32, CC_GROUNDED));
    cr_assert_null(check_spawn_position(ROOM, 12, 20, 0));
    cr_assert_str_eq(check_spawn_position(ROOM, 12, 20, CC_GROUNDED),
                     "the body starts grounded with nothing under it");
    cr_assert_str_eq(check_spawn_position(ROOM, 30, 32, 0), "the body starts inside a wall");
    cr_assert_str_eq(check_spawn_position(ROOM, 64, 32, 0), "the start is outside the level");
}

Test(step_oracle, in_wall_is_overlap_and_not_touch) {
    check_spawn_position(ROOM, 28, 32, CC_GROUNDED);
    assert_violations(step_to(29, 32, CC_GROUNDED), 0);
    assert_violations(step_to(29.001, 32, CC_GROUNDED), 0);
    assert_violations(step_to(29.25, 32, CC_GROUNDED), BIT(IN_WALL));
    assert_violations(step_to(32, 32, CC_GROUNDED), BIT(IN_WALL));
    cr_assert_eq(measure_error_px(CC_IN_WALL), 3);
}

Test(step_oracle, ground_stops_a_box_but_only_the_foot_of_a_point) {
    check_spawn_position(HILL, 19, 28, 0);
    assert_violations(step_to(19, 28, CC_GROUNDED), BIT(IN_WALL));
    contract.footing = CC_FOOTING_POINT;
    check_spawn_position(HILL, 18, 29, CC_GROUNDED);
    assert_violations(step_to(19, 28, CC_GROUNDED), 0);
    assert_violations(step_to(20, 28, 0), BIT(IN_GROUND));
    cr_assert_eq(measure_error_px(CC_IN_GROUND), 1);
}

Test(step_oracle, through_wall_in_one_move) {
    check_spawn_position(ROOM, 28, 32, CC_GROUNDED);
    assert_violations(step_to(44, 32, CC_GROUNDED), BIT(THROUGH_WALL));
    assert_violations(step_to(28, 15, 0), 0); // up, then over the top
    assert_violations(step_to(44, 32, CC_GROUNDED), 0);
    assert_violations(step_to(28, 32, CC_GROUNDED | CC_TELEPORTED), 0);
}

Test(step_oracle, through_wall_by_the_far_side_and_not_the_near) {
    check_spawn_position(ROOM, 29, 32, CC_GROUNDED);
    assert_violations(step_to(33, 32, CC_GROUNDED), BIT(IN_WALL));
    assert_violations(step_to(29, 32, CC_GROUNDED), 0);
    step_to(33, 32, CC_GROUNDED);
    step_to(39, 32, CC_GROUNDED);
    assert_violations(step_to(42, 32, CC_GROUNDED), BIT(THROUGH_WALL));
}

Test(step_oracle, a_running_landing_that_sinks_and_recovers_crosses_nothing) {
    check_spawn_position(ROOM, 8, 30, 0);
    assert_violations(step_to(10, 35, 0), BIT(IN_WALL));
    assert_violations(step_to(12, 32, CC_GROUNDED), 0);
}

Test(step_oracle, a_fast_walker_may_cross_a_crest_within_its_step_up) {
    const char *crest = "....\n....\n./\\.\n####\n";
    contract.footing = CC_FOOTING_POINT;
    check_spawn_position(crest, 13, 18, CC_GROUNDED);
    assert_violations(step_to(18, 18, CC_GROUNDED), BIT(THROUGH_WALL));
    contract.step_up_px = 2;
    assert_violations(step_to(13, 18, CC_GROUNDED), 0);
}

Test(step_oracle, out_of_bounds_at_a_closed_edge_only) {
    check_spawn_position(ROOM, 2, 32, CC_GROUNDED);
    assert_violations(step_to(1, 32, CC_GROUNDED), BIT(OUT_OF_BOUNDS) | BIT(IN_WALL));
    cr_assert_eq(measure_error_px(CC_OUT_OF_BOUNDS), 1);
    check_spawn_position("edge left open\n" ROOM, 2, 32, CC_GROUNDED);
    assert_violations(step_to(1, 32, CC_GROUNDED), 0);
    cr_assert_not(cc_step_oracle_is_terminal(&oracle, &pose));
    assert_violations(step_to(-1, 32, CC_GROUNDED), 0);
    cr_assert(cc_step_oracle_is_terminal(&oracle, &pose));
    assert_violations(step_to(NAN, 32, 0), BIT(OUT_OF_BOUNDS));
}

Test(step_oracle, a_wrapping_edge_leads_to_the_other_side) {
    check_spawn_position("edge left wrap\n" ROOM, 1, 32, CC_GROUNDED);
    assert_violations(step_to(62, 32, CC_GROUNDED), 0);
    check_spawn_position("edge left wrap\n...W\n...W\n####\n", 2, 16, CC_GROUNDED);
    assert_violations(step_to(1, 16, CC_GROUNDED), BIT(IN_WALL));
}

Test(step_oracle, out_of_bounds_in_sealed_air) {
    check_spawn_position("..W..\n..W..\n#####\n", 12, 16, CC_GROUNDED);
    assert_violations(step_to(28, 16, CC_GROUNDED), BIT(THROUGH_WALL) | BIT(OUT_OF_BOUNDS));
    check_spawn_position("../..\n..W..\n#####\n", 12, 16,
                         CC_GROUNDED); // the slope's peak touches the top edge
    assert_violations(step_to(28, 16, CC_GROUNDED), BIT(THROUGH_WALL) | BIT(OUT_OF_BOUNDS));
    check_spawn_position("..a..\n..W..\n#####\n", 12, 16, CC_GROUNDED);
    assert_violations(step_to(28, 16, CC_GROUNDED), BIT(THROUGH_WALL));
}

Test(step_oracle, off_surface) {
    contract.footing = CC_FOOTING_POINT;
    check_spawn_position(ROOM, 30, 16, CC_GROUNDED);
    assert_violations(step_to(30, 16, CC_GROUNDED), 0); // the wall's top is under the box's last column
    assert_violations(step_to(29, 16, CC_GROUNDED), BIT(OFF_SURFACE));
    cr_assert_eq(measure_error_px(CC_OFF_SURFACE), 16);
    assert_violations(step_to(29, 16, CC_GROUNDED | CC_CLIMBING), 0);
    check_spawn_position("...\n...\n.H.\n.H.\n", 12, 16, 0);
    assert_violations(step_to(12, 16, CC_GROUNDED), 0);
    assert_violations(step_to(12, 24, CC_GROUNDED), BIT(OFF_SURFACE));
}

Test(step_oracle, the_rounding_margin_applies_to_support_and_blocking) {
    check_spawn_position(ROOM, 41, 16, CC_GROUNDED);
    assert_violations(step_to(41.995, 16, CC_GROUNDED), 0);
    assert_violations(step_to(42, 16, CC_GROUNDED), BIT(OFF_SURFACE));
    body_template.refused_x = -1;
    assert_violations(step_to(42, 16.005, 0), 0);
    step_to(42, 16, 0);
    assert_violations(step_to(42, 16, 0), BIT(PHANTOM_BLOCK));
}

Test(step_oracle, the_grounded_flag_may_be_late_by_the_contract) {
    contract.tolerance.grounded_frames = 1;
    check_spawn_position(PLATFORM, 17, 16, CC_GROUNDED);
    assert_violations(step_to(13, 16, CC_GROUNDED), 0);
    assert_violations(step_to(12, 16, CC_GROUNDED), BIT(OFF_SURFACE));
}

Test(step_oracle, fell_through_unless_dropping) {
    check_spawn_position(PLATFORM, 24, 14, 0);
    assert_violations(step_to(24, 19, 0), BIT(FELL_THROUGH));
    cr_assert_eq(measure_error_px(CC_FELL_THROUGH), 3);
    assert_violations(step_to(24, 16, CC_GROUNDED), 0); // upward through the platform
    assert_violations(step_to(24, 17, CC_DROPPING), 0);
    assert_violations(step_to(24, 22, 0), 0);
    step_to(14, 16, 0);
    assert_violations(step_to(12, 18, 0), 0); // off the platform's end
}

Test(step_oracle, airborne_feet_within_the_rounding_margin_below_a_platform_do_not_fall_through) {
    check_spawn_position(PLATFORM, 24, 16.005, 0);
    assert_violations(step_to(24, 17, 0), 0);
    step_to(24, 16.005, CC_GROUNDED); // the engine reports the same position as grounded
    assert_violations(step_to(24, 17, 0), BIT(FELL_THROUGH));
}

Test(step_oracle, phantom_block_sideways) {
    check_spawn_position(ROOM, 28, 32, CC_GROUNDED);
    assert_violations(step_with_refusal(28, 32, 1, 0), BIT(PHANTOM_BLOCK));
    assert_violations(step_with_refusal(28, 32, 1.5, 0), 0);
    assert_violations(step_with_refusal(29, 32, 0.01, 0), 0);
    assert_violations(step_with_refusal(29, 32, 16, 0), 0); // the target is free, but behind the wall
}

Test(step_oracle, phantom_block_at_a_step) {
    contract.footing = CC_FOOTING_POINT;
    check_spawn_position(HILL, 18, 29, CC_GROUNDED);
    assert_violations(step_with_refusal(18, 29, 1, 0), 0);
    contract.step_up_px = 1;
    assert_violations(step_with_refusal(18, 29, 1, 0), BIT(PHANTOM_BLOCK));
}

Test(step_oracle, phantom_block_vertically) {
    check_spawn_position(PLATFORM, 24, 16, CC_GROUNDED);
    assert_violations(step_with_refusal(24, 16, 0, 1), 0);
    assert_violations(step_with_refusal(24, 16, 0, -2), BIT(PHANTOM_BLOCK));
    assert_violations(step_with_refusal(24, 16, 0, -4), 0);
}

Test(step_oracle, a_move_refused_before_the_body_rose_past_the_corner_was_not_open) {
    check_spawn_position(ROOM, 29, 18, 0);
    body_template.refused_x = 1;
    assert_violations(step_to(29, 15, 0), 0);
    assert_violations(step_to(29, 14, 0), BIT(PHANTOM_BLOCK));
}

Test(step_oracle, a_tolerance_needs_both_depth_and_duration) {
    contract.tolerance = (cc_tolerance){.bottom_px = 4, .frames = 1};
    check_spawn_position(ROOM, 12, 30, 0);
    assert_violations(step_to(12, 36, CC_GROUNDED), 0);
    assert_violations(step_to(12, 32, CC_GROUNDED), 0);
    assert_violations(step_to(12, 37, 0), BIT(IN_WALL));
    step_to(12, 32, CC_GROUNDED);
    assert_violations(step_to(12, 34, CC_GROUNDED), 0);
    assert_violations(step_to(12, 34, CC_GROUNDED), BIT(IN_WALL));
}

Test(step_oracle, a_tolerance_hides_no_crossing) {
    contract.tolerance = (cc_tolerance){.bottom_px = 4, .left_px = 2, .right_px = 2, .frames = 8};
    check_spawn_position(ROOM, 30, 32, CC_GROUNDED);
    assert_violations(step_to(41, 32, CC_GROUNDED), BIT(THROUGH_WALL));
    check_spawn_position(PLATFORM, 24, 15, 0);
    assert_violations(step_to(24, 19, 0), 0);
    assert_violations(step_to(24, 22, 0), BIT(FELL_THROUGH));
    assert_violations(step_to(24, 18, 0), 0); // a jump from below that falls short
    assert_violations(step_to(24, 23, 0), 0);
}

Test(step_oracle, a_hitbox_may_change) {
    body_template.h = 6;
    check_spawn_position("WWW.\n....\n####\n", 12, 16, CC_GROUNDED);
    assert_violations(step_to(27, 16, CC_GROUNDED), 0);
    body_template.h = 13;
    assert_violations(step_to(28, 16, CC_GROUNDED), 0);
    assert_violations(step_to(24, 16, CC_GROUNDED), BIT(IN_WALL));
}

Test(step_oracle, a_body_that_stood_up_in_the_air_may_have_been_stopped_before_it_fell) {
    body_template.h = 6;
    check_spawn_position("..W\n...\n...\n", 13, 19, 0);
    body_template = (cc_body){.h = 13, .refused_x = 1};
    assert_violations(step_to(13, 22, 0), 0);
    assert_violations(step_to(13, 23, 0), BIT(PHANTOM_BLOCK));
}

Test(step_oracle, moving_solids_carry_block_and_crush) {
    body_template = (cc_body){.solid_count = 1, .solids = {{4, 24, 16, 4, CC_WALL}}};
    check_spawn_position(ROOM, 12, 24, CC_GROUNDED);
    body_template.solids[0].y = 21;
    assert_violations(step_to(12, 21, CC_GROUNDED), 0);
    body_template.solids[0].y = 18;
    assert_violations(step_to(12, 21, 0), BIT(IN_WALL));
    assert_violations(step_to(12, 21, CC_DEAD) & BIT(IN_WALL), 0);
    body_template.solids[0] = (cc_solid){4, 24, 16, 4, CC_ONE_WAY};
    check_spawn_position(ROOM, 12, 23, 0);
    body_template.solids[0].y = 22;
    assert_violations(step_to(12, 23, 0), BIT(FELL_THROUGH));
}

Test(step_oracle, a_solid_may_move_away_after_the_body_has_touched_it) {
    body_template = (cc_body){.solid_count = 1, .solids = {{15, 16, 8, 16, CC_WALL}}};
    check_spawn_position(ROOM, 12, 32, CC_GROUNDED);
    body_template.solids[0].x = 16;
    assert_violations(step_with_refusal(12, 32, 1, 0), 0);
    assert_violations(step_with_refusal(12, 32, 1, 0), BIT(PHANTOM_BLOCK));
    body_template = (cc_body){.solid_count = 1, .solids = {{4, 20, 16, 4, CC_WALL}}};
    check_spawn_position(ROOM, 12, 20, CC_GROUNDED);
    body_template.solids[0].y = 21;
    assert_violations(step_to(12, 20, CC_GROUNDED), 0);
    body_template.solids[0].y = 22;
    assert_violations(step_to(12, 21, CC_GROUNDED), BIT(OFF_SURFACE)); // the solid does not carry its rider
}

// Repeats `cycle`, `length` entries of {x, y, flags}, for 64 frames, adding `drift` to x every 8 frames.
// Returns whether jitter is detected.
static bool detects_jitter(const int32_t (*cycle)[3], int32_t length, int32_t drift) {
    cc_jitter jitter;
    cc_jitter_restart(&jitter);
    bool violated = false;
    bool may_start = false;
    for (int32_t frame = 0; frame < 64; frame++) {
        const int32_t *next = cycle[frame % length];
        const int32_t drifted = drift * (frame / 8);
        set_pose(next[0] + drifted, next[1], next[2]);
        violated |= cc_jitter_check_step(&jitter, &oracle.terrain, &before, &pose);
        may_start |= frame && cc_jitter_may_start(&oracle.terrain, &before, &pose);
    }
    cr_assert(may_start || !violated);
    return violated;
}

Test(step_oracle, jitter) {
    check_spawn_position(ROOM, 29, 32, CC_GROUNDED);
    cr_assert(detects_jitter((const int32_t[][3]){{29, 32, 1}, {27, 32, 1}, {28, 32, 1}}, 3, 0));
    cr_assert(detects_jitter((const int32_t[][3]){{12, 32, 1}, {12, 32, 0}}, 2, 0));
    cr_assert_not(detects_jitter((const int32_t[][3]){{29, 32, 1}}, 1, 0));
    cr_assert_not(detects_jitter((const int32_t[][3]){{4, 32, 1}, {4, 32, 0}}, 2, 1),
                  "the body makes progress");
    cr_assert_not(detects_jitter((const int32_t[][3]){{15, 14, 0}, {16, 14, 0}}, 2, 0),
                  "there is no obstacle");
}

Test(step_oracle, a_body_that_a_moving_solid_carries_off_a_wall_does_not_jitter) {
    check_spawn_position(ROOM, 29, 24, CC_GROUNDED);
    cc_jitter jitter;
    cc_jitter_restart(&jitter);
    for (int32_t frame = 0; frame < 64; frame++) {
        body_template = (cc_body){.solid_count = 1, .solids = {{-frame, 24, 100, 1, CC_ONE_WAY}}};
        set_pose(29 - frame % 2, 24, CC_GROUNDED);
        cr_assert_not(cc_jitter_check_step(&jitter, &oracle.terrain, &before, &pose));
    }
}

Test(step_oracle, pixel_queries_agree_with_a_scan_of_every_pixel) {
    cc_random random = {7};
    for (int32_t round = 0; round < 200; round++) {
        const int32_t tile_w = cc_random_draw_between(&random, 1, 20);
        const int32_t tile_h = cc_random_draw_between(&random, 1, 20);
        cc_level *level = cc_level_new("", 5, 4, tile_w, tile_h);
        uint16_t *cells = cc_level_add_layer(level, "", true);
        for (int32_t i = 0; i < 20; i++)
            cells[i] =
                cc_random_draw_below(&random, 2) ? cc_random_draw_below(&random, level->tile_count) : 0;
        cr_assert(cc_level_merge_layers(level, nullptr));
        const cc_edge edge = cc_random_draw_between(&random, CC_EDGE_CLOSED, CC_EDGE_WRAP);
        cc_pixels pixels;
        cc_pixels_init(&pixels, level, (cc_edge[]){edge, edge, edge, edge});
        for (int32_t query = 0; query < 50; query++) {
            cc_rect rect = {.left = cc_random_draw_between(&random, -9, pixels.width + 9)};
            rect.top = cc_random_draw_between(&random, -9, pixels.height + 9);
            rect.right = rect.left + cc_random_draw_between(&random, 1, 12);
            rect.bottom = rect.top + cc_random_draw_between(&random, 1, 12);
            uint32_t expected_kinds = 0;
            for (int32_t y = rect.top; y < rect.bottom; y++) {
                for (int32_t x = rect.left; x < rect.right; x++) {
                    const int32_t u = (x + 9 * pixels.width) % pixels.width;
                    const int32_t v = (y + 9 * pixels.height) % pixels.height;
                    if (edge == CC_EDGE_WRAP || (u == x && v == y))
                        expected_kinds |= cc_tile_at(level, u / level->tile_w, v / level->tile_h)
                                              ->pixels[v % level->tile_h * level->tile_w + u % level->tile_w];
                    else if (edge == CC_EDGE_CLOSED)
                        expected_kinds |= CC_WALL;
                }
            }
            const uint32_t kinds = cc_random_draw_below(&random, 64);
            cr_assert_eq(cc_pixels_has_kind(&pixels, rect, kinds), (expected_kinds & kinds) != 0);
            cr_assert_eq(cc_pixels_get_possible_kinds(&pixels, rect) & expected_kinds, expected_kinds);
        }
        cc_level_free(level);
    }
}
