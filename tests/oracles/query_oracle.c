// The signatures of `wrong-answer`. Known lists store them, so they must never change.
#include "oracles/query_oracle.h"
#include "sim/level/text_map.h"

#include <criterion/criterion.h>

static int result;         // return value of the queries below
static float lift_px;      // distance by which `settle` moves the box
static cc_bounds reported; // bounds that `query_box` reports, unless empty

static int stub_point_query(float, float) {
    return result;
}

static int stub_box_query(const cc_bounds *) {
    return result;
}

static void report_solid(const cc_bounds *, void (*on_solid)(const cc_bounds *)) {
    if (reported.right > reported.left)
        on_solid(&reported);
}

static int lift_box(cc_bounds *box) {
    box->top -= lift_px;
    box->bottom -= lift_px;
    return result;
}

// Queries the cell (col, row). Returns the alarm's signature, or "correct".
static const char *get_signature(cc_query_kind kind, float col, float row) {
    static cc_alarm alarm;
    const cc_level *level = cc_text_map_parse(".W\n.W\nWW\n", "map", 1, nullptr, nullptr);
    cc_pixels pixels;
    cc_pixels_init(&pixels, level, (cc_edge[CC_SIDES]){});
    const cc_mover mover = {.queries = {.solid_at = stub_point_query,
                                        .box_blocked = stub_box_query,
                                        .query_box = report_solid,
                                        .settle = lift_box,
                                        .settle_tiles = 2}};
    const cc_query query = {kind, {8 * col, 8 * row, 8 * col + 8, 8 * row + 8}};
    return cc_query_check_result(&mover, &pixels, &query, &alarm) ? "correct" : alarm.signature;
}

Test(query_oracle, boolean_queries) {
    cr_assert_str_eq(get_signature(CC_QUERY_SOLID_AT, 0, 0), "correct");
    cr_assert_str_eq(get_signature(CC_QUERY_SOLID_AT, 1, 0), "solid-at-misses-a-solid-pixel");
    result = true;
    cr_assert_str_eq(get_signature(CC_QUERY_BOX_BLOCKED, 0, 0), "box-blocked-takes-air-for-solid");
}

Test(query_oracle, reported_rectangles) {
    cr_assert_str_eq(get_signature(CC_QUERY_BOX, 1, 0), "query-box-misses-a-solid-pixel");
    reported = (cc_bounds){8, 0, 16, 8};
    cr_assert_str_eq(get_signature(CC_QUERY_BOX, 1, 0), "correct");
    cr_assert_str_eq(get_signature(CC_QUERY_BOX, 0, 0), "query-box-reports-what-it-does-not-overlap");
}

Test(query_oracle, settle) {
    cr_assert_str_eq(get_signature(CC_QUERY_SETTLE, 0, 2), "settle-gives-up-below-a-free-place");
    result = true;
    cr_assert_str_eq(get_signature(CC_QUERY_SETTLE, 1, 2), "settle-claims-a-free-place-that-is-not-there");
    cr_assert_str_eq(get_signature(CC_QUERY_SETTLE, 0, 2), "settle-stops-short-of-the-free-place");
    lift_px = 8;
    cr_assert_str_eq(get_signature(CC_QUERY_SETTLE, 0, 2), "correct");
    lift_px = 16;
    cr_assert_str_eq(get_signature(CC_QUERY_SETTLE, 0, 2), "settle-lifts-past-a-free-place");
}
