// Runs a mover in an empty room, in a worker, to identify its buttons and the flags that its adapter reports.
#include "sim/rule/probe.h"

#include "sim/level/text_map.h"
#include "sim/process/isolated.h"

#include <math.h>
#include <string.h>

// The preferred size of the room. The contract's limits take precedence.
constexpr int32_t ROOM_COLS = 32;
constexpr int32_t ROOM_ROWS = 20;
constexpr int32_t DEFAULT_TILE_PX = 8;

// The frame counts of the phases of one button probe. HOLD_FRAMES is long enough to reverse the momentum
// gained in PREFIX_FRAMES.
constexpr uint32_t LANDING_FRAMES = 20;
constexpr uint32_t PREFIX_FRAMES = 6;
constexpr uint32_t HOLD_FRAMES = 40;
constexpr uint32_t MAX_WALK_FRAMES = 1000;

constexpr double MIN_DISPLACEMENT_PX = 0.5;

// An engine may implement only one of `solid_glyphs` as a solid tile.
static const char solid_glyphs[] = "W#";

typedef struct probe {
    cc_rule *rule;
    const cc_level *room;
    cc_directions directions; // the result of identify_buttons
} probe;

typedef struct button_effect {
    double center_x, top, bottom; // final coordinates of the body
    double highest_bottom;        // the minimum of `bottom` during the hold
} button_effect;

static int32_t clamp_size(int32_t size, int32_t min_size, int32_t max_size) {
    return MIN(MAX(size, min_size), max_size ? max_size : INT32_MAX);
}

// Returns a room with a border of `solid_glyph`, or nullptr if the contract does not accept it. The start is
// in the middle: on the floor, unless the mover is top-down.
static cc_level *create_room(const cc_contract *contract, char solid_glyph) {
    const cc_limits *limits = &contract->levels;
    const int32_t cols = clamp_size(ROOM_COLS, limits->min_cols, limits->max_cols);
    const int32_t rows = clamp_size(ROOM_ROWS, limits->min_rows, limits->max_rows);
    const int32_t start_row = contract->top_down ? rows / 2 : rows - 2;
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text, "tile %d %d\n", limits->tile_w ? limits->tile_w : DEFAULT_TILE_PX,
                    limits->tile_h ? limits->tile_h : DEFAULT_TILE_PX);
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t col = 0; col < cols; col++) {
            const bool is_border = !col || !row || col == cols - 1 || row == rows - 1;
            g_string_append_c(text, is_border                             ? solid_glyph
                                    : col == cols / 2 && row == start_row ? '@'
                                                                          : '.');
        }
        g_string_append_c(text, '\n');
    }
    g_autoptr(cc_level) room = cc_text_map_parse(text->str, "probe", 1, nullptr, nullptr);
    return room && room->has_start && cc_limits_check_level(limits, room, nullptr) ? g_steal_pointer(&room)
                                                                                   : nullptr;
}

// Runs one frame, unless the run has ended.
static void step_body(const cc_rule *rule, uint32_t buttons, cc_body *body) {
    if (body->flags & (CC_DEAD | CC_EXITED))
        return;
    cc_watchdog_reset();
    rule->mover->step(buttons);
    cc_rule_observe(rule, body);
}

// Loads the room, waits for the body to land, presses `prefix` briefly, and then holds `buttons`. If the rule
// rejects the room, every probe has the same result.
static button_effect run_button_probe(const probe *self, uint32_t prefix, uint32_t buttons) {
    cc_body body = {};
    cc_watchdog_reset();
    if (cc_rule_load(self->rule, self->room))
        return (button_effect){};
    for (uint32_t frame = 0; frame < LANDING_FRAMES + PREFIX_FRAMES; frame++)
        step_body(self->rule, frame < LANDING_FRAMES ? 0 : prefix, &body);
    double highest_bottom = INFINITY;
    for (uint32_t frame = 0; frame < HOLD_FRAMES; frame++) {
        step_body(self->rule, buttons, &body);
        highest_bottom = fmin(highest_bottom, body.y + body.h);
    }
    return (button_effect){body.x + body.w / 2, body.y, body.y + body.h, highest_bottom};
}

static int32_t get_sign(double displacement) {
    return (displacement >= MIN_DISPLACEMENT_PX) - (displacement <= -MIN_DISPLACEMENT_PX);
}

// Returns the sign (-1, 0 or 1) of the final position of `pressed` relative to `idle`, along one axis.
static int32_t compare_button_effects(const button_effect *pressed, const button_effect *idle,
                                      bool is_vertical) {
    return get_sign(is_vertical ? pressed->bottom - idle->bottom : pressed->center_x - idle->center_x);
}

static bool has_jumped(const button_effect *pressed, const button_effect *idle) {
    return get_sign(pressed->highest_bottom - idle->highest_bottom) < 0;
}

