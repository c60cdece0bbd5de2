// Functions common to the exact search and the archive search.
#include "search/explore/search.h"

#include "sim/process/workers.h"
#include "sim/rule/imports.h"

enum { REPEATED_HANG_TIMEOUT_MS = 30, MAX_HANGS = 20 };

static const char *const stop_descriptions[] = {
    [CC_STOP_RUN_LIMIT] = "--runs ran out",
    [CC_STOP_TIMEOUT] = "--time ran out",
    [CC_STOP_OUT_OF_MEMORY] = "--memory ran out",
    [CC_STOP_INTERRUPTED] = "the search was interrupted",
    [CC_STOP_FIRST_FINDING] = "the search stopped at the first finding",
    [CC_STOP_HANG_LIMIT] = "the rule hung repeatedly",
    [CC_STOP_WORKER_DIED] = "a worker process died",
    [CC_STOP_TOO_MANY_BUTTONS] = "the rule has too many buttons to try every input",
};

const char *cc_stop_reason_describe(cc_stop_reason stop_reason, const cc_rule *rule) {
    if (stop_reason == CC_STOP_NONDETERMINISTIC) {
        const char *hidden_state = rule ? cc_rule_find_hidden_state(rule) : nullptr;
        return hidden_state ? hidden_state : "the rule may depend on state outside its snapshots";
    }
    g_assert(stop_reason < G_N_ELEMENTS(stop_descriptions) && stop_descriptions[stop_reason]);
    return stop_descriptions[stop_reason];
}

cc_reason_kind cc_stop_reason_get_kind(cc_stop_reason stop_reason) {
    return stop_reason == CC_STOP_INTERRUPTED        ? CC_REASON_INTERRUPTED
           : stop_reason == CC_STOP_NONDETERMINISTIC ? CC_REASON_NONDETERMINISTIC
           : stop_reason == CC_STOP_TOO_MANY_BUTTONS ? CC_REASON_UNSUPPORTED
                                                     : CC_REASON_INCOMPLETE;
}

cc_search cc_search_from_budget(const cc_budget *budget, cc_rule *rule, const cc_level *level) {
    return (cc_search){.rule = rule,
                       .level = level,
                       .jobs = budget->jobs,
                       .seed = budget->seed,
                       .memory_bytes = budget->memory_mb << 20};
}

void cc_search_set_limits(cc_search *search, double time_s, uint64_t runs) {
    search->deadline_us = time_s > 0 ? g_get_monotonic_time() + (int64_t)(time_s * G_USEC_PER_SEC) : 0;
    search->runs = runs;
}

bool cc_search_result_require_complete(const cc_search_result *result, const cc_level *level,
                                       GError **error) {
    return !result->stop_reason || result->stop_reason == CC_STOP_INTERRUPTED ||
           cc_fail(error,
                   "%s: reproducing this finding requires an exhaustive search, which stopped early: %s",
                   level->name, cc_stop_reason_describe(result->stop_reason, nullptr));
}

void cc_search_result_clear(cc_search_result *result) {
    for (uint32_t i = 0; result->counterexamples && i < result->counterexamples->len; i++)
        cc_script_free(g_array_index(result->counterexamples, cc_counterexample, i).script);
    g_clear_pointer(&result->counterexamples, g_array_unref);
    cc_script_free(result->peak);
    *result = (cc_search_result){};
}

void cc_search_result_add(cc_search_result *result, const cc_alarm *alarm, cc_script *script) {
    if (!result->counterexamples)
        result->counterexamples = g_array_new(false, false, sizeof(cc_counterexample));
    cc_counterexample added = {*alarm, script};
    for (uint32_t i = 0; i < result->counterexamples->len; i++) {
        cc_counterexample *existing = &g_array_index(result->counterexamples, cc_counterexample, i);
        if (!cc_alarm_is_same_group(&existing->alarm, alarm))
            continue;
        const uint64_t count = existing->alarm.count + alarm->count;
        const bool is_shorter = alarm->frames < existing->alarm.frames;
        cc_script_free(is_shorter ? existing->script : script);
        if (is_shorter)
            *existing = added;
        existing->alarm.count = count;
        return;
    }
    g_array_append_val(result->counterexamples, added);
}

cc_stop_reason cc_search_poll_stop(const cc_search *search) {
    if (cc_is_stop_requested())
        return CC_STOP_INTERRUPTED;
    return search->deadline_us && g_get_monotonic_time() >= search->deadline_us ? CC_STOP_TIMEOUT
                                                                                : CC_STOP_NONE;
}

bool cc_search_run_guarded(const cc_search *search, void (*job)(void *context), void *context,
                           GError **error) {
    return cc_run_guarded(job, context) ||
           cc_fail(error, "%s cannot start the search: %s", search->rule->spec->name, cc_rule_fault.detail);
}

static void start_simulation(void *context) {
    cc_simulation *simulation = context;
    if (cc_simulation_start(simulation) || simulation->bad_spawn)
        cc_fault_abort(CC_NONDETERMINISTIC, "it-loaded-the-level-once-and-then-did-not",
                       "load accepted the level once, and rejected it when repeated");
}

cc_snapshots *cc_search_init_worker(const cc_search *search, cc_simulation *simulation, uint64_t **saved,
                                    GError **error) {
    cc_simulation_init(simulation, search->rule, search->level);
    if (!cc_search_run_guarded(search, start_simulation, simulation, error))
        return nullptr;
    g_autoptr(cc_snapshots) snapshots = cc_snapshots_new(&search->rule->instance.layout, error);
    *saved = snapshots ? cc_private_pages_new(snapshots->max_words * sizeof(uint64_t), error) : nullptr;
    if (!*saved)
        return nullptr;
    const cc_rule *rule = search->rule;
    if (cc_snapshots_should_track_dirty_pages(snapshots) &&
        cc_has_only_pure_imports(rule->library, rule->instance.handle))
        cc_snapshots_track_dirty_pages(snapshots);
    return g_steal_pointer(&snapshots);
}

bool cc_search_count_hang(uint32_t *hang_count) {
    if (!(cc_rule_fault.violated & CC_BIT(CC_HANG)))
        return false;
    cc_watchdog_set_timeout_ms(REPEATED_HANG_TIMEOUT_MS);
    return ++*hang_count >= MAX_HANGS;
}
