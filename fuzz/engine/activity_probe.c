// Samples generated cases, and measures how long the runs last and whether the body responds to input.
#include "fuzz/engine/activity_probe.h"

#include "fuzz/generators/mover/mover_generator.h"
#include "search/replay/script_runner.h"
#include "sim/process/isolated.h"

#include <math.h>

static constexpr uint32_t SAMPLE_SIZE = 128;
static constexpr uint32_t IMMEDIATE_FRAMES = 2; // the maximum length of a run that counts as immediate
static constexpr uint32_t SHORT_FRAMES = 30;
static constexpr uint32_t HANG_TIMEOUT_MS = 50;

typedef struct activity {
    uint32_t run_count;       // number of accepted cases whose script is longer than SHORT_FRAMES
    uint32_t immediate_count; // number of runs ended by a death, exit or fault within IMMEDIATE_FRAMES
    uint32_t short_count;     // number of runs ended by a death, exit or fault within SHORT_FRAMES
    bool is_mobile;           // input changed the body's path, or the body moved sideways without input
} activity;

typedef struct probe_args {
    cc_rule *rule;
    cc_mover_generator *generator;
} probe_args;

typedef struct body_path {
    double start_x, max_distance_x;
    double x, y;
    uint64_t hash; // hash of each frame number at which the position changed, and of the new position
} body_path;

static void extend_path(void *context, const cc_simulation *simulation, cc_properties) {
    body_path *path = context;
    const cc_body *body = &simulation->body;
    if (!simulation->frames)
        path->start_x = body->x;
    else if (body->x != path->x || body->y != path->y)
        path->hash = ((path->hash * 31 + simulation->frames) * 31 + g_double_hash(&body->x)) * 31 +
                     g_double_hash(&body->y);
    path->max_distance_x = fmax(path->max_distance_x, fabs(body->x - path->start_x));
    path->x = body->x;
    path->y = body->y;
}

// Returns false if the rule declined the case.
static bool trace_path(cc_rule *rule, const cc_level *level, const cc_script *script,
                       cc_case_outcome *outcome, body_path *path) {
    *path = (body_path){};
    return cc_script_run(&(cc_script_job){rule, level, script, .skips_details = true, .on_frame = extend_path,
                                          .context = path},
                         outcome, nullptr) &&
           !*outcome->rejection && !(outcome->violated & CC_BIT(CC_BAD_SPAWN));
}

static void sample_case(cc_rule *rule, const cc_decoded_case *decoded, cc_case_outcome *outcome,
                        activity *result) {
    // Whole scripts are needed only until the body has moved, since a game may ignore input in its first
    // frames.
    cc_script script = *decoded->script;
    if (result->is_mobile)
        script.frame_count = SHORT_FRAMES + 1;
    body_path with_input;
    if (!trace_path(rule, decoded->level, &script, outcome, &with_input))
        return;
    result->run_count++;
    result->immediate_count += outcome->step_count <= IMMEDIATE_FRAMES;
    result->short_count += outcome->step_count <= SHORT_FRAMES;
    if (result->is_mobile)
        return;
    // The run without input has the same length, so that a button that only ends the run does not count.
    script.frame_count = outcome->step_count;
    g_autofree uint32_t *no_buttons = script.buttons = g_new0(uint32_t, script.frame_count + 1);
    body_path without_input;
    result->is_mobile =
        trace_path(rule, decoded->level, &script, outcome, &without_input) &&
        (with_input.hash != without_input.hash || without_input.max_distance_x >= decoded->level->tile_w);
}

static bool sample_in_worker(const void *arguments, void *result, cc_arena *, GError **) {
    const probe_args *args = arguments;
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    uint8_t bytes[CC_MAX_CASE_BYTES];
    cc_random random = {1};
    cc_watchdog_set_timeout_ms(HANG_TIMEOUT_MS);
    for (uint32_t i = 0; i < SAMPLE_SIZE; i++) {
        const size_t size = cc_mover_generator_generate(args->generator, &random, bytes);
        const cc_decoded_case decoded = cc_mover_generator_decode(args->generator, bytes, size);
        if (decoded.level && decoded.script->frame_count > SHORT_FRAMES)
            sample_case(args->rule, &decoded, outcome, result);
    }
    return true;
}

// Returns false for a query-only adapter: `rule` has queries, and disables `in-wall` and `through-wall`.
static bool is_movement_checked(const cc_rule *rule) {
    return !cc_mover_has_queries(rule->mover) || (CC_BIT(CC_IN_WALL) | CC_BIT(CC_THROUGH_WALL)) & ~rule->off;
}

static void evaluate_activity(const cc_rule *rule, const activity *sample, cc_check *check) {
    const bool ends_immediately = sample->immediate_count > sample->run_count / 2;
    if (ends_immediately || sample->short_count * 10 > sample->run_count * 9)
        cc_check_set_inconclusive(check, CC_REASON_NOTHING_CHECKED,
                                  "%u of %u sampled runs ended within %u frames; check when the adapter sets "
                                  "CC_DEAD or CC_EXITED, and fix any known crash",
                                  ends_immediately ? sample->immediate_count : sample->short_count,
                                  sample->run_count, ends_immediately ? IMMEDIATE_FRAMES : SHORT_FRAMES);
    else if (!sample->is_mobile)
        cc_check_set_inconclusive(check, CC_REASON_NOTHING_CHECKED,
                                  "no input changed the body's path in %u sampled runs; check that step "
                                  "passes the buttons to the game and that observe reads its position%s",
                                  sample->run_count,
                                  cc_mover_has_queries(rule->mover)
                                      ? ", or pass --off in-wall,through-wall to check only the queries"
                                      : "");
}

bool cc_check_mover_activity(cc_rule *rule, cc_check *check, GError **error) {
    if (!is_movement_checked(rule))
        return true;
    g_autoptr(cc_mover_generator) generator = cc_mover_generator_new(rule, error);
    activity sample;
    // If a case terminates the worker, the sample consists of the preceding cases.
    g_autofree char *termination = nullptr;
    if (!generator ||
        !cc_run_isolated(&(cc_isolated_call){sample_in_worker, &(probe_args){rule, generator}, &sample,
                                             sizeof sample, .termination = &termination},
                         error))
        return false;
    evaluate_activity(rule, &sample, check);
    return true;
}
