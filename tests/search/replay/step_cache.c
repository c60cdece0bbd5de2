// The step cache, compared with the step oracle on generated cases.
#include "fuzz/generators/mover/mover_generator.h"
#include "search/replay/script_runner.h"
#include "tests/support/fuzzing.h"

// A second oracle that checks every frame without the cache.
typedef struct reference_check {
    cc_step_oracle oracle;
    cc_pose before;
    cc_oracle_state state;
    uint32_t frames, alarms, disagreements;
} reference_check;

static void check_without_cache(void *context, const cc_simulation *simulation, cc_properties violated) {
    reference_check *self = context;
    cc_pose pose;
    cc_pose_from_body(&simulation->body, &pose);
    if (simulation->frames) {
        const cc_properties expected =
            cc_step_oracle_check_step(&self->oracle, &self->before, &pose, &self->state);
        self->frames++;
        self->alarms += expected != 0;
        self->disagreements +=
            expected != (violated & cc_step_oracle_get_properties(&simulation->rule->contract)) ||
            memcmp(&pose.rect, &simulation->pose->rect, sizeof pose.rect) != 0;
    } else {
        cc_step_oracle_check_spawn(&self->oracle, &pose, &self->state);
    }
    self->before = pose;
}

Test(step_cache, gives_the_same_violations_as_the_uncached_oracle) {
    static cc_case_outcome outcome;
    static reference_check reference;
    cc_rule *rule = open_guarded_rule("c64-slope");
    rule->contract.tolerance =
        (cc_tolerance){.left_px = 1, .bottom_px = 2, .frames = 3, .grounded_frames = 2};
    g_autoptr(cc_mover_generator) generator = cc_mover_generator_new(rule, nullptr);
    cc_random random = {get_test_seed()};
    uint8_t bytes[CC_MAX_CASE_BYTES];
    for (uint32_t i = 0; i < 2000; i++) {
        const cc_decoded_case decoded = cc_mover_generator_decode(
            generator, bytes, cc_mover_generator_generate(generator, &random, bytes));
        cc_step_oracle_init(&reference.oracle, decoded.level, &rule->contract, 0, nullptr);
        cc_script_run(&(cc_script_job){rule, decoded.level, decoded.script, .skips_details = true,
                                       .on_frame = check_without_cache, .context = &reference},
                      &outcome, nullptr);
        cc_step_oracle_clear(&reference.oracle);
    }
    cr_assert_gt(reference.alarms, 10000);
    cr_assert_gt(reference.frames, 2 * reference.alarms);
    cr_assert_eq(reference.disagreements, 0);
}
