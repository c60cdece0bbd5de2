// Attributes cycles to instruction addresses, and sums them by routine.
#include "benches/cost/profile.h"

enum { JSR = 0x20, CALL = 0xCD, CALL_IF_MASK = 0xC7, CALL_IF = 0xC4, RST = 0xC7 };

static bool was_call_instruction(const cc_profile *self, const cc_computer *computer) {
    const uint8_t opcode = computer->bus.bytes[self->last_pc];
    if (!computer->z80)
        return opcode == JSR;
    return computer->bus.registers.values[CC_SP] != self->last_sp &&
           (opcode == CALL || (opcode & CALL_IF_MASK) == CALL_IF || (opcode & RST) == RST);
}

// Attributes the elapsed cycles to the previous instruction. If counting has just started, the cycles are
// those of the call that started counting, and are attributed to the called routine.
static void on_instruction(void *context, const cc_computer *computer) {
    cc_profile *self = context;
    const uint16_t pc = computer->bus.registers.values[CC_PC];
    const uint64_t clock = cc_computer_get_cycle_count(computer);
    self->cycles[self->was_counting ? self->last_pc : pc] += (int64_t)(clock - self->clock);
    self->is_called[pc] |= !self->has_begun || was_call_instruction(self, computer);
    self->entry_counts[pc] += computer->is_counting;
    self->clock = clock;
    self->last_pc = pc;
    self->last_sp = computer->bus.registers.values[CC_SP];
    self->has_begun = true;
    self->was_counting = computer->is_counting;
}

void cc_profile_begin(cc_profile *self, cc_computer *computer) {
    cc_computer_set_instruction_hook(computer, on_instruction, self);
}

static int compare_by_cycles(const void *first, const void *second) {
    const cc_routine_cost *a = first;
    const cc_routine_cost *b = second;
    return a->cycles == b->cycles ? a->address - b->address : a->cycles < b->cycles ? 1 : -1;
}

cc_profile_result cc_profile_end(cc_profile *self, cc_computer *computer, cc_arena *arena) {
    cc_computer_set_instruction_hook(computer, nullptr, nullptr);
    self->cycles[self->last_pc] += (int64_t)(cc_computer_get_cycle_count(computer) - self->clock);
    g_autoptr(GArray) routines = g_array_new(false, false, sizeof(cc_routine_cost));
    cc_routine_cost current = {};
    for (uint32_t address = 0; address <= CC_MEMORY_SIZE; address++) {
        if (address == CC_MEMORY_SIZE || self->is_called[address] ||
            cc_symbols_get_name(computer->symbols, (uint16_t)address)) {
            if (current.cycles)
                g_array_append_val(routines, current);
            current = (cc_routine_cost){.address = (uint16_t)address};
        }
        current.cycles += self->cycles[(uint16_t)address];
    }
    g_array_sort(routines, compare_by_cycles);
    for (uint32_t i = 0; i < routines->len; i++) {
        cc_routine_cost *routine = &g_array_index(routines, cc_routine_cost, i);
        const char *symbol = cc_symbols_get_name(computer->symbols, routine->address);
        const cc_address_text address_text = cc_symbols_describe_address(computer->symbols, routine->address);
        routine->name = cc_arena_copy_string(arena, symbol ? symbol : address_text.text);
        routine->entry_count = self->entry_counts[routine->address];
    }
    return (cc_profile_result){
        routines->len ? cc_arena_copy(arena, routines->data, routines->len * sizeof(cc_routine_cost))
                      : nullptr,
        routines->len};
}
