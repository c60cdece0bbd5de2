// Emulates the C64 and Spectrum registers that programs read or poll.
#include "sim/machine/hardware.h"

#include <string.h>

enum { KEYBOARD_LINES = 8, JOYSTICK = 8, SECOND_JOYSTICK = 9 };
enum { BANKS = 0x01, LORAM = 1, HIRAM = 2, CHAREN = 4, KERNAL = 0xE000 };
enum { VIC_CONTROL = 0xD011, VIC_RASTER = 0xD012, VIC_INTERRUPTS = 0xD019 };
enum { CIA_PORT_A = 0xDC00, CIA_PORT_B = 0xDC01, CIA_DIRECTION_A = 0xDC02 };
enum { PAL_LINES = 312, PAL_LINE_CYCLES = 63, MAX_6502_WAIT_LOOP_CYCLES = 32, MAX_Z80_WAIT_LOOP_CYCLES = 80 };
enum { SPECTRUM_ATTRIBUTES = 0x5800, FRAMES = 0x5C78, KEMPSTON = 0x1F, FLOATING_BUS = 0xFF };

// Key names for each matrix line, starting at bit 0.
static const char *const c64_lines[CC_KEY_LINES] = {
    "delete return cursor-right f7 f1 f3 f5 cursor-down",
    "3 w a 4 z s e left-shift",
    "5 r d 6 c f t x",
    "7 y g 8 b h u v",
    "9 i j 0 m k o n",
    "plus p l minus period colon at comma",
    "pound star semicolon home right-shift equals up-arrow slash",
    "1 left-arrow control 2 space commodore q stop",
    [JOYSTICK] = "joy2-up joy2-down joy2-left joy2-right joy2-fire",
    [SECOND_JOYSTICK] = "joy1-up joy1-down joy1-left joy1-right joy1-fire",
};
static const char *const spectrum_lines[CC_KEY_LINES] = {
    "caps z x c v",
    "a s d f g",
    "q w e r t",
    "1 2 3 4 5",
    "0 9 8 7 6",
    "p o i u y",
    "enter l k j h",
    "space symbol m n b",
    [JOYSTICK] = "kempston-right kempston-left kempston-down kempston-up kempston-fire",
};

const char *cc_hardware_get_joystick_prefix(cc_system system) {
    return system == CC_C64 ? "joy2-" : system == CC_SPECTRUM ? "kempston-" : nullptr;
}

bool cc_hardware_find_switch(cc_system system, const char *name, cc_switch *found, GError **error) {
    if (!cc_hardware_get_joystick_prefix(system))
        return cc_fail(error,
                       "a bare CPU has no key '%s'; pass the buttons under [frame], as in "
                       "'cpu.a = held.all', or set 'system' to c64 or spectrum",
                       name);
    const char *const *lines = system == CC_C64 ? c64_lines : spectrum_lines;
    for (uint32_t line = 0; line < CC_KEY_LINES; line++) {
        g_auto(GStrv) names = cc_split_tokens(lines[line], "");
        const int32_t bit = cc_token_find((const char *const *)names, name);
        if (bit >= 0) {
            *found = (cc_switch){(uint8_t)line, (uint8_t)bit};
            return true;
        }
    }
    return cc_fail(error, "the %s has no key '%s'; name a letter, a digit, space, or one of %s",
                   cc_system_names[system], name, lines[JOYSTICK]);
}

// Returns the pressed keys of all matrix lines whose bit in `select` is 0.
static uint8_t scan_keyboard(const cc_computer *self, uint32_t select) {
    uint8_t down = 0;
    for (uint32_t line = 0; line < KEYBOARD_LINES; line++)
        down |= select >> line & 1 ? 0 : self->keys[line];
    return down;
}

// Detects a busy-wait: the same instruction reading a timer twice within `max_loop_cycles`. The cycles of
// that loop iteration are added to `wait_cycles`, which excludes them from the frame's cost.
static bool is_waiting(cc_computer *self) {
    const cc_poll now = {self->bus.registers.values[CC_PC], self->bus.cycles - self->wait_cycles};
    const uint64_t max_loop_cycles = self->z80 ? MAX_Z80_WAIT_LOOP_CYCLES : MAX_6502_WAIT_LOOP_CYCLES;
    for (uint8_t site = 0; site < self->poll_count; site++) {
        if (self->polls[site].pc == now.pc && now.cycles - self->polls[site].cycles <= max_loop_cycles) {
            self->wait_cycles += now.cycles - self->polls[site].cycles;
            self->poll_count = site + 1;
            return true;
        }
    }
    if (self->poll_count == CC_POLL_SITES)
        memmove(self->polls, self->polls + 1, --self->poll_count * sizeof *self->polls);
    self->polls[self->poll_count++] = now;
    return false;
}

static uint8_t read_port(cc_bus *bus, uint16_t port) {
    cc_computer *self = (cc_computer *)bus;
    if (self->system == CC_SPECTRUM && (uint8_t)port == FLOATING_BUS)
        return (uint8_t)~(self->floating_bus_offset += is_waiting(self));
    if (self->system == CC_SPECTRUM && !(port & 1))
        return 0xBF & (uint8_t)~scan_keyboard(self, port >> 8);
    return self->system == CC_SPECTRUM && (uint8_t)port == KEMPSTON ? self->keys[JOYSTICK]
                                                                    : self->ports[(uint8_t)port];
}

