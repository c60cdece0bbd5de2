// Checks query results. Box edges are floats; rounding them outward to pixels preserves the set of overlapped
// pixels.
#include "oracles/query_oracle.h"

#include "oracles/filter_oracle.h"

#include <math.h>
#include <string.h>

const char *const cc_query_names[] = {"solid_at", "box_blocked", "query_box", "settle", "collide", nullptr};

// The solids that `query_box` has reported. It is global because the callback has no context parameter.
static struct {
    cc_bounds box;
    cc_rect area;
    bool has_stray; // a reported rectangle does not overlap `box`
    bool covered[CC_MAX_QUERY_PX + 1][CC_MAX_QUERY_PX + 1];
} reported;

bool cc_query_is_implemented(const cc_mover *mover, cc_query_kind kind) {
    const cc_queries *queries = &mover->queries;
    const bool implemented[CC_QUERY_KIND_COUNT] = {
        queries->solid_at, queries->box_blocked, queries->query_box, queries->settle, mover->filter.collide};
    return implemented[kind];
}

cc_properties cc_query_get_properties(const cc_mover *mover) {
    for (cc_query_kind kind = 0; kind < CC_QUERY_COLLIDE; kind++)
        if (cc_query_is_implemented(mover, kind))
            return CC_BIT(CC_WRONG_ANSWER);
    return 0;
}

bool cc_mover_has_queries(const cc_mover *mover) {
    return cc_query_get_properties(mover) || cc_query_is_implemented(mover, CC_QUERY_COLLIDE);
}

static cc_rect get_covered_pixels(cc_bounds box) {
    return (cc_rect){(int32_t)floorf(box.left), (int32_t)floorf(box.top), (int32_t)ceilf(box.right),
                     (int32_t)ceilf(box.bottom)};
}

cc_rect cc_query_get_pixels(const cc_query *query) {
    const cc_rect area = get_covered_pixels(query->box);
    return query->kind == CC_QUERY_SOLID_AT ? (cc_rect){area.left, area.top, area.left + 1, area.top + 1}
                                            : area;
}

static bool is_solid(const cc_pixels *pixels, int32_t x, int32_t y) {
    return cc_pixels_has_kind(pixels, (cc_rect){x, y, x + 1, y + 1}, CC_SOLID);
}

typedef enum query_error : uint8_t {
    FALSE_POSITIVE,
    FALSE_NEGATIVE,
    STRAY_RECTANGLE,
    SETTLE_FAILED,
    SETTLE_IMPOSSIBLE,
    SETTLE_TOO_HIGH,
    SETTLE_TOO_LOW,
} query_error;

// Known lists store the signatures, so the signatures must stay stable; only the messages may change.
static const struct {
    const char *signature, *message;
} query_errors[] = {
    [FALSE_POSITIVE] = {"takes-air-for-solid", "reports air as solid"},
    [FALSE_NEGATIVE] = {"misses-a-solid-pixel", "misses a solid pixel"},
    [STRAY_RECTANGLE] = {"reports-what-it-does-not-overlap", "reports a rectangle outside the box"},
    [SETTLE_FAILED] = {"gives-up-below-a-free-place", "fails although a free position is in range"},
    [SETTLE_IMPOSSIBLE] = {"claims-a-free-place-that-is-not-there",
                           "succeeds with no free position in range"},
    [SETTLE_TOO_HIGH] = {"lifts-past-a-free-place", "lifts the box past the first free position"},
    [SETTLE_TOO_LOW] = {"stops-short-of-the-free-place", "does not reach the first free position"},
};

// Sets `alarm` for an error at the pixel (x, y), and returns false.
static bool report_wrong_answer(const cc_query *query, query_error error, int32_t x, int32_t y,
                                cc_alarm *alarm) {
    const cc_bounds box = query->box;
    *alarm = cc_alarm_make(CC_WRONG_ANSWER, 0);
    alarm->x = x;
    alarm->y = y;
    char key[2 * CC_SIGNATURE_SIZE];
    g_snprintf(key, sizeof key, "%s-%s", cc_query_names[query->kind], query_errors[error].signature);
    cc_alarm_set_signature(alarm, key);
    const size_t used = (size_t)g_snprintf(alarm->detail, sizeof alarm->detail, "%s %s",
                                           cc_query_names[query->kind], query_errors[error].message);
    g_snprintf(alarm->detail + used, sizeof alarm->detail - used,
               query->kind == CC_QUERY_SOLID_AT ? ", for the point (%.9g, %.9g)"
                                                : ", for the box from (%.9g, %.9g) to (%.9g, %.9g)",
               box.left, box.top, box.right, box.bottom);
    return false;
}

