// Signal handlers and a watchdog that turn a rule's crashes, hangs and failed checks into a recorded fault.
#include "sim/process/fault_handler.h"

#include "sim/process/dirty_pages.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

constexpr uint32_t TICK_MS = 10;

cc_fault cc_rule_fault;
volatile uint32_t cc_watchdog_ticks;
uint32_t cc_loop_iteration_count;

static sigjmp_buf *volatile current_guard;
static uint32_t hang_timeout_ms = CC_HANG_TIMEOUT_MS;
static cc_access_fault_hook access_hook;
static const void *volatile protected_address; // fault address of the SIGSEGV that is aborting a guarded call

static const struct {
    int number;
    const char *signature_key, *detail;
} crash_signals[] = {
    {SIGSEGV, "it-touched-memory-that-is-not-its-own-sigsegv", "it accessed invalid memory (SIGSEGV)"},
    {SIGBUS, "it-touched-memory-that-is-not-its-own-sigbus", "it accessed invalid memory (SIGBUS)"},
    {SIGFPE, "it-divided-by-zero-sigfpe", "it divided by zero (SIGFPE)"},
    {SIGILL, "it-ran-an-illegal-instruction-sigill", "it executed an illegal instruction (SIGILL)"},
    {SIGTRAP, "it-ran-into-a-trap-sigtrap", "it executed a trap instruction (SIGTRAP)"},
    {SIGABRT, "it-called-abort-sigabrt", "it called abort (SIGABRT)"},
};

void cc_exit_guarded_call(void) {
    if (!current_guard)
        abort();
    siglongjmp(*current_guard, 1);
}

// Async-signal-safe, unlike cc_fault_abort, which formats its message.
[[noreturn]] static void abort_from_signal(cc_property property, const char *signature_key,
                                           const char *detail) {
    cc_rule_fault.violated = CC_BIT(property);
    g_strlcpy(cc_rule_fault.signature_key, signature_key, CC_DETAIL_SIZE);
    g_strlcpy(cc_rule_fault.detail, detail, CC_DETAIL_SIZE);
    cc_exit_guarded_call();
}

static void on_crash_signal(int signal_number, siginfo_t *info, void *) {
    const bool is_protected = signal_number == SIGSEGV && info->si_code == SEGV_ACCERR;
    if (is_protected && cc_dirty_pages_handle_fault(info->si_addr))
        return;
    if (!current_guard) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    protected_address = is_protected ? info->si_addr : nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(crash_signals); i++)
        if (crash_signals[i].number == signal_number)
            abort_from_signal(CC_CRASH, crash_signals[i].signature_key, crash_signals[i].detail);
}

static void on_watchdog_tick(int) {
    if (current_guard && ++cc_watchdog_ticks * TICK_MS > hang_timeout_ms)
        abort_from_signal(CC_HANG, "it-did-not-return", "it did not return");
}

void cc_fault_handler_install(void) {
    static char signal_stack[1 << 17]; // the rule may have overflowed the main stack
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, nullptr);
    const int flags = SA_NODEFER | SA_ONSTACK | SA_RESTART;
    const struct sigaction action = {.sa_sigaction = on_crash_signal, .sa_flags = flags | SA_SIGINFO};
    for (size_t i = 0; i < G_N_ELEMENTS(crash_signals); i++)
        sigaction(crash_signals[i].number, &action, nullptr);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_watchdog_tick, .sa_flags = flags}, nullptr);
    const struct timeval tick = {.tv_usec = TICK_MS * 1000};
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, nullptr);
}

void cc_watchdog_set_timeout_ms(uint32_t timeout_ms) {
    hang_timeout_ms = timeout_ms;
}

void cc_fault_handler_set_access_hook(cc_access_fault_hook hook) {
    access_hook = hook;
}

bool cc_run_guarded(void (*job)(void *context), void *context) {
    sigjmp_buf guard;
    sigjmp_buf *const outer = current_guard;
    cc_watchdog_reset();
    if (sigsetjmp(guard, 0)) {
        current_guard = nullptr;
        if (protected_address && access_hook)
            access_hook(protected_address);
        protected_address = nullptr;
        cc_watchdog_reset();
        current_guard = outer;
        return false;
    }
    current_guard = &guard;
    job(context);
    current_guard = outer;
    return true;
}

G_GNUC_PRINTF(2, 0)
static void describe_fault(const char *signature_key, const char *format, va_list arguments) {
    g_strlcpy(cc_rule_fault.signature_key, signature_key, CC_DETAIL_SIZE);
    vsnprintf(cc_rule_fault.detail, CC_DETAIL_SIZE, format, arguments);
}

void cc_fault_record(cc_property property, const char *signature_key, const char *format, ...) {
    if (!cc_rule_fault.violated) {
        va_list arguments;
        va_start(arguments, format);
        describe_fault(signature_key, format, arguments);
        va_end(arguments);
    }
    cc_rule_fault.violated |= CC_BIT(property);
}

void cc_fault_abort(cc_property property, const char *signature_key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe_fault(signature_key, format, arguments);
    va_end(arguments);
    cc_rule_fault.violated = CC_BIT(property);
    cc_exit_guarded_call();
}
