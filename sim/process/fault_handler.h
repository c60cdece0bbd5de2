// Signal handlers and a watchdog that turn a rule's crashes, hangs and failed checks into a recorded fault.
#pragma once

#include "sim/process/property.h"

enum {
    CC_DETAIL_SIZE = 200,
    CC_HANG_TIMEOUT_MS = 1000,
    CC_EXPECTED_HANG_TIMEOUT_MS = 20, // timeout for a run that is expected to hang and is confirmed later
};

/// The properties that the rule has violated since the caller last cleared `violated`.
typedef struct cc_fault {
    cc_properties violated;
    /// The source of the alarm's signature, which known lists store. It must not change between releases.
    char signature_key[CC_DETAIL_SIZE];
    char detail[CC_DETAIL_SIZE]; ///< The message for the user.
} cc_fault;

#pragma GCC visibility push(hidden) // hot loops access the variables below without the global offset table
extern cc_fault cc_rule_fault;
extern volatile uint32_t cc_watchdog_ticks;
/// Loop iterations since the last cc_watchdog_reset, in a rule that is instrumented to count them.
extern uint32_t cc_loop_iteration_count;
#pragma GCC visibility pop

/// Installs this process's crash signal handlers, and starts the CPU-time watchdog that detects hangs.
void cc_fault_handler_install(void);
void cc_watchdog_set_timeout_ms(uint32_t timeout_ms);

/// Calls `job`. Returns false if a fault aborted it; the rule then needs a restore or a load, and memory
/// that the job allocated is leaked. Guarded calls may nest.
bool cc_run_guarded(void (*job)(void *context), void *context);

/// Resets the watchdog's tick count and loop-iteration count. Call it before every step, and in long loops.
static inline void cc_watchdog_reset(void) {
    cc_watchdog_ticks = 0;
    cc_loop_iteration_count = 0;
}

/// Records a violation and returns. The key and the detail of the first violation are kept.
void cc_fault_record(cc_property property, const char *signature_key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/// Records a violation in place of any earlier one, and exits the innermost guarded call.
[[noreturn]] void cc_fault_abort(cc_property property, const char *signature_key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/// Exits the innermost guarded call without recording a fault.
[[noreturn]] void cc_exit_guarded_call(void);

/// Called after SIGSEGV at `address` has aborted a guarded call, outside the signal handler and with the
/// watchdog suspended. It may amend cc_rule_fault, or fail the worker.
typedef void (*cc_access_fault_hook)(const void *address);
void cc_fault_handler_set_access_hook(cc_access_fault_hook hook);