// Returns the buttons of `candidates` that never move the body against `direction`, whichever of `prefixes`
// was pressed before. This excludes a dash or a recoil, which depends on the way the body faces.
static uint32_t filter_by_facing(const probe *self, uint32_t candidates, uint32_t prefixes, int32_t direction,
                                 bool is_vertical) {
    for (uint32_t prefix = 1; prefix && candidates; prefix <<= 1) {
        if (!(prefixes & prefix))
            continue;
        const button_effect idle = run_button_probe(self, prefix, 0);
        for (uint32_t button = 1; button; button <<= 1) {
            if (!(candidates & button & ~prefix))
                continue;
            const button_effect pressed = run_button_probe(self, prefix, button);
            if (compare_button_effects(&pressed, &idle, is_vertical) == -direction)
                candidates &= ~button;
        }
    }
    return candidates;
}

// Sets `*negative` and `*positive`, unless the button names already determine them, from the buttons in
// `moved`. Both directions are required: a button with no opposite may be a thruster, under which the body
// need not settle.
static void assign_axis(probe *self, const uint32_t moved[2], uint32_t prefixes, bool is_vertical,
                        uint32_t *negative, uint32_t *positive) {
    const uint32_t toward_negative =
        *negative ? *negative : filter_by_facing(self, moved[0], prefixes, -1, is_vertical);
    const uint32_t toward_positive =
        *positive ? *positive : filter_by_facing(self, moved[1], prefixes, 1, is_vertical);
    if (!toward_negative || !toward_positive)
        return;
    *negative = toward_negative;
    *positive = toward_positive;
    self->directions.unidentified &= ~(toward_negative | toward_positive);
}

// A platformer's down button often has no effect on a flat floor, so it is also identified by `name`.
static bool is_named_down(const char *name) {
    g_autofree char *lowercase = g_ascii_strdown(name, -1);
    return strstr(lowercase, "down") || strstr(lowercase, "south");
}

// Presses each unidentified button, and compares the result with `idle`.
static void identify_buttons(probe *self, const button_effect *idle) {
    cc_directions *directions = &self->directions;
    const bool is_top_down = self->rule->contract.top_down;
    uint32_t horizontal[2] = {}; // masks of the buttons that move the body left, and right
    uint32_t vertical[2] = {};   // masks of the buttons that move the body up, and down
    for (uint32_t bit = 0; bit < self->rule->button_count; bit++) {
        const uint32_t button = 1u << bit;
        if (!(directions->unidentified & button))
            continue;
        const button_effect pressed = run_button_probe(self, 0, button);
        const int32_t dx = compare_button_effects(&pressed, idle, false);
        const int32_t dy = is_top_down ? compare_button_effects(&pressed, idle, true) : 0;
        if (!is_top_down && has_jumped(&pressed, idle)) {
            directions->unidentified &= dx ? UINT32_MAX : ~button; // `button` causes a jump
        } else if (dx && !dy) {
            horizontal[dx > 0] |= button;
        } else if (dy && !dx) {
            vertical[dy > 0] |= button;
        } else if (!is_top_down && !directions->down &&
                   (get_sign(pressed.top - idle->top) > 0 || is_named_down(self->rule->names.buttons[bit]))) {
            directions->down = button;
            directions->unidentified &= ~button;
        }
    }
    const uint32_t prefixes = horizontal[0] | horizontal[1] | vertical[0] | vertical[1] | directions->left |
                              directions->right | (is_top_down ? directions->up | directions->down : 0);
    assign_axis(self, horizontal, prefixes, false, &directions->left, &directions->right);
    if (is_top_down)
        assign_axis(self, vertical, prefixes, true, &directions->up, &directions->down);
}

// Returns whether a direction that `jitter` needs is unknown, and some button may be that direction.
static bool lacks_direction(const cc_rule *rule, const cc_directions *directions) {
    return directions->unidentified && (!directions->left || !directions->right ||
                                        (rule->contract.top_down && (!directions->up || !directions->down)));
}

// Returns whether the buttons `negative` and `positive` move the body in opposite directions along the axis.
static bool is_opposite_pair(const probe *self, const button_effect *idle, uint32_t negative,
                             uint32_t positive, bool is_vertical) {
    const button_effect first = run_button_probe(self, 0, negative);
    const button_effect second = run_button_probe(self, 0, positive);
    return compare_button_effects(&first, idle, is_vertical) *
               compare_button_effects(&second, idle, is_vertical) <
           0;
}

// Identifies the direction buttons, initially by name. If the named buttons do not move the body in those
// directions, for example because the names are in the wrong order, a complete set of directions identified
// without the names takes precedence.
static void identify_directions(void *context) {
    probe *self = context;
    const cc_rule *rule = self->rule;
    const button_effect idle = run_button_probe(self, 0, 0);
    if (!rule->contract.top_down && self->directions.down) {
        const button_effect pressed = run_button_probe(self, 0, self->directions.down);
        if (has_jumped(&pressed, &idle))
            self->directions.down = 0;
    }
    if (lacks_direction(rule, &self->directions) || (!self->directions.down && self->directions.unidentified))
        identify_buttons(self, &idle);
    const cc_directions named = self->directions;
    if (is_opposite_pair(self, &idle, named.left, named.right, false) &&
        (!rule->contract.top_down || is_opposite_pair(self, &idle, named.up, named.down, true)))
        return;
    self->directions = (cc_directions){.unidentified = (uint32_t)((UINT64_C(1) << rule->button_count) - 1)};
    identify_buttons(self, &idle);
    const cc_directions *found = &self->directions;
    if (!found->left || (rule->contract.top_down && !found->up))
        self->directions = named;
}

