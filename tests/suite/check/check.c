// clipcheck check: project files, stored findings and the known list.
#include "tests/support/cli.h"

static void write_project(const char *rule, const char *extra_keys) {
    assert_exit(run_shell("cp $SRC/corpus/slopes/{hills,wall-at-head}.{map,joy} ."), 0);
    write_file("clipcheck.ini",
               g_strdup_printf("[project]\nknown = known.txt\n[suite walk]\nrule = %s\nlevels = *.map\n%s",
                               rule, extra_keys));
}

Test(check, only_new_findings_fail) {
    write_project("c64-slope", "");
    write_file("known.txt", "");
    assert_exit(run_shell("clipcheck check"), 1);
    assert_exit(run_shell("clipcheck check --accept"), 0);
    assert_contains(read_file("known.txt"), "c64-slope in-wall head-walk-wall wall-at-head.map\n");
    command_result result = run_shell("clipcheck check --json");
    assert_exit(result, 0);
    cr_assert(require_bool(require_finding(result, "in-wall"), "known"));
    assert_exit(run_shell("cp $SRC/corpus/slopes/wall-at-feet.map .; clipcheck check"), 1);
}

Test(check, a_known_entry_may_omit_the_level_and_the_signature) {
    write_project("c64-slope", "");
    write_file("known.txt", "c64-slope in-wall\nC64-Slope Through-Wall *\n");
    assert_exit(run_shell("clipcheck check"), 0);
    write_file("known.txt", "c64-slope in-wall * hills.map\nc64-slope through-wall\n");
    assert_exit(run_shell("clipcheck check"), 1);
    write_file("known.txt", "slope in-wall\nc64-slope through-wall\n");
    assert_exit(run_shell("clipcheck check"), 1);
}

Test(check, scripts_run_on_their_own_levels_from_any_directory) {
    write_project("slope", "scripts = *.joy\n");
    write_file("known.txt", "");
    assert_exit(run_shell("mkdir elsewhere; cd elsewhere; clipcheck check ../clipcheck.ini"), 0);
    command_result result = run_shell("echo '1 none x=0' > hills-short.joy; clipcheck check --json");
    assert_exit(result, 1);
    cr_assert_eq(require_int(require_finding(result, "expectation"), "x"), 24);
    result = run_shell("mv hills-short.joy other.joy; clipcheck check");
    assert_exit(result, 2);
    assert_contains(result.err, "no level of this suite matches other.joy");
}

Test(check, a_stored_finding_is_a_regression_test) {
    write_project("c64-slope", "");
    write_file("known.txt", "");
    assert_exit(run_shell("clipcheck check"), 1);
    assert_exit(run_shell("cp clipcheck-out/findings/*in-wall* bug.finding"), 0);
    write_file("old.ini", "[suite]\nrule = c64-slope\nfindings = bug.finding\n");
    write_file("new.ini", "[suite]\nrule = slope\nfindings = bug.finding\n");
    assert_exit(run_shell("clipcheck check old.ini"), 1);
    assert_exit(run_shell("clipcheck check new.ini"), 0);
    assert_exit(run_shell("clipcheck replay bug.finding"), 1);
    assert_exit(run_shell("clipcheck replay bug.finding --rule slope"), 0);
}

Test(check, signatures_with_rise_and_fall_match_a_top_down_movers_up_and_down) {
    write_file("room.map", "WWW\nW.W\nW@W\nW.W\nWWW\n");
    write_file("room-north.joy", "2 up\n");
    write_file("room-south.joy", "2 down\n");
    write_file("clipcheck.ini", "[project]\nknown = known.txt\n[suite]\nrule = ghost.c\nlevels = room.map\n"
                                "scripts = *.joy\nexplore = no\noff = assertion out-of-bounds\n");
    assert_exit(run_shell("cp $SRC/tests/data/ghost.c .; clipcheck check --accept"), 0);
    assert_contains(read_file("known.txt"), "ghost in-wall side-up-wall room.map\n");
    assert_contains(read_file("known.txt"), "ghost in-wall side-down-wall room.map\n");
    assert_exit(run_shell("sed -i 's/-up-/-rise-/; s/-down-/-fall-/' known.txt; clipcheck check"), 0);
    assert_exit(run_shell("sed -i 's/-rise-/-fall-/' known.txt; clipcheck check"), 1);
}

