// The case type of a mover's run: a level and a script.
#include "search/replay/script_case.h"

#include "search/replay/mover_evidence.h"
#include "search/replay/script_runner.h"
#include "search/replay/script_shrinker.h"
#include "sim/level/text_map.h"

void cc_finding_set_script(cc_finding *finding, const cc_rule *rule, const cc_level *level,
                           const cc_script *script) {
    // The second run of a determinism check can depend on state left by any frame of the first.
    const bool needs_full_script = finding->alarm.property == CC_NONDETERMINISTIC;
    const uint32_t frame_count =
        needs_full_script ? script->frame_count : MIN(finding->alarm.frames, script->frame_count);
    cc_script stored = *script;
    if (finding->alarm.property != CC_EXPECTATION)
        stored.expectation_count = 0;
    g_autofree char *level_text = cc_text_map_format(level);
    g_autofree char *script_text = cc_script_format(&stored, frame_count, &rule->names);
    cc_finding_set_case(finding, CC_CASE_SCRIPT, level_text, script_text);
}

bool cc_finding_parse_script(const cc_finding *finding, const cc_rule *rule, cc_level **level,
                             cc_script **script, GError **error) {
    int32_t line = 0;
    const char *file = cc_finding_get_origin(finding, &finding->input, &line);
    if (finding->case_kind != CC_CASE_SCRIPT || !finding->input.text)
        return cc_fail_at(error, file, 1, "a finding for %s needs [level] and [script]", rule->spec->name);
    *level = cc_finding_parse_level(finding, rule, error);
    *script = *level ? cc_script_parse(finding->input.text, file, line, &rule->names, error) : nullptr;
    return *script != nullptr;
}

static bool parse_case(const cc_finding *finding, const cc_rule *rule, cc_test_case *test_case,
                       GError **error) {
    cc_level *level = nullptr;
    cc_script *script = nullptr;
    const bool ok = cc_finding_parse_script(finding, rule, &level, &script, error);
    test_case->level = level;
    test_case->script = script;
    return ok;
}

static void format_case(const cc_test_case *test_case, const cc_rule *rule, cc_finding *finding) {
    cc_finding_set_script(finding, rule, test_case->level, test_case->script);
}

static bool run_case(const cc_test_case *test_case, cc_rule *rule, cc_case_run_options options,
                     cc_case_result *result, GError **error) {
    const cc_script_job job = {rule,
                               test_case->level,
                               test_case->script,
                               .checks_determinism = options.checks_determinism,
                               .tracks_motion = true,
                               .stops_at_deadline = options.stops_at_deadline};
    return cc_script_run_isolated(&job, &result->common, error);
}

static bool shrink_case(const cc_test_case *test_case, cc_rule *rule, cc_alarm *alarm, cc_test_case *shrunk,
                        GError **) {
    cc_level *level = nullptr;
    cc_script *script = nullptr;
    cc_script_shrink(&(cc_script_shrink_job){rule, test_case->level, test_case->script,
                                             .body = test_case->body, .alarm = alarm},
                     &level, &script);
    shrunk->level = level;
    shrunk->script = script;
    alarm->frames = script->frame_count;
    return true;
}

// A stored script ends on the failing frame, so the latest alarm of the property is the closest match.
static const cc_alarm *find_alarm(const cc_case_outcome *outcome, const cc_alarm *stored) {
    return outcome->violated & CC_BIT(stored->property) ? &outcome->last[stored->property] : nullptr;
}

static bool collect_evidence(const cc_test_case *test_case, cc_rule *rule, const cc_case_result *,
                             cc_finding *finding, GError **error) {
    return cc_collect_mover_evidence(rule, test_case->level, test_case->script, finding, error);
}

static void summarize_run(const cc_test_case *test_case, const cc_case_result *result, cc_check *check) {
    const cc_case_outcome *outcome = &result->common;
    const uint32_t frame_count = test_case->script->frame_count;
    check->frames = CC_OPTIONAL_INT(outcome->step_count);
    if (outcome->step_count < frame_count && !outcome->is_timed_out)
        cc_check_add_note(check, "the run ended after %u of the script's %u frames", outcome->step_count,
                          frame_count);
    for (cc_properties violated = outcome->violated; violated;)
        cc_check_add_note(check, "it violates %s", cc_property_get_name(cc_properties_pop(&violated)));
    if (!outcome->step_count && frame_count && !outcome->violated)
        cc_check_set_inconclusive(check, CC_REASON_NOTHING_CHECKED, "the run ended before its first frame");
}

const cc_case_type cc_script_case_type = {
    .parse = parse_case,
    .format = format_case,
    .run = run_case,
    .shrink = shrink_case,
    .find_alarm = find_alarm,
    .collect_evidence = collect_evidence,
    .summarize = summarize_run,
};
