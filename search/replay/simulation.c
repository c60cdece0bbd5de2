// Steps a mover and checks each step.
#include "search/replay/simulation.h"

static void set_start_pose(cc_simulation *simulation) {
    const cc_level *level = simulation->oracle.terrain.pixels.level;
    const int32_t x = level->start_x;
    simulation->pose->rect = (cc_body_rect){{x, level->start_y - 1, x + 1, level->start_y}, x};
    simulation->pose->flags = 0;
    simulation->pose->solid_count = simulation->pose->refused_x = simulation->pose->refused_y = 0;
    *simulation->previous_pose = *simulation->pose;
}

void cc_simulation_init(cc_simulation *simulation, cc_rule *rule, const cc_level *level) {
    simulation->rule = rule;
    simulation->previous_pose = &simulation->poses[0];
    simulation->pose = &simulation->poses[1];
    simulation->frames = simulation->buttons = 0;
    simulation->previous_oracle_state = simulation->oracle_state = (cc_oracle_state){0};
    simulation->bad_spawn = nullptr;
    simulation->cache_id = 0;
    simulation->idle_entry = nullptr;
    cc_step_cache_clear(&simulation->cache);
    cc_step_oracle_init(&simulation->oracle, level, &rule->contract, rule->off, rule->mover->glyph_at);
    set_start_pose(simulation);
}

void cc_simulation_clear(cc_simulation *simulation) {
    cc_step_oracle_clear(&simulation->oracle);
}

void cc_simulation_resume(cc_simulation *simulation, cc_oracle_state oracle_state, uint32_t frames) {
    cc_rule_observe(simulation->rule, &simulation->body);
    cc_pose_from_body(&simulation->body, simulation->pose);
    simulation->previous_oracle_state = simulation->oracle_state = oracle_state;
    simulation->frames = frames;
    simulation->cache_id = 0;
    simulation->idle_entry = nullptr;
    cc_jitter_restart(&simulation->jitter);
}

const char *cc_simulation_start(cc_simulation *simulation) {
    cc_rule_fault.violated = 0;
    if (!cc_step_oracle_is_foot_inside(&simulation->oracle, simulation->pose)) {
        simulation->bad_spawn = "the start is outside the level";
        return nullptr;
    }
    const char *rejection = cc_rule_load(simulation->rule, simulation->oracle.terrain.pixels.level);
    if (rejection)
        return rejection;
    cc_simulation_resume(simulation, (cc_oracle_state){0}, 0);
    if (simulation->pose->flags & CC_INVALID_BOX)
        return "observe gave an invalid box: x and y must be finite, and w and h above 0 and at most 4,096 "
               "pixels";
    *simulation->previous_pose = *simulation->pose;
    simulation->bad_spawn =
        cc_step_oracle_check_spawn(&simulation->oracle, simulation->pose, &simulation->oracle_state);
    if (simulation->rule->off & CC_BIT(CC_BAD_SPAWN))
        simulation->bad_spawn = nullptr;
    return nullptr;
}

static cc_properties check_last_step(cc_simulation *simulation) {
    const uint64_t from = simulation->cache_id;
    cc_step_cache_entry *entry = cc_simulation_cache_body(simulation, simulation->pose);
    simulation->cache_id = entry ? entry->id : 0;
    simulation->idle_entry =
        from == simulation->cache_id && entry && cc_step_cache_has_step(entry, from) ? entry : nullptr;
    return cc_simulation_check_pose_cached(simulation, from, entry);
}

static cc_properties run_step(cc_simulation *simulation, uint32_t buttons, const cc_step_hooks *hooks,
                              void *context) {
    cc_pose *unused_pose = simulation->previous_pose;
    simulation->previous_pose = simulation->pose;
    simulation->pose = unused_pose;
    simulation->previous_oracle_state = simulation->oracle_state;
    simulation->frames++;
    if (buttons != simulation->buttons)
        cc_jitter_restart(&simulation->jitter);
    simulation->buttons = buttons;
    cc_rule_fault.violated = 0;
    cc_watchdog_reset();
    cc_step_oracle_save_cells(&simulation->oracle, simulation->previous_pose);
    if (hooks)
        hooks->before_step(context, simulation);
    simulation->rule->mover->step(buttons);
    if (hooks)
        hooks->after_step(context, simulation);
    cc_rule_observe(simulation->rule, &simulation->body);
    cc_properties violated =
        simulation->idle_entry && cc_step_cache_matches_body(simulation->idle_entry, &simulation->body)
            ? 0
            : check_last_step(simulation);
    if (cc_rule_is_steady(simulation->rule, buttons) &&
        cc_jitter_check_step(&simulation->jitter, &simulation->oracle.terrain, simulation->previous_pose,
                             simulation->pose))
        violated |= CC_BIT(CC_JITTER);
    return (violated | cc_rule_fault.violated) & ~simulation->rule->off;
}

// The fuzzer's hot loop. Flattening inlines the cache lookup and removes the tests of `hooks`.
[[gnu::flatten]] cc_properties cc_simulation_step(cc_simulation *simulation, uint32_t buttons) {
    return run_step(simulation, buttons, nullptr, nullptr);
}

cc_properties cc_simulation_step_with_hooks(cc_simulation *simulation, uint32_t buttons,
                                            const cc_step_hooks *hooks, void *context) {
    return run_step(simulation, buttons, hooks, context);
}

int32_t cc_simulation_get_value(const cc_simulation *simulation, int32_t subject) {
    if (subject >= CC_EXPECT_COUNTER)
        return simulation->rule->mover->counter(subject - CC_EXPECT_COUNTER);
    if (subject == CC_EXPECT_GROUNDED)
        return (simulation->pose->flags & CC_GROUNDED) != 0;
    return subject == CC_EXPECT_X ? simulation->pose->rect.foot_x : simulation->pose->rect.box.bottom;
}

static cc_alarm set_alarm_position(cc_alarm alarm, const cc_pose *pose) {
    alarm.x = pose->rect.foot_x;
    alarm.y = pose->rect.box.bottom;
    return alarm;
}

cc_alarm cc_simulation_make_alarm(const cc_simulation *simulation, cc_property property) {
    if (cc_rule_fault.violated & CC_BIT(property))
        return set_alarm_position(cc_alarm_from_fault(property, simulation->frames), simulation->pose);
    cc_alarm alarm = cc_alarm_make(property, simulation->frames);
    if (property == CC_BAD_SPAWN) {
        g_strlcpy(alarm.detail, simulation->bad_spawn, sizeof alarm.detail);
        return set_alarm_position(alarm, simulation->pose);
    }
    if (property == CC_SCREEN_DAMAGE) {
        cc_screen_describe_damage(simulation->rule->mover->screen, simulation->oracle.terrain.pixels.level,
                                  simulation->pose, &alarm);
        return set_alarm_position(alarm, simulation->pose);
    }
    cc_set_step_signature(&simulation->oracle, simulation->previous_pose, simulation->pose,
                          simulation->previous_oracle_state, &alarm);
    return alarm;
}

cc_alarm cc_simulation_make_fault_alarm(const cc_simulation *simulation) {
    cc_properties violated = cc_rule_fault.violated;
    return set_alarm_position(cc_alarm_from_fault(cc_properties_pop(&violated), simulation->frames),
                              simulation->previous_pose);
}
