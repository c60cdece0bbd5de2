// Machine support for proofs: a symbolic map, snapshots that are comparable across loads, and pausing after a
// map read.
#include "sim/machine/machine_state.h"

#include "sim/cpu/m6502.h"
#include "sim/machine/target_memory.h"

#include <string.h>

enum { BLOCK_BYTES = 256 };

// Returns the emulated address of the map. A cross-compiled rule reads a copy of its host build's map.
static size_t get_map_address(const cc_machine *self) {
    return self->cross_build_ini
               ? cc_target_memory_get_map_address(self->computer)
               : (size_t)((uint8_t *)self->rule->instance.map.layout.cells - self->computer->bus.bytes);
}

static void on_store(void *context, size_t index, uint32_t value) {
    const cc_machine *self = context;
    const cc_map *layout = &self->rule->instance.map.layout;
    cc_computer *computer = self->computer;
    for (int32_t i = 0; i < layout->cell_bytes; i++) {
        const uint16_t address = (uint16_t)(get_map_address(self) + index * (size_t)layout->cell_bytes + i);
        if (layout->written)
            cc_write_tracker_record_write(&computer->tracker, address);
        computer->bus.bytes[address] = (uint8_t)(value >> 8 * i);
    }
}

void cc_machine_begin_proof(void *state) {
    cc_machine *self = state;
    if (self->reference_rule)
        self->reference = nullptr;
    self->reference_rule = nullptr;
    self->rule->instance.map.on_store = on_store;
    self->rule->instance.map.store_context = self;
}

void cc_machine_set_snapshot_base(void *state) {
    cc_machine *self = state;
    g_free(self->base);
    self->base = g_memdup2(self->computer->bus.bytes, CC_MEMORY_SIZE);
    cc_computer_set_tracking(self->computer, true);
}

void cc_machine_rebase(cc_machine *self) {
    const cc_map *layout = &self->rule->instance.map.layout;
    const size_t map_from = get_map_address(self);
    const size_t map_until = map_from + (layout->written ? 0 : layout->size);
    cc_write_tracker *tracker = &self->computer->tracker;
    const uint8_t *bytes = self->computer->bus.bytes;
    for (size_t block = 0; block < CC_MEMORY_SIZE; block += BLOCK_BYTES) {
        if (memcmp(bytes + block, self->base + block, BLOCK_BYTES) == 0)
            continue;
        for (size_t address = block; address < block + BLOCK_BYTES; address++) {
            if (bytes[address] == self->base[address] || (address >= map_from && address < map_until))
                continue;
            cc_write_tracker_record_write(tracker, (uint16_t)address);
            tracker->loaded[address] = self->base[address];
        }
    }
}

enum { NO_NEUTRAL_OPERAND = -1 };

// Returns a memory operand for which `opcode` discards no register information that it uses, such as $FF for
// AND. Returns NO_NEUTRAL_OPERAND if there is none.
static int32_t find_neutral_6502_operand(uint8_t opcode) {
    const uint32_t operation = opcode & 0xE3;
    if (operation == 0x21) // AND
        return 0xFF;
    const bool is_zero_neutral = operation == 0x01 || operation == 0x41 ||
                                 operation == 0xA1 ||                            // ORA, EOR, LDA
                                 operation == 0xC1 || (opcode & 0xE5) == 0xA4 || // CMP, LDX, LDY
                                 (opcode & 0xF7) == 0x24;                        // BIT
    return is_zero_neutral ? 0 : NO_NEUTRAL_OPERAND;
}

static int32_t find_neutral_z80_operand(const uint8_t *bytes, uint16_t pc) {
    const bool is_indexed = (bytes[pc] & 0xDF) == 0xDD;
    const uint8_t opcode = bytes[(uint16_t)(pc + is_indexed)];
    if (opcode == 0xA6) // AND
        return 0xFF;
    const bool is_zero_neutral =
        (opcode & 0xC7) == 0x46 || (opcode & 0xEF) == 0x0A || opcode == 0x3A ||            // LD
        opcode == 0xAE || opcode == 0xB6 || opcode == 0xBE ||                              // XOR, OR, CP
        (opcode == 0xCB && (bytes[(uint16_t)(pc + (is_indexed ? 3 : 1))] & 0xC7) == 0x46); // BIT
    return is_zero_neutral ? 0 : NO_NEUTRAL_OPERAND;
}

bool cc_machine_pause_after_read(void *state, int32_t col, int32_t row, void (*on_pause)(void *context),
                                 void *context) {
    cc_machine *self = state;
    cc_computer *computer = self->computer;
    cc_bus *bus = &computer->bus;
    const uint16_t pc = bus->registers.values[CC_PC];
    const int32_t operand =
        computer->z80 ? find_neutral_z80_operand(bus->bytes, pc) : find_neutral_6502_operand(bus->bytes[pc]);
    if (operand == NO_NEUTRAL_OPERAND || computer->on_pause || computer->fault.violated ||
        bus->cycles > bus->cycle_limit)
        return false;
    cc_stored_map_set_cell(&self->rule->instance.map, col, row, (uint32_t)operand * 0x01010101u);
    computer->on_pause = on_pause;
    computer->pause_context = context;
    self->paused_pc = pc;
    if (computer->z80)
        bus->cycle_limit = 0;
    else
        bus->traps[(uint16_t)(pc + cc_6502_get_instruction_length(bus->bytes[pc]))] |= CC_TRAP_FETCH;
    return true;
}

size_t cc_machine_save_paused_state(void *state, uint64_t *words) {
    cc_machine *self = state;
    cc_computer *computer = self->computer;
    const uint64_t clock[] = {self->paused_pc,
                              computer->bus.cycles,
                              computer->wait_cycles,
                              computer->uncounted_cycles,
                              computer->count_start_cycle,
                              computer->raster_offset,
                              computer->is_counting,
                              computer->poll_count,
                              computer->frames_offset,
                              computer->floating_bus_offset};
    constexpr size_t first_change = (sizeof clock + sizeof(cc_registers)) / sizeof *words;
    static_assert(first_change + CC_MAX_CHANGE_WORDS <= CC_MAX_PAUSED_WORDS);
    memcpy(words, clock, sizeof clock);
    memcpy(words + G_N_ELEMENTS(clock), &computer->bus.registers, sizeof(cc_registers));
    return first_change +
           cc_count_change_words(cc_write_tracker_save(&computer->tracker, true, words + first_change));
}
