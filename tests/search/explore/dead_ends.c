// The trapped and jitter properties in an exact search.
#include "tests/support/walker_rule.h"

static command_result explore_with_goal(const char *step) {
    write_rule("", step, "");
    write_file("corridor.map", "WWWWWWWWWW\nW.@....G.W\nWWWWWWWWWW\n");
    return explore_rule("");
}

Test(dead_ends, trapped_where_the_goal_becomes_unreachable) {
    assert_exit(explore_with_goal(WALK), 0);
    assert_exit(explore_with_goal("if (x < 68) { " WALK " }"), 0); // stuck only after the goal
    command_result result = explore_with_goal("if (x != 14 || !(held & CC_RIGHT)) { " WALK " }");
    cr_assert_eq(require_int(assert_replayable(result, "trapped", 6, nullptr), "x"), 14);
}

Test(dead_ends, trapped_with_no_goal_where_the_body_cannot_move) {
    write_rule("", "if (x != 14 || !(held & CC_LEFT)) { " WALK " }", "");
    assert_exit(explore_rule(""), 0);
    write_rule("", "if (x != 14) { " WALK " }", "");
    assert_replayable(explore_rule(""), "trapped", 2, nullptr);
}

Test(dead_ends, opposite_directions_held_together_are_not_jitter) {
    write_rule("", WALK, ""); // at the right wall, left+right oscillates
    assert_exit(explore_rule(""), 0);
}

Test(dead_ends, a_fall_to_certain_death_is_not_a_trap) {
    write_rule("", "if (x < 15) x--; else { " WALK " }", "");
    run_shell("sed -i 's/b->y = 12;/& b->flags = x == 10 ? CC_DEAD : x == 60 ? CC_EXITED : 0;/' rule.c");
    write_file("corridor.map", "WWWWWWWWWW\nW.@......W\nWWWWWWWWWW\n");
    assert_exit(explore_rule(""), 0);
    run_shell("sed -i 's/if (x < 15) x--;/if (x < 15) x = 27 - x;/' rule.c");
    assert_replayable(explore_rule("--off jitter"), "trapped", 6, nullptr);
    assert_replayable(explore_rule(""), "jitter", -1, nullptr);
}