static bool has_all_flags(const cc_rule *rule) {
    return !cc_rule_get_unexercised_properties(rule);
}

// Holds each direction until the adapter has reported every flag. If no direction is known, holds each
// button.
static void walk_into_walls(void *context) {
    const probe *self = context;
    cc_rule *rule = self->rule;
    const uint32_t directions = rule->opposite_buttons[0] | rule->opposite_buttons[1];
    for (uint32_t bit = 0; bit < rule->button_count && !has_all_flags(rule); bit++) {
        if (directions && !(directions >> bit & 1))
            continue;
        cc_body body = {};
        cc_watchdog_reset();
        if (cc_rule_load(rule, self->room))
            return;
        for (uint32_t frame = 0; frame < MAX_WALK_FRAMES && !has_all_flags(rule); frame++) {
            step_body(rule, 1u << bit, &body);
            cc_rule_add_observed_flags(
                rule, (body.flags & CC_GROUNDED ? CC_OBSERVED_GROUNDED : 0) |
                          (body.refused_x != 0 || body.refused_y != 0 ? CC_OBSERVED_REFUSAL : 0));
        }
    }
}

typedef struct probe_args {
    const cc_rule *rule;
    const cc_level *room;
    void (*run)(void *probe);
} probe_args;

typedef struct probe_result {
    cc_directions directions;
    uint32_t observed_flags;
} probe_result;

static bool run_probe_in_worker(const void *arguments, void *result, cc_arena *, GError **error) {
    const probe_args *args = arguments;
    // The room is not one of the user's levels, so runs in it must not affect verdicts: for example, a
    // cc_reach claim that holds there is not recorded as reached.
    if (!cc_record_pages_detach(error))
        return false;
    probe self = {(cc_rule *)args->rule, args->room,
                  args->rule->directions}; // the worker's own copy of the rule
    if (!cc_run_guarded(args->run, &self))
        return cc_fail(error, "the rule faulted in the probe room");
    *(probe_result *)result = (probe_result){self.directions, *self.rule->instance.observed_flags};
    return true;
}

// Calls `run` in a worker. Returns false if the rule faulted. The fault is not reported here, because the
// searches report faults on the user's levels.
static bool run_probe(const cc_rule *rule, char solid_glyph, void (*run)(void *probe), probe_result *result) {
    g_autoptr(cc_level) room = create_room(&rule->contract, solid_glyph);
    g_autoptr(GError) ignored_error = nullptr;
    *result = (probe_result){.directions = rule->directions};
    const cc_isolated_call call = {.job = run_probe_in_worker,
                                   .arguments = &(probe_args){rule, room, run},
                                   .result = result,
                                   .result_size = sizeof *result};
    return !room || cc_run_isolated(&call, &ignored_error);
}

void cc_rule_identify_directions(cc_rule *rule) {
    // Loading emulated code can require a full boot, so the probe is skipped if the button names determine
    // the directions.
    if (!rule->mover || !rule->button_count ||
        (cc_rule_has_capability(rule, CC_CAPABILITY_CYCLE_COUNT) &&
         !lacks_direction(rule, &rule->directions)))
        return;
    for (const char *glyph = solid_glyphs; *glyph; glyph++) {
        probe_result result;
        if (!run_probe(rule, *glyph, identify_directions, &result))
            break;
        cc_rule_set_directions(rule, &result.directions);
        if (!lacks_direction(rule, &rule->directions))
            break;
    }
}

cc_properties cc_rule_find_uncheckable_properties(const cc_rule *rule) {
    if (!rule->mover)
        return 0;
    if (!rule->skips_probes && !(*rule->instance.observed_flags & CC_OBSERVED_BY_PROBE)) {
        for (const char *glyph = solid_glyphs; *glyph && !has_all_flags(rule) && !cc_is_stop_requested();
             glyph++) {
            probe_result result;
            if (!run_probe(rule, *glyph, walk_into_walls, &result))
                break;
            cc_rule_add_observed_flags(rule,
                                       result.observed_flags & (CC_OBSERVED_GROUNDED | CC_OBSERVED_REFUSAL));
        }
        cc_rule_add_observed_flags(rule, CC_OBSERVED_BY_PROBE);
    }
    const bool lacks_steady_buttons = !rule->contract.steady && lacks_direction(rule, &rule->directions);
    return cc_rule_get_unexercised_properties(rule) |
           (lacks_steady_buttons ? CC_BIT(CC_JITTER) & ~rule->off : 0);
}
