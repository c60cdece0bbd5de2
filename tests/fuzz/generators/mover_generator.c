// The levels and start positions that the mover generator produces. Each test's process acts as the worker.
#include "fuzz/generators/mover/mover_generator.h"
#include "search/replay/script_runner.h"
#include "sim/level/text_map.h"
#include "tests/support/fuzzing.h"

static bool is_solid(const cc_level *level, int32_t col, int32_t row) {
    return cc_tile_at(level, col, row)->kinds & CC_SOLID;
}

// Returns the length of the shortest run of solid (or non-solid) cells along any row or column.
static int32_t measure_shortest_run(const cc_level *level, bool solid) {
    int32_t shortest = INT32_MAX;
    for (int32_t i = 0; i < 2 * level->cols * level->rows; i++) {
        const int32_t dx = i % 2;
        const int32_t dy = 1 - dx;
        int32_t col = i / 2 % level->cols;
        int32_t row = i / 2 / level->cols;
        if (col >= dx && row >= dy && is_solid(level, col - dx, row - dy) == solid)
            continue;
        int32_t length = 0;
        for (; col < level->cols && row < level->rows && is_solid(level, col, row) == solid;
             col += dx, row += dy)
            length++;
        shortest = length ? MIN(shortest, length) : shortest;
    }
    return shortest;
}

static size_t generate_next_case(cc_mover_generator *generator, cc_random *random, uint32_t index,
                                 uint8_t *bytes, size_t size) {
    return index % 8 ? cc_mover_generator_mutate(generator, random, bytes, size)
                     : cc_mover_generator_generate(generator, random, bytes);
}

Test(mover_generator, every_level_satisfies_the_contract_limits) {
    cc_rule *rule = open_guarded_rule("slope");
    cc_random random = {get_test_seed()};
    for (int32_t round = 0; round < 24; round++) {
        cc_limits *limits = &rule->contract.levels;
        limits->min_cols = round % 3 ? 0 : 20;
        limits->max_cols = cc_random_draw_between(&random, 20, 90);
        limits->max_rows = cc_random_draw_between(&random, 14, 30);
        limits->framed = round % 2;
        limits->thinnest_wall = cc_random_draw_between(&random, 0, 3);
        limits->narrowest_gap = cc_random_draw_between(&random, 0, 4);
        limits->glyphs = round % 4 ? ".#W=/\\abcd" : ".W=";
        g_autoptr(cc_mover_generator) generator = cc_mover_generator_new(rule, nullptr);
        uint8_t bytes[CC_MAX_CASE_BYTES];
        size_t size = 0;
        uint32_t decoded_count = 0;
        for (uint32_t i = 0; i < 200; i++) {
            size = generate_next_case(generator, &random, i, bytes, size);
            for (size_t k = 0; i % 8 == 7 && k < size; k++) // arbitrary bytes must decode too
                bytes[k] = (uint8_t)cc_random_next(&random);
            const cc_level *level = cc_mover_generator_decode(generator, bytes, size).level;
            if (!level)
                continue;
            decoded_count++;
            if (!cc_rule_check_level(rule, level, nullptr) ||
                measure_shortest_run(level, true) < limits->thinnest_wall ||
                measure_shortest_run(level, false) < limits->narrowest_gap)
                cr_assert_fail("round %d:\n%s", round, cc_text_map_format(level));
        }
        cr_assert_gt(decoded_count, 170);
    }
}

Test(mover_generator, start_positions_are_valid_and_every_glyph_is_generated) {
    static const char *const rules[] = {"c64-slope", "slope", "zx-cell"};
    static cc_case_outcome outcome;
    for (size_t r = 0; r < G_N_ELEMENTS(rules); r++) {
        cc_rule *rule = open_guarded_rule(rules[r]);
        g_autoptr(cc_mover_generator) generator = cc_mover_generator_new(rule, nullptr);
        cc_random random = {get_test_seed()};
        uint8_t bytes[CC_MAX_CASE_BYTES];
        size_t size = 0;
        uint32_t valid_count = 0;
        bool is_generated[128] = {0};
        for (uint32_t i = 0; i < 1000; i++) {
            size = generate_next_case(generator, &random, i, bytes, size);
            const cc_decoded_case decoded = cc_mover_generator_decode(generator, bytes, size);
            if (!decoded.level)
                continue;
            cc_script_run(&(cc_script_job){rule, decoded.level, decoded.script, .skips_details = true},
                          &outcome, nullptr);
            valid_count += !*outcome.rejection && !(outcome.violated & CC_BIT(CC_BAD_SPAWN));
            for (int32_t cell = 0; cell < decoded.level->cols * decoded.level->rows; cell++)
                is_generated[decoded.level->tiles[decoded.level->cells[cell]].glyph] = true;
        }
        cr_assert_gt(valid_count, 950, "%s accepted only %u start positions", rules[r], valid_count);
        for (const char *glyph = rule->contract.levels.glyphs; *glyph; glyph++)
            cr_assert(is_generated[(int)*glyph], "no level for %s contains '%c'", rules[r], *glyph);
    }
}
