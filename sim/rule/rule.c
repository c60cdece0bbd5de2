// Validates a rule's descriptor, loads levels, and dispatches operations to the rule's backend.
#include "sim/rule/rule.h"

#include "sim/process/workers.h"
#include "sim/rule/instruction_audit.h"

#include <string.h>

bool cc_rule_check_level(const cc_rule *rule, const cc_level *level, GError **error) {
    if (!rule->mover)
        return cc_fail(error, "%s is a partitioner, but this command requires a mover", rule->spec->name);
    if (cc_limits_check_level(&rule->contract.levels, level, error))
        return true;
    g_prefix_error(error, "%s:1: %s cannot run this level: ", level->name, rule->spec->name);
    return false;
}

static uint32_t find_button(const cc_rule *rule, const char *name) {
    const int32_t bit = cc_token_find((const char *const *)rule->names.buttons, name);
    return bit < 0 ? 0 : 1u << bit;
}

void cc_rule_set_directions(cc_rule *rule, const cc_directions *directions) {
    rule->directions = *directions;
    rule->opposite_buttons[0] = directions->left | directions->right;
    rule->opposite_buttons[1] = directions->up | directions->down;
    if (!rule->contract.steady)
        rule->steady_buttons =
            rule->opposite_buttons[0] | directions->down | (rule->contract.top_down ? directions->up : 0);
}

static void set_named_directions(cc_rule *rule) {
    cc_directions directions = {.left = find_button(rule, "left"),
                                .right = find_button(rule, "right"),
                                .up = find_button(rule, "up"),
                                .down = find_button(rule, "down")};
    const uint32_t all_buttons = (uint32_t)((UINT64_C(1) << rule->button_count) - 1);
    directions.unidentified = all_buttons & ~(directions.left | directions.right | directions.up |
                                              directions.down | find_button(rule, "jump"));
    cc_rule_set_directions(rule, &directions);
}

static bool parse_button_names(cc_rule *rule, GError **error) {
    rule->names.buttons =
        cc_split_tokens(rule->mover->buttons ? rule->mover->buttons : CC_DEFAULT_BUTTONS, ",");
    rule->names.counters = cc_split_tokens(rule->mover->counter ? rule->mover->counters : nullptr, ",");
    const char *const *buttons = (const char *const *)rule->names.buttons;
    rule->button_count = g_strv_length(rule->names.buttons);
    if (rule->button_count > CC_MAX_BUTTONS)
        return cc_fail(error, "cc_mover.buttons has %u names; the maximum is %d", rule->button_count,
                       CC_MAX_BUTTONS);
    for (int32_t i = 0; buttons[i]; i++)
        if (strpbrk(buttons[i], "+=;") || cc_token_equals(buttons[i], "none") ||
            cc_token_find(buttons, buttons[i]) != i)
            return cc_fail(error,
                           "invalid button name '%s': names must be unique, must not be 'none', and must not "
                           "contain +, = or ;",
                           buttons[i]);

    set_named_directions(rule);
    g_auto(GStrv) steady = cc_split_tokens(rule->contract.steady, ",");
    for (char **name = steady; *name; name++) {
        const uint32_t button = find_button(rule, *name);
        if (!button)
            return cc_fail(error, "the contract's steady button '%s' is not in cc_mover.buttons", *name);
        rule->steady_buttons |= button;
    }
    return true;
}

bool cc_rule_read_descriptor(cc_rule *rule, GError **error) {
    if (!rule->mover == !rule->partitioner)
        return cc_fail(error,
                       "an adapter must define exactly one of clipcheck_mover and clipcheck_partitioner");
    if (rule->mover && (!rule->mover->load || !rule->mover->step || !rule->mover->observe))
        return cc_fail(error, "clipcheck_mover needs load, step and observe");
    const cc_screen *screen = rule->mover ? rule->mover->screen : nullptr;
    if (screen && (!screen->memory || !screen->background || !screen->figure ||
                   (screen->format != CC_SCREEN_SPECTRUM && (screen->cols < 1 || screen->rows < 1))))
        return cc_fail(
            error,
            "a cc_screen needs memory, background and figure; a character screen also needs cols and rows");
    if (rule->mover)
        rule->contract = rule->mover->contract;
    else if (cc_partitioner_read_limits(rule->partitioner, &rule->proxy_limits, error))
        rule->contract.off = rule->partitioner->off;
    else
        return false;
    rule->instance.observed_flags = cc_record_pages_new(sizeof *rule->instance.observed_flags, error);
    return rule->instance.observed_flags && cc_contract_apply_ini(&rule->contract, rule->spec->ini, error) &&
           cc_properties_parse(rule->contract.off, &rule->off, error) &&
           (!rule->mover || parse_button_names(rule, error));
}

