// The implementation of every fuzz target. The engine defines main(), so this file prints errors and exits.
#include "fuzz/engine/target.h"

#include "fuzz/engine/sanitizer_replay.h"
#include "fuzz/engine/target_interface.h"
#include "fuzz/engine/target_shared_state.h"
#include "sim/loader/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <unistd.h>

// Each engine first runs a built-in input of at most WARM_UP_BYTES. Such inputs are ignored.
static constexpr size_t WARM_UP_BYTES = 4;
static constexpr uint32_t MACHINE_COUNTERS = 1 << 12;

static struct {
    cc_rule *rule;
    cc_generator_set *generators;
    cc_target_shared_state *shared_state; // nullptr in an exported target
    cc_random random;
    cc_fuzz_input input, mutated_input;
    bool ignores_crashes;             // the user disabled `crash`
    bool process_initialized;         // the fault handlers are installed in this process
    struct sigaction engine_on_abort; // the SIGABRT handler that the fault handlers replaced
    uint8_t **afl_map; // address of AFL++'s bitmap pointer; set only for an emulated rule under AFL++
    uint32_t afl_slots[MACHINE_COUNTERS];
} target;

[[noreturn]] static void exit_with_error(const GError *error) {
    fprintf(stderr, "clipcheck: %s\n", error->message);
    _exit(2);
}

// Returns the value of `variable` or, if it is unset, the path of `exported_file` next to libcc_fuzz.so.
static char *get_path_setting(const char *variable, const char *exported_file) {
    if (g_getenv(variable))
        return g_strdup(g_getenv(variable));
    Dl_info library;
    dladdr(&target, &library);
    return cc_path_resolve(library.dli_fname, exported_file);
}

static void open_rule(const char *variable, const char *exported_file, bool sanitized) {
    g_autoptr(GError) error = nullptr;
    g_autofree char *argument = get_path_setting(CC_TARGET_RULE, CC_TARGET_RULE_FILE);
    g_autofree char *library = get_path_setting(variable, exported_file);
    const char *off = g_getenv(CC_TARGET_OFF);
    const cc_rule_options options = {.variant.needs_host_symbols = sanitized,
                                     .cpu = g_getenv(CC_TARGET_CPU),
                                     .compiler = g_getenv(CC_TARGET_COMPILER),
                                     .off = off ? (cc_properties)g_ascii_strtoull(off, nullptr, 10) : 0};
    target.rule = cc_rule_open_library(argument, library, &options, &error);
    if (!target.rule)
        exit_with_error(error);
}

static void open_generators(void) {
    g_autoptr(GError) error = nullptr;
    target.generators = cc_generator_set_open(target.rule, &error);
    if (target.generators && g_getenv(CC_TARGET_RULE)) {
        target.shared_state = mmap(nullptr, sizeof(cc_target_shared_state), PROT_READ | PROT_WRITE,
                                   MAP_SHARED, CC_SHARED_STATE_FD, 0);
        if (target.shared_state == MAP_FAILED)
            cc_fail(&error,
                    "cannot map shared memory from file descriptor %d (%s); " CC_TARGET_RULE
                    " is reserved for 'clipcheck fuzz'",
                    CC_SHARED_STATE_FD, g_strerror(errno));
    }
    if (error)
        exit_with_error(error);
}

// Receives ASan's reports from intercepted libc calls. sim/runtime reports the rule's own accesses.
static void on_asan_report(const char *report) {
    static const char prefix[] = "AddressSanitizer: ";
    const char *kind = strstr(report, prefix);
    kind = kind ? kind + strlen(prefix) : "";
    char signature_key[CC_DETAIL_SIZE];
    g_snprintf(signature_key, sizeof signature_key, "asan-%.*s-in-a-library-call", (int)strcspn(kind, " :\n"),
               kind);
    cc_fault_record(CC_CRASH, signature_key, "ASan: %.*s in a library call", (int)strcspn(kind, " :\n"),
                    kind);
}

// A 6502 or Z80 program has no compiler instrumentation, so the CPU core updates coverage counters instead.
// They are registered with the engine through the hooks that an instrumented library would call.
static void register_machine_counters(void) {
    static uint8_t counters[MACHINE_COUNTERS];
    static uintptr_t pc_table[2 * MACHINE_COUNTERS];
    target.afl_map = dlsym(RTLD_DEFAULT, "__afl_area_ptr");
    void (*register_range)(void *start, void *end) =
        dlsym(RTLD_DEFAULT,
              target.afl_map ? "__sanitizer_cov_trace_pc_guard_init" : "__sanitizer_cov_8bit_counters_init");
    if (target.afl_map) {
        register_range(target.afl_slots, target.afl_slots + MACHINE_COUNTERS);
        return;
    }
    register_range(counters, counters + MACHINE_COUNTERS);
    register_range = dlsym(RTLD_DEFAULT, "__sanitizer_cov_pcs_init");
    register_range(pc_table, pc_table + G_N_ELEMENTS(pc_table));
    cc_rule_set_coverage_counters(target.rule, counters, MACHINE_COUNTERS);
}

