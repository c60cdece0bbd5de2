// The options of a rule and the optional parts of its adapter.
#include "tests/support/walker_rule.h"

Test(adapters, names_may_collide_with_libc_and_be_defined_in_a_header) {
    write_file("game.h", "int index; typedef unsigned char uint8_t; uint8_t time; void move_body(void);\n");
    write_file("src/move.c",
               "#include \"game.h\"\nuint8_t time = SPEED;\nvoid move_body(void) { index += time; }\n");
    write_rule("#include \"game.h\"", "index = x; move_body(); x = index;", "");
    write_file("game.ini", "[rule]\nadapter = rule.c\nsources = src/*.c\ninclude = .\ndefine = SPEED=1\n");
    write_file("go.joy", "5 none x=17\n");
    assert_exit(run_shell("clipcheck replay game.ini corridor.map go.joy"), 0);
}

Test(adapters, paths_in_a_rule_are_relative_to_it_and_values_may_be_quoted) {
    write_rule("#include <speed.h>", "x += SPEED * SCALE;", "");
    write_file("my game/inc/speed.h", "#define SPEED 1\n");
    write_file("my game/scale.h", "#define SCALE 1\n");
    write_file("my game/r.ini",
               "[rule]\nadapter = ../rule.c\nflags = -Iinc -include scale.h\n[contract]\ngap = \"1\"\n");
    write_file(
        "clipcheck.ini",
        "[suite]\nrule = \"my game/r.ini\"\nlevels = corridor.map\nscripts = go.joy\nexplore = 'no'\n");
    write_file("go.joy", "5 none x=17\n");
    command_result result = run_shell("clipcheck check");
    assert_exit(result, 0);
}

Test(adapters, what_the_adapter_never_reports_is_listed_as_not_checked) {
    write_rule("", WALK, "");
    assert_contains(run_shell("clipcheck explore rule.c corridor.map").out,
                    "not checked: off-surface, phantom-block");
    run_shell("sed -i 's/b->y = 12;/& b->flags = CC_GROUNDED; b->refused_x = x == 70;/' rule.c");
    const command_result result = run_shell("clipcheck explore rule.c corridor.map");
    assert_exit(result, 0);
    cr_assert_null(strstr(result.out, "not checked"));
}

Test(adapters, what_a_rule_prints_stays_out_of_the_json) {
    write_rule("#include <stdio.h>\n__attribute__((constructor)) static void print_greeting(void) { "
               "puts(\"hello\"); }",
               WALK "printf(\"x=%d\\n\", x); fflush(stdout);", "");
    command_result result = explore_rule("");
    assert_exit(result, 0);
    cr_assert_eq(require_int(result.json, "positions"), 61);
}

Test(adapters, levels_come_from_the_engine) {
    write_rule("static int width;\n"
               "static cc_u32 glyph(cc_i32 col, cc_i32 row) { return row == 1 && col && col < width - 1 ? "
               "'.' : 'W'; }\n"
               "static cc_i32 export(cc_i32 i, cc_export *l) {"
               "  width = 10 - i; *l = (cc_export){i ? \"short\" : \"long\", width, 3, 12, 16, glyph}; "
               "return i < 2; }",
               WALK, ".export_level = export");
    assert_exit(run_shell("clipcheck explore rule.c rule:long"), 0);
    assert_replayable(run_shell("clipcheck explore rule.c 'rule:*' --json"), "in-wall", 51, nullptr);
    write_file("clipcheck.ini",
               "[suite]\nrule = rule.c\nlevels = rule:long rule:short\nscripts = long.joy\n");
    write_file("long.joy", "3 right x=15\n");
    assert_exit(run_shell("clipcheck check"), 1);
    assert_contains(run_shell("clipcheck explore rule.c rule:none").err, "it has: rule:long rule:short");
}

Test(adapters, thirty_two_buttons_are_sampled) {
    GString *names = g_string_new(".buttons = \"");
    for (int i = 0; i < 32; i++)
        g_string_append_printf(names, "b%d ", i);
    write_rule("", "if (held >> 31 && held & 1) x++;", g_string_append(names, "\"")->str);
    command_result result = explore_rule("--runs 300");
    json_t *finding = assert_replayable(result, "in-wall", 59, nullptr);
    assert_contains(read_file(require_string(finding, "file")), "59 b0+b31");
}

// Writes a rule in which a brick at column 5 stops the body, and is destroyed in the same frame.
// `keeps_blocking` is the C expression for whether the destroyed brick still blocks the body.
static void write_brick_rule(const char *keeps_blocking) {
    write_file(
        "rule.c",
        g_strdup_printf(
            "#include \"clipcheck.h\"\n"
            "static int x, bumped, broken, crumbled, grounded;\n"
            "static const char *load(const cc_level *level) { x = level->start_x; return 0; }\n"
            "static void step(cc_u32 held) {\n"
            "  bumped = held && (x == 70 || (x == 38 && (!broken || %s)));\n"
            "  broken |= bumped, x += held && !bumped;\n"
            "  grounded = !crumbled, crumbled |= x == 60; }\n"
            "static void observe(cc_body *b) {\n"
            "  b->x = x - 2, b->y = 12, b->w = b->h = 4, b->refused_x = bumped, b->flags = grounded; }\n"
            "static cc_u32 glyph_at(cc_i32 col, cc_i32 row) {\n"
            "  return (broken && col == 5 && row == 1) || (crumbled && row == 2) ? '.' : 0; }\n"
            "const cc_mover clipcheck_mover = {.buttons = \"right\", .contract.off = \"trapped\",\n"
            "  .load = load, .step = step, .observe = observe, .glyph_at = glyph_at};\n",
            keeps_blocking));
    write_file("corridor.map", "WWWWWWWWWW\nW@...W...W\nWWWWWWWWWW\n");
    write_file("go.joy", "70 right\n");
}

Test(adapters, a_cell_may_break_on_the_frame_that_it_stops_or_supports_the_body) {
    write_brick_rule("0");
    command_result result =
        run_shell("clipcheck replay rule.c corridor.map go.joy && clipcheck explore rule.c corridor.map");
    assert_exit(result, 0);
    write_brick_rule("1");
    assert_replayable(explore_rule(""), "phantom-block", 28, nullptr);
}
