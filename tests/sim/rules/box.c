// Tests the rule `box` on its corpus level and on random tile masks.
#include "tests/support/cli.h"

#include "search/replay/script_runner.h"
#include "sim/level/text_map.h"
#include "sim/support/random.h"

static int32_t cells_read;
#define BOX_PROFILE_CELL(col, row) (cells_read++)
#include "sim/rules/box/world.c"

#define YARD "box $SRC/corpus/box/yard.map "

Test(box, passes_its_scripts_and_a_complete_search_of_its_corpus_level) {
    command_result result = run_shell("clipcheck replay " YARD "$SRC/corpus/box/yard.joy --trace && "
                                      "clipcheck replay " YARD "$SRC/corpus/box/yard-drop.joy && "
                                      "clipcheck explore " YARD "--exhaustive --jobs 1");
    assert_exit(result, 0);
    assert_contains(result.out, "\tgoal\n");
    assert_contains(result.out, "not checked: wrong-answer\n");
}

Test(box, each_break_refuses_an_open_move) {
    static const char *const breaks[] = {"no-nudge", "tiny-nudge", "ignore-collidable"};
    for (size_t i = 0; i < G_N_ELEMENTS(breaks); i++) {
        command_result result =
            run_shell("clipcheck replay " YARD "$SRC/corpus/box/yard.joy --json --break %s", breaks[i]);
        assert_exit(result, 1);
        require_finding(result, "phantom-block");
    }
}

Test(box, a_start_inside_geometry_is_lifted_by_at_most_four_tiles) {
    write_file("deep.map", "tile 16 16\n...\n...\n###\n###\n###\n###\n###\n");
    write_file("wait.joy", "1 none y=32 grounded=1\n");
    command_result result = run_shell("clipcheck replay box deep.map wait.joy --start 24,96");
    assert_exit(result, 0);
    result = run_shell("clipcheck replay box deep.map wait.joy --start 24,112 --json");
    assert_exit(result, 1);
    require_finding(result, "bad-spawn");
}

Test(box, walks_flush_to_a_wall_beyond_32768) {
    g_autofree char *air = g_strnfill(511, '.');
    g_autofree char *floor = g_strnfill(512, '#');
    g_autofree char *map = g_strdup_printf("tile 128 16\nstart 65000 16\n%sW\n%s\n", air, floor);
    write_file("far.map", map);
    write_file("far.joy", "30 right x=65360 y=16 grounded=1\n1 left x=65344\n");
    command_result result = run_shell("clipcheck replay box far.map far.joy");
    assert_exit(result, 0);
}

static const unsigned short no_tiles[8 * 8];
static const unsigned char air_only[1];
static const box_layer one_layer = {no_tiles, 1};

Test(box, a_32_pixel_body_on_16_pixel_tiles_reads_at_most_nine_cells) {
    const box_world world = {8, 8, 16, 16, 0, &one_layer, 1, air_only, nullptr};
    for (int quarters = 0; quarters < 4 * 16; quarters++) {
        const float offset = 16 + (float)quarters / 4;
        cells_read = 0;
        cr_assert_not(box_is_blocked(&world, (box_rect){offset, offset, offset + 32, offset + 32}));
        cr_assert_eq(cells_read, quarters ? 9 : 4);
    }
}

Test(box, only_a_static_proxy_is_geometry) {
    const box_proxy *lists[8 * 8] = {0};
    box_world world = {8, 8, 16, 16, 0, &one_layer, 1, air_only, lists};
    box_proxy crate = {{18, 18, 20, 20}, BOX_SOLID, .is_static = 1};
    box_proxy actor = {{22, 18, 24, 20}, BOX_SOLID, .is_static = 0};
    box_world_add(&world, &crate);
    box_world_add(&world, &actor);
    cr_assert(box_is_solid_at(&world, 19.5f, 18));
    cr_assert_not(box_is_solid_at(&world, 20, 18));
    cr_assert_not(box_is_solid_at(&world, 23, 18));
}

