// The exact search's visited set.
#include "search/explore/visited_set.h"

#include "sim/support/random.h"

#include <criterion/criterion.h>

// A sparse `high_mask` makes fingerprints collide on buckets and tags, and fill consecutive buckets.
static void assert_indices_in_insertion_order(uint32_t count, uint64_t high_mask) {
    cc_visited_set set = {.capacity = count};
    g_autofree cc_fingerprint *added = g_new(cc_fingerprint, count);
    cc_random random = {count};
    for (uint32_t i = 0; i < count; i++) {
        added[i] = (cc_fingerprint){cc_random_next(&random) & high_mask, i};
        cr_assert(cc_visited_set_reserve(&set, 1));
        const uint32_t earlier = cc_random_draw_below(&random, i + 1);
        if (cc_visited_set_add(&set, added[i]) != i || cc_visited_set_add(&set, added[earlier]) != earlier)
            cr_assert_fail("fingerprint %u or %u has the wrong index", i, earlier);
    }
    cr_assert_eq(set.count, count);
    cr_assert_not(cc_visited_set_reserve(&set, 1));
}

Test(visited_set, each_fingerprint_keeps_its_index_as_the_set_grows) {
    assert_indices_in_insertion_order(50000, UINT64_MAX);
    assert_indices_in_insertion_order(3000, 0xFF00000000000003u);
    assert_indices_in_insertion_order(500, 0);
}