// AFL++'s forkserver runs cases in child processes, which inherit neither timers nor the parent-death signal.
static void on_fork(void) {
    target.process_initialized = false;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void cc_target_start(void) {
    void (*set_report_callback)(void (*)(const char *)) =
        dlsym(RTLD_DEFAULT, "__asan_set_error_report_callback");
    if (set_report_callback)
        set_report_callback(on_asan_report);
    if (g_getenv(CC_TARGET_RULE))
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    open_rule(CC_TARGET_LIBRARY, CC_TARGET_LIBRARY_FILE, set_report_callback != nullptr);
    const char *request_directory = g_getenv(CC_TARGET_REPLAY_REQUEST);
    g_autoptr(GError) error = nullptr;
    if (request_directory && !cc_sanitizer_replay_serve(target.rule, request_directory, &error))
        exit_with_error(error);
    if (request_directory)
        _exit(0);
    open_generators();
    target.ignores_crashes = target.rule->off & CC_BIT(CC_CRASH);
    target.rule->off &= ~CC_BIT(CC_CRASH); // see is_reportable
    if (!cc_rule_has_capability(target.rule, CC_CAPABILITY_NATIVE))
        register_machine_counters();
    pthread_atfork(nullptr, nullptr, on_fork);
}

static uint32_t hash_input(const cc_fuzz_input *input) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(input->bytes, input->size);
    return g_bytes_hash(bytes);
}

