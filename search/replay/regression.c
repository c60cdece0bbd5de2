// Checks a stored finding as a regression test.
#include "search/replay/regression.h"

#include "search/replay/case_types.h"
#include "search/replay/confirm.h"
#include "search/replay/mobility_probe.h"
#include "search/replay/replay.h"
#include "search/replay/script_runner.h"
#include "search/replay/script_shrinker.h"
#include "sim/process/deadline.h"
#include "sim/process/workers.h"

constexpr uint32_t MAX_STRETCH_FACTOR = 4;
constexpr uint32_t EXTRA_HOLD_FRAMES = 256;

typedef struct regression {
    cc_run *run;
    cc_check *check;
    cc_rule *rule;
    const cc_level *level;
    const cc_script *script;
    cc_alarm stored;
} regression;

// Whether another input could violate the property of `finding`. A `bad-spawn` and an `expectation` depend on
// the stored case alone, and the searches do not detect nondeterminism.
static bool is_searchable(const cc_finding *finding, const cc_rule *rule) {
    const cc_properties excluded =
        CC_BIT(CC_BAD_SPAWN) | CC_BIT(CC_EXPECTATION) | CC_BIT(CC_NONDETERMINISTIC) | rule->off;
    return finding->case_kind == CC_CASE_SCRIPT && !(excluded & CC_BIT(finding->alarm.property)) &&
           !finding->settings.unreached_claim;
}

static bool report_counterexample(const regression *self, const cc_script *script, const cc_alarm *alarm,
                                  GError **error) {
    cc_check_add_note(self->check, "another input still violates %s on its level",
                      cc_property_get_name(alarm->property));
    g_autoptr(cc_level) level = nullptr;
    g_autoptr(cc_script) shrunk = nullptr;
    cc_alarm reported = *alarm;
    if (alarm->property != CC_TRAPPED && alarm->property != CC_HANG) {
        g_auto(cc_time_slice) slice = cc_time_slice_begin(2);
        const cc_script_shrink_job job = {self->rule, self->level, script, .keep_level = true,
                                          .alarm = alarm};
        if (!cc_script_shrink_isolated(&job, &level, &shrunk, error))
            return false;
        reported.frames = shrunk->frame_count;
        cc_check_note_deadline(self->check);
    }
    return cc_confirm_script_alarm(self->run, self->check, self->rule, self->level, shrunk ? shrunk : script,
                                   &reported, false, error);
}

// Returns `script` with each frame repeated `factor` times, and its last input held for longer.
static cc_script *stretch_script(const cc_script *script, uint32_t factor) {
    const uint32_t frame_count = script->frame_count * factor + EXTRA_HOLD_FRAMES;
    g_autofree uint32_t *buttons = g_new(uint32_t, frame_count);
    for (uint32_t frame = 0; frame < frame_count; frame++)
        buttons[frame] = script->buttons[MIN(frame / factor, script->frame_count - 1)];
    return cc_script_new(buttons, frame_count);
}

// Runs stretched copies of the stored script, and sets `*is_found` if a copy violates the stored property. At
// lower speeds the copies reach distant positions on the stored route that a bounded search may miss.
static bool try_stretched_scripts(const regression *self, bool *is_found, GError **error) {
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    for (uint32_t factor = 1; self->script->frame_count && factor <= MAX_STRETCH_FACTOR && !*is_found;
         factor++) {
        g_autoptr(cc_script) script = stretch_script(self->script, factor);
        const cc_script_job job = {self->rule, self->level, script, .skips_details = true,
                                   .stops_at_deadline = true};
        if (!cc_script_run_isolated(&job, outcome, error))
            return false;
        const cc_alarm *alarm = cc_alarm_groups_find_property(&outcome->groups, self->stored.property);
        *is_found = alarm != nullptr;
        if (alarm && !report_counterexample(self, script, alarm, error))
            return false;
    }
    return true;
}

// Marks the check as inconclusive if no input can move the body to the finding's failing position.
static bool check_mobility(const regression *self, GError **error) {
    cc_mobility mobility;
    if (!cc_probe_mobility(self->rule, self->level, &mobility, error))
        return false;
    const uint32_t frame_count = self->script->frame_count;
    if (2 * mobility.longest_run_frames <= MIN(frame_count, CC_MOBILITY_PROBE_FRAMES) &&
        self->check->frames.value < frame_count)
        cc_check_set_inconclusive(
            self->check, CC_REASON_NOTHING_CHECKED,
            "the finding fails on frame %u, but every run that moves the body ends by frame %u", frame_count,
            MAX(mobility.longest_run_frames, 1));
    else if (mobility.is_frozen && frame_count)
        cc_check_set_inconclusive(self->check, CC_REASON_NOTHING_CHECKED,
                                  "no button moves the body, so the finding was not tested");
    return true;
}

static bool search_level(const regression *self, GError **error) {
    bool is_found = false;
    if (!try_stretched_scripts(self, &is_found, error))
        return false;
    if (is_found)
        return true;
    cc_property_search_result result;
    if (!self->run->replayers->search_for_property(&self->run->budget, self->rule, self->level, &self->stored,
                                                   &result, error))
        return false;
    g_autoptr(cc_script) script = result.script;
    if (script)
        return report_counterexample(self, script, &result.alarm, error);
    const char *property = cc_property_get_name(self->stored.property);
    if (result.is_conclusive)
        cc_check_add_note(self->check, "a %s search of its level finds no %s violation",
                          result.is_complete ? "complete" : "sampled", property);
    else
        cc_check_set_inconclusive(self->check, CC_REASON_INCOMPLETE,
                                  "the search of its level for %s stopped early; raise --time or --memory",
                                  property);
    return check_mobility(self, error);
}

bool cc_check_stored_finding(cc_run *run, cc_rule *rule, cc_finding *finding, GError **error) {
    g_assert(run->replayers);
    g_autoptr(cc_finding) owned = finding;
    const cc_alarm stored = finding->alarm;
    const bool needs_search = is_searchable(finding, rule);
    g_autoptr(cc_test_case) test_case = needs_search ? cc_test_case_parse(finding, rule, error) : nullptr;
    bool has_passed = false;
    if ((needs_search && !test_case) ||
        !cc_replay_stored_case(run, rule, g_steal_pointer(&owned), &has_passed, error))
        return false;
    cc_check *check = cc_results_get_check(run->results, run->results->checks->len - 1);
    if (!needs_search || !has_passed || cc_check_is_inconclusive(check) || cc_is_stop_requested())
        return true;
    return search_level(&(regression){run, check, rule, test_case->level, test_case->script, stored}, error);
}
