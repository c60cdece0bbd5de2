// Tests the terminal, JUnit and Markdown views, the plots and the pictures, through the command line.
#include "tests/support/cli.h"
#include "tests/support/runs.h"

#include "reports/model/results.h"
#include "reports/model/scene.h"

#include <libxml/xpath.h>

static const char *query_junit(const char *path) {
    xmlDoc *document = xmlReadDoc((const xmlChar *)read_file("out/junit.xml"), nullptr, nullptr, 0);
    cr_assert_not_null(document, "junit.xml is not well formed");
    return (const char *)xmlXPathCastToString(
        xmlXPathEval((const xmlChar *)path, xmlXPathNewContext(document)));
}

Test(views, a_finding_has_a_sentence_its_tiles_and_a_command_that_replays_it) {
    const command_result result = run_shell(LOW_PLATFORM " --off trapped");
    assert_exit(result, 1);
    assert_contains(result.out, "low-platform.map: complete; ");
    assert_contains(result.out, "disabled: trapped\n");
    assert_contains(result.out,
                    "  On frame 25 the foot sank 1 px into solid ground at (63, 169), after down+fire.\n"
                    "           4     6     8     10\n"
                    "      17   .  .  .  .  .  .  .  .\n"
                    "      18   .  .  . [.][.] .  .  .\n"
                    "      19   .  .  . [.][.] .  .  .\n"
                    "      20   .  .  . [.][=] =  =  .\n"
                    "      21   #  #  # >#<[#] #  #  #\n"
                    "      22   #  #  #  #  #  #  #  #\n"
                    "          [ ] the body   > < where it fails\n"
                    "  clipcheck replay out/findings/c64-slope-in-ground-");
    assert_contains(result.out, "(after-effect)");
    cr_assert(g_str_has_suffix(result.out, "\nFAIL: 3 findings.\nReport: out/report.html\n"), "%s",
              result.out);
    cr_assert_str_empty(result.err);
}

Test(views, known_findings_are_listed_separately_and_skipped_in_junit) {
    write_file("clipcheck.ini",
               "[project]\nknown = known.txt\n[suite a]\nrule = c64-slope\nlevels = low-platform.map\n");
    write_file("known.txt", "c64-slope in-ground\nc64-slope off-surface\nc64-slope trapped\n");
    const command_result result =
        run_shell("cp $SRC/corpus/slopes/low-platform.map .; clipcheck check --jobs 1 --out out");
    assert_exit(result, 1);
    cr_assert(
        g_regex_match_simple(
            "Known findings\n\n  in-ground.*New findings\n\n  phantom-block.*FAIL: 1 new finding; 3 known",
            result.out, G_REGEX_DOTALL, 0),
        "%s%s", result.out, result.err);
    cr_assert_str_eq(query_junit("concat(//testsuite/@failures, count(//failure), count(//skipped))"), "113");
    cr_assert(g_regex_match_simple("### New findings.*phantom-block.*### Known findings.*in-ground",
                                   read_file("out/summary.md"), G_REGEX_DOTALL, 0));
}

Test(views, a_rule_is_called_clean_only_if_all_its_checks_passed) {
    run_shell(LOW_PLATFORM "; hills=$SRC/corpus/slopes/hills.map; clipcheck explore slope $hills --out whole;"
                           "clipcheck explore slope $hills --exhaustive --runs 10 --out cut");
    assert_contains(run_shell("clipcheck report out whole --out all").out,
                    "\nc64-slope: 4 findings\nslope: clean\n");
    assert_contains(run_shell("clipcheck report out whole cut --out all").out, "\nslope: --runs ran out\n");
}

Test(views, junit_passes_a_clean_run_and_gives_an_inconclusive_one_an_error) {
    assert_exit(run_shell("clipcheck explore slope $SRC/corpus/slopes/hills.map --out out"), 0);
    cr_assert_str_eq(query_junit("concat(count(//testcase), count(//failure | //error))"), "10");
    assert_exit(
        run_shell("clipcheck explore slope $SRC/corpus/slopes/hills.map --exhaustive --runs 10 --out out"),
        3);
    assert_contains(query_junit("//error/@message"), "--runs");
}

Test(views, color_and_progress_appear_only_on_a_terminal) {
    const char *on_terminal = "env -u NO_COLOR TERM=xterm %s script -qec '" LOW_PLATFORM "' /dev/null";
    const command_result colored = run_shell(on_terminal, "");
    assert_contains(colored.out, "\033[1;31mFAIL");
    assert_contains(colored.out, "\rexplore c64-slope");
    const command_result uncolored = run_shell(on_terminal, "NO_COLOR=1");
    assert_contains(uncolored.out, "FAIL: ");
    cr_assert_not(g_regex_match_simple("\033\\[[0-9;]*m", uncolored.out, 0, 0));
    const command_result piped = run_shell(LOW_PLATFORM " 2>&1");
    assert_exit(piped, 1);
    cr_assert_null(strpbrk(piped.out, "\033\r"));
}