// The target is the only writer of `counter`, so no atomic read-modify-write is needed.
static void increment_counter(_Atomic uint64_t *counter, uint64_t amount) {
    atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

static void publish_alarm(cc_target_shared_state *shared_state, const cc_alarm *alarm) {
    const uint32_t group = cc_alarm_groups_insert(&shared_state->alarms, alarm);
    shared_state->alarms.alarms[group].count++;
    if (group < shared_state->published_count)
        return;
    shared_state->group_inputs[group] = shared_state->current_input;
    shared_state->published_count = group + 1;
    if (alarm->property == CC_HANG)
        cc_watchdog_set_timeout_ms(CC_EXPECTED_HANG_TIMEOUT_MS);
}

// Makes the kernel free AFL++'s System V segments on the last detach, even if afl-fuzz is killed.
static void mark_afl_memory_for_removal(void) {
    static const char *const variables[] = {"__AFL_SHM_ID", "__AFL_SHM_FUZZ_ID"};
    int32_t id = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        if (cc_token_parse_int(g_getenv(variables[i]), 0, INT32_MAX, &id))
            shmctl(id, IPC_RMID, nullptr);
}

static void initialize_process(void) {
    cc_target_shared_state *shared_state = target.shared_state;
    target.process_initialized = true;
    sigaction(SIGABRT, nullptr, &target.engine_on_abort);
    cc_fault_handler_install();
    if (target.afl_map) // the bitmap has its final address only after the forkserver has started
        cc_rule_set_coverage_counters(target.rule, *target.afl_map + target.afl_slots[0], MACHINE_COUNTERS);
    if (shared_state)
        mark_afl_memory_for_removal();
    if (!shared_state || !shared_state->running)
        return;
    cc_alarm termination = cc_alarm_make(CC_CRASH, INT32_MAX);
    g_strlcpy(termination.signature, CC_DIED, sizeof termination.signature);
    publish_alarm(shared_state, &termination);
    shared_state->crashing_hashes[shared_state->crashing_count++ % CC_MAX_CRASHING_CASES] =
        hash_input(&shared_state->current_input);
    shared_state->running = false;
}

static bool is_known_crashing(const cc_target_shared_state *shared_state) {
    const uint32_t hash = shared_state->crashing_count ? hash_input(&shared_state->current_input) : 0;
    for (uint32_t i = 0; i < MIN(shared_state->crashing_count, CC_MAX_CRASHING_CASES); i++)
        if (shared_state->crashing_hashes[i] == hash)
            return true;
    return false;
}

// Boyer-Moore majority vote: if most declined cases have the same `reason`, that is the final value of
// `decline_reason`.
static void count_decline_reason(cc_target_shared_state *shared_state, const char *reason) {
    if (!shared_state->decline_reason_votes)
        g_strlcpy(shared_state->decline_reason, reason, sizeof shared_state->decline_reason);
    shared_state->decline_reason_votes +=
        strncmp(shared_state->decline_reason, reason, sizeof shared_state->decline_reason - 1) == 0 ? 1 : -1;
}

static void finish_job(cc_target_shared_state *shared_state) {
    g_autofree char *warning = shared_state->finished ? nullptr : cc_rule_format_warning(target.rule);
    if (warning)
        g_strlcpy(shared_state->rule_warning, warning, sizeof shared_state->rule_warning);
    shared_state->finished = true;
    if (shared_state->engine_pid)
        kill(shared_state->engine_pid, SIGTERM);
}

// Using an undefined symbol raises `crash` here, but is an error in the rule's build. That alarm must be
// passed to triage, which prints the missing symbols, even if the user disabled `crash`.
static bool is_reportable(const cc_alarm *alarm) {
    return alarm->property != CC_CRASH || !target.ignores_crashes ||
           g_str_equal(alarm->signature, "undefined-symbol");
}

static void run_for_campaign(cc_target_shared_state *shared_state, const uint8_t *bytes, size_t size) {
    const int64_t now_us = g_get_monotonic_time();
    if (!shared_state->deadline_us)
        atomic_compare_exchange_strong(&shared_state->deadline_us, &(int64_t){0},
                                       now_us + shared_state->time_limit_us);
    if (shared_state->new_runs >= shared_state->max_runs || now_us >= shared_state->deadline_us) {
        finish_job(shared_state);
        return;
    }
    cc_fuzz_input_set(&shared_state->current_input, bytes, size);
    if (is_known_crashing(shared_state))
        return;
    shared_state->running = true;
    const cc_fuzz_run_result result = cc_generator_set_run(target.generators, &shared_state->current_input);
    shared_state->running = false;
    increment_counter(&shared_state->new_runs, shared_state->mutating);
    increment_counter(&shared_state->runs, 1);
    increment_counter(&shared_state->frames, result.frames);
    if (*target.rule->instance.observed_flags & ~shared_state->observed_flags)
        shared_state->observed_flags |= *target.rule->instance.observed_flags;
    if (result.level)
        cc_level_extent_include(&shared_state->largest_level,
                                &(cc_level_extent){result.level->cols, result.level->rows,
                                                   cc_level_get_width_px(result.level),
                                                   cc_level_get_height_px(result.level)});
    if (result.declined && result.is_large)
        increment_counter(&shared_state->large_declined, 1);
    else if (result.declined)
        count_decline_reason(shared_state, result.declined);
    increment_counter(&shared_state->declined, result.declined != nullptr);
    for (uint32_t i = 0; result.alarms && i < result.alarms->count; i++)
        if (is_reportable(&result.alarms->alarms[i]))
            publish_alarm(shared_state, &result.alarms->alarms[i]);
}

[[noreturn]] static void abort_with_alarm(const cc_alarm *alarm) {
    fprintf(
        stderr,
        "clipcheck: %s violates %s (%s) at step %u. 'clipcheck fuzz RULE INPUT --runs 1' shrinks the case.\n",
        target.rule->spec->name, cc_property_get_name(alarm->property), alarm->signature, alarm->frames);
    sigaction(SIGABRT, &target.engine_on_abort, nullptr);
    abort();
}

static void run_exported(const uint8_t *bytes, size_t size) {
    cc_fuzz_input_set(&target.input, bytes, size);
    const cc_fuzz_run_result result = cc_generator_set_run(target.generators, &target.input);
    for (uint32_t i = 0; result.alarms && i < result.alarms->count; i++)
        if (is_reportable(&result.alarms->alarms[i]))
            abort_with_alarm(&result.alarms->alarms[i]);
}

void cc_target_run(const uint8_t *bytes, size_t size) {
    if (!target.process_initialized)
        initialize_process();
    if (size <= WARM_UP_BYTES)
        return;
    if (target.shared_state)
        run_for_campaign(target.shared_state, bytes, size);
    else
        run_exported(bytes, size);
}

static size_t mutate_input(const uint8_t *bytes, size_t size, size_t capacity) {
    if (target.shared_state && !target.shared_state->mutating)
        target.shared_state->mutating = true;
    cc_fuzz_input_set(&target.mutated_input, bytes, size);
    cc_generator_set_mutate(target.generators, &target.random, &target.mutated_input);
    return MIN(target.mutated_input.size, capacity);
}

size_t cc_target_mutate(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    target.random.state += seed;
    size = mutate_input(bytes, size, capacity);
    memcpy(bytes, target.mutated_input.bytes, size);
    return size;
}

void *afl_custom_init(void *, unsigned seed) {
    open_rule(CC_TARGET_UNINSTRUMENTED, CC_TARGET_UNINSTRUMENTED_FILE, false);
    open_generators();
    target.random.state = seed;
    return &target;
}

size_t afl_custom_fuzz(void *, uint8_t *bytes, size_t size, uint8_t **output, uint8_t *, size_t,
                       size_t capacity) {
    *output = target.mutated_input.bytes;
    return mutate_input(bytes, size, capacity);
}

void afl_custom_deinit(void *) {
    g_clear_pointer(&target.generators, cc_generator_set_close);
    g_clear_pointer(&target.rule, cc_rule_free);
}
