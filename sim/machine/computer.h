// An emulated computer: a 6502 or Z80 with 64 KB of memory, and the C64 or Spectrum hardware that a program
// needs to run without a ROM. It executes code, counts cycles, reports faults and tracks which bytes are
// state.
#pragma once

#include "sim/machine/computer_state.h"

cc_computer *cc_computer_new(cc_system system, const cc_image *image, const cc_symbols *symbols,
                             GError **error);
void cc_computer_free(cc_computer *self);

/// Sets `hook` as the function to call before every instruction. A nullptr `hook` removes the current hook.
void cc_computer_set_instruction_hook(cc_computer *self, cc_instruction_hook hook, void *context);

/// Sets `flag` on `address` and re-arms its fetch trap.
void cc_computer_set_address_flag(cc_computer *self, uint16_t address, uint8_t flag);

/// Disables write tracking before a level is loaded (`is_tracking` false), or enables it afterwards
/// (`is_tracking` true). The current memory contents become the baseline.
void cc_computer_set_tracking(cc_computer *self, bool is_tracking);

/// Resets the cycle count and the fault. Code that runs for more than `cycle_limit` cycles is a hang.
void cc_computer_begin_frame(cc_computer *self, uint64_t cycle_limit);

/// Calls `routine` and runs until it returns or next reaches `until`, which may be CC_NO_ADDRESS. The JSR or
/// CALL is counted if `until` is CC_NO_ADDRESS. Returns false and sets `fault` on a crash or hang.
[[nodiscard]] bool cc_computer_call(cc_computer *self, uint16_t routine, int32_t until);

/// Like cc_computer_call, but continues from the current PC.
[[nodiscard]] bool cc_computer_run(cc_computer *self, int32_t until);

/// Returns the cycles counted since cc_computer_begin_frame.
uint64_t cc_computer_get_cycle_count(const cc_computer *self);

/// The source of a fault's signature. Known lists store signatures, so a key must never change.
typedef struct cc_signature_key {
    char text[CC_DETAIL_SIZE];
} cc_signature_key;

cc_signature_key cc_format_signature_key(const char *format, ...) G_GNUC_PRINTF(1, 2);

/// Records a crash or hang unless a fault is already recorded, and makes the core halt at its next jump at
/// the latest. Returns false.
bool cc_computer_record_fault(cc_computer *self, cc_property property, cc_signature_key key,
                              const char *format, ...) G_GNUC_PRINTF(4, 5);
