// Input files with irregular formatting, and invalid input.
#include "tests/support/cli.h"

#include "sim/support/ini.h"
#include "sim/support/text.h"

#define MAP "start 24 32\nWW....WW\nWW....WW\nWW....WW\nWW....WW\n########\n"

static void assert_refused(const char *command, const char *message) {
    command_result result = run_shell("%s", command);
    assert_exit(result, 2);
    assert_contains(result.err, message);
    cr_assert_str_empty(result.out);
}

static void assert_bad_map(const char *map, const char *message) {
    write_file("a.map", map);
    assert_refused("clipcheck explore c64-slope a.map --json", message);
}

static void assert_bad_script(const char *script, const char *message) {
    write_file("a.map", MAP);
    write_file("a.joy", script);
    assert_refused("clipcheck replay slope a.map a.joy", message);
}

Test(input, irregular_formatting_does_not_change_a_file) {
    write_file("clean.map", MAP);
    write_file("clean.joy", "3 right x=27\n2 down+left x=25 y=32\n");
    write_file("irregular.map", "\xEF\xBB\xBF; title\r\n\r\nSTART\t24,\u00A032 \r\n  "
                                "WW....WW\t\r\nWW....WW\rWW....WW\r\n\r\nWW....WW ; note\r\n########");
    write_file("irregular.joy",
               "\xEF\xBB\xBF\u00A00 x=24\n\t3\tRIGHT\tX = 27 \r\n\r\n2, Down + Left, x=25, Y=32");
    command_result clean = run_shell("clipcheck replay slope clean.map clean.joy --trace");
    command_result irregular = run_shell("clipcheck replay SLOPE irregular.map irregular.joy --trace");
    assert_exit(clean, 0);
    assert_exit(irregular, 0);
    assert_contains(clean.out, "4\t25\t32\t1\twalk\n");
    cr_assert_str_eq(irregular.out, clean.out);
}

Test(input, a_bad_map_names_its_file_line_and_cause) {
    assert_bad_map("start 4 8\n...\n..\n", "a.map:3: the map is ragged");
    assert_bad_map("start 4 8\n...\n.?.\n", "a.map:3: unknown glyph '?' in column 2");
    assert_bad_map("...\n###\n", "no start");
    assert_bad_map("start 4 8\n.@.\n", "a.map:2: a second start");
    assert_bad_map("start 4\n...\n", "a.map:1: expected: start X Y");
    assert_bad_map("start 4 8\n", "no rows");
    assert_bad_map("My level\n.@.\n", "a.map:1: ");
    assert_bad_map(".@.......................................\n",
                   "it has 41 columns and the rule holds at most 40");
    assert_bad_map(".@H\n", "'H' in column 3");
    assert_bad_map("tile 16 16\n.@.\n", "its cells are 16 by 16 pixels");
    assert_refused("clipcheck explore slope missing.map", "missing.map: No such file");
}

Test(input, a_bad_script_names_its_file_line_and_cause) {
    assert_bad_script(
        "1 right\n2 jump\n",
        "a.joy:2: unknown button 'jump'; use 'none' or the rule's buttons: up, down, left, right, fire");
    assert_bad_script("right 3\n", "a.joy:1: expected a number of frames");
    assert_bad_script("3\n", "a.joy:1: expected a button list or 'none'");
    assert_bad_script("3 none z=1\n", "a.joy:1: 'z' is not");
    assert_bad_script("3 none x=\n", "a.joy:1: expected an integer");
    assert_bad_script("; nothing\n", "no frames");
    assert_bad_script("2000000000 none\n", "at most 10000000 frames");
}

Test(input, a_long_script_or_sequence_may_reach_its_limit_but_not_exceed_it) {
    write_file("a.map", MAP);
    // An error on the invalid last line shows that the reader accepted all the lines before it.
    const char *script =
        "{ yes '1 none' | head -n 2000; printf '; 9000000\\r\\n\\n +%d none x=99999999\\noops\\n'; } "
        "> a.joy; clipcheck replay slope a.map a.joy";
    assert_refused(g_strdup_printf(script, 9998000), "a.joy:2004: expected a number of frames");
    assert_refused(g_strdup_printf(script, 9998001), "a.joy:2003: a script has at most 10000000 frames");
    const char *sequence =
        "{ yes check | head -n 2000; printf '%%s\\n' 'insert 5-14 8 -8 4 4 ; times 4000000' "
        "'query 5 -99 4 4' 'move 9,8,8,4,4 TIMES=%d' '?'; } > a.ops; clipcheck replay grid a.ops";
    assert_refused(g_strdup_printf(sequence, 3997989), "a.ops:2004: unknown operation");
    assert_refused(g_strdup_printf(sequence, 3997990), "a.ops:2003: a sequence has at most 4000000 steps");
}

