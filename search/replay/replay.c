// The replay search.
#include "search/replay/replay.h"

#include "search/replay/case_types.h"
#include "search/replay/confirm.h"
#include "search/replay/mobility_probe.h"
#include "search/replay/operations/sequence_text.h"

// A run that ends in fewer than MIN_RUN_FRAMES frames, and within a quarter of its script, is treated as
// vacuous.
constexpr uint32_t MIN_RUN_FRAMES = 30;

// Returns whether another alarm in `groups` with the property of `alarm` has a larger `error_px`, or an equal
// `error_px` and a lower index.
static bool is_secondary(const cc_alarm_groups *groups, const cc_alarm *alarm) {
    for (const cc_alarm *other = groups->alarms; other < groups->alarms + groups->count; other++)
        if (other->property == alarm->property &&
            (other->error_px > alarm->error_px || (other->error_px == alarm->error_px && other < alarm)))
            return true;
    return false;
}

void cc_check_record_timeout(cc_check *check, const cc_case_outcome *outcome) {
    if (outcome->is_timed_out)
        cc_check_set_inconclusive(check, CC_REASON_INCOMPLETE, "--time ran out before the replay finished");
}

// Runs `test_case` once into `result`, and confirms one finding for each group of alarms.
static bool run_and_report(cc_run *run, cc_check *check, cc_rule *rule, const cc_test_case *test_case,
                           cc_case_result *result, GError **error) {
    const cc_case_type *type = cc_get_case_type(test_case->kind);
    if (!type->run(test_case, rule,
                   (cc_case_run_options){.checks_determinism = true, .stops_at_deadline = true}, result,
                   error))
        return false;
    cc_check_record_timeout(check, &result->common);
    cc_run_end_check(check, rule);
    if (type->summarize)
        type->summarize(test_case, result, check);
    const cc_alarm_groups *groups = &result->common.groups;
    g_assert(!groups->count == !result->common.violated);
    for (const cc_alarm *alarm = groups->alarms; alarm < groups->alarms + groups->count; alarm++) {
        cc_finding *finding = cc_run_new_finding(check, rule, alarm);
        finding->is_secondary = is_secondary(groups, alarm);
        type->format(test_case, rule, finding);
        if (!cc_confirm_finding(run, check, rule, finding, error))
            return false;
    }
    return true;
}

static cc_check *add_check(cc_run *run, const cc_rule *rule, const cc_level *level, const char *script_name) {
    cc_check *check = cc_run_add_check(run, CC_SEARCH_REPLAY, rule, level);
    check->script = g_strdup(script_name);
    check->coverage = CC_COVERAGE_SCRIPT;
    return check;
}

// Marks `check` as inconclusive if `script` passed vacuously. A script with an expectation is exempt, because
// the expectation indicates that the run is intentional.
static bool check_script_effect(cc_check *check, cc_rule *rule, const cc_level *level,
                                const cc_script *script, const cc_case_outcome *outcome, GError **error) {
    if (outcome->violated || script->expectation_count || cc_check_is_inconclusive(check))
        return true;
    const uint32_t frames = outcome->step_count;
    if (frames < script->frame_count && frames < MIN_RUN_FRAMES &&
        (frames == 1 || 4 * frames <= script->frame_count)) {
        cc_check_set_inconclusive(check, CC_REASON_NOTHING_CHECKED,
                                  "the run ended after %u of %u frames; if that is intended, shorten the "
                                  "script or add an expectation",
                                  frames, script->frame_count);
        return true;
    }
    cc_mobility mobility = {};
    if (!outcome->has_moved && !cc_probe_mobility(rule, level, &mobility, error))
        return false;
    if (mobility.is_frozen)
        cc_check_set_inconclusive(check, CC_REASON_NOTHING_CHECKED,
                                  "neither the script nor any button moves the body; check that step passes "
                                  "the buttons to the game");
    return true;
}

bool cc_replay_script(cc_run *run, cc_rule *rule, const cc_level *level, const cc_script *script,
                      const char *script_name, GError **error) {
    if (!cc_rule_check_level(rule, level, error))
        return false;
    cc_check *check = add_check(run, rule, level, script_name);
    cc_check_add_unchecked(check, CC_BIT(CC_TRAPPED) & ~rule->off);
    g_autofree cc_case_result *result = g_new(cc_case_result, 1);
    return run_and_report(run, check, rule, &(cc_test_case){CC_CASE_SCRIPT, .level = level, .script = script},
                          result, error) &&
           check_script_effect(check, rule, level, script, &result->common, error);
}

bool cc_replay_sequence_file(cc_run *run, cc_rule *rule, const char *path, GError **error) {
    g_autoptr(cc_sequence) sequence = cc_sequence_read(path, rule, error);
    if (!sequence)
        return false;
    cc_check *check = add_check(run, rule, nullptr, nullptr);
    check->level = g_strdup(path);
    g_autofree cc_case_result *result = g_new(cc_case_result, 1);
    return run_and_report(run, check, rule, &(cc_test_case){CC_CASE_OPERATIONS, .sequence = sequence}, result,
                          error);
}

// Assigns `finding` to `rule`. If its stored rule or break differs, clears `finding->file` so that the
// finding is saved as a new file.
static void reassign_finding(cc_finding *finding, const cc_rule *rule) {
    g_autofree char *stored_rule = cc_finding_resolve_rule(finding);
    cc_replace_string(&finding->settings.name, g_strdup(rule->spec->name));
    if (g_str_equal(stored_rule, rule->spec->argument) &&
        !g_strcmp0(finding->settings.break_name, rule->break_name))
        return;
    cc_replace_string(&finding->settings.rule, g_strdup(rule->spec->argument));
    cc_replace_string(&finding->settings.break_name, g_strdup(rule->break_name));
    g_clear_pointer(&finding->file, g_free);
}

bool cc_replay_stored_case(cc_run *run, cc_rule *rule, cc_finding *finding, bool *has_passed,
                           GError **error) {
    *has_passed = false;
    g_autoptr(cc_finding) owned = finding;
    cc_check *check = add_check(run, rule, nullptr, finding->file);
    check->level = g_strdup(finding->settings.level);
    bool reproduced = false;
    if (!cc_finding_reproduce(run, rule, finding, &reproduced, error))
        return false;
    check->frames = CC_OPTIONAL_INT(finding->alarm.frames);
    cc_run_end_check(check, rule);
    if (reproduced) {
        reassign_finding(finding, rule);
        return cc_results_add_finding(run->results, g_steal_pointer(&owned), error);
    }
    if (finding->alarm.property == CC_MISMATCH && !cc_rule_has_capability(rule, CC_CAPABILITY_REFERENCE))
        cc_check_set_inconclusive(
            check, CC_REASON_UNSUPPORTED,
            "a mismatch needs machine code; replay it with the --cpu and --compiler that found it");
    else
        cc_check_add_note(check, "its %s violation does not reproduce",
                          cc_property_get_name(finding->alarm.property));
    g_autoptr(cc_test_case) test_case = cc_test_case_parse(finding, rule, error);
    g_autofree cc_case_result *result = g_new(cc_case_result, 1);
    if (!test_case || !run_and_report(run, check, rule, test_case, result, error))
        return false;
    *has_passed = !result->common.violated;
    return true;
}
