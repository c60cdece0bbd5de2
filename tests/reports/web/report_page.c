// Tests the HTML report in headless Chromium.
#include "tests/support/browser.h"
#include "tests/support/runs.h"

TestSuite(report_page, .timeout = 300);

static int64_t count_pixels(const char *color_name) {
    const json_t *count = evaluate_script("countPixels('%s')", color_name);
    cr_assert(json_is_integer(count));
    return json_integer_value(count);
}

// Returns the text of every page, and fails the test on a layout error or a browser error.
static const char *visit_all_pages(void) {
    const json_t *result = evaluate_script("visitAllPages()");
    cr_assert_str_empty(require_string(result, "errors"));
    assert_no_browser_errors();
    return require_string(result, "text");
}

Test(report_page, a_finding_opens_from_the_summary_and_steps_to_its_failing_frame) {
    assert_exit(run_shell(LOW_PLATFORM), 1);
    open_page("out/report.html", 1280, "light");
    assert_contains(get_element_text(".banner"), "Fail");
    click_element("a.entry");
    cr_assert_str_eq(get_element_text("h1"),
                     "On frame 25 the foot sank 1 px into solid ground at (63, 169), after down+fire.");
    press_key("Home");
    cr_assert_str_eq(get_element_text("output"), "Frame 0 of 25");
    for (int frame = 1; frame <= 24; frame++)
        press_key("ArrowRight");
    cr_assert_str_eq(get_element_text(".key.pressed"), "right");
    assert_contains(get_element_text("main"), "(8,\u00a019) (8,\u00a021) (8,\u00a020)");
    cr_assert_eq(count_pixels("violation"), 0);
    cr_assert_gt(count_pixels("read"), 0);
    press_key("ArrowRight");
    cr_assert_str_eq(get_element_text("output"), "Frame 25 of 25");
    cr_assert_str_eq(get_element_text(".key.pressed"), "down");
    assert_contains(get_element_text("#violated"), "in-ground");
    assert_contains(get_element_text("main"), "1 px below it");
    cr_assert_str_eq(get_element_text(".inspector .special.body"), "05");
    cr_assert_gt(count_pixels("violation"), 0);
    click_element("input[type=range]");
    cr_assert(g_regex_match_simple("^Frame 1[23] ", get_element_text("output"), 0, 0), "%s",
              get_element_text("output"));
    assert_exit(run_shell("%s", get_element_text(".command pre")), 1);
    evaluate_script("navigateTo('#check/1')");
    cr_assert_gt(count_pixels("violation"), 0, "the heat map marks the failing positions");
    assert_no_browser_errors();
}

Test(report_page, every_view_fits_a_narrow_dark_window_and_special_characters_are_escaped) {
    write_file("name", HOSTILE_NAME);
    assert_exit(run_shell(HOSTILE_RUN), 1);
    assert_exit(
        run_shell("clipcheck replay grid $SRC/corpus/partition/travel.ops --break no-unlink --out pool"), 1);
    assert_exit(
        run_shell("clipcheck replay grid $SRC/corpus/partition/edges.ops --break no-min-cell --out pair"), 1);
    assert_exit(run_shell("clipcheck report out pool pair $SRC/tests/data/saved-run --out all"), 1);
    open_page("all/report.html", 380, "dark");
    const char *text = visit_all_pages();
    static const char *const expected_texts[] = {"<img src=x onerror=alert(3)>",
                                                 "</script><img src=x onerror=alert(1)>",
                                                 "<svg onload=alert(2)>",
                                                 "Live entries\n✕ 301",
                                                 "Proxy 3\n0.5 × 0.5 at (31.75, 31.75)",
                                                 "✕ 1 survived",
                                                 "if (x <img onerror=y>) x++;",
                                                 "12 right x=40",
                                                 "<b>walk</b>\t1,234",
                                                 "TILE PATTERNS THAT VIOLATE IN-WALL",
                                                 "in-wall, feet: pattern 1 of 1",
                                                 "plots/1-progress.gp"};
    for (size_t i = 0; i < G_N_ELEMENTS(expected_texts); i++)
        assert_contains(text, expected_texts[i]);
    cr_assert_null(strstr(text, "There is no plot"));

    assert_exit(
        run_shell(
            "PATH=$(dirname $(command -v clipcheck)) clipcheck report $SRC/tests/data/saved-run --out bare"),
        0);
    open_page("bare/report.html", 1280, "light");
    text = visit_all_pages();
    assert_contains(text, "There is no plot: gnuplot is not on PATH");
    assert_contains(text, "2\t4,321");
}