cc_rule *cc_rule_new(cc_rule_spec *spec, const cc_rule_options *options) {
    cc_rule *rule = g_new0(cc_rule, 1);
    rule->spec = spec;
    rule->break_name = g_strdup(options->break_name);
    rule->off = options->off;
    rule->skips_probes = options->directions != nullptr;
    rule->is_sanitized = options->variant.needs_host_symbols;
    return rule;
}

void cc_rule_free(cc_rule *rule) {
    if (!rule)
        return;
    cc_instance_clear(&rule->instance); // cleared first, because the backend may own the instance's link
    if (rule->backend && rule->backend->free)
        rule->backend->free(rule->backend_state);
    g_strfreev(rule->names.buttons);
    g_strfreev(rule->names.counters);
    cc_rule_spec_free(rule->spec);
    g_free(rule->break_name);
    g_free(rule->library);
    g_free(rule->cpu);
    g_free(rule->compiler);
    g_free(rule);
}

void cc_rule_reset(cc_rule *rule) {
    if (rule->backend->activate)
        rule->backend->activate(rule->backend_state);
    const bool was_loading = rule->instance.is_loading;
    rule->instance.is_loading = true;
    cc_instance_reset(&rule->instance);
    rule->instance.is_loading = was_loading;
}

const char *cc_rule_load(cc_rule *rule, const cc_level *level) {
    cc_instance *instance = &rule->instance;
    instance->is_loading = true;
    cc_rule_reset(rule);
    cc_stored_map_begin_load(&instance->map, level, !(rule->off & CC_BIT(CC_BAD_READ)));
    const char *decline_reason = rule->mover->load(level);
    cc_stored_map_end_load(&instance->map);
    instance->is_loading = false;
    return decline_reason;
}

void cc_rule_set_coverage_counters(cc_rule *rule, uint8_t *counters, uint32_t count) {
    g_assert(count && !(count & (count - 1)));
    if (rule->backend->set_coverage_counters)
        rule->backend->set_coverage_counters(rule->backend_state, counters, count);
}

bool cc_rule_check_integrity(const cc_rule *rule, GError **error) {
    return !rule->backend->check_integrity || rule->backend->check_integrity(rule->backend_state, error);
}

char *cc_rule_format_warning(const cc_rule *rule) {
    return rule->backend->format_warning ? rule->backend->format_warning(rule->backend_state) : nullptr;
}

const char *cc_rule_get_caveat(const cc_rule *rule) {
    return rule->backend->get_caveat ? rule->backend->get_caveat(rule->backend_state) : nullptr;
}

const char *cc_rule_find_hidden_state(const cc_rule *rule) {
    g_assert(!rule->is_sanitized);
    g_autofree char *description = rule->backend->describe_hidden_state
                                       ? rule->backend->describe_hidden_state(rule->backend_state)
                                       : nullptr;
    if (!description && rule->library)
        description = cc_import_monitor_describe(rule->instance.import_monitor);
    if (!description && rule->library)
        description = cc_audit_instructions(rule->library);
    return g_intern_string(description);
}

char *cc_rule_compute_digest(const cc_rule *rule) {
    // The build cache names a library after the checksum of its inputs.
    return rule->library ? g_strdup(rule->library) : rule->backend->compute_digest(rule->backend_state);
}

void cc_rule_begin_proof(cc_rule *rule) {
    if (rule->backend->begin_proof)
        rule->backend->begin_proof(rule->backend_state);
}

void cc_rule_set_snapshot_base(cc_rule *rule) {
    if (rule->backend->set_snapshot_base)
        rule->backend->set_snapshot_base(rule->backend_state);
}

size_t cc_rule_save_paused_state(cc_rule *rule, uint64_t *words) {
    g_assert(rule->backend->save_paused_state);
    const size_t word_count = rule->backend->save_paused_state(rule->backend_state, words);
    g_assert(word_count <= CC_MAX_PAUSED_WORDS);
    return word_count;
}
