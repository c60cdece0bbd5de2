// Binaries as rules: booting, input, state tracking, cycle counts and faults.
#include "tests/support/cli.h"

#define ROOM "start 12 16\nWWWWWWWW\nW......W\nWWWWWWWW\n"

#define CELL_BODY "[body]\nleft = byte(col) * 8\ntop = 8\nwidth = 8\nheight = 8\n[contract]\ntop-down = yes\n"

// Moves the body by A, which is 1 or -1, unless the destination is a wall.
#define STEP_6502                                                                                            \
    "step: clc\nadc col\ntax\nlda map+8,x\nbne stay\nstx col\nstay: rts\ncol: .byte 1\nmap: .res 24\n"

#define MAP_6502 "[map]\naddress = map\ncols = 8\nrows = 3\ntile = W 1\n"

static void assemble_6502(const char *source, const char *origin) {
    write_file("room.map", ROOM);
    write_file("p.s", source);
    assert_exit(run_shell("ca65 -g p.s && ld65 -t none -S %s -Ln p.lbl -o p.bin p.o", origin), 0);
}

// `frame` is called with the buttons in A, and may branch to `right` or `step`.
static void write_routine(const char *frame, const char *extra_ini) {
    assemble_6502(g_strconcat("frame:\n", frame, "\nright: lda #1\n" STEP_6502, nullptr), "0x1000");
    write_file("p.ini",
               g_strconcat(
                   "[machine]\nsystem = c64\nimage = p.bin at $1000\nsymbols = p.lbl\n"
                   "[buttons]\nright =\nfire =\n[frame]\ncpu.a = held.all\ncall = frame\n" MAP_6502 CELL_BODY,
                   extra_ini, nullptr));
}

// Runs `command` on the program, and asserts that it exits with `expected_exit_code`.
static command_result run_command(const char *command, int expected_exit_code) {
    const command_result result = run_shell("clipcheck %s p.ini room.map --json --jobs 1", command);
    assert_exit(result, expected_exit_code);
    return result;
}

// Returns the top-level integer `key` of a passing command. These bodies cannot move left, so `trapped` is
// off.
static int64_t measure_value(const char *command, const char *key) {
    return require_int(run_command(g_strconcat(command, " --off trapped", nullptr), 0).json, key);
}

Test(machine, a_call_costs_its_jsr_and_rts) {
    write_routine("lsr\nbcs right\nrts", "");
    command_result result = run_command("cost --off trapped", 0);
    cr_assert_eq(require_int(result.json, "best"), 6 + 2 + 2 + 6);
    cr_assert_eq(require_int(result.json, "worst"), 6 + 2 + 3 + 2 + 2 + 4 + 2 + 4 + 2 + 4 + 6);
}

Test(machine, dead_bytes_do_not_multiply_the_states) {
    write_routine("sta $FB\nldx col\nsta $0400,x\npha\npla\nlda $FB\nlsr\nbcs right\nrts", "");
    command_result result = run_command("explore --exhaustive --off trapped", 0);
    cr_assert_eq(require_int(result.json, "states"), 6);
    cr_assert_eq(require_int(result.json, "positions"), 6);
}

// The byte at $FB is written at the first cell and read only at the last cell, after more frames than the
// warm-up runs.
Test(machine, a_pruned_byte_that_is_read_late_restarts_the_search) {
    write_routine(
        "ldx col\ncpx #1\nbne :+\nsta $FB\n"
        ": cmp #3\nbeq count\nldy #0\nsty $FC\nlsr\nbcs right\nrts\n"
        "count: inc $FC\nldy $FC\ncpy #200\nbne right\ndec $FC\nlda $FB\ncmp #1\nbne right\ninc col\nrts",
        "");
    for (int jobs = 1; jobs <= 2; jobs++) {
        command_result result =
            run_shell("clipcheck explore p.ini room.map --exhaustive --json --jobs %d", jobs);
        assert_exit(result, 1);
        cr_assert_eq(require_int(require_finding(result, "in-wall"), "frames"), 201);
    }
}

Test(machine, fuzzing_finds_a_move_that_tests_no_wall) {
    write_routine("lsr\nbcs right\nlsr\nbcc :+\ninc col\n: rts", "[start]\nbyte(col) = start.col\n");
    command_result result = run_shell("clipcheck fuzz p.ini --runs 200 --jobs 1 --json");
    assert_exit(result, 1);
    require_finding(result, "in-wall");
}

Test(machine, a_self_modified_operand_is_state) {
    write_routine("lsr\nbcc :+\nlda #0\ninc *-1\ncmp #3\nbcc :+\nlda #0\nsta frame+4\nbeq right\n: rts", "");
    command_result result = run_command("explore --exhaustive --off trapped", 0);
    cr_assert_eq(require_int(result.json, "positions"), 6);
    cr_assert_eq(require_int(result.json, "states"), 6 * 4);
}