// Adds a random rectangle, triangle or line of one kind to `level`, and returns its tile id.
static uint16_t generate_tile(cc_level *level, cc_random *random) {
    static const uint8_t kinds[] = {CC_WALL,    CC_WALL,    CC_GROUND, CC_GROUND,
                                    CC_ONE_WAY, CC_ONE_WAY, CC_LADDER};
    const uint8_t kind = kinds[cc_random_draw_below(random, sizeof kinds)];
    g_autofree uint8_t *pixels = g_malloc0_n(level->tile_w, level->tile_h);
    const int32_t left = cc_random_draw_between(random, -2, level->tile_w - 1);
    const int32_t top = cc_random_draw_between(random, -2, level->tile_h);
    const int32_t gradient = cc_random_draw_between(random, -4, 4);
    const int32_t thickness = cc_random_draw_below(random, 2) ? 1 : level->tile_h;
    for (int32_t x = MAX(left, 0), right = cc_random_draw_between(random, x + 1, 2 * level->tile_w);
         x < MIN(right, level->tile_w); x++)
        for (int32_t y = MAX(top + x * gradient / 2, 0);
             y < MIN(top + x * gradient / 2 + thickness, level->tile_h); y++)
            pixels[y * level->tile_w + x] = kind;
    return (uint16_t)cc_level_intern_tile(level, pixels);
}

static cc_level *generate_level(cc_random *random) {
    enum { SIDE = 7 };
    const int32_t max_tile_px = cc_random_draw_below(random, 2) ? 9 : 70;
    const int32_t tile_w = cc_random_draw_between(random, 1, max_tile_px);
    const int32_t tile_h = cc_random_draw_between(random, 1, max_tile_px);
    cc_level *level = cc_level_new("masks", SIDE, SIDE, tile_w, tile_h);
    for (uint32_t layer = 0; layer < 3; layer++) {
        uint16_t *cells = cc_level_add_layer(level, "any", !layer || cc_random_draw_below(random, 2));
        for (uint32_t i = 0; i < 10; i++) {
            const uint32_t cell = cc_random_draw_below(random, SIDE * SIDE);
            cells[cell] = i < 8 ? generate_tile(level, random) : (uint16_t)cc_random_draw_below(random, 11);
        }
    }
    const uint32_t side = cc_random_draw_below(random, CC_SIDES);
    level->edges[side] = cc_random_draw_below(random, 4) ? CC_EDGE_CLOSED : CC_EDGE_OPEN;
    level->has_start = true;
    level->start_x = cc_random_draw_between(random, 1, cc_level_get_width_px(level) - 1);
    level->start_y = cc_random_draw_between(random, 1, cc_level_get_height_px(level));
    cr_assert(cc_level_merge_layers(level, nullptr));
    return level;
}

Test(box, raises_no_alarm_on_any_masks_and_tile_size) {
    enum { LEVELS = 400, FRAMES = 1500 };
    g_autoptr(cc_rule) rule = open_rule("box", nullptr);
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    g_autoptr(cc_script) script = cc_script_new(nullptr, FRAMES);
    cc_random random = {1};
    uint32_t frames = 0;
    for (uint32_t i = 0; i < LEVELS; i++) {
        g_autoptr(cc_level) level = generate_level(&random);
        for (uint32_t frame = 0, buttons = 0; frame < FRAMES; frame++) {
            if (!cc_random_draw_below(&random, frame % 500 < 250 ? 6 : 60))
                buttons = cc_random_draw_below(&random, cc_random_draw_below(&random, 3) ? 16 : 32);
            script->buttons[frame] = buttons;
        }
        cr_assert(cc_script_run_isolated(&(cc_script_job){rule, level, script, .skips_details = true},
                                         outcome, nullptr));
        const cc_alarm *alarm = outcome->groups.alarms;
        if (outcome->violated & ~CC_BIT(CC_BAD_SPAWN))
            cr_assert_fail("%s\n%s\n%s", cc_property_get_name(alarm->property), cc_text_map_format(level),
                           cc_script_format(script, alarm->frames, &rule->names));
        frames += outcome->step_count;
    }
    cr_assert_gt(frames, LEVELS * FRAMES / 3, "too many of the random starts are inside geometry");
}