static void power_on_c64(cc_computer *self) {
    static const struct {
        uint16_t address;
        uint8_t value;
    } settings[] = {{0x00, 0x2F},        {BANKS, 0x37},      {0x02A6, 1},
                    {VIC_CONTROL, 0x1B}, {0xD016, 0xC8},     {0xD018, 0x15},
                    {0xDD00, 0x97},      {CIA_PORT_A, 0x7F}, {CIA_DIRECTION_A, 0xFF}};
    static const uint16_t devices[] = {VIC_CONTROL, VIC_RASTER, VIC_INTERRUPTS, CIA_PORT_A, CIA_PORT_B};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        self->bus.bytes[settings[i].address] = settings[i].value;
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
        self->address_flags[devices[i]] |= CC_ADDRESS_DEVICE;
    memset(self->bus.bytes + 0x0400, ' ', 1000);
    self->bus.registers.values[CC_SP] = 0xF8;
}

void cc_hardware_power_on(cc_computer *self) {
    uint16_t *registers = self->bus.registers.values;
    self->bus.read_port = read_port;
    memset(self->ports, 0xFF, sizeof self->ports);
    if (cc_is_z80(self->system)) {
        registers[CC_SP] = 0xFF50;
        registers[CC_Z80_IM] = registers[CC_Z80_IFF1] = registers[CC_Z80_IFF2] = 1;
    } else {
        registers[CC_SP] = 0xFF;
    }
    if (self->system == CC_C64)
        power_on_c64(self);
    if (self->system == CC_SPECTRUM) {
        memset(self->bus.bytes + SPECTRUM_ATTRIBUTES, 0x38, 32 * 24);
        self->address_flags[FRAMES] |= CC_ADDRESS_DEVICE;
        registers[CC_Z80_IY] = 0x5C3A;
        registers[CC_Z80_I] = 0x3F;
    }
}

// Returns the current raster line. Each busy-wait iteration advances the raster to the next line.
static uint32_t poll_raster(cc_computer *self) {
    const bool waits = is_waiting(self);
    const uint64_t now = self->bus.cycles - self->wait_cycles;
    if (waits)
        self->raster_offset += PAL_LINE_CYCLES - (now + self->raster_offset) % PAL_LINE_CYCLES;
    return (uint32_t)((now + self->raster_offset) / PAL_LINE_CYCLES % PAL_LINES);
}

static bool is_io_visible(cc_computer *self) {
    const uint8_t banks = cc_computer_peek(self, BANKS);
    return banks & CHAREN && banks & (LORAM | HIRAM);
}

bool cc_hardware_is_unemulated_register(cc_computer *self, uint16_t address) {
    // The registers that are emulated, or that keep the last value written. Programs read the CIA interrupt
    // registers in order to acknowledge an interrupt.
    static const cc_address_range stable_ranges[] = {
        {0xD000, 0xD013}, // sprite positions, control and raster
        {0xD015, 0xD01E}, // sprite and display settings, and interrupts
        {0xD020, 0xD02F}, // colours
        {0xD800, 0xDC04}, // colour RAM, and the ports of CIA 1
        {0xDC0D, 0xDC10}, // CIA 1 interrupt and control registers
        {0xDD00, 0xDD04}, // the ports of CIA 2
        {0xDD0D, 0xDD10},
    };
    if (!cc_hardware_is_io(self->system, address))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(stable_ranges); i++)
        if (address >= stable_ranges[i].from && address < stable_ranges[i].until)
            return false;
    return is_io_visible(self);
}

uint8_t cc_hardware_read(cc_computer *self, uint16_t address) {
    if (self->system == CC_SPECTRUM)
        return (uint8_t)(cc_computer_peek(self, address) + (self->frames_offset += is_waiting(self)));
    if (!is_io_visible(self))
        return cc_computer_peek(self, address);
    if (address == VIC_RASTER)
        return (uint8_t)poll_raster(self);
    if (address == VIC_CONTROL)
        return (uint8_t)((cc_computer_peek(self, address) & 0x7F) | (poll_raster(self) >> 1 & 0x80));
    if (address == VIC_INTERRUPTS)
        return 0x71; // always reports a pending raster interrupt
    const uint8_t port_a =
        (uint8_t)((cc_computer_peek(self, CIA_PORT_A) | ~cc_computer_peek(self, CIA_DIRECTION_A)) &
                  ~self->keys[JOYSTICK]);
    return address == CIA_PORT_A ? port_a
                                 : (uint8_t)~(scan_keyboard(self, port_a) | self->keys[SECOND_JOYSTICK]);
}

const char *cc_hardware_find_rom(cc_computer *self, uint16_t address) {
    if (cc_hardware_is_read_only(self->system, address))
        return self->address_flags[address] & CC_ADDRESS_DEFINED ? nullptr : "ROM";
    if (!cc_hardware_is_banked(self->system, address))
        return nullptr;
    const uint8_t banks = cc_computer_peek(self, BANKS);
    if (address >= KERNAL)
        return banks & HIRAM ? "KERNAL ROM" : nullptr;
    return banks & HIRAM && banks & LORAM ? "BASIC ROM" : nullptr;
}
