// Adds checks and findings to the results of a run.
#include "search/replay/run.h"

#include "oracles/query_oracle.h"
#include "sim/rule/probe.h"

void cc_run_show_progress(const cc_run *run, const char *format, ...) {
    if (!run->show_progress)
        return;
    va_list args;
    va_start(args, format);
    g_autofree char *line = g_strdup_vprintf(format, args);
    va_end(args);
    run->show_progress(line);
}

cc_check *cc_run_add_check(cc_run *run, cc_search_kind search, const cc_rule *rule, const cc_level *level) {
    cc_run_show_progress(run, "%s %s %s", cc_search_names[search], rule->spec->name,
                         level ? level->name : "");
    cc_check *check =
        cc_results_add_check(run->results, search, rule->spec->name, level ? level->name : nullptr);
    check->break_name = g_strdup(rule->break_name);
    check->cpu = g_strdup(rule->cpu);
    cc_check_add_disabled(check, rule->off);
    for (const char *const *note = level ? cc_level_get_notes(level) : nullptr; note && *note; note++)
        cc_check_add_note(check, "%s", *note);
    if (rule->mover && level)
        cc_check_add_unchecked(check, cc_query_get_properties(rule->mover) & ~rule->off);
    if (rule->partitioner)
        cc_check_add_unchecked(check,
                               cc_partitioner_get_uncheckable_properties(rule->partitioner) & ~rule->off);
    if (cc_rule_get_caveat(rule))
        cc_check_add_note(check, "%s", cc_rule_get_caveat(rule));
    else if (rule->mover && !cc_stored_map_has_observable_reads(&rule->instance.map))
        cc_check_add_note(check, "bad-read was checked only by array bounds: the adapter declares no map");
    return check;
}

void cc_check_add_uncheckable(cc_check *check, const cc_rule *rule) {
    const cc_properties uncheckable = cc_rule_find_uncheckable_properties(rule);
    if (rule->mover)
        cc_check_add_unchecked(check, uncheckable);
    if (uncheckable & CC_BIT(CC_JITTER))
        cc_check_add_note(
            check, "jitter needs the direction buttons, which pressing each button in an empty room did not "
                   "identify; name them left, right, up and down, or set 'steady' in the contract");
}

void cc_run_end_check(cc_check *check, const cc_rule *rule) {
    g_autofree char *warning = cc_rule_format_warning(rule);
    if (warning)
        cc_check_add_note(check, "%s", warning);
    cc_check_add_uncheckable(check, rule);
}

cc_finding *cc_run_new_finding(const cc_check *check, const cc_rule *rule, const cc_alarm *alarm) {
    cc_finding *finding = cc_finding_new(alarm);
    finding->settings.rule = g_strdup(rule->spec->argument);
    finding->settings.name = g_strdup(rule->spec->name);
    finding->settings.break_name = g_strdup(rule->break_name);
    finding->settings.cpu = g_strdup(rule->cpu);
    finding->settings.compiler = g_strdup(rule->compiler);
    finding->settings.disabled = rule->off;
    finding->settings.search = check->search;
    finding->settings.level = g_strdup(check->level);
    return finding;
}