Test(machine, a_counter_multiplies_the_states_until_it_is_ignored) {
    write_routine("inc $FB\nlsr\nbcs right\nrts", "");
    cr_assert_eq(measure_value("explore --exhaustive", "states"), 6 * 256);
    write_routine("inc $FB\nlsr\nbcs right\nrts", "[machine]\nignore = byte($FB)\n");
    command_result result = run_command("explore --exhaustive --off trapped", 0);
    cr_assert_eq(require_int(result.json, "states"), 6);
    assert_contains(result.out, "does not affect movement");
}

Test(machine, pressed_is_set_only_on_the_first_frame) {
    write_routine("cpx #0\nbne right\nrts", "");
    assert_exit(run_shell("sed -i 's/cpu.a = held.all/cpu.x = pressed.fire/' p.ini"), 0);
    write_file("taps.joy", "5 fire x=20\n1 none\n5 fire x=28\n");
    assert_exit(run_shell("clipcheck replay p.ini room.map taps.joy"), 0);
}

// Known lists store the signatures, so they must not change with the wording of the details.
Test(machine, faults_name_their_address_and_have_stable_signatures) {
    static const struct {
        const char *code, *property, *detail, *signature;
    } cases[] = {
        {"nop\n.byte $02", "crash", "jam opcode $02 at $1001 (frame+1)", "it-ran-the-jam-opcode-at-frame"},
        {".byte $8B", "crash", "unstable opcode $8B at $1000 (frame)",
         "it-ran-the-unstable-opcode-b-at-frame"},
        {"brk", "crash", "BRK at $1000 (frame)", "it-ran-into-a-brk-at-frame"},
        {"jmp $7000", "crash",
         "from $1000 (frame) to $7000, where nothing is loaded; the image may be truncated",
         "it-went-from-frame-to-where-nothing-is-loaded"},
        {"jsr $FFD2", "crash", "KERNAL ROM at $FFD2 from $1000 (frame)",
         "it-called-the-kernal-rom-at-ffd-from-frame"},
        {"nop\nspin: jmp spin", "hang", "after 1000000 cycles, at $1001 (spin)",
         "it-was-still-running-after-cycles-at-spin"},
        {"lda map+24\nrts", "bad-read", "column 0 of row 3",
         "it-read-column-of-row-and-the-level-is-by-cell"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_routine(cases[i].code, "[map]\nmargin = 1\n");
        const json_t *finding = require_finding(run_command("explore", 1), cases[i].property);
        assert_contains(require_string(finding, "detail"), cases[i].detail);
        cr_assert_str_eq(require_string(finding, "signature"), cases[i].signature);
    }
    write_routine("jsr $FFD2\nlsr\nbcs right\nrts", "[machine]\nskip = $FFD2\n");
    run_command("cost --off trapped", 0);
}

Test(machine, bad_descriptions_exit_2_with_their_line) {
    static const char *const cases[][2] = {
        {"s/call = frame/call = frume/", "p.ini:10: unknown symbol 'frume'"},
        {"s/byte(col) \\* 8/col/", "write byte(col) or word(col)"},
        {"s/cpu.a/cpu.hl/", "p.ini:9: this CPU has no register 'hl'"},
        {"s/ at $1000//", "p.ini:3: p.bin: a raw image needs its address"},
        {"s/at $1000/at $2000/", "p.ini:10: nothing is loaded at $1000 (frame)"},
        {"/call =/d", "no frame is defined"},
        {"/cpu.a/d", "no button reaches the program"},
        {"s/right =/right = joy3/", "p.ini:6: the c64 has no key 'joy3'"},
        {"s/c64/vic20/", "p.ini:2: system must be c64, spectrum, 6502 or z80, not 'vic20'"},
        {"s/top = 8/top = 80/", "the level starts at 12,16 and the program at 12,88"},
    };
    write_routine("lsr\nbcs right\nrts", "");
    assert_exit(run_shell("mv p.ini good.ini"), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        command_result result =
            run_shell("sed '%s' good.ini > p.ini; clipcheck cost ./p.ini room.map", cases[i][0]);
        assert_exit(result, 2);
        assert_contains(result.err, cases[i][1]);
    }
}

Test(machine, a_truncated_image_exits_2) {
    write_routine("lsr\nbcs right\nrts", "[start]\nbyte(col) = start.col\n");
    for (int size = 0; size < 20; size += 2) {
        command_result result = run_shell(
            "ld65 -t none -S 0x1000 -o p.bin p.o; truncate -s %d p.bin; clipcheck explore p.ini room.map",
            size);
        assert_exit(result, 2);
        assert_contains(result.err, "truncated");
    }
}

// A symbol exactly at the end of the image could be an uninitialized variable, so this is a note and not an
// error.
Test(machine, a_read_past_the_end_of_the_image_gets_a_note) {
    static const char *const commands[] = {"explore p.ini room.map --jobs 1", "replay p.ini room.map a.joy",
                                           "fuzz p.ini --runs 200 --jobs 2",
                                           "fuzz p.ini --runs 200 --jobs 1 --engine afl"};
    const char *note = "(speed), which is in no image";
    write_routine(
        "ldx $D020\nldy speed\nlsr\nbcc :+\nldx col\ncpx #6\nbcc right\n: rts\n.data\nspeed: .byte 1\n.code",
        "[start]\nbyte(col) = start.col\n[contract]\nframed = yes\n");
    write_file("a.joy", "1 right\n");
    cr_assert_null(strstr(run_command("explore --off trapped", 0).out, "in no image"));
    assert_exit(run_shell("truncate -s -1 p.bin"), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const command_result result = run_shell("clipcheck %s --off trapped,bad-spawn", commands[i]);
        assert_exit(result, 0);
        assert_contains(result.out, note);
    }
    assert_exit(run_shell("printf '[machine]\\nsize = %%s\\n' $(wc -c < p.bin) >> p.ini"), 0);
    cr_assert_null(strstr(run_command("explore --off trapped", 0).out, "in no image"));
}

// A program that waits for the raster, copies the joystick, draws a counter, and then moves.
static const char c64_program[] =
    ".word $0801, $080B, 10\n.byte $9E, \"2061\", 0, 0, 0\n"
    "sei\nlda #2\nsta col\n: bit $D011\nbpl :-\n"
    "main: lda #250\n: cmp $D012\nbne :-\nlda $DC00\nsta $0400\njsr update\ndrawn: jmp main\n"
    "update: and #8\nbeq right\nrts\nright: lda #1\n" STEP_6502;

static void write_c64_program(const char *frame) {
    assemble_6502(c64_program, "0x7FF");
    assert_exit(run_shell("mv p.bin p.prg; sed -i 's/start 12/start 20/' room.map"), 0);
    write_file("p.ini",
               g_strconcat("[machine]\nsystem = C64\nimage = p.prg\nsymbols = p.lbl\n" MAP_6502 CELL_BODY
                           "[frame]\n",
                           frame, nullptr));
}

Test(machine, a_complete_c64_program_boots_and_its_raster_wait_is_not_counted) {
    const int64_t idle_update = 6 + 2 + 2 + 6;
    write_c64_program("loop = main\n");
    command_result result = run_command("cost --off trapped", 0);
    cr_assert_eq(require_int(result.json, "best"), 2 + 4 + 2 + 4 + 4 + idle_update + 3);
    cr_assert_eq(measure_value("explore", "positions"), 5);
    write_c64_program("loop = main\ncount = update\n");
    cr_assert_eq(measure_value("cost", "best"), idle_update);
    write_c64_program("loop = main\ncount = update until drawn\n");
    cr_assert_eq(measure_value("cost", "best"), idle_update - 6);
    write_c64_program("cpu.a = ~held.all\ncall = update\n");
    cr_assert_eq(measure_value("cost", "best"), idle_update);
}

// After a title screen, D moves the body right, and space clears the wall in column 4. Cells are words.
Test(machine, keys_pass_a_title_screen_and_change_a_map_of_words) {
    assemble_6502("title: lda #$7F\nsta $DC00\nlda $DC01\nand #$10\nbne title\n"
                  "main: lda #$7F\nsta $DC00\nlda $DC01\nand #$10\nbne :+\nsta map+(8+4)*2+1\n"
                  ": lda #$FB\nsta $DC00\nlda $DC01\nand #4\nbne main\n"
                  "lda col\nasl\ntax\nlda map+(8+1)*2+1,x\nbne main\ninc col\nbne main\n"
                  "col: .byte 1\nmap: .res 48\n",
                  "0x1000");
    write_file("door.map", "start 12 16\nWWWWWWWW\nW...W..W\nWWWWWWWW\n");
    write_file("p.ini", "[machine]\nsystem = c64\nimage = p.bin at $1000\nsymbols = p.lbl\n"
                        "[buttons]\nright = D\nfire = Space\n[boot]\nhold = fire\n[frame]\nloop = main\n"
                        "[map]\naddress = map\ncell-bytes = 2\ntile = W $100\nchanges = yes\n"
                        "[counters]\ncolumn = byte(col)\n" CELL_BODY);
    write_file("open.joy", "9 right column=3\n1 fire\n9 right column=6\n");
    assert_exit(run_shell("clipcheck replay p.ini door.map open.joy"), 0);
    command_result result = run_shell("clipcheck explore p.ini door.map --exhaustive --off trapped --json");
    assert_exit(result, 0);
    cr_assert_eq(require_int(result.json, "positions"), 6);
    result = run_shell("sed -i /changes/d p.ini; clipcheck replay p.ini door.map open.joy --json");
    assert_exit(result, 1);
    require_finding(result, "in-wall");
}

static void write_spectrum_program(const char *start) {
    write_file("room.map", ROOM);
    write_file("p.asm",
               g_strconcat(" org $8000\n", start,
                           "\nmain: halt\n ld bc,$DFFE\n in a,(c)\n rra\n jr c,main\n"
                           " ld a,(col)\n inc a\n ld l,a\n ld h,$58\n set 5,l\n bit 3,(hl)\n jr nz,main\n"
                           " ld (col),a\n jr main\ncol: db 1\n",
                           nullptr));
    assert_exit(run_shell("pasmo --bin p.asm p.bin p.sym"), 0);
    write_file("p.ini",
               "[machine]\nsystem = spectrum\nimage = p.bin at $8000\nsymbols = p.sym\n[buttons]\nright = P\n"
               "[frame]\nloop = main\n[map]\naddress = $5800\ncols = 32\nrows = 24\ntile = W 8\n" CELL_BODY);
}

Test(machine, a_spectrum_halt_loop_costs_the_cycles_between_halts) {
    write_spectrum_program(" im 1\n ei");
    command_result result = run_command("cost --off trapped", 0);
    cr_assert_eq(require_int(result.json, "best"), 10 + 12 + 4 + 12);
    cr_assert_eq(require_int(result.json, "worst"), 10 + 12 + 4 + 7 + 13 + 4 + 4 + 7 + 8 + 12 + 7 + 13 + 12);
    write_spectrum_program(" di");
    const json_t *hang = require_finding(run_command("explore", 1), "hang");
    assert_contains(require_string(hang, "detail"), "HALT with interrupts disabled, at $8001 (main)");
    cr_assert_str_eq(require_string(hang, "signature"), "it-ran-halt-with-interrupts-disabled-at-main");
    write_spectrum_program(" call $0DAF");
    result = run_command("explore", 2);
    assert_contains(result.err, "ROM at $0DAF from $8000");
}

Test(machine, a_spectrum_program_may_wait_for_frames_or_the_floating_bus) {
    write_spectrum_program(" ld hl,23672\n ld a,(hl)\ntick: cp (hl)\n jr z,tick\n"
                           "beam: in a,($FF)\n cp $12\n jr nz,beam");
    cr_assert_eq(measure_value("explore", "positions"), 6);
}

// The snapshot was saved inside a routine that is about to store B, with `main` as its return address.
Test(machine, a_snapshot_resumes_with_its_registers_and_its_stack) {
    write_spectrum_program(" ld a,b\n ld (col),a\n ret\nstack: dw $8000,main");
    static uint8_t snapshot[27 + 0xC000] = {[14] = 3, [19] = 4, [23] = 0x05, 0x80, 1};
    size_t size = 0;
    const char *code = cc_file_read(g_build_filename(get_test_directory(), "p.bin", nullptr), &size, nullptr);
    memcpy(snapshot + 27 + 0x4000, code, size);
    cr_assert(cc_file_write(g_build_filename(get_test_directory(), "p.sna", nullptr), snapshot,
                            sizeof snapshot, nullptr));
    assert_exit(run_shell("sed -i 's/p.bin at .*/p.sna/' p.ini; sed -i 's/start 12/start 28/' room.map"), 0);
    cr_assert_eq(measure_value("explore", "positions"), 4);
}

Test(machine, a_read_of_unemulated_hardware_withholds_complete_until_it_is_ignored) {
    const char *frame = "ldx $D41B\ncpx #77\nbne :+\ninc col\n: ldx $DC0D\nlsr\nbcs right\nrts";
    write_routine(frame, "");
    assert_contains(run_command("explore --exhaustive --off trapped", 3).out, "the hardware register $D41B");
    write_routine(frame, "[machine]\nignore = byte($D41B)\n");
    cr_assert_eq(measure_value("explore --exhaustive", "states"), 6);

    write_spectrum_program(" ei");
    assert_exit(run_shell("sed -i 's/^main: halt/&\\n ld a,r/' p.asm && pasmo --bin p.asm p.bin p.sym"), 0);
    assert_contains(run_command("explore --exhaustive --off trapped", 3).out,
                    "the R register at $8002 (main+1)");
}
