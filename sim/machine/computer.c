// Runs code on a CPU core. Every address starts with all traps set, and a trap is cleared once it can yield
// no new information. A typical frame therefore traps only on its first write to each byte and on map reads.
#include "sim/machine/computer.h"

#include "sim/cpu/m6502.h"
#include "sim/machine/hardware.h"
#include "sim/process/workers.h"

#include <string.h>

enum { JSR_CYCLES = 6, RTS_CYCLES = 6, CALL_CYCLES = 17, RET_CYCLES = 10, BRK = 0x00, LD_A_R = 0xED5F };
enum { ALWAYS_TRAP_READS = CC_ADDRESS_DEVICE | CC_ADDRESS_MAP };

const char *const cc_system_names[] = {"6502", "z80", "c64", "spectrum", nullptr};

static cc_address_text describe_address(const cc_computer *self, uint16_t address) {
    return cc_symbols_describe_address(self->symbols, address);
}

cc_signature_key cc_format_signature_key(const char *format, ...) {
    cc_signature_key key;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(key.text, sizeof key.text, format, arguments);
    va_end(arguments);
    return key;
}

bool cc_computer_record_fault(cc_computer *self, cc_property property, cc_signature_key key,
                              const char *format, ...) {
    if (!self->fault.violated) {
        va_list arguments;
        va_start(arguments, format);
        g_vsnprintf(self->fault.detail, sizeof self->fault.detail, format, arguments);
        va_end(arguments);
        g_strlcpy(self->fault.signature_key, key.text, sizeof self->fault.signature_key);
        self->fault.violated = CC_BIT(property);
    }
    self->bus.cycle_limit = 0;
    return false;
}

[[gnu::cold, gnu::noinline]]
static bool record_undefined_symbol_access(cc_computer *self, uint16_t address, uint16_t pc) {
    if (!self->fault.violated) {
        self->fault_cause = CC_CAUSE_UNDEFINED_SYMBOL;
        self->fault_address = address;
        self->fault_pc = pc;
    }
    return cc_computer_record_fault(self, CC_CRASH, (cc_signature_key){"undefined-symbol"},
                                    "the instruction at %s used the undefined symbol at %s",
                                    describe_address(self, pc).text, describe_address(self, address).text);
}

[[gnu::cold, gnu::noinline]]
static bool record_truncation(cc_computer *self, uint16_t address, bool is_fetch, int32_t last_address) {
    if (!self->fault.violated)
        self->fault_cause = CC_CAUSE_TRUNCATED_IMAGE;
    const cc_address_text location = describe_address(self, address);
    return cc_computer_record_fault(self, CC_CRASH,
                                    cc_format_signature_key("it-%s-%s-and-the-image-ends-at-%04X",
                                                            is_fetch ? "runs" : "reads", location.text,
                                                            last_address),
                                    "the program %s %s, but the image ends at $%04X",
                                    is_fetch ? "executed" : "read", location.text, last_address);
}

static bool is_defined(const cc_computer *self, uint16_t address) {
    return self->address_flags[address] & CC_ADDRESS_DEFINED || self->tracker.liveness->written[address];
}

static bool is_past_unverified_end(const cc_computer *self, uint16_t address) {
    return self->unverified_end && address >= self->unverified_end;
}

static bool check_truncation(cc_computer *self, uint16_t address, bool is_fetch) {
    const cc_address_range truncated = is_fetch ? self->truncated_code : self->truncated_data;
    if (address < truncated.from || address >= truncated.until || is_defined(self, address))
        return true;
    return record_truncation(self, address, is_fetch, truncated.from - 1);
}

static uint8_t on_read(cc_bus *bus, uint16_t address) {
    cc_computer *self = (cc_computer *)bus;
    const uint8_t flags = self->address_flags[address];
    if (flags & CC_ADDRESS_DEVICE)
        return cc_hardware_read(self, address);
    if (cc_hardware_is_io(self->system, address) && self->is_tracking &&
        cc_hardware_is_unemulated_register(self, address))
        self->tracker.liveness->unemulated[address] = true;
    if (flags & CC_ADDRESS_MAP)
        self->on_map_read(self->context, address);
    else if (flags & CC_ADDRESS_UNDEFINED_SYMBOL)
        record_undefined_symbol_access(self, address, bus->registers.values[CC_PC]);
    else if (check_truncation(self, address, false))
        bus->traps[address] &= (uint8_t)~CC_TRAP_READ;
    if (is_past_unverified_end(self, address) && !(flags & CC_ADDRESS_MAP) && !is_defined(self, address) &&
        !cc_hardware_is_io(self->system, address))
        self->tracker.liveness->uninitialized[address] = true;
    return cc_computer_peek(self, address);
}

