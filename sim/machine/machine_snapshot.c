// The machine's part of a snapshot: a header word (previous buttons and change count), the registers if they
// are state, and the changed bytes.
#include "sim/machine/machine_state.h"

#include <string.h>

static uint32_t count_register_words(const cc_machine *self) {
    const uint32_t count = self->computer->z80 ? CC_REGISTER_COUNT : 8; // four registers per word
    return self->description->registers_are_state ? count / 4 : 0;
}

static uint32_t count_snapshot_words(const void *context, const uint64_t *snapshot) {
    return 1 + count_register_words(context) + cc_count_change_words((uint32_t)*snapshot);
}

static uint32_t save_snapshot(void *context, uint64_t *snapshot) {
    cc_machine *self = context;
    const uint32_t words = count_register_words(self);
    memcpy(snapshot + 1, &self->computer->bus.registers, words * sizeof *snapshot);
    *snapshot = (uint64_t)self->buttons << 32 |
                cc_write_tracker_save(&self->computer->tracker, false, snapshot + 1 + words);
    return count_snapshot_words(self, snapshot);
}

static void restore_snapshot(void *context, const uint64_t *snapshot) {
    cc_machine *self = context;
    cc_computer *computer = self->computer;
    const uint32_t words = count_register_words(self);
    cc_write_tracker_undo(&computer->tracker);
    computer->bus.registers = self->loaded_registers;
    self->buttons = snapshot ? (uint32_t)(*snapshot >> 32) : 0;
    if (!snapshot)
        return;
    memcpy(&computer->bus.registers, snapshot + 1, words * sizeof *snapshot);
    cc_write_tracker_redo(&computer->tracker, snapshot + 1 + words, (uint32_t)*snapshot);
}

static uint32_t list_changes(const void *context, const uint64_t *snapshot, cc_changed_byte *changes,
                             uint32_t capacity) {
    const uint32_t count = MIN((uint32_t)*snapshot, capacity);
    const uint8_t *change = (const uint8_t *)(snapshot + 1 + count_register_words(context));
    for (uint32_t i = 0; i < count;
         i++, change += 3) // 3 bytes per change, as encoded by cc_write_tracker_save
        changes[i] = (cc_changed_byte){(uint16_t)(change[0] | change[1] << 8), change[2]};
    return count;
}

static bool set_pruning(void *context, bool is_enabled) {
    cc_liveness *liveness = ((cc_machine *)context)->computer->tracker.liveness;
    liveness->is_pruning = is_enabled;
    return cc_liveness_reset_pruning(liveness);
}

void cc_machine_init_snapshot_ops(cc_machine *self) {
    self->snapshot_ops =
        (cc_snapshot_ops){.context = self,
                          .max_words = 1 + count_register_words(self) + CC_MAX_CHANGE_WORDS,
                          .has_ignored = self->description->ignored->len > 0,
                          .save = save_snapshot,
                          .restore = restore_snapshot,
                          .count_words = count_snapshot_words,
                          .list_changes = list_changes,
                          .set_pruning = set_pruning,
                          .is_invalidated = &self->computer->tracker.liveness->is_invalidated};
    self->rule->instance.layout.snapshot_ops = &self->snapshot_ops;
}
