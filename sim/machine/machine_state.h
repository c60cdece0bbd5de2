// The machine backend's private state, shared by its source files.
#pragma once

#include "sim/machine/computer.h"
#include "sim/machine/description.h"
#include "sim/rule/rule.h"

constexpr uint64_t CC_SETUP_CYCLES = 50'000'000; // the cycle limit of [boot], and of [start]
constexpr size_t CC_INTEGRITY_ERROR_SIZE = 2048;

/// The machine state after [boot]. Every level load starts from it.
typedef struct cc_boot_state {
    uint8_t bytes[CC_MEMORY_SIZE], address_flags[CC_MEMORY_SIZE], ports[256];
    cc_registers registers;
    bool is_running;
} cc_boot_state;

typedef struct cc_machine {
    cc_rule *rule;
    cc_ini *cross_build_ini; // set only for a cross-compiled C rule
    cc_machine_description *description;
    cc_computer *computer;
    cc_evaluation_context evaluation;
    cc_boot_state boot_state;
    int32_t loop;          // the [frame] `loop` address, or CC_NO_ADDRESS
    bool is_running;       // the program is suspended at a breakpoint and can resume
    char *integrity_error; // error message in shared memory; empty unless the program is incomplete

    cc_registers loaded_registers;
    uint16_t paused_pc;
    uint8_t *base;    // memory that a proof's snapshots are relative to, or nullptr
    uint32_t buttons; // the previous frame's buttons, masked by `state_buttons`

    const cc_mover *reference; // the mover that each frame is compared with, or nullptr
    cc_rule *reference_rule;   // the rule named by `matches`, or nullptr
    uint32_t reference_buttons[CC_MAX_BUTTONS];
    char decline_reason[CC_DETAIL_SIZE];

    cc_mover mover;
    char *button_names;
    cc_snapshot_ops snapshot_ops;
    cc_link link;
    cc_screen screen;
    uint8_t *background;
    uint8_t figure[9];

    uint8_t *coverage;
    uint32_t coverage_mask, last_pc;
} cc_machine;

/// Executes `commands` in order. Returns nullptr on success, or the command that failed, with the computer's
/// fault set.
const cc_machine_command *cc_machine_run_commands(cc_machine *self, const GArray *commands);

/// Presses the keys bound to `buttons` and releases all others.
void cc_machine_set_buttons(cc_machine *self, uint32_t buttons);

/// Runs until the PC next reaches the [frame] `loop` address.
[[nodiscard]] bool cc_machine_run_to_loop(cc_machine *self);

/// Runs [boot] and saves the resulting state in `boot_state`.
[[nodiscard]] bool cc_machine_boot(cc_machine *self, GError **error);

/// Restores `boot_state`, stores `level` and runs [start]. Returns nullptr on success, or the reason why the
/// level was declined.
const char *cc_machine_load(cc_machine *self, const cc_level *level);

/// After a load, records every byte that differs from `base` as a change.
void cc_machine_rebase(cc_machine *self);

/// Aborts the current step or load, and reports the computer's fault as the rule's.
[[noreturn]] void cc_machine_abort_step(const cc_machine *self);

/// Installs the callbacks that put the machine's state in the rule's snapshots.
void cc_machine_init_snapshot_ops(cc_machine *self);

// Backend operations, documented at their wrappers in sim/rule/rule.h. `state` is a cc_machine.
[[nodiscard]] bool cc_machine_check_integrity(const void *state, GError **error);
[[nodiscard]] char *cc_machine_format_warning(const void *state);
void cc_machine_begin_proof(void *state);
void cc_machine_set_snapshot_base(void *state);
bool cc_machine_pause_after_read(void *state, int32_t col, int32_t row, void (*on_pause)(void *context),
                                 void *context);
size_t cc_machine_save_paused_state(void *state, uint64_t *words);
