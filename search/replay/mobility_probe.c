// Determines whether any input moves a mover's body.
#include "search/replay/mobility_probe.h"

#include "search/replay/body_probe.h"
#include "search/replay/script_runner.h"
#include "sim/process/isolated.h"

typedef struct probe_args {
    cc_rule *rule;
    const cc_level *level;
} probe_args;

static bool has_free_space(cc_rule *rule, const cc_level *level) {
    const cc_body_probe probe = cc_probe_body(rule, level);
    cc_terrain terrain = {.contract = &rule->contract};
    cc_pixels_init(&terrain.pixels, level, rule->contract.edges);
    const cc_body_rect body = cc_body_rect_translate(probe.rect, level->start_x, level->start_y);
    bool is_free = false;
    for (int32_t sign = -1; probe.is_observed && sign <= 1; sign += 2)
        is_free |=
            cc_terrain_is_sweep_free(&terrain, body, sign * level->tile_w, 0) ||
            (rule->contract.top_down && cc_terrain_is_sweep_free(&terrain, body, 0, sign * level->tile_h));
    return is_free;
}

static bool probe_in_worker(const void *arguments, void *result, cc_arena *, GError **error) {
    const probe_args *args = arguments;
    cc_mobility *mobility = result;
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    bool has_moved = false;
    for (uint32_t bit = 0; bit <= args->rule->button_count; bit++) {
        uint32_t buttons[CC_MOBILITY_PROBE_FRAMES];
        for (uint32_t frame = 0; frame < CC_MOBILITY_PROBE_FRAMES; frame++)
            buttons[frame] = bit < args->rule->button_count ? 1u << bit : 0; // no button in the last run
        const cc_script script = {.buttons = buttons, .frame_count = CC_MOBILITY_PROBE_FRAMES};
        if (!cc_script_run(&(cc_script_job){args->rule, args->level, &script, .skips_details = true,
                                            .tracks_motion = true},
                           outcome, error))
            return false;
        has_moved |= outcome->has_moved;
        if (outcome->has_moved)
            mobility->longest_run_frames = MAX(mobility->longest_run_frames, outcome->step_count);
        if (mobility->longest_run_frames == CC_MOBILITY_PROBE_FRAMES)
            break;
    }
    mobility->is_frozen = !has_moved && has_free_space(args->rule, args->level);
    return true;
}

bool cc_probe_mobility(cc_rule *rule, const cc_level *level, cc_mobility *mobility, GError **error) {
    return cc_run_isolated(&(cc_isolated_call){probe_in_worker, &(probe_args){rule, level}, mobility,
                                               .result_size = sizeof *mobility},
                           error);
}
