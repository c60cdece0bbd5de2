// Measures a mover's body by loading a level and observing it once.
#include "search/replay/body_probe.h"

#include "search/replay/simulation.h"
#include "sim/process/isolated.h"

typedef struct probe_args {
    cc_rule *rule;
    const cc_level *level;
} probe_args;

typedef struct probe_state {
    cc_simulation simulation;
    const char *rejection;
} probe_state;

static void load_level(void *context) {
    probe_state *self = context;
    cc_simulation *simulation = &self->simulation;
    const bool is_inside = cc_step_oracle_is_foot_inside(&simulation->oracle, simulation->pose);
    const char *rejection = cc_simulation_start(simulation);
    self->rejection =
        is_inside ? rejection : simulation->bad_spawn; // a start outside the level is never loaded
}

cc_body_probe cc_probe_body(cc_rule *rule, const cc_level *level) {
    g_autofree probe_state *self = g_new0(probe_state, 1);
    cc_simulation *simulation = &self->simulation;
    cc_simulation_init(simulation, rule, level);
    cc_body_probe probe = {};
    const char *failure = cc_run_guarded(load_level, self) ? self->rejection : cc_rule_fault.detail;
    if (failure)
        g_strlcpy(probe.failure, failure, sizeof probe.failure);
    else
        probe = (cc_body_probe){
            .is_observed = true,
            .is_grounded = simulation->pose->flags & CC_GROUNDED,
            .is_bad_spawn = simulation->bad_spawn != nullptr,
            .rect = cc_body_rect_translate(simulation->pose->rect, -level->start_x, -level->start_y)};
    cc_simulation_clear(simulation);
    return probe;
}

static bool probe_in_worker(const void *arguments, void *result, cc_arena *, GError **) {
    const probe_args *args = arguments;
    *(cc_body_probe *)result = cc_probe_body(args->rule, args->level);
    return true;
}

bool cc_probe_body_isolated(cc_rule *rule, const cc_level *level, cc_body_probe *probe, GError **error) {
    return cc_run_isolated(&(cc_isolated_call){.job = probe_in_worker,
                                               .arguments = &(probe_args){rule, level},
                                               .result = probe,
                                               .result_size = sizeof *probe},
                           error);
}
