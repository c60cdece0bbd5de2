// Generates input bursts from seeds.
#include "search/explore/burst.h"

#include "oracles/filter_oracle.h"
#include "oracles/jitter_oracle.h"
#include "sim/support/random.h"

// Returns a subset of `candidates` that includes each button with probability 1/2 or 1/4.
static uint32_t pick_button_subset(cc_random *random, uint32_t candidates) {
    const uint64_t bits = cc_random_next(random);
    return (uint32_t)(bits & (cc_random_draw_below(random, 2) ? bits >> 32 : UINT32_MAX)) & candidates;
}

// Returns one button of `candidates`, or 0, with equal probability.
static uint32_t pick_one_button(cc_random *random, uint32_t candidates) {
    for (uint32_t skipped = cc_random_draw_below(random, (uint32_t)__builtin_popcount(candidates) + 1);
         skipped; skipped--)
        candidates &= candidates - 1;
    return candidates & -candidates;
}

// Keeps the direction in `buttons` and changes only the other buttons, with probability 3/4, or always if
// `keeps_direction`. Uniformly random input would rarely move the body far.
static uint32_t pick_next_input(cc_random *random, const cc_rule *rule, uint32_t buttons,
                                bool keeps_direction) {
    const uint32_t all = cc_make_low_mask(rule->button_count);
    const uint32_t others = all & ~rule->steady_buttons;
    const uint32_t choice = keeps_direction ? 2 : cc_random_draw_below(random, 8);
    if (choice == 0)
        return pick_button_subset(random, all);
    if (choice == 1 || !others)
        return (buttons & others) | pick_one_button(random, rule->steady_buttons);
    return (buttons & rule->steady_buttons) | pick_button_subset(random, others);
}

void cc_burst_generate(const cc_rule *rule, uint64_t seed, uint32_t previous_input,
                       uint32_t buttons[CC_BURST_FRAMES]) {
    cc_random random = {seed};
    uint32_t input =
        cc_random_draw_below(&random, 2)
            ? previous_input
            : pick_next_input(&random, rule, pick_one_button(&random, rule->steady_buttons), false);
    const bool keeps_direction = cc_random_draw_below(&random, 2);
    for (uint32_t frame = 0; frame < CC_BURST_FRAMES;
         input = pick_next_input(&random, rule, input, keeps_direction)) {
        uint32_t length = 1 + cc_random_draw_below(&random, 2u << cc_random_draw_below(&random, 5));
        if (cc_random_draw_below(&random, 32) == 0) { // hold long enough for the jitter oracle
            input &= rule->steady_buttons;
            length = 2 * CC_JITTER_FRAMES;
        }
        for (; length && frame < CC_BURST_FRAMES; length--)
            buttons[frame++] = input;
    }
}

cc_script *cc_burst_generate_script(const cc_rule *rule, uint64_t seed, uint32_t count) {
    cc_script *script = cc_script_new(nullptr, count * CC_BURST_FRAMES);
    cc_random random = {seed};
    for (uint32_t i = 0; i < count; i++)
        cc_burst_generate(rule, cc_random_next(&random), 0, script->buttons + i * CC_BURST_FRAMES);
    return script;
}