static void on_write(cc_bus *bus, uint16_t address, uint8_t value) {
    cc_computer *self = (cc_computer *)bus;
    if (cc_hardware_is_read_only(self->system, address))
        return;
    if (self->address_flags[address] & CC_ADDRESS_UNDEFINED_SYMBOL) {
        record_undefined_symbol_access(self, address, bus->registers.values[CC_PC]);
        return;
    }
    if (self->is_tracking) {
        cc_write_tracker_record_write(&self->tracker, address);
        self->frame_writes[self->frame_write_count++] = address;
    }
    const uint8_t flags = self->address_flags[address] |=
        self->is_tracking ? CC_ADDRESS_WRITTEN_THIS_FRAME : CC_ADDRESS_DEFINED;
    bus->traps[address] = flags & ALWAYS_TRAP_READS ? CC_TRAP_FETCH | CC_TRAP_READ : CC_TRAP_FETCH;
    bus->bytes[address] = value;
}

static uint16_t get_stack_address(const cc_computer *self, int32_t offset) {
    const int32_t sp = self->bus.registers.values[CC_SP] + offset;
    return (uint16_t)(self->z80 ? sp : 0x100 + (uint8_t)(sp + 1));
}

static void adjust_stack_pointer(cc_computer *self, int32_t delta) {
    uint16_t *sp = &self->bus.registers.values[CC_SP];
    *sp = (uint16_t)((*sp + delta) & (self->z80 ? 0xFFFF : 0xFF));
}

// A 6502 pushes the return address minus 1.
static uint16_t read_return_address(cc_computer *self) {
    return (uint16_t)(cc_computer_peek(self, get_stack_address(self, 0)) +
                      (cc_computer_peek(self, get_stack_address(self, 1)) << 8) + !self->z80);
}

static void set_counting(cc_computer *self, bool is_counting) {
    const uint64_t now = self->bus.cycles - self->wait_cycles;
    if (is_counting)
        self->uncounted_cycles += now - self->count_start_cycle;
    self->count_start_cycle = now;
    self->is_counting = is_counting;
}

uint64_t cc_computer_get_cycle_count(const cc_computer *self) {
    return (self->is_counting ? self->bus.cycles - self->wait_cycles : self->count_start_cycle) -
           self->uncounted_cycles;
}

static void update_counting(cc_computer *self, uint16_t pc) {
    const uint16_t sp = self->bus.registers.values[CC_SP];
    const bool is_routine = self->counted.until == CC_NO_ADDRESS;
    if (self->is_counting && pc == self->count_until && (!is_routine || sp == self->count_sp))
        set_counting(self, false);
    if (self->is_counting || pc != self->counted.from || (pc == self->stop_at && self->has_begun))
        return;
    set_counting(self, true);
    self->count_until = is_routine ? read_return_address(self) : (uint16_t)self->counted.until;
    self->count_sp = (uint16_t)((sp + 2) & (self->z80 ? 0xFFFF : 0xFF));
    cc_computer_set_address_flag(self, self->count_until, CC_ADDRESS_BREAKPOINT);
    if (is_routine)
        self->uncounted_cycles -= self->z80 ? CALL_CYCLES : JSR_CYCLES;
}

static bool should_stop_at(cc_computer *self, uint16_t pc) {
    if (self->is_tracking && self->counted.from != CC_NO_ADDRESS)
        update_counting(self, pc);
    self->has_returned = pc == CC_RETURN_SENTINEL && self->bus.registers.values[CC_SP] == self->caller_sp;
    return self->has_returned || (pc == self->stop_at && self->has_begun) ||
           self->address_flags[pc] & CC_ADDRESS_SKIPPED;
}

// Marks the bytes of the instruction at `pc` live, and returns true if they are unmodified, so that the fetch
// trap can be cleared. Z80 instruction bytes are handled by the read traps.
static bool read_instruction(cc_computer *self, uint16_t pc) {
    bool is_unmodified = !self->tracker.liveness->written[pc];
    for (uint32_t i = 0; !self->z80 && i < cc_6502_get_instruction_length(self->bus.bytes[pc]); i++) {
        const uint16_t address = (uint16_t)(pc + i);
        cc_computer_peek(self, address);
        is_unmodified &= check_truncation(self, address, true) &&
                         !(self->address_flags[address] & CC_ADDRESS_WRITTEN_THIS_FRAME);
    }
    return is_unmodified;
}

[[gnu::cold, gnu::noinline]]
static bool record_rom_call(cc_computer *self, const char *rom, uint16_t pc) {
    const cc_address_text caller = describe_address(self, self->bus.jumped_from);
    return cc_computer_record_fault(
        self, CC_CRASH, cc_format_signature_key("it-called-the-%s-at-%04X-from-%s", rom, pc, caller.text),
        "the program called the %s at $%04X from %s; no ROM is loaded, so list that address under 'skip'",
        rom, pc, caller.text);
}