static bool check_boolean_result(const cc_pixels *pixels, const cc_query *query, bool result,
                                 cc_alarm *alarm) {
    const cc_rect area = cc_query_get_pixels(query);
    return result == cc_pixels_has_kind(pixels, area, CC_SOLID) ||
           report_wrong_answer(query, result ? FALSE_POSITIVE : FALSE_NEGATIVE, area.left, area.top, alarm);
}

static void on_solid_reported(const cc_bounds *solid) {
    const cc_bounds box = reported.box;
    const cc_bounds common = {MAX(box.left, solid->left), MAX(box.top, solid->top),
                              MIN(box.right, solid->right), MIN(box.bottom, solid->bottom)};
    if (!(common.left < common.right && common.top < common.bottom)) {
        reported.has_stray = true;
        return;
    }
    const cc_rect part =
        cc_rect_translate(get_covered_pixels(common), -reported.area.left, -reported.area.top);
    for (int32_t y = part.top; y < part.bottom; y++)
        memset(&reported.covered[y][part.left], true, (size_t)(part.right - part.left));
}

static bool check_reported_solids(const cc_queries *queries, const cc_pixels *pixels, const cc_query *query,
                                  cc_alarm *alarm) {
    const cc_rect area = reported.area = get_covered_pixels(query->box);
    g_assert(area.right - area.left <= CC_MAX_QUERY_PX + 1 && area.bottom - area.top <= CC_MAX_QUERY_PX + 1);
    reported.box = query->box;
    reported.has_stray = false;
    for (int32_t y = area.top; y < area.bottom; y++)
        memset(reported.covered[y - area.top], false, (size_t)(area.right - area.left));
    queries->query_box(&query->box, on_solid_reported);
    if (reported.has_stray)
        return report_wrong_answer(query, STRAY_RECTANGLE, area.left, area.top, alarm);
    for (int32_t y = area.top; y < area.bottom; y++) {
        for (int32_t x = area.left; x < area.right; x++) {
            const bool covered = reported.covered[y - area.top][x - area.left];
            if ((covered || cc_pixels_contains_rect(pixels, (cc_rect){x, y, x + 1, y + 1})) &&
                covered != is_solid(pixels, x, y))
                return report_wrong_answer(query, covered ? FALSE_POSITIVE : FALSE_NEGATIVE, x, y, alarm);
        }
    }
    return true;
}

// Moves `box` up by `by_px`. Returns false if the result is not exact as a float.
static bool lift_box(cc_bounds box, int32_t by_px, cc_bounds *lifted) {
    const float by = (float)by_px;
    *lifted = (cc_bounds){box.left, box.top - by, box.right, box.bottom - by};
    return (double)lifted->top + by_px == box.top && (double)lifted->bottom + by_px == box.bottom;
}

static bool check_settle(const cc_queries *queries, const cc_pixels *pixels, const cc_query *query,
                         cc_alarm *alarm) {
    const cc_rect area = get_covered_pixels(query->box);
    cc_bounds expected = query->box;
    bool can_settle = false;
    for (int32_t tiles = 0; tiles <= queries->settle_tiles && !can_settle; tiles++) {
        if (!lift_box(query->box, tiles * pixels->level->tile_h, &expected))
            return true; // the correct result depends on the rule's rounding
        can_settle = !cc_pixels_has_kind(pixels, get_covered_pixels(expected), CC_SOLID);
    }
    cc_bounds box = query->box;
    if (!queries->settle(&box))
        return !can_settle || report_wrong_answer(query, SETTLE_FAILED, area.left, area.top, alarm);
    if (can_settle && box.left == expected.left && box.top == expected.top && box.right == expected.right &&
        box.bottom == expected.bottom)
        return true;
    return report_wrong_answer(query,
                               !can_settle              ? SETTLE_IMPOSSIBLE
                               : box.top < expected.top ? SETTLE_TOO_HIGH
                                                        : SETTLE_TOO_LOW,
                               area.left, area.top, alarm);
}

bool cc_query_check_result(const cc_mover *mover, const cc_pixels *pixels, const cc_query *query,
                           cc_alarm *alarm) {
    const cc_queries *queries = &mover->queries;
    g_assert(cc_query_is_implemented(mover, query->kind));
    switch (query->kind) {
    case CC_QUERY_SOLID_AT:
        return check_boolean_result(pixels, query, queries->solid_at(query->box.left, query->box.top), alarm);
    case CC_QUERY_BOX_BLOCKED:
        return check_boolean_result(pixels, query, queries->box_blocked(&query->box), alarm);
    case CC_QUERY_BOX:
        return check_reported_solids(queries, pixels, query, alarm);
    case CC_QUERY_SETTLE:
        return check_settle(queries, pixels, query, alarm);
    default:
        return cc_filter_check_pair(&mover->filter, &query->pair[0], &query->pair[1], alarm);
    }
}
