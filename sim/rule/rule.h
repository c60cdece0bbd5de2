// A rule that is loaded into this process. Only workers (sim/process/workers.h) call its code, inside
// cc_run_guarded. The parent process therefore keeps the rule's initial state, and every fork starts from it.
// sim/loader/loader.h opens rules.
#pragma once

#include "sim/level/script.h"
#include "sim/process/fault_handler.h"
#include "sim/rule/backend.h"
#include "sim/rule/build.h"
#include "sim/rule/contract.h"
#include "sim/rule/instance.h"
#include "sim/rule/partitioner.h"

/// The buttons that move a mover's body, as bit masks. A mask is 0 if no such button is known.
typedef struct cc_directions {
    uint32_t left, right, up, down;
    uint32_t unidentified; // the buttons that are not known to be a direction or a jump
} cc_directions;

typedef struct cc_rule_options {
    const char *break_name;
    cc_build_variant variant;
    cc_source_overrides *overrides; // replacement source texts; the break's patch takes precedence
    cc_properties off;
    const char *cpu;      // "6502" or "z80": also cross-compile the mover, and run both builds
    const char *compiler; // cross-compiler command line that replaces cc65 or SDCC
    /// If not nullptr, `directions` is used and the rule is not probed. A mutant uses the directions of the
    /// original rule.
    const cc_directions *directions;
} cc_rule_options;

/// Every member except `instance` describes the rule, and is constant once the rule is open.
typedef struct cc_rule {
    cc_rule_spec *spec;
    char *break_name;     // the --break option, or nullptr
    char *library;        // path of the compiled shared library; nullptr for a binary
    char *cpu, *compiler; // the --cpu and --compiler options of a cross-compiled rule, or nullptr

    const cc_backend *backend;
    void *backend_state;
    uint32_t capabilities; // cc_capability bits

    const cc_mover *mover; // exactly one of `mover` and `partitioner` is set
    const cc_partitioner *partitioner;
    cc_contract contract;         // the mover's contract with the .ini overrides applied
    cc_proxy_limits proxy_limits; // the partitioner's limits with defaults applied
    cc_names names;
    uint32_t button_count;
    uint32_t claim_count; // number of cc_reach sites
    cc_directions directions;
    uint32_t steady_buttons;      // bit mask of cc_contract.steady, or else of the directions
    uint32_t opposite_buttons[2]; // bit masks: left | right, and up | down
    cc_properties off;            // properties disabled by the contract or the options
    bool skips_probes;            // true if the rule was opened with cc_rule_options.directions
    bool is_sanitized; // true if the rule's memory has redzones, which allow resets but not snapshots

    cc_instance instance; // embedded, so that hot loops reach it without another indirection
} cc_rule;

/// Returns a rule with no backend yet. Takes ownership of `spec`.
[[nodiscard]] cc_rule *cc_rule_new(cc_rule_spec *spec, const cc_rule_options *options);
void cc_rule_free(cc_rule *rule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_rule, cc_rule_free)

/// Validates the `mover` or `partitioner` that the backend has set, and derives the remaining members from
/// it.
[[nodiscard]] bool cc_rule_read_descriptor(cc_rule *rule, GError **error);

/// Fails unless `rule` is a mover whose contract accepts `level`.
[[nodiscard]] bool cc_rule_check_level(const cc_rule *rule, const cc_level *level, GError **error);

/// Sets `rule->directions`, and derives `steady_buttons` and `opposite_buttons` from `directions`.
void cc_rule_set_directions(cc_rule *rule, const cc_directions *directions);

/// Restores the rule's globals to their initial values, clears its heap, and runs its constructors.
void cc_rule_reset(cc_rule *rule);

/// Resets a mover and loads `level`, which its contract must accept. Returns nullptr on success, or the
/// reason why the mover declined the level.
const char *cc_rule_load(cc_rule *rule, const cc_level *level);

static inline void cc_rule_add_observed_flags(const cc_rule *rule, uint32_t flags) {
    if (flags & ~*rule->instance.observed_flags) // an unconditional store would cause cache-line contention
        *rule->instance.observed_flags |= flags;
}

