// Tests the rule `zx-cell` and the screen-damage oracle.
#include "tests/support/cli.h"

#include "oracles/screen_oracle.h"

#include <string.h>

#define CORPUS "$SRC/corpus/zx-cell/"
#define ROOM "clipcheck replay zx-cell " CORPUS "room.map " CORPUS

Test(zx_cell, right_and_then_up_ends_at_30_1) {
    command_result result = run_shell(ROOM "room.joy --trace");
    assert_exit(result, 0);
    cr_assert(g_str_has_suffix(result.out, "39\t244\t16\t0\twall\n"), "%s", result.out);
}

Test(zx_cell, crosses_the_screen_thirds_and_applies_keys_in_priority_order) {
    command_result result = run_shell(ROOM "room-seams.joy && " ROOM "room-keys.joy");
    assert_exit(result, 0);
}

Test(zx_cell, a_pillar_on_the_start_cell_is_a_bad_spawn) {
    command_result result =
        run_shell("clipcheck replay zx-cell " CORPUS "pillar-on-start.map " CORPUS "room.joy --json");
    assert_exit(result, 1);
    require_finding(result, "bad-spawn");
}

Test(zx_cell, an_oracle_catches_each_break) {
    static const char *const expected_findings[][3] = {{"wrong-rotation", "screen-damage", "figure-missing"},
                                                       {"third-unmasked", "screen-damage", "figure-missing"},
                                                       {"fixed-row-restore", "screen-damage", "trail"},
                                                       {"stale-target-row", "in-wall", "wall"}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected_findings); i++) {
        command_result result = run_shell(ROOM "room.joy --json --break %s", expected_findings[i][0]);
        assert_exit(result, 1);
        const json_t *finding = require_finding(result, expected_findings[i][1]);
        assert_contains(cc_json_get_string(finding, "signature"), expected_findings[i][2]);
    }
}

Test(zx_cell, passes_a_complete_search_of_its_corpus_level) {
    command_result result =
        run_shell("clipcheck explore zx-cell " CORPUS "room.map --exhaustive --jobs 1 --json");
    assert_exit(result, 0);
    cr_assert_eq(require_int(result.json, "positions"), 30 * 22 - 12, "every floor cell");
}

Test(zx_cell, is_c89_for_both_8_bit_compilers) {
    command_result result =
        run_shell("c=$SRC/sim/rules/zx-cell/zx_cell.c; sdcc -mz80 --std-c89 --Werror -c $c && cc65 "
                  "--standard c89 -o it.s $c");
    assert_exit(result, 0);
}

static cc_pose make_pose_in_cell(int32_t col, int32_t row) {
    return (cc_pose){.rect = {{col * 8, row * 8, col * 8 + 8, row * 8 + 8}, col * 8 + 4}};
}

static const cc_level eight_by_eight = {.tile_w = 8, .tile_h = 8};

Test(zx_cell, the_oracle_detects_every_single_bit_change_of_a_spectrum_screen) {
    static uint8_t memory[6912];
    static const uint8_t background[6912];
    static const uint8_t figure[9] = {1, 2, 3, 4, 5, 6, 7, 8, 0x47};
    const cc_screen screen = {CC_SCREEN_SPECTRUM, .memory = memory, .background = background,
                              .figure = figure};
    const cc_pose pose = make_pose_in_cell(15, 11);
    for (int32_t line = 0; line < 8; line++)
        memory[0x486F - 0x4000 + line * 256] = figure[line];
    memory[0x596F - 0x4000] = figure[8];
    cr_assert_not(cc_screen_is_damaged(&screen, &eight_by_eight, &pose));
    uint32_t detected_count = 0;
    for (uint32_t bit = 0; bit < sizeof memory * 8; bit++) {
        memory[bit / 8] ^= (uint8_t)(1 << bit % 8);
        detected_count += cc_screen_is_damaged(&screen, &eight_by_eight, &pose);
        memory[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    cr_assert_eq(detected_count, sizeof memory * 8);
}

Test(zx_cell, the_oracle_reads_a_screen_of_characters) {
    uint8_t memory[] = "abcd@f";
    const cc_screen screen = {CC_SCREEN_CHARACTERS, 3, 2, memory, (const uint8_t *)"abcdef",
                              (const uint8_t *)"@"};
    const cc_pose pose = make_pose_in_cell(1, 1);
    cr_assert_not(cc_screen_is_damaged(&screen, &eight_by_eight, &pose));
    memory[2] = '?';
    cr_assert(cc_screen_is_damaged(&screen, &eight_by_eight, &pose));
    cc_alarm alarm = cc_alarm_make(CC_SCREEN_DAMAGE, 1);
    cc_screen_describe_damage(&screen, &eight_by_eight, &pose, &alarm);
    cr_assert_str_eq(alarm.detail, "the cell in column 2 of row 0 is not as the rule found it");
}
