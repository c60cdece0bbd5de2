// `cost`, on C rules compiled for each CPU and on the assembly examples.
#include "tests/support/cli.h"

#define HILLS "$SRC/corpus/slopes/hills.map"

static const json_t *get_cost_check(command_result result) {
    const json_t *checks = require_array(result.json, "checks");
    return json_array_get(checks, json_array_size(checks) - 1);
}

static int64_t sum_values(const json_t *list, const char *key) {
    int64_t sum = 0;
    size_t i = 0;
    const json_t *item = nullptr;
    json_array_foreach (list, i, item)
        sum += require_int(item, key);
    return sum;
}

// Returns the worst frame's cost for `rule` on `level`, after checking that the replayed script and the
// profile report the same value.
static int64_t measure_exhaustive_worst(const char *rule, const char *level) {
    const command_result search = run_shell("clipcheck cost %s %s --json --jobs 1", rule, level);
    assert_exit(search, 0);
    const int64_t worst = require_int(search.json, "worst");
    cr_assert(require_bool(search.json, "exhaustive"));
    cr_assert(require_int(search.json, "best") > 0 && require_int(search.json, "best") < worst);
    cr_assert_eq(sum_values(require_array(get_cost_check(search), "routines"), "cycles"), worst);
    const command_result replay = run_shell("clipcheck cost %s %s %s --json --out replayed", rule, level,
                                            require_string(search.json, "worst_script"));
    assert_exit(replay, 0);
    cr_assert_eq(require_int(replay.json, "worst"), worst);
    cr_assert_not(require_bool(replay.json, "exhaustive"));
    return worst;
}

Test(cost, slope_has_an_exact_worst_frame_on_the_6502) {
    const int64_t worst = measure_exhaustive_worst("slope --cpu 6502", HILLS);
    command_result scripted =
        run_shell("clipcheck cost slope " HILLS " $SRC/corpus/slopes/hills.joy --cpu 6502 --json");
    assert_exit(scripted, 0);
    cr_assert_leq(require_int(scripted.json, "worst"), worst);
    cr_assert_eq(sum_values(require_array(get_cost_check(scripted), "labels"), "frames"), 632);
}

Test(cost, slope_has_an_exact_worst_frame_on_the_z80) {
    write_file("ramp.map", "start 4 32\n....\n....\n....\n./#W\n####\n");
    measure_exhaustive_worst("slope --cpu z80", "ramp.map");
    assert_contains(read_file("clipcheck-out/results.json"), "\"_read_bits\""); // a static function
}

static void build_example(const char *name) {
    assert_exit(run_shell("cp -r $SRC/examples/%s . && make -B -C %s", name, name), 0);
}

Test(cost, the_assembly_slope_matches_its_rule_within_220_cycles) {
    build_example("slope-6502");
    cr_assert_leq(measure_exhaustive_worst("slope-6502/rule.ini", HILLS), 220);
    write_file("steps.map", "start 12 32\n..W...#.\n.......W\n........\n.=.W=...\n#c..../#\nW.bdaW#.\n");
    assert_exit(
        run_shell("clipcheck explore slope-6502/rule.ini steps.map $SRC/corpus/slopes/*.map --exhaustive "
                  "--off trapped --jobs 1"),
        0);
}

Test(cost, the_assembly_zx_cell_matches_its_rule_within_1292_t_states) {
    build_example("zx-cell-z80");
    measure_exhaustive_worst("zx-cell-z80/rule.ini", "zx-cell-z80/room.map");
    assert_exit(run_shell("clipcheck cost zx-cell-z80/rule.ini zx-cell-z80/room.map --budget 1292 --jobs 1"),
                0);
}

Test(cost, an_error_in_the_assembly_is_a_mismatch_or_screen_damage) {
    build_example("slope-6502");
    command_result slower =
        run_shell("sed -i 's/^MAX_SPEED = 16/MAX_SPEED = 15/' slope-6502/slope.s; make -sBC slope-6502;"
                  "clipcheck explore slope-6502/rule.ini " HILLS " --json --jobs 1");
    assert_exit(slower, 1);
    require_finding(slower, "mismatch");
    build_example("zx-cell-z80");
    command_result trail =
        run_shell("sed -i 's/ld c,low under/ld c,low figure/' zx-cell-z80/walker.asm; make -sBC zx-cell-z80;"
                  "clipcheck explore zx-cell-z80/rule.ini zx-cell-z80/room.map --first --json --jobs 1");
    assert_exit(trail, 1);
    require_finding(trail, "screen-damage");
}

