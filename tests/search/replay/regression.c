// Stored findings and scripts that pass only because they no longer exercise the rule.
#include "tests/support/cli.h"

// A walker in a corridor. The constants of walker_options select the speed, a wall bug, and faults that
// prevent any motion.
static const char walker[] =
    "#include \"clipcheck.h\"\n"
    "static int x, y, tick, right_wall;\n"
    "static const char *load(const cc_level *level) {\n"
    "    x = level->start_x - 4, y = level->start_y - 8, right_wall = (level->cols - 1) * 8;\n"
    "    return 0;\n"
    "}\n"
    "static void step(cc_u32 held) {\n"
    "    const int next = x + SIGN * ((int)(held >> 1 & 1) - (int)(held & 1));\n"
    "    tick = (tick + 1) % FRAMES_PER_PX;\n"
    "    if (!tick && next >= 8 && next + 8 <= right_wall + BUG_PX)\n"
    "        x = next;\n"
    "}\n"
    "static void observe(cc_body *body) {\n"
    "    body->x = x, body->y = y, body->w = body->h = 8, body->flags = DIES && x != 16 ? CC_DEAD : 0;\n"
    "}\n"
    "const cc_mover clipcheck_mover = {.buttons = \"left right\", .load = load, .step = step,\n"
    "                                  .observe = observe};\n";

typedef struct walker_options {
    int32_t sign, frames_per_px, bug_px;
    bool dies;
} walker_options;

#define CORRIDOR "WWWWWWW\nW.@...W\nWWWWWWW\n"
#define POCKET "WWW\nW@W\nWWW\n"

static void write_walker(walker_options options) {
    g_autofree char *source =
        g_strdup_printf("enum { SIGN = %d, FRAMES_PER_PX = %d, BUG_PX = %d, DIES = %d };\n%s", options.sign,
                        options.frames_per_px, options.bug_px, options.dies, walker);
    write_file("walker.c", source);
}

static command_result replay_finding(walker_options options, const char *level, const char *script) {
    write_walker(options);
    g_autofree char *finding = g_strdup_printf(
        "clipcheck finding 1\nproperty in-wall\nrule walker.c\n[level]\n%s[script]\n%s\n", level, script);
    write_file("wall.finding", finding);
    return run_shell("clipcheck replay wall.finding --json");
}

static command_result replay_script(walker_options options, const char *script) {
    write_walker(options);
    write_file("corridor.map", CORRIDOR);
    write_file("case.joy", script);
    return run_shell("clipcheck replay walker.c corridor.map case.joy --json");
}

Test(regression, a_fixed_bug_passes_after_a_search_of_its_level) {
    assert_exit(replay_finding((walker_options){1, 1, .bug_px = 1}, CORRIDOR, "25 right"), 1);
    command_result fixed = replay_finding((walker_options){1, 1}, CORRIDOR, "25 right");
    assert_exit(fixed, 0);
    assert_contains(fixed.out, "a complete search of its level finds no in-wall violation");
    assert_exit(replay_finding((walker_options){1, 1}, POCKET, "1 right"), 0);
}

Test(regression, a_bug_is_found_again_at_half_the_speed) {
    command_result result = replay_finding((walker_options){1, 2, .bug_px = 1}, CORRIDOR, "25 right");
    assert_exit(result, 1);
    cr_assert_eq(require_int(require_finding(result, "in-wall"), "frames"), 50);
    write_file("clipcheck.ini", "[suite walker]\nrule = walker.c\nfindings = wall.finding\n");
    assert_exit(run_shell("clipcheck check"), 1);
}

Test(regression, a_bug_is_found_again_when_it_needs_other_buttons) {
    command_result result = replay_finding((walker_options){-1, 1, .bug_px = 1}, CORRIDOR, "25 right");
    assert_exit(result, 1);
    assert_contains(require_string(require_finding(result, "in-wall"), "sentence"), "after left");
}

Test(regression, a_finding_is_inconclusive_if_the_body_cannot_get_there) {
    command_result frozen = replay_finding((walker_options){0, 1, .bug_px = 1}, CORRIDOR, "25 right");
    assert_exit(frozen, 3);
    assert_contains(frozen.out, "no button moves the body");
    command_result dead =
        replay_finding((walker_options){1, 1, .bug_px = 1, .dies = true}, CORRIDOR, "25 right");
    assert_exit(dead, 3);
    assert_contains(dead.out, "moves the body ends by frame 1");
}

Test(regression, a_script_is_inconclusive_if_it_exercises_nothing) {
    command_result frozen = replay_script((walker_options){0, 1}, "25 right\n");
    assert_exit(frozen, 3);
    assert_contains(frozen.out, "nor any button moves the body");
    command_result dead = replay_script((walker_options){1, 1, .dies = true}, "25 right\n");
    assert_exit(dead, 3);
    assert_contains(dead.out, "the run ended after 1 of 25 frames");
}

Test(regression, a_script_that_is_meant_to_stand_still_or_end_early_passes) {
    assert_exit(replay_script((walker_options){1, 1}, "25 none\n"), 0);
    assert_exit(replay_script((walker_options){1, 1, .dies = true}, "25 right x=21\n"), 0);
}
