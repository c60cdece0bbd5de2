// Tests the compressed tables of integers in results.json.
#include "tests/support/cli.h"

#include "reports/model/serialize_packed.h"

Test(serialize_packed, a_table_round_trips_and_a_wrong_row_count_is_rejected) {
    GRand *random = g_rand_new_with_seed(7);
    for (int round = 0; round < 200; round++) {
        const uint32_t columns = g_rand_int_range(random, 1, 9);
        const size_t rows = g_rand_int_range(random, 0, 50);
        int32_t values[400] = {0};
        for (size_t i = 0; i < rows * columns; i++) {
            const int32_t shift = g_rand_int_range(random, 0, 32);
            values[i] = (int32_t)g_rand_int(random) >> shift;
        }
        json_t *table = cc_pack_table(values, rows, columns);
        size_t count = 0;
        const int32_t *unpacked = cc_unpack_table(table, columns, &count);
        cr_assert_eq(count, rows);
        cr_assert_arr_eq(unpacked, values, rows * columns * sizeof *values);
        cc_json_set_int(table, "rows", round % 2 ? (int64_t)rows + 1 : INT64_MAX);
        cr_assert_null(cc_unpack_table(table, columns, &count));
    }
}
