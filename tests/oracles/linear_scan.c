// The linear scan of the broadphase reference model, compared with a brute-force overlap test.
#include "oracles/reference_model.h"
#include "sim/support/random.h"
#include "tests/support/fuzzing.h"

static cc_bounds generate_small_box(cc_random *random) {
    const float x = (float)cc_random_draw_between(random, -4, 4);
    const float y = (float)cc_random_draw_between(random, -4, 4);
    const float w = (float)cc_random_draw_below(random, 4);
    const float h = (float)cc_random_draw_below(random, 4);
    return (cc_bounds){x, y, x + w, y + h};
}

static bool contains_point(cc_bounds box, float x, float y) {
    return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}

// Boxes overlap if they share a pixel's centre, and touch if they share a pixel's corner.
static bool has_common_point(cc_bounds a, cc_bounds b, bool touching) {
    const float inset = touching ? 0 : 0.5f;
    for (int32_t y = -4; y < 8; y++)
        for (int32_t x = -4; x < 8; x++)
            if (contains_point(a, (float)x + inset, (float)y + inset) &&
                contains_point(b, (float)x + inset, (float)y + inset))
                return true;
    return false;
}

Test(linear_scan, agrees_with_a_point_by_point_test) {
    static cc_reference_model model;
    cc_random random = {get_test_seed()};
    for (uint32_t round = 0; round < 200; round++) {
        const bool touching = round % 2;
        cc_reference_model_clear(&model, touching);
        for (uint32_t i = 0; i < 60; i++) {
            const uint32_t id = cc_random_draw_below(&random, 100);
            cc_reference_model_put(&model, &(cc_proxy){id, .bounds = generate_small_box(&random)});
        }
        const cc_bounds box = generate_small_box(&random);
        cc_id_set hits;
        cc_scan_find_overlaps(model.blocks, model.word_count, cc_scan_normalize_box(box, touching), hits);
        for (uint32_t id = 0; id < model.word_count * CC_SCAN_LANES; id++)
            cr_assert_eq(cc_id_set_contains(hits, id),
                         cc_reference_model_contains(&model, id) &&
                             has_common_point(box, model.proxies[id].bounds, touching));
    }
}