Test(views, special_characters_are_escaped_in_the_terminal_xml_and_markdown) {
    write_file("name", HOSTILE_NAME);
    const command_result result = run_shell(HOSTILE_RUN);
    assert_exit(result, 1);
    cr_assert_null(strchr(result.out, '\033'));
    assert_contains(result.out, "]]>\\x1b[2J\\x0a# `a`");
    assert_contains(query_junit("//testcase[starts-with(@name, 'assertion')]/failure/@message"),
                    "</script><img");
    assert_contains(query_junit("//testcase/@classname"), "<img src=x onerror=alert(3)>'\"`touch pwned`");
    const char *markdown = read_file("out/summary.md");
    assert_contains(markdown, "alert(1)");
    const char *text_outside_code = g_regex_replace_literal(
        g_regex_new("^    .*$|\\| (`+) .*? \\1(?= \\|)", G_REGEX_MULTILINE, 0, nullptr), markdown, -1, 0, "",
        0, nullptr);
    cr_assert_null(strpbrk(text_outside_code, "<>`@[\033"), "the Markdown outside code spans is:\n%s",
                   text_outside_code);
}

Test(views, a_printed_command_survives_any_directory_name) {
    static const char *const names[] = {HOSTILE_NAME, "it's here", "-x", "a\nb\\'"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        write_file("name", names[i]);
        const command_result result =
            run_shell(LOW_PLATFORM " --out=\"$(cat name)\" | grep -m1 '^  clipcheck replay'");
        assert_exit(result, 0);
        const command_result replayed = run_shell("%s", result.out);
        assert_exit(replayed, 1);
        assert_contains(replayed.out, "the foot sank 1 px");
    }
    assert_exit(run_shell("test -e pwned"), 1);
}

Test(views, a_plot_is_saved_with_its_data_and_a_script_that_runs_nothing_else) {
    assert_exit(run_shell("clipcheck report $SRC/tests/data/saved-run --out out"), 0);
    assert_contains(read_file("out/plots/1-progress.tsv"), "\n1\t10\t1\n2\t4321\t2\n");
    assert_contains(read_file("out/plots/1-progress.svg"), "system(\u2019touch pwned\u2019)");
    assert_exit(run_shell("cd out/plots; gnuplot 1-progress.gp | cmp - 1-progress.svg"), 0);
    const command_result marker_search = run_shell("find . -name pwned");
    assert_exit(marker_search, 0);
    cr_assert_str_empty(marker_search.out);
}

Test(views, report_draws_a_png_and_an_animated_gif_of_each_finding) {
    run_shell(LOW_PLATFORM
              "; clipcheck replay grid $SRC/corpus/partition/edges.ops --break no-min-cell --out pair");
    assert_exit(run_shell("clipcheck report out pair --out all"), 1);
    assert_exit(
        run_shell(
            "diff <(ls all/findings | sed 's/finding$/png/') <(cd all/pictures; ls *.png | grep -v tiles)"),
        0);
    // The initial state and 25 frames, or five operations. Each GIF frame begins with a graphic control
    // block.
    const char *count_frames = "LC_ALL=C grep -aoP '\\x00\\x21\\xF9\\x04' all/pictures/*%s*.gif | wc -l";
    cr_assert_str_eq(run_shell(count_frames, "in-ground").out, "26\n");
    cr_assert_str_eq(run_shell(count_frames, "duplicate-pair").out, "5\n");
    assert_exit(run_shell("head -c 8 all/pictures/*in-ground*.png | grep -aq PNG"), 0);
}

Test(views, every_file_is_the_same_for_any_number_of_jobs) {
    assert_exit(run_shell("for jobs in 1 3; do mkdir $jobs; (cd $jobs; " LOW_PLATFORM
                          " --jobs $jobs > text); done;"
                          "test -s 1/out/report.html && diff -r 1 3"),
                0);
}

Test(views, a_long_run_keeps_its_last_frames_and_a_trail) {
    write_file("room.map", "WWW\nW@W\nWWW\n");
    write_file("wait.joy", "5000 none\n1 left\n");
    assert_exit(run_shell("clipcheck replay $SRC/tests/data/ghost.c room.map wait.joy --out out"), 1);
    const cc_results *results =
        cc_results_load(g_build_filename(get_test_directory(), "out", nullptr), nullptr);
    cr_assert_not_null(results);
    const cc_scene *scene = cc_scene_new(cc_results_get_finding(results, 0));
    cr_assert_eq(scene->first_frame + scene->frame_count - 1, 5001);
    cr_assert_eq(scene->frame_count, 1000);
    cr_assert_eq(cc_scene_get_last_frame(scene)->buttons, CC_LEFT);
    cr_assert_gt(scene->evidence->trail.count, 500);
    const cc_annotation *mark = scene->marks;
    while (mark->kind != CC_MARK_OFFENDING)
        mark++;
    cr_assert_arr_eq(&mark->rect, &((cc_rect){2, 12, 6, 16}), sizeof(cc_rect));
}

Test(views, a_column_name_is_not_a_spreadsheet_formula) {
    write_file(
        "out/results.json",
        "{\"version\": 1, \"headline\": {}, \"findings\": [], \"checks\": [{\"search\": \"replay\", "
        "\"evidence\": {\"plots\": [{\"name\": \"p\", \"title\": \"\", \"x_label\": \"\", \"y_label\": \"\", "
        "\"style\": \"steps\", \"columns\": [\"x\", \"=1+1\", \" @a\"], \"rows\": [[1, 2, 3], [2, 3, "
        "4]]}]}}]}");
    assert_exit(run_shell("clipcheck report out"), 0);
    assert_contains(read_file("out/plots/1-p.tsv"), "x\t'=1+1\t' @a\n");
    assert_contains(read_file("out/plots/1-p.svg"), "=1+1");
}
