// Adapts the Z80 core of libz80ex to cc_bus. libz80ex and its header z80ex.h are under the GPL, version 2. So
// that those terms do not extend to clipcheck, this file neither includes the header nor links the library.
// The few required declarations are restated here, for the ABI of libz80ex.so.1.
#include "sim/cpu/z80.h"

#include "sim/support/dynamic_library.h"

constexpr uint8_t HALT = 0x76;

// The library's register numbers, in the order of cc_registers.
static const uint8_t register_numbers[CC_REGISTER_COUNT] = {10, 11, 0, 1, 2,  3,  8,  9,
                                                            4,  5,  6, 7, 12, 15, 16, 17};

typedef uint8_t port_reader(void *core, uint16_t port, void *bus);
typedef uint8_t memory_reader(void *core, uint16_t address, int is_opcode, void *bus);
typedef uint8_t vector_reader(void *core, void *bus);
typedef void byte_writer(void *core, uint16_t address, uint8_t value, void *bus);

struct cc_z80 {
    cc_bus *bus;
    void *core;
    void *(*create)(memory_reader *, void *, byte_writer *, void *, port_reader *, void *, byte_writer *,
                    void *, vector_reader *, void *);
    void (*destroy)(void *core);
    void (*reset)(void *core);
    int (*step)(void *core);
    uint8_t (*last_op_type)(void *core); // nonzero if the last step executed only a prefix byte
    uint16_t (*get_reg)(void *core, int number);
    void (*set_reg)(void *core, int number, uint16_t value);
};

static uint8_t read_memory(void *, uint16_t address, int, void *bus) {
    return cc_bus_read(bus, address);
}

static void write_memory(void *, uint16_t address, uint8_t value, void *bus) {
    cc_bus_write(bus, address, value);
}

static uint8_t read_port(void *, uint16_t port, void *bus) {
    return ((cc_bus *)bus)->read_port(bus, port);
}

static void ignore_port_write(void *, uint16_t, uint8_t, void *) {}

cc_z80 *cc_z80_new(cc_bus *bus, GError **error) {
    cc_z80 z80 = {.bus = bus};
    const cc_dynamic_symbol symbols[] = {
        {"z80ex_create", &z80.create},
        {"z80ex_destroy", &z80.destroy},
        {"z80ex_reset", &z80.reset},
        {"z80ex_step", &z80.step},
        {"z80ex_get_reg", &z80.get_reg},
        {"z80ex_set_reg", &z80.set_reg},
        {"z80ex_last_op_type", &z80.last_op_type},
    };
    if (!cc_dynamic_library_load("libz80ex.so.1", "libz80ex1", symbols, G_N_ELEMENTS(symbols), error))
        return nullptr;
    z80.core = z80.create(read_memory, bus, write_memory, bus, read_port, bus, ignore_port_write, bus,
                          nullptr, nullptr);
    return g_memdup2(&z80, sizeof z80);
}

void cc_z80_free(cc_z80 *z80) {
    if (!z80)
        return;
    z80->destroy(z80->core);
    g_free(z80);
}

static cc_halt run_instructions(const cc_z80 *z80) {
    cc_bus *bus = z80->bus;
    while (bus->cycles <= bus->cycle_limit) {
        const uint16_t pc = bus->registers.values[CC_PC] = z80->get_reg(z80->core, register_numbers[CC_PC]);
        if (bus->traps[pc] & CC_TRAP_FETCH) {
            bus->registers.values[CC_SP] = z80->get_reg(z80->core, register_numbers[CC_SP]);
            if (!bus->fetch(bus))
                return CC_HALT_REQUESTED;
        }
        if (bus->bytes[pc] == HALT && cc_bus_read(bus, pc) == HALT) {
            if (!z80->get_reg(z80->core, register_numbers[CC_Z80_IFF1]))
                return CC_HALT_JAM;
            z80->set_reg(z80->core, register_numbers[CC_PC], (uint16_t)(pc + 1));
            continue;
        }
        bus->jumped_from = pc;
        do
            bus->cycles += (uint64_t)z80->step(z80->core);
        while (z80->last_op_type(z80->core) && bus->cycles <= bus->cycle_limit);
    }
    return CC_HALT_LIMIT;
}

cc_halt cc_z80_run(cc_z80 *z80) {
    uint16_t *registers = z80->bus->registers.values;
    z80->reset(z80->core); // the last run may have been aborted in the middle of an instruction
    for (uint32_t i = 0; i < CC_REGISTER_COUNT; i++)
        z80->set_reg(z80->core, register_numbers[i], registers[i]);
    const cc_halt halt = run_instructions(z80);
    for (uint32_t i = 0; i < CC_REGISTER_COUNT; i++)
        registers[i] = z80->get_reg(z80->core, register_numbers[i]);
    return halt;
}