/// Returns the enabled properties that cannot have been violated, because the adapter has never reported the
/// flag that they depend on.
static inline cc_properties cc_rule_get_unexercised_properties(const cc_rule *rule) {
    const cc_properties unexercised =
        (*rule->instance.observed_flags & CC_OBSERVED_REFUSAL ? 0 : CC_BIT(CC_PHANTOM_BLOCK)) |
        (*rule->instance.observed_flags & CC_OBSERVED_GROUNDED || rule->contract.top_down
             ? 0
             : CC_BIT(CC_OFF_SURFACE));
    return unexercised & ~rule->off;
}

/// Returns true if the body must come to rest while `buttons` are held: all are steady buttons, and no two
/// are opposite directions.
static inline bool cc_rule_is_steady(const cc_rule *rule, uint32_t buttons) {
    const uint32_t horizontal = buttons & rule->opposite_buttons[0];
    const uint32_t vertical = buttons & rule->opposite_buttons[1];
    return !((buttons & ~rule->steady_buttons) | (horizontal & (horizontal - 1)) |
             (vertical & (vertical - 1)));
}

/// Calls the mover's `observe` on a cleared `body`.
static inline void cc_rule_observe(const cc_rule *rule, cc_body *body) {
    __builtin_memset(body, 0, offsetof(cc_body, solids));
    rule->mover->observe(body);
    if ((uint32_t)body->solid_count > CC_MAX_SOLIDS)
        cc_fault_abort(CC_CRASH, "observe-gave-solids-and-the-limit-is",
                       "observe set solid_count to %d; the maximum is %d", body->solid_count, CC_MAX_SOLIDS);
}

// Backend operations. Each is valid for every rule; for a native rule it has no effect, unless noted.

static inline bool cc_rule_has_capability(const cc_rule *rule, cc_capability capability) {
    return rule->capabilities & capability;
}

/// Returns the CPU cycles of the last step, or 0 without CC_CAPABILITY_CYCLE_COUNT.
static inline uint64_t cc_rule_get_cycle_count(const cc_rule *rule) {
    return rule->backend->get_cycle_count ? rule->backend->get_cycle_count(rule->backend_state) : 0;
}

/// Makes the backend record edge coverage in `counters`, for a fuzzer. `count` must be a power of 2. A native
/// rule gets its coverage from compiler instrumentation instead.
void cc_rule_set_coverage_counters(cc_rule *rule, uint8_t *counters, uint32_t count);

/// Fails if any worker has found that the loaded program is incomplete, for example because its image is
/// truncated. The faults of such a program are not findings.
[[nodiscard]] bool cc_rule_check_integrity(const cc_rule *rule, GError **error);

/// Returns a note about suspicious behaviour in the runs so far, or nullptr. The caller frees it.
[[nodiscard]] char *cc_rule_format_warning(const cc_rule *rule);

/// Returns a note about an assumption or limitation of every result for this rule, or nullptr.
const char *cc_rule_get_caveat(const cc_rule *rule);

/// Returns nullptr if the snapshots of `rule` are known to contain all the state that its runs so far have
/// used. Otherwise returns an interned clause that names the import, instruction or hardware register that
/// may have additional state; no search of `rule` may then be reported as complete. Call this function in the
/// parent process, after the search.
const char *cc_rule_find_hidden_state(const cc_rule *rule);

/// Returns a digest of the code of `rule`, for use as a cache key. The caller frees the string.
[[nodiscard]] char *cc_rule_compute_digest(const cc_rule *rule);

/// Prepares a worker's instance for a symbolic map, whose cells are stored one at a time.
void cc_rule_begin_proof(cc_rule *rule);

/// Makes the current memory the base of all later snapshots, so that they are comparable across loads.
void cc_rule_set_snapshot_base(cc_rule *rule);

/// Call it from the map's read observer. Completes the reading instruction with a neutral value in the cell
/// (`col`, `row`), and then calls `on_pause`, which must not return. Returns false, with no effect, if the
/// backend cannot pause at this read.
static inline bool cc_rule_pause_after_read(cc_rule *rule, int32_t col, int32_t row,
                                            void (*on_pause)(void *context), void *context) {
    return rule->backend->pause_after_read &&
           rule->backend->pause_after_read(rule->backend_state, col, row, on_pause, context);
}

/// Call it from `on_pause`. Saves all state that the rest of the frame depends on, and returns its length.
/// `words` must have capacity for CC_MAX_PAUSED_WORDS.
size_t cc_rule_save_paused_state(cc_rule *rule, uint64_t *words);
