// The memory bus of a CPU core: 64 KB, with per-address traps that invoke callbacks on a read, write or
// fetch.
#pragma once

#include <stdint.h>

enum { CC_MEMORY_SIZE = 0x10000 };
enum { CC_TRAP_READ = 1, CC_TRAP_WRITE = 2, CC_TRAP_FETCH = 4, CC_ALL_TRAPS = 7 };

/// Indices into cc_registers. Both CPUs have CC_PC and CC_SP.
enum { CC_PC, CC_SP, CC_6502_A, CC_6502_X, CC_6502_Y, CC_6502_P };
enum {
    CC_Z80_AF = CC_SP + 1,
    CC_Z80_BC,
    CC_Z80_DE,
    CC_Z80_HL,
    CC_Z80_IX,
    CC_Z80_IY,
    CC_Z80_ALTERNATE_AF,
    CC_Z80_ALTERNATE_BC,
    CC_Z80_ALTERNATE_DE,
    CC_Z80_ALTERNATE_HL,
    CC_Z80_I,
    CC_Z80_IM,
    CC_Z80_IFF1,
    CC_Z80_IFF2,
    CC_REGISTER_COUNT
};

typedef struct cc_registers {
    uint16_t values[CC_REGISTER_COUNT];
} cc_registers;

/// The reason that a core halted. The PC is then the address of the instruction that was not executed.
typedef enum cc_halt {
    CC_HALT_REQUESTED, // `fetch` returned false
    CC_HALT_LIMIT,     // `cycles` exceeded `cycle_limit`
    CC_HALT_JAM,       // the CPU has locked up
    CC_HALT_UNSTABLE,  // the opcode's result varies from chip to chip
} cc_halt;

/// During a callback, `cycles`, the PC and the SP have their values from the start of the instruction.
typedef struct cc_bus cc_bus;
struct cc_bus {
    uint8_t bytes[CC_MEMORY_SIZE];
    uint8_t traps[CC_MEMORY_SIZE];
    cc_registers registers;
    uint16_t jumped_from; // address of the last instruction that may have jumped
    uint64_t cycles, cycle_limit;
    uint8_t (*read)(cc_bus *bus, uint16_t address);
    void (*write)(cc_bus *bus, uint16_t address, uint8_t value);
    bool (*fetch)(cc_bus *bus); // returns false to halt the core
    uint8_t (*read_port)(cc_bus *bus, uint16_t port);
};

static inline uint8_t cc_bus_read(cc_bus *bus, uint16_t address) {
    return bus->traps[address] & CC_TRAP_READ ? bus->read(bus, address) : bus->bytes[address];
}

static inline void cc_bus_write(cc_bus *bus, uint16_t address, uint8_t value) {
    if (bus->traps[address] & CC_TRAP_WRITE)
        bus->write(bus, address, value);
    else
        bus->bytes[address] = value;
}
