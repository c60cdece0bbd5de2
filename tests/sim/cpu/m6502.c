// The 6502 core against the public single-instruction vectors, and the cases that they do not cover.
#include "tests/support/cli.h"

#include "sim/cpu/m6502.h"
#include "sim/support/text.h"

static cc_bus bus;
static uint32_t instructions_left;

static bool on_fetch(cc_bus *) {
    return instructions_left-- > 0;
}

static cc_halt run_instructions(uint32_t instructions) {
    memset(bus.traps, CC_TRAP_FETCH, sizeof bus.traps);
    bus.fetch = on_fetch;
    bus.cycles = 0;
    bus.cycle_limit = UINT64_MAX;
    instructions_left = instructions;
    return cc_6502_run(&bus);
}

static const char *const register_names[] = {"pc", "s", "a", "x", "y", "p"};

static uint16_t get_pair_element(const json_t *pair, size_t index) {
    return (uint16_t)json_integer_value(json_array_get(pair, index));
}

static void load_state(const json_t *state) {
    size_t i = 0;
    const json_t *pair = nullptr;
    json_array_foreach (require_array(state, "ram"), i, pair)
        bus.bytes[get_pair_element(pair, 0)] = (uint8_t)get_pair_element(pair, 1);
    for (i = 0; i < G_N_ELEMENTS(register_names); i++)
        bus.registers.values[i] = (uint16_t)require_int(state, register_names[i]);
}

// Bits 4 and 5 of P are not stored in the chip.
static bool is_in_state(const json_t *state) {
    bool matches = true;
    size_t i = 0;
    const json_t *pair = nullptr;
    json_array_foreach (require_array(state, "ram"), i, pair)
        matches &= bus.bytes[get_pair_element(pair, 0)] == get_pair_element(pair, 1);
    for (i = 0; i < G_N_ELEMENTS(register_names); i++)
        matches &= !((bus.registers.values[i] ^ require_int(state, register_names[i])) &
                     (i == CC_6502_P ? ~0x30 : ~0));
    return matches;
}

Test(m6502, passes_the_public_vectors) {
    const char *directory = g_getenv("CLIPCHECK_PUBLIC_DATA");
    if (!directory)
        cr_skip_test("CLIPCHECK_PUBLIC_DATA is not set");
    g_autofree char *path = g_build_filename(directory, "cpu6502", "vectors.jsonl", nullptr);
    g_autofree char *text = cc_text_read(path, nullptr);
    cr_assert_not_null(text, "no %s", path);
    bool is_checked[256] = {false};
    uint32_t opcodes = 0;
    g_auto(cc_lines) lines = cc_lines_open(text, path, 1);
    for (const char *line; (line = cc_lines_next(&lines));) {
        g_autoptr(json_t) vector = json_loads(line, 0, nullptr);
        const char *class = require_string(vector, "class");
        load_state(require_object(vector, "initial"));
        const uint8_t opcode = bus.bytes[bus.registers.values[CC_PC]];
        const cc_halt halt = run_instructions(1);
        if (g_str_equal(class, "jam") || g_str_equal(class, "unstable")) {
            cr_assert_eq(halt, *class == 'j' ? CC_HALT_JAM : CC_HALT_UNSTABLE, "line %d", lines.number);
            continue;
        }
        const int64_t cycles =
            require_int(vector, "cycles") + (json_object_get(vector, "suspect") != nullptr);
        if (!is_in_state(require_object(vector, "final")) || (int64_t)bus.cycles != cycles)
            cr_assert_fail("line %d: %s", lines.number, require_string(vector, "name"));
        opcodes += !is_checked[opcode];
        is_checked[opcode] = true;
    }
    cr_assert_eq(opcodes, 151 + 86);
}

static void load_code(uint16_t address, const uint8_t *code, size_t size) {
    memcpy(bus.bytes + address, code, size);
    bus.registers.values[CC_PC] = address;
}

Test(m6502, a_branch_crosses_a_page_from_the_next_instruction) {
    static const struct {
        uint16_t address;
        int8_t offset;
        uint64_t cycles;
    } cases[] = {{0x10FE, 2, 3}, {0x10FE, -2, 4}, {0x10FD, 1, 4}, {0x10FD, 0, 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        load_code(cases[i].address, (const uint8_t[]){0xD0, (uint8_t)cases[i].offset}, 2); // BNE
        run_instructions(1);
        cr_assert_eq(bus.cycles, cases[i].cycles, "case %zu", i);
    }
}

Test(m6502, an_indirect_jump_wraps_within_its_page) {
    bus.bytes[0x20FF] = 0x34;
    bus.bytes[0x2000] = 0x12;
    load_code(0x1000, (const uint8_t[]){0x6C, 0xFF, 0x20}, 3);
    run_instructions(1);
    cr_assert_eq(bus.registers.values[CC_PC], 0x1234);
}

static uint8_t to_bcd(int32_t number) {
    return (uint8_t)(number / 10 << 4 | number % 10);
}

Test(m6502, decimal_mode_adds_and_subtracts_every_two_digit_number) {
    for (int32_t i = 0; i < 100 * 100 * 2; i++) {
        const int32_t a = i % 100, b = i / 100 % 100;
        const bool is_addition = i < 100 * 100;
        const uint8_t code[] = {0xF8,     0x38, 0xA9, to_bcd(a), is_addition ? 0x69 : 0xE9,
                                to_bcd(b)}; // SED SEC LDA
        load_code(0x1000, code, sizeof code);
        run_instructions(4);
        const int32_t result = is_addition ? a + b + 1 : a - b + 100;
        if (bus.registers.values[CC_6502_A] != to_bcd(result % 100) ||
            (bus.registers.values[CC_6502_P] & 1) != result / 100)
            cr_assert_fail("%d %c %d", a, is_addition ? '+' : '-', b);
    }
}