// A key that the serializer and the scripts name differently would show as "undefined" or "NaN".
Test(report_page, each_search_has_a_page_that_shows_its_evidence) {
    assert_exit(run_shell("clipcheck mutate zx-cell --named --jobs 1 --out mutate"), 0);
    assert_exit(run_shell("clipcheck prove c64-slope --size 2x4 --jobs 1 --out prove"), 1);
    assert_exit(run_shell("clipcheck cost slope $SRC/corpus/slope/steps.map --cpu 6502 --jobs 1 --out cost"),
                0);
    assert_exit(run_shell("clipcheck fuzz slope --runs 200 --jobs 1 --out fuzz"), 0);
    assert_exit(run_shell("clipcheck report mutate prove cost fuzz --out all"), 1);
    open_page("all/report.html", 1280, "light");
    const char *text = visit_all_pages();
    static const char *const expected_texts[] = {
        "NAMED BREAKS",          "By screen-damage in zx-cell/",
        "2 by 4 cells made of ", "TILE PATTERNS THAT VIOLATE IN-WALL",
        "Worst frame",           "plots/1-"};
    for (size_t i = 0; i < G_N_ELEMENTS(expected_texts); i++)
        assert_contains(text, expected_texts[i]);
    cr_assert_not(g_regex_match_simple("undefined|NaN|\\[object ", text, 0, 0), "%s", text);
}

Test(report_page, ten_thousand_alarms_on_a_large_level_give_a_small_page_that_renders_in_a_second) {
    GRand *random = g_rand_new_with_seed(1);
    GString *map = g_string_new(nullptr);
    for (int i = 0; i < 512 * 512; i++)
        g_string_append_printf(map, "%c%s", i == 256 * 513 ? '@' : "....W#/="[g_rand_int_range(random, 0, 8)],
                               i % 512 == 511 ? "\n" : "");
    write_file("large.map", map->str);
    const command_result result =
        run_shell("clipcheck explore $SRC/tests/data/ghost.c large.map --off assertion --jobs 1 "
                  "--exhaustive --runs 150000 --out out --json");
    assert_exit(result, 1);
    cr_assert_geq(require_int(require_finding(result, "in-wall"), "alarms"), 10000);
    cr_assert_lt(strlen(read_file("out/report.html")), 5000000);
    cr_assert_lt(strlen(read_file("out/results.json")), 5000000);
    open_page("out/report.html", 1280, "light");
    click_element("a.entry");
    evaluate_script("navigateTo('#check/1')");
    cr_assert_lt(get_page_cpu_seconds(), 1, "the summary, a finding and the heat map took %g s of CPU",
                 get_page_cpu_seconds());
    cr_assert_gt(count_pixels("violation"), 1000);
    assert_no_browser_errors();
}

Test(report_page, the_scripts_pass_the_type_checker) {
    if (run_shell("test -d $SRC/tests/schema/node_modules/typescript").exit_code)
        cr_skip_test("TypeScript is not installed; 'make test' installs it");
    assert_exit(
        run_shell("$SRC/tests/schema/node_modules/.bin/tsc --checkJs --noEmit --strict --target esnext "
                  "$SRC/reports/web/*.js $SRC/tests/data/browser.js"),
        0);
}