[[gnu::cold, gnu::noinline]]
static bool record_unloaded_jump(cc_computer *self, uint16_t pc) {
    const cc_address_text source = describe_address(self, self->bus.jumped_from);
    const cc_address_text destination = describe_address(self, pc);
    return cc_computer_record_fault(self, CC_CRASH,
                                    cc_format_signature_key("it-went-from-%s-to-%s-where-nothing-is-loaded",
                                                            source.text, destination.text),
                                    "execution continued from %s to %s, where nothing is loaded%s",
                                    source.text, destination.text,
                                    is_past_unverified_end(self, pc) ? "; the image may be truncated" : "");
}

[[gnu::cold, gnu::noinline]]
static bool record_brk(cc_computer *self, uint16_t pc) {
    const cc_address_text location = describe_address(self, pc);
    return cc_computer_record_fault(
        self, CC_CRASH, cc_format_signature_key("it-ran-into-a-brk-at-%s", location.text),
        "the program executed BRK at %s, with no interrupt vector", location.text);
}

static bool can_execute(cc_computer *self, uint16_t pc) {
    if (self->address_flags[pc] & CC_ADDRESS_UNDEFINED_SYMBOL)
        return record_undefined_symbol_access(self, pc, self->bus.jumped_from);
    const char *rom = cc_hardware_find_rom(self, pc);
    if (rom)
        return record_rom_call(self, rom, pc);
    if (!check_truncation(self, pc, true))
        return false;
    if (!is_defined(self, pc))
        return record_unloaded_jump(self, pc);
    return self->z80 || self->bus.bytes[pc] != BRK || is_defined(self, 0xFFFF) || record_brk(self, pc);
}

static bool on_fetch(cc_bus *bus) {
    cc_computer *self = (cc_computer *)bus;
    const uint16_t pc = bus->registers.values[CC_PC];
    const bool is_stop = self->address_flags[pc] & (CC_ADDRESS_BREAKPOINT | CC_ADDRESS_SKIPPED);
    if (self->on_pause || (is_stop && should_stop_at(self, pc)) || !can_execute(self, pc))
        return false;
    self->has_begun |= pc == self->stop_at;
    if (self->z80 && self->is_tracking && bus->bytes[pc] == LD_A_R >> 8 &&
        bus->bytes[(uint16_t)(pc + 1)] == (uint8_t)LD_A_R)
        self->tracker.liveness->unemulated[pc] = true;
    if (self->on_instruction)
        self->on_instruction(self->hook_context, self);
    if (read_instruction(self, pc) && !is_stop && !self->on_instruction &&
        !cc_hardware_is_banked(self->system, pc))
        bus->traps[pc] &= (uint8_t)~CC_TRAP_FETCH;
    return !self->fault.violated;
}

cc_computer *cc_computer_new(cc_system system, const cc_image *image, const cc_symbols *symbols,
                             GError **error) {
    cc_computer *self = g_new0(cc_computer, 1);
    self->bus.read = on_read;
    self->bus.write = on_write;
    self->bus.fetch = on_fetch;
    self->system = system;
    self->symbols = symbols;
    self->unverified_end = image->unverified_end;
    self->counted = (cc_address_range){CC_NO_ADDRESS, CC_NO_ADDRESS};
    self->tracker.bus = &self->bus;
    self->tracker.liveness = cc_record_pages_new(sizeof(cc_liveness), error);
    if (self->tracker.liveness && cc_is_z80(system))
        self->z80 = cc_z80_new(&self->bus, error);
    if (!self->tracker.liveness || (cc_is_z80(system) && !self->z80)) {
        cc_computer_free(self);
        return nullptr;
    }
    cc_hardware_power_on(self);
    for (uint32_t address = 0; address < CC_MEMORY_SIZE; address++) {
        if (image->loaded[address]) {
            self->bus.bytes[address] = image->bytes[address];
            self->address_flags[address] |= CC_ADDRESS_DEFINED;
        }
    }
    self->address_flags[CC_RETURN_SENTINEL] |= CC_ADDRESS_BREAKPOINT;
    cc_computer_set_tracking(self, false);
    return self;
}

void cc_computer_free(cc_computer *self) {
    if (!self)
        return;
    cc_z80_free(self->z80);
    cc_pages_free(self->tracker.liveness, sizeof(cc_liveness));
    g_free(self);
}

void cc_computer_set_instruction_hook(cc_computer *self, cc_instruction_hook hook, void *context) {
    self->on_instruction = hook;
    self->hook_context = context;
    for (uint32_t address = 0; address < CC_MEMORY_SIZE; address++)
        self->bus.traps[address] |= CC_TRAP_FETCH;
}

