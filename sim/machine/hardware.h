// C64 and Spectrum hardware: the state in which BASIC starts a program, ROM address ranges, the keyboard and
// joysticks, and the timers that programs poll.
#pragma once

#include "sim/machine/computer_state.h"

/// A key or joystick switch, as bit `bit` of `cc_computer.keys[line]`.
typedef struct cc_switch {
    uint8_t line, bit;
} cc_switch;

bool cc_hardware_find_switch(cc_system system, const char *name, cc_switch *found, GError **error);

/// Returns the key name prefix of the system's default joystick, or nullptr for a bare CPU.
const char *cc_hardware_get_joystick_prefix(cc_system system);

void cc_hardware_power_on(cc_computer *self);

/// Reads a device register: an address with the flag CC_ADDRESS_DEVICE.
uint8_t cc_hardware_read(cc_computer *self, uint16_t address);

/// Returns the name of the ROM currently mapped at `address`, or nullptr.
const char *cc_hardware_find_rom(cc_computer *self, uint16_t address);

static inline bool cc_hardware_is_read_only(cc_system system, uint16_t address) {
    return system == CC_SPECTRUM && address < 0x4000;
}

static inline bool cc_hardware_is_io(cc_system system, uint16_t address) {
    return system == CC_C64 && address >= 0xD000 && address < 0xE000;
}

/// Returns true if `address` currently maps to a volatile hardware register that is not emulated, such as a
/// timer, a noise source or a collision register.
bool cc_hardware_is_unemulated_register(cc_computer *self, uint16_t address);

/// Returns true if bank switching can map a ROM at `address`.
static inline bool cc_hardware_is_banked(cc_system system, uint16_t address) {
    return system == CC_C64 && (address >= 0xE000 || (address >= 0xA000 && address < 0xC000));
}