Test(check, the_terminal_says_which_script_failed) {
    write_project("slope", "scripts = *.joy\nexplore = no\n");
    write_file("known.txt", "");
    write_file("hills-short.joy", "1 none x=0\n");
    const command_result result = run_shell("clipcheck check");
    assert_exit(result, 1);
    assert_contains(result.out, "replay slope on hills.map with hills-short.joy: one script; 1 frame\n"
                                "  not checked: trapped\n  note: it violates expectation\n");
}

Test(check, a_stored_mismatch_is_replayed_on_its_cpu) {
    write_file(
        "rule.c",
        "static short x;\n"
        "#ifdef CC_TARGET\n#include \"clipcheck_target.h\"\n"
        "void cc_target_load(void) {}\n"
        "void cc_target_step(void) { x += sizeof(int); }\n"
        "void cc_target_observe(void) { cc_body_x = x; cc_body_y = 0; }\n"
        "#else\n#include \"clipcheck.h\"\n"
        "static const char *load(const cc_level *level) { return 0; }\n"
        "static void step(cc_u32 buttons) { x += sizeof(int); }\n"
        "static void observe(cc_body *body) { body->x = x; body->w = body->h = 8; }\n"
        "const cc_mover clipcheck_mover = {.load = load, .step = step, .observe = observe};\n#endif\n");
    write_file("room.map", "@..\n");
    write_file("room.joy", "1 none\n");
    write_file("suite.ini", "[suite]\nrule = rule.c\nfindings = out/findings/*-mismatch-*\n");
    assert_exit(run_shell("clipcheck replay rule.c room.map room.joy --cpu 6502 --out out"), 1);
    assert_exit(run_shell("clipcheck check suite.ini"), 1);
    assert_exit(run_shell("clipcheck replay out/findings/*-mismatch-* --rule rule.c"), 3);
    assert_exit(run_shell("sed -i 's/sizeof(int)/2/' rule.c; clipcheck check suite.ini"), 0);
}

Test(check, accept_writes_through_a_symbolic_link) {
    write_project("c64-slope", "");
    write_file("lists/shared.txt", "; shared\n");
    assert_exit(
        run_shell("chmod 640 lists/shared.txt && ln -s shared.txt lists/link && ln -s lists/link known.txt"),
        0);
    assert_exit(run_shell("clipcheck check --accept"), 0);
    assert_exit(run_shell("test -L known.txt -a -L lists/link -a $(stat -c %%a lists/shared.txt) = 640"), 0);
    assert_contains(read_file("lists/shared.txt"), "; shared\nc64-slope ");
}

// The adapter includes a FIFO, so the compiler blocks until the signal arrives.
Test(check, an_interrupt_during_a_compile_is_inconclusive) {
    write_project("rule.c", "");
    write_file("known.txt", "");
    write_file("rule.c", "#include \"pipe.h\"\n");
    const command_result result =
        run_shell("mkfifo pipe.h; set -m; clipcheck check & run=$!; "
                  "exec 3> pipe.h; kill -INT -- -$run; exec 3>&-; rm pipe.h; wait $run");
    assert_exit(result, 3);
    assert_contains(result.out, "the run was interrupted");
}

// With so few runs, sampling reaches part of the garden but not all of it.
Test(check, min_reached_is_a_suite_key_that_the_option_overrides) {
    assert_exit(run_shell("cp -r $SRC/examples/hopper/. ."), 0);
    write_file("clipcheck.ini",
               "[suite]\nrule = hopper.ini\nlevels = garden.map\nexplore-runs = 100\nmin-reached = 100%\n");
    const command_result result = run_shell("clipcheck check --jobs 1");
    assert_exit(result, 3);
    assert_contains(result.out, "min-reached");
    assert_exit(run_shell("clipcheck check --jobs 1 --min-reached 1"), 0);
    assert_exit(run_shell("sed -i s/100%%/1/ clipcheck.ini; clipcheck check --jobs 1"), 0);
    assert_exit(run_shell("echo 'min-reached = 101' >> clipcheck.ini; clipcheck check"), 2);
}