void cc_computer_set_address_flag(cc_computer *self, uint16_t address, uint8_t flag) {
    self->address_flags[address] |= flag;
    self->bus.traps[address] |= CC_TRAP_FETCH;
}

static void clear_frame_writes(cc_computer *self) {
    const bool *live = self->tracker.liveness->live;
    for (uint32_t i = 0; i < self->frame_write_count; i++) {
        const uint16_t address = self->frame_writes[i];
        self->address_flags[address] &= (uint8_t)~CC_ADDRESS_WRITTEN_THIS_FRAME;
        self->bus.traps[address] |= live[address] ? CC_TRAP_WRITE : CC_TRAP_WRITE | CC_TRAP_READ;
    }
    self->frame_write_count = 0;
}

void cc_computer_set_tracking(cc_computer *self, bool is_tracking) {
    clear_frame_writes(self);
    memset(self->bus.traps, CC_ALL_TRAPS, sizeof self->bus.traps);
    cc_write_tracker_reset(&self->tracker);
    self->is_tracking = is_tracking;
}

void cc_computer_begin_frame(cc_computer *self, uint64_t cycle_limit) {
    clear_frame_writes(self);
    self->bus.cycles = self->wait_cycles = self->uncounted_cycles = self->count_start_cycle =
        self->raster_offset = 0;
    self->bus.cycle_limit = cycle_limit;
    self->poll_count = self->frames_offset = self->floating_bus_offset = 0;
    self->on_pause = nullptr;
    self->is_counting = self->counted.from == CC_NO_ADDRESS;
    self->fault.violated = 0;
    self->fault_cause = CC_CAUSE_PROGRAM;
}

static bool record_halt_fault(cc_computer *self, cc_halt halt) {
    const uint16_t pc = self->bus.registers.values[CC_PC];
    const cc_address_text location = describe_address(self, pc);
    if (halt == CC_HALT_LIMIT)
        return cc_computer_record_fault(
            self, CC_HANG, cc_format_signature_key("it-was-still-running-after-cycles-at-%s", location.text),
            "the program was still running after %ju cycles, at %s", (uintmax_t)self->bus.cycle_limit,
            location.text);
    if (self->z80)
        return cc_computer_record_fault(
            self, CC_HANG,
            cc_format_signature_key("it-ran-halt-with-interrupts-disabled-at-%s", location.text),
            "the program executed HALT with interrupts disabled, at %s", location.text);
    const char *kind = halt == CC_HALT_JAM ? "jam" : "unstable";
    const uint8_t opcode = self->bus.bytes[pc];
    return cc_computer_record_fault(
        self, CC_CRASH,
        cc_format_signature_key("it-ran-the-%s-opcode-%02X-at-%s", kind, opcode, location.text),
        "the program executed the %s opcode $%02X at %s", kind, opcode, location.text);
}

bool cc_computer_run(cc_computer *self, int32_t until) {
    uint16_t *pc = &self->bus.registers.values[CC_PC];
    self->stop_at = until;
    self->has_begun = *pc != until;
    self->has_returned = false;
    if (until != CC_NO_ADDRESS)
        cc_computer_set_address_flag(self, (uint16_t)until, CC_ADDRESS_BREAKPOINT);
    for (;;) {
        const cc_halt halt = self->z80 ? cc_z80_run(self->z80) : cc_6502_run(&self->bus);
        if (self->on_pause)
            self->on_pause(self->pause_context);
        if (self->fault.violated)
            return false;
        if (halt != CC_HALT_REQUESTED || self->bus.cycles > self->bus.cycle_limit)
            return record_halt_fault(self, halt == CC_HALT_REQUESTED ? CC_HALT_LIMIT : halt);
        if (self->has_returned || (*pc == until && self->has_begun))
            return true;
        *pc = read_return_address(self); // return from a skipped routine
        adjust_stack_pointer(self, 2);
        self->bus.cycles += self->z80 ? RET_CYCLES : RTS_CYCLES;
    }
}

bool cc_computer_call(cc_computer *self, uint16_t routine, int32_t until) {
    const uint16_t pushed = (uint16_t)(CC_RETURN_SENTINEL - !self->z80);
    self->caller_sp = self->bus.registers.values[CC_SP];
    adjust_stack_pointer(self, -2);
    cc_bus_write(&self->bus, get_stack_address(self, 0), (uint8_t)pushed);
    cc_bus_write(&self->bus, get_stack_address(self, 1), (uint8_t)(pushed >> 8));
    self->bus.jumped_from = self->bus.registers.values[CC_PC] = routine;
    if (until == CC_NO_ADDRESS)
        self->bus.cycles += self->z80 ? CALL_CYCLES : JSR_CYCLES;
    return cc_computer_run(self, until);
}
