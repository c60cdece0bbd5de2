// Simulation of one body on one level: steps a mover and runs the oracles on each step. Functions that call
// the rule must run inside cc_run_guarded.
#pragma once

#include "oracles/jitter_oracle.h"
#include "oracles/screen_oracle.h"
#include "oracles/signature.h"
#include "search/replay/step_cache.h"
#include "sim/rule/rule.h"

typedef struct cc_simulation {
    cc_rule *rule;
    cc_step_oracle oracle;
    cc_body body;
    cc_pose *previous_pose, *pose;                       // poses before and after the last step
    cc_oracle_state previous_oracle_state, oracle_state; // oracle states before and after the last step
    cc_jitter jitter;
    uint32_t frames, buttons;
    const char *bad_spawn; // why the start position is invalid, or nullptr
    cc_pose poses[2];
    uint64_t cache_id; // id of the body's cache entry, or 0
    const cc_step_cache_entry
        *idle_entry; // the entry for `cache_id`, if the last step was valid and changed nothing
    cc_step_cache cache;
} cc_simulation;

/// Callbacks immediately around the rule's `step`. They exclude the oracles' calls of `observe` and
/// `glyph_at`.
typedef struct cc_step_hooks {
    void (*before_step)(void *context, const cc_simulation *simulation);
    void (*after_step)(void *context, const cc_simulation *simulation); // not called if the step faults
} cc_step_hooks;

/// Initializes `simulation` without running the rule. The struct points into itself, so it must not be moved.
void cc_simulation_init(cc_simulation *simulation, cc_rule *rule, const cc_level *level);
void cc_simulation_clear(cc_simulation *simulation);

/// Loads the level and checks the start position. Returns nullptr, or the rule's reason for rejecting the
/// level.
const char *cc_simulation_start(cc_simulation *simulation);

/// Reinitializes `simulation` after a snapshot restore, with `oracle_state` and the frame count `frames`.
void cc_simulation_resume(cc_simulation *simulation, cc_oracle_state oracle_state, uint32_t frames);

/// Runs one frame with `buttons` pressed. Returns the violated properties, including faults of the rule.
cc_properties cc_simulation_step(cc_simulation *simulation, uint32_t buttons);

/// Like cc_simulation_step, but calls both of `hooks` with `context`.
cc_properties cc_simulation_step_with_hooks(cc_simulation *simulation, uint32_t buttons,
                                            const cc_step_hooks *hooks, void *context);

/// Checks the move from `previous_pose` to `pose`, starting from `previous_oracle_state`. Omits `jitter`.
static inline cc_properties cc_simulation_check_pose(cc_simulation *simulation) {
    simulation->oracle_state = simulation->previous_oracle_state;
    cc_properties violated = cc_step_oracle_check_step(&simulation->oracle, simulation->previous_pose,
                                                       simulation->pose, &simulation->oracle_state);
    const cc_pose *pose = simulation->pose;
    cc_rule_add_observed_flags(simulation->rule,
                               (pose->flags & CC_GROUNDED ? CC_OBSERVED_GROUNDED : 0) |
                                   (pose->refused_x | pose->refused_y ? CC_OBSERVED_REFUSAL : 0));
    const cc_screen *screen = simulation->rule->mover->screen;
    if (screen && !(simulation->oracle.disabled & CC_BIT(CC_SCREEN_DAMAGE)) &&
        cc_screen_is_damaged(screen, simulation->oracle.terrain.pixels.level, pose))
        violated |= CC_BIT(CC_SCREEN_DAMAGE);
    return violated;
}

/// Observes the rule and calls cc_simulation_check_pose. For searches that call the rule's `step` directly.
static inline cc_properties cc_simulation_check_state(cc_simulation *simulation) {
    cc_rule_observe(simulation->rule, &simulation->body);
    cc_pose_from_body(&simulation->body, simulation->pose);
    return cc_simulation_check_pose(simulation);
}

/// Sets `pose` from the last observed body and returns that body's cache entry. Returns nullptr if steps
/// cannot be cached: with moving solids, a changing level or a screen.
static inline cc_step_cache_entry *cc_simulation_cache_body(cc_simulation *simulation, cc_pose *pose) {
    if (!simulation->body.solid_count && !simulation->oracle.terrain.pixels.test_cell &&
        !simulation->rule->mover->screen)
        return cc_step_cache_insert_body(&simulation->cache, &simulation->body,
                                         simulation->previous_oracle_state, pose);
    cc_pose_from_body(&simulation->body, pose);
    return nullptr;
}

/// Calls cc_simulation_check_pose unless the cache has the step from entry id `from` (0 if none) to entry
/// `to`.
static inline cc_properties cc_simulation_check_pose_cached(cc_simulation *simulation, uint64_t from,
                                                            cc_step_cache_entry *to) {
    if (to && cc_step_cache_has_step(to, from)) {
        simulation->oracle_state = simulation->previous_oracle_state;
        simulation->oracle.terrain.pixels.solid_count = 0;
        return 0;
    }
    const cc_properties violated = cc_simulation_check_pose(simulation);
    if (to && !violated && cc_oracle_state_to_bits(simulation->oracle_state) == to->oracle_state)
        cc_step_cache_add_step(to, from);
    return violated;
}

/// Returns the current value of an expectation's `subject`. See cc_expectation.
int32_t cc_simulation_get_value(const cc_simulation *simulation, int32_t subject);

/// Builds the alarm for a `property` that the last step violated. Does not measure `error_px`.
cc_alarm cc_simulation_make_alarm(const cc_simulation *simulation, cc_property property);

/// Builds the alarm for the fault that aborted the last step or the load.
cc_alarm cc_simulation_make_fault_alarm(const cc_simulation *simulation);

/// Removes and returns the most severe property of `set`, which must not be empty.
static inline cc_property cc_properties_pop(cc_properties *set) {
    const cc_property first = (cc_property)__builtin_ctz(*set);
    *set &= *set - 1;
    return first;
}
