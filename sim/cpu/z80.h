// The Z80, from libz80ex. That library is under the GPL, so it is optional, and loaded when it is needed.
#pragma once

#include "sim/cpu/bus.h"
#include "sim/support/error.h"

typedef struct cc_z80 cc_z80;

[[nodiscard]] cc_z80 *cc_z80_new(cc_bus *bus, GError **error);
void cc_z80_free(cc_z80 *z80);

/// Runs until the core halts. HALT costs 0 cycles and continues immediately, or returns CC_HALT_JAM if
/// interrupts are disabled. The R register is 0 at the start of each run.
cc_halt cc_z80_run(cc_z80 *z80);