Test(cost, a_budget_fails_just_below_the_worst_and_needs_a_complete_search) {
    build_example("slope-6502");
    const char *command = "clipcheck cost slope-6502/rule.ini " HILLS " --json";
    command_result one = run_shell("%s --jobs 1 --out one", command);
    assert_exit(one, 0);
    const intmax_t worst = require_int(one.json, "worst");
    command_result two = run_shell("%s --jobs 2 --budget %jd", command, worst);
    assert_exit(two, 0);
    cr_assert(json_equal(require_array(get_cost_check(one), "labels"),
                         require_array(get_cost_check(two), "labels")));
    assert_exit(
        run_shell(
            "cmp one/worst.joy clipcheck-out/worst.joy && ls one/plots/*by-frame.svg one/plots/*by-x.svg"),
        0);
    assert_exit(run_shell("%s --budget %jd", command, worst - 1), 1);
    assert_exit(run_shell("%s --budget 1000 --runs 10", command), 3);
    command_result sampled = run_shell("%s --runs 10", command);
    assert_exit(sampled, 0);
    cr_assert_not(require_bool(sampled.json, "exhaustive"));
}

Test(cost, a_saved_run_prints_the_same_tables) {
    const command_result measured =
        run_shell("clipcheck cost slope " HILLS " $SRC/corpus/slopes/hills.joy --cpu 6502");
    assert_exit(measured, 0);
    const command_result reported = run_shell("clipcheck report clipcheck-out");
    assert_exit(reported, 0);
    const char *start = strstr(measured.out, "By label");
    const char *end = strstr(measured.out, "worst.joy");
    cr_assert(start && end > start, "%s", measured.out);
    assert_contains(reported.out, g_strndup(start, (size_t)(end - start)));
}

Test(cost, without_a_cpu_it_counts_cells_read) {
    command_result result = run_shell("clipcheck cost c64-slope " HILLS " --json --jobs 1");
    assert_exit(result, 0);
    cr_assert_str_eq(require_string(result.json, "unit"), "cells read");
    cr_assert_eq(require_int(result.json, "best"), 0);
    cr_assert_eq(require_int(result.json, "worst"), 4,
                 "the probe, two neighbouring cells, and the chosen cell");
    cr_assert_gt(require_number(result.json, "host_ns"), 0);
}

Test(cost, cycles_require_a_cpu_and_a_target_file) {
    const command_result no_cpu = run_shell("clipcheck cost c64-slope " HILLS " --budget 400");
    assert_exit(no_cpu, 2);
    assert_contains(no_cpu.err, "requires --cpu or a binary");
    const command_result no_target = run_shell("clipcheck cost box " HILLS " --cpu 6502");
    assert_exit(no_target, 2);
    assert_contains(no_target.err, "has no code for an 8-bit compiler");
}

// Writes a Z80 walker that ignores the map. `extra_code` runs on every frame.
static void write_blind_walker(const char *extra_code) {
    write_file("room.map", "start 20 16\nWWWWWWWWWW\nW........W\nWWWWWWWWWW\n");
    write_file(
        "walker.asm",
        g_strconcat(
            " org $8000\nstep: ", extra_code,
            "\n bit 3,b\n ret z\n ld hl,x\n ld a,(hl)\n cp last_x\n ret z\n inc (hl)\n ret\nx: db 20\n",
            nullptr));
    write_file("walker.ini",
               "[machine]\nsystem = z80\nimage = walker.bin at $8000\nsymbols = walker.sym\n"
               "[frame]\ncpu.b = held.all\ncall = step\n[body]\nx = byte(x)\ny = 16\nwidth = 8\nheight = 8\n"
               "[contract]\ntop-down = yes\noff = trapped\n");
    assert_exit(run_shell("pasmo --bin walker.asm walker.bin walker.sym"), 0);
}

Test(cost, the_random_frames_after_an_incomplete_search_are_checked) {
    write_blind_walker("nop\nlast_x equ 72");
    const command_result result = run_shell("clipcheck cost walker.ini room.map --runs 10 --jobs 1 --json");
    assert_exit(result, 1);
    cr_assert_not(require_bool(result.json, "exhaustive"));
    assert_exit(run_shell("clipcheck replay %s", require_string(require_finding(result, "in-wall"), "file")),
                1);
}

// The loop takes 26 T-states an iteration: more than an NTSC frame of 59,136, and less than a PAL one of
// 69,888.
Test(cost, a_worst_frame_longer_than_the_display_s_is_marked) {
    write_blind_walker("ld de,2500\ndelay: dec de\n ld a,d\n or e\n jr nz,delay\nlast_x equ 30");
    const command_result result = run_shell("clipcheck cost walker.ini room.map --jobs 1 --json");
    assert_exit(result, 0);
    const json_t *raster = require_array(get_cost_check(result), "raster");
    cr_assert_lt(require_number(json_array_get(raster, 0), "percent"), 100);
    cr_assert_null(json_object_get(json_array_get(raster, 0), "exceeds_frame"));
    cr_assert(require_bool(json_array_get(raster, 1), "exceeds_frame"));
    assert_contains(result.out, "of a Spectrum 48K NTSC frame");
}
