// The transition relation of a proof: computes the successors of a start or a state on a set of maps.
#pragma once

#include "search/prove/symbolic_rule.h"

/// A run ends when it violates a property in CC_TERMINAL_PROPERTIES, so that secondary violations are not
/// reported.
constexpr cc_properties CC_TERMINAL_PROPERTIES = CC_BIT(CC_IN_WALL) | CC_BIT(CC_IN_GROUND) |
                                                 CC_BIT(CC_THROUGH_WALL) | CC_BIT(CC_OUT_OF_BOUNDS) |
                                                 CC_BIT(CC_SCREEN_DAMAGE);

/// A state of the proof: the oracle state, the pose and the rule's snapshot.
typedef struct cc_proof_state {
    uint32_t words;
    uint32_t key_words; // length of the prefix of `data` that identifies the state
    uint64_t data[];
} cc_proof_state;

static inline size_t cc_proof_state_get_size(const cc_proof_state *state) {
    return sizeof *state + state->words * sizeof *state->data;
}

bool cc_proof_state_equals(const cc_proof_state *state, const cc_proof_state *other);
cc_body_rect cc_proof_state_get_rect(const cc_proof_state *state);

/// Callbacks that receive each result with the maps that produce it, relative to the step's origin.
typedef struct cc_transition_sink {
    void (*on_successor)(void *context, const cc_proof_state *state, cc_map_set maps);
    void (*on_alarm)(void *context, const cc_alarm *alarm, cc_map_set maps);
    /// Receives the cycle count of a step. Only called for rules that count cycles.
    void (*on_cost)(void *context, uint32_t cycles, cc_map_set maps);
    /// Called after each run. If it returns false, the remaining maps are skipped.
    bool (*should_continue)(void *context);
    void *context;
} cc_transition_sink;

typedef struct cc_transition cc_transition;

/// If `reference` is not null, both rules run in lockstep and the only alarm is `expectation`, raised where
/// they differ. Runs rule code, so call it in a worker; workers forked later may each use their copy.
cc_transition *cc_transition_new(cc_rule *rule, cc_rule *reference, cc_symbolic_map *map, GError **error);
void cc_transition_free(cc_transition *transition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_transition, cc_transition_free)

/// Returns the symbolic form of the rule under test.
const cc_symbolic_rule *cc_transition_get_rule(const cc_transition *transition);

/// Audits each of the next `forced_count` runs, and then a sample. `seed` selects the sample and the concrete
/// maps.
void cc_transition_plan_audits(cc_transition *transition, uint64_t seed, uint32_t forced_count);

/// Loads the room with the foot at (`x`, `y`). The origin of `maps` is the foot's cell.
void cc_transition_start(cc_transition *transition, int32_t x, int32_t y, cc_map_set maps,
                         const cc_transition_sink *sink);

/// Steps `state` with inputs `buttons` to `buttons + count - 1`. The origin of `maps` is the state's foot
/// cell. A step that violates one of CC_TERMINAL_PROPERTIES has no successor.
void cc_transition_step(cc_transition *transition, const cc_proof_state *state, uint32_t buttons,
                        uint32_t count, cc_map_set maps, const cc_transition_sink *sink);

/// Returns the number of loads and steps executed, excluding audits.
uint64_t cc_transition_get_run_count(const cc_transition *transition);

/// Returns the largest horizontal and vertical displacement of any expanded step, excluding teleports.
cc_cell cc_transition_get_stride_px(const cc_transition *transition);

/// Returns whether any expanded step had a result under some input that the step did not have under the first
/// input.
bool cc_transition_depends_on_input(const cc_transition *transition);

/// Sets `error` if any run has violated an assumption that the proof's soundness depends on.
[[nodiscard]] bool cc_transition_check_assumptions(const cc_transition *transition, GError **error);
