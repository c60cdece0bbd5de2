// An NMOS 6502 core with exact cycle counts per instruction. It implements the documented opcodes, the stable
// undocumented opcodes and decimal mode. It makes no dummy accesses, and instruction bytes bypass the read
// traps.
#pragma once

#include "sim/cpu/bus.h"

cc_halt cc_6502_run(cc_bus *bus);

/// Returns the length in bytes of the instruction that starts with `opcode`.
uint32_t cc_6502_get_instruction_length(uint8_t opcode);
