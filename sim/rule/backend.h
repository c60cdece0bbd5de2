// The interface between a rule and the backend that executes its steps: native code or an emulated CPU.
// Searches use it through the cc_rule_* wrappers in sim/rule/rule.h.
#pragma once

#include "sim/support/error.h"

typedef enum cc_capability : uint32_t {
    /// The rule is built from source, so it can be mutated or patched.
    CC_CAPABILITY_SOURCE = 1 << 0,
    /// Steps run only as host code, so sanitizers, compiler coverage and stack capture apply to the whole
    /// step.
    CC_CAPABILITY_NATIVE = 1 << 1,
    /// The backend counts the CPU cycles of each step.
    CC_CAPABILITY_CYCLE_COUNT = 1 << 2,
    /// Each step is compared with a reference implementation, so `mismatch` can occur.
    CC_CAPABILITY_REFERENCE = 1 << 3,
    /// The comparison with the reference continues after cc_rule_begin_proof.
    CC_CAPABILITY_REFERENCE_IN_PROOF = 1 << 4,
    /// Snapshots can omit dead bytes, so a warm-up run reduces the number of search restarts.
    CC_CAPABILITY_LIVENESS_PRUNING = 1 << 5,
    /// Snapshots include the map's background buffer.
    CC_CAPABILITY_BACKGROUND_SNAPSHOT = 1 << 6,
} cc_capability;

/// Upper bound on the length of a paused state: 3 bytes per address of a 64 KB memory, plus CPU state.
enum { CC_MAX_PAUSED_WORDS = 0x10000 * 3 / 8 + 33 };

/// A backend's operations. `state` is the rule's `backend_state`. An operation may be nullptr; its cc_rule_*
/// wrapper documents it and its default.
typedef struct cc_backend {
    /// Called before each reset. Directs the mover's callbacks, which take no context, to this instance.
    void (*activate)(void *state);
    void (*free)(void *state);
    uint64_t (*get_cycle_count)(const void *state);
    void (*set_coverage_counters)(void *state, uint8_t *counters, uint32_t count);
    bool (*check_integrity)(const void *state, GError **error);
    char *(*format_warning)(const void *state);
    const char *(*get_caveat)(const void *state);
    char *(*describe_hidden_state)(const void *state);
    char *(*compute_digest)(const void *state);
    void (*begin_proof)(void *state);
    void (*set_snapshot_base)(void *state);
    bool (*pause_after_read)(void *state, int32_t col, int32_t row, void (*on_pause)(void *context),
                             void *context);
    size_t (*save_paused_state)(void *state, uint64_t *words);
} cc_backend;