Test(input, a_line_of_an_ini_may_reach_its_limit_but_not_exceed_it) {
    cr_assert(cc_ini_parse(g_strconcat("a=", g_strnfill(65534, 'x'), "\nb=1", nullptr), "a.ini", nullptr));
    cr_assert_null(cc_ini_parse(g_strconcat("a=", g_strnfill(65535, 'x'), nullptr), "a.ini", nullptr));
}

Test(input, a_pipe_is_read_up_to_the_limit_of_a_file) {
    write_file("a.map", MAP);
    assert_exit(
        run_shell("clipcheck replay slope a.map <(yes '; a comment' | head -n 9999; echo 1 right x=25)"), 0);
    assert_refused("clipcheck replay slope a.map <(head -c 300M /dev/zero)", "over the limit of 256 MB");
}

Test(input, bytes_that_are_not_utf8_are_mended_wherever_they_lie) {
    for (size_t before = 250; before < 260; before++) {
        const char *valid = g_strconcat(g_strnfill(before, 'a'), "\u20AC", g_strnfill(600, 'b'), nullptr);
        const char *cut = g_strconcat(g_strnfill(before, 'a'), "\xE2\x82", g_strnfill(600, 'b'), nullptr);
        cr_assert_str_eq(cc_text_decode(valid, strlen(valid), "a", nullptr), valid);
        cr_assert_str_eq(cc_text_decode(cut, strlen(cut), "a", nullptr), g_utf8_make_valid(cut, -1));
    }
}

Test(input, a_bad_rule_is_refused) {
    write_file("a.map", MAP);
    write_file("broken.c", "#include \"clipcheck.h\"\nint x = ;\n");
    write_file("empty.c", "int x;\n");
    write_file("typo.ini", "[rule]\nadapter = empty.c\nsauces = a.c\n");
    assert_refused("clipcheck explore broken.c a.map", "broken.c:2:9: error");
    assert_refused("clipcheck explore empty.c a.map",
                   "exactly one of clipcheck_mover and clipcheck_partitioner");
    assert_refused("clipcheck explore typo.ini a.map", "typo.ini:3: unknown key 'sauces'");
    assert_refused("clipcheck explore slop a.map", "unknown rule 'slop'");
    assert_refused("clipcheck explore grid a.map", "grid is a partitioner");
    assert_refused("clipcheck explore c64-slope a.map --break none",
                   "it has no-cell-above, no-drop-offset, snap-zero");
    assert_refused("c=$(command -v clipcheck); PATH=/nowhere $c explore slope a.map", "apt install clang");
}

Test(input, a_bad_project_or_finding_is_refused) {
    write_file("clipcheck.ini", "[suite]\nrule = slope\nlevels = *.map\n");
    assert_refused("clipcheck check", "clipcheck.ini:3: no file matches '*.map'");
    write_file("clipcheck.ini", "[suite]\nrule = slope\n");
    assert_refused("clipcheck check", "this suite checks nothing");
    write_file("clipcheck.ini", "; mine\nrule = slope\n[suite]\nlevels = a.map\n");
    assert_refused("clipcheck check", "clipcheck.ini:2: 'rule' is in no section");
    write_file("a.finding", "clipcheck finding 99\n");
    assert_refused("rm clipcheck.ini; clipcheck replay a.finding", "needs a newer clipcheck");
    write_file("a.finding",
               "clipcheck finding 1\nproperty in-wall\nrule slope\n[level]\n.@.\n.?.\n[script]\n1 none\n");
    assert_refused("clipcheck replay a.finding", "a.finding:6: unknown glyph");
}

Test(input, bad_options_are_refused) {
    assert_refused("clipcheck explore slope", "usage: clipcheck explore RULE LEVEL");
    assert_refused("clipcheck explore slope a.map --jobs 0", "--jobs must be");
    assert_refused("clipcheck explore slope a.map --time soon", "--time must be");
    assert_refused("clipcheck explore slope a.map --off walls", "unknown property 'walls'");
    assert_refused("clipcheck explore slope a.map --out ''", "--out must name a directory");
    assert_refused("clipcheck wander", "unknown command");
}

Test(input, a_hash_starts_a_comment_in_an_ini_unless_it_can_be_a_glyph) {
    static const char *const cases[][2] = {
        {"[rule]\nname = player  # note", "player"},
        {"[rule]\nname = \"a # b\" # it's quoted", "a # b"},
        {"[suite]\nlevels = game.ldtk#Cave\t#note", "game.ldtk#Cave"},
        {"[contract]\nglyphs = . # W", ". # W"},
        {"[map]\ntile = # $01", "# $01"},
        {"[legend]\nlayer = Layer #2", "Layer #2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        cr_assert_str_eq(cc_ini_parse(cases[i][0], "a.ini", nullptr)->entries[0].value, cases[i][1]);
}
