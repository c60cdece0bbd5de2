// Generates and mutates the button input of a mover case. Each hold is derived from the previous one, so
// that a direction stays pressed during a jump. Some holds are long enough to reach top speed or show jitter.
#include "fuzz/generators/mover/input_generator.h"

#include <string.h>

enum { BASE_HOLD_COUNT = 32, CELLS_PER_HOLD = 64, LONG_HOLD_FRAMES = 40 };

cc_button_roles cc_get_button_roles(const cc_rule *rule) {
    return (cc_button_roles){rule->directions.left, rule->directions.right, rule->directions.down,
                             rule->steady_buttons, rule->button_count};
}

static uint32_t pick_button(const cc_button_roles *roles, cc_random *random) {
    return 1u << cc_random_draw_below(random, MAX(roles->count, 1));
}

static uint32_t pick_next_buttons(const cc_button_roles *roles, uint32_t buttons, cc_random *random) {
    const uint32_t horizontal = roles->left | roles->right;
    const uint32_t direction = cc_random_draw_below(random, 2) ? roles->left : roles->right;
    const uint32_t button = pick_button(roles, random);
    switch (cc_random_draw_below(random, 12)) {
    case 0:
        return 0;
    case 1:
    case 2:
        return direction ? direction : button;
    case 3:
        return (buttons & ~horizontal) | direction;
    case 4:
    case 5:
        return buttons & horizontal;
    case 6:
        return (buttons & horizontal) | roles->down | (button & ~horizontal);
    case 7:
        return button | pick_button(roles, random);
    case 8:
        return (uint32_t)cc_random_next(random);
    default:
        return (buttons & horizontal) | (button & ~horizontal & ~buttons);
    }
}

static cc_hold generate_long_hold(cc_random *random, uint32_t buttons) {
    return (cc_hold){buttons,
                     (uint8_t)cc_random_draw_between(random, LONG_HOLD_FRAMES, 3 * LONG_HOLD_FRAMES)};
}

static cc_hold generate_hold(const cc_button_roles *roles, uint32_t buttons, cc_random *random) {
    static const int32_t max_frames[] = {2, 4, 8, 8, 16, 24, 40};
    const uint32_t duration_class = cc_random_draw_below(random, G_N_ELEMENTS(max_frames) + 1);
    buttons = pick_next_buttons(roles, buttons, random);
    if (duration_class < G_N_ELEMENTS(max_frames))
        return (cc_hold){buttons, (uint8_t)cc_random_draw_between(random, 1, max_frames[duration_class])};
    return generate_long_hold(random, cc_random_draw_below(random, 4) ? buttons & roles->steady : buttons);
}

// Replaces the holds at index `first` and above. The hold count grows with the level's area, to amortize the
// load time.
static void generate_holds_from(cc_mover_case *mover_case, uint32_t first, const cc_button_roles *roles,
                                cc_random *random) {
    const uint32_t max_count = BASE_HOLD_COUNT + (uint32_t)mover_case->header.level_cols *
                                                     mover_case->header.level_rows / CELLS_PER_HOLD;
    const uint32_t requested_count =
        first + 1 + cc_random_draw_below(random, first < max_count ? max_count : 4);
    mover_case->header.hold_count = (uint8_t)MIN(requested_count, CC_MAX_HOLDS);
    for (uint32_t i = first; i < mover_case->header.hold_count; i++) {
        const uint32_t buttons = i ? mover_case->holds[i - 1].buttons : pick_button(roles, random);
        mover_case->holds[i] = generate_hold(roles, buttons, random);
    }
}

void cc_mover_case_generate_holds(cc_mover_case *mover_case, const cc_button_roles *roles,
                                  cc_random *random) {
    generate_holds_from(mover_case, 0, roles, random);
}

void cc_mover_case_mutate_holds(cc_mover_case *mover_case, const cc_button_roles *roles, cc_random *random) {
    const uint32_t count = mover_case->header.hold_count;
    const uint32_t index = cc_random_draw_below(random, count);
    cc_hold *hold = &mover_case->holds[index];
    const uint32_t choice = cc_random_draw_below(random, 7);
    if (choice == 0) {
        hold->buttons ^= pick_button(roles, random);
    } else if (choice == 1) {
        const int32_t frames = hold->frames + cc_random_draw_between(random, -4, 4);
        hold->frames = (uint8_t)CLAMP(frames, 1, UINT8_MAX);
    } else if (choice == 2) {
        hold->frames = (uint8_t)cc_random_draw_between(random, 1, MIN(2 * hold->frames + 2, UINT8_MAX));
    } else if (choice == 3 && count > 1) {
        memmove(hold, hold + 1, (count - index - 1) * sizeof *hold);
        mover_case->header.hold_count--;
    } else if (choice == 4 && count < CC_MAX_HOLDS) {
        memmove(hold + 1, hold, (count - index) * sizeof *hold);
        *hold = generate_hold(roles, hold->buttons, random);
        mover_case->header.hold_count++;
    } else {
        generate_holds_from(mover_case, index + cc_random_draw_below(random, 2), roles, random);
    }
}
