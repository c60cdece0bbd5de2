// Builds the subject, the sentence and the replay command of a finding.
#include "reports/views/finding_text.h"

#include "reports/model/scene.h"
#include "reports/views/format.h"

// In a template, % expands to the error (" 3 px") and @ to the foot's position (" at (63, 169)").
static const char *const clause_templates[CC_PROPERTY_COUNT] = {
    [CC_CRASH] = "the rule crashed",
    [CC_HANG] = "the rule hung",
    [CC_NONDETERMINISTIC] = "the rule was nondeterministic",
    [CC_BAD_SPAWN] = "the body could not spawn@",
    [CC_OUT_OF_BOUNDS] = "the body went% out of bounds@",
    [CC_THROUGH_WALL] = "the body passed through a wall and came out@",
    [CC_BAD_READ] = "the rule read out of bounds, with the foot@",
    [CC_FELL_THROUGH] = "the feet fell% through a one-way platform@",
    [CC_IN_WALL] = "the body went% into a wall@",
    [CC_IN_GROUND] = "the body went% into solid ground@",
    [CC_TRAPPED] = "the body was permanently trapped@",
    [CC_MISSED] = "the rule missed a result that a linear scan finds",
    [CC_STALE] = "the rule reported a proxy that had been removed",
    [CC_POOL_LEAK] = "the pool leaked",
    [CC_DUPLICATE_PAIR] = "the rule reported a pair twice",
    [CC_WRONG_ANSWER] = "the rule disagreed with a scan of the pixels@",
    [CC_SCREEN_DAMAGE] = "the rule damaged the screen, with the figure@",
    [CC_OFF_SURFACE] = "the body stood% off the surface@",
    [CC_PHANTOM_BLOCK] = "the rule refused a move that nothing blocked@",
    [CC_JITTER] = "the body was still jittering@",
    [CC_MISMATCH] = "the machine code and the C rule disagreed",
    [CC_ASSERTION] = "an assertion of the rule failed",
    [CC_EXPECTATION] = "the script's expectation was not met",
};

static const char *const step_nouns[CC_CASE_KIND_COUNT] = {
    [CC_CASE_SCRIPT] = "frame", [CC_CASE_OPERATIONS] = "operation", [CC_CASE_QUERIES] = "query"};

// The signature of an overlap starts with the part of the body that overlaps.
static const char *get_clause_template(const cc_finding *finding) {
    const cc_property property = finding->alarm.property;
    const bool is_feet = g_str_has_prefix(finding->alarm.signature, "feet");
    const bool is_head = g_str_has_prefix(finding->alarm.signature, "head");
    if (property == CC_BAD_READ && finding->case_kind == CC_CASE_OPERATIONS)
        return "the rule read out of bounds";
    if (property == CC_IN_GROUND && (is_feet || is_head))
        return is_feet ? "the foot sank% into solid ground@" : "the head went% into solid ground@";
    if (property == CC_IN_WALL && (is_feet || is_head))
        return is_feet ? "the feet went% into a wall@" : "the head went% into a wall@";
    return clause_templates[property];
}

static void append_clause(GString *out, const cc_finding *finding) {
    const cc_alarm *alarm = &finding->alarm;
    const char *template = get_clause_template(finding);
    if (!template) {
        g_string_append_printf(out, "the rule violated %s", cc_property_get_name(alarm->property));
        return;
    }
    for (const char *c = template; *c; c++) {
        if (*c == '@')
            g_string_append_printf(out, " at (%s, %s)", cc_format_px(cc_alarm_get_exact_x(alarm)).text,
                                   cc_format_px(cc_alarm_get_exact_y(alarm)).text);
        else if (*c != '%')
            g_string_append_c(out, *c);
        else if (alarm->error_px != CC_NO_ERROR_PX)
            g_string_append_printf(out, " %s px", cc_alarm_format_error_px(alarm).text);
    }
}

// Appends the last pressed buttons to `out`, with the number of frames between that input and the failure.
static void append_last_input(GString *out, const cc_mover_evidence *evidence) {
    size_t end = evidence->frames.count;
    while (end && !evidence->frames.items[end - 1].buttons)
        end--;
    if (!end)
        return;
    g_autofree char *buttons = cc_evidence_format_buttons(evidence, evidence->frames.items[end - 1].buttons);
    g_string_append(out, ", ");
    if (end < evidence->frames.count) {
        cc_append_count(out, (int64_t)(evidence->frames.count - end), "frame");
        g_string_append_c(out, ' ');
    }
    g_string_append_printf(out, "after %s", buttons);
}

char *cc_format_finding_sentence(const cc_finding *finding) {
    const cc_alarm *alarm = &finding->alarm;
    GString *out = g_string_new("At the start ");
    if (alarm->frames)
        g_string_printf(out, "On %s %u ", step_nouns[finding->case_kind], alarm->frames);
    append_clause(out, finding);
    if (finding->mover_evidence && alarm->property != CC_EXPECTATION)
        append_last_input(out, finding->mover_evidence);
    if (*alarm->detail)
        g_string_append_printf(out, ": %s", alarm->detail);
    if (!g_str_has_suffix(out->str, "."))
        g_string_append_c(out, '.');
    return g_string_free(out, false);
}

char *cc_format_alarm_sentence(const cc_alarm *alarm, cc_case_kind case_kind) {
    return cc_format_finding_sentence(&(cc_finding){.alarm = *alarm, .case_kind = case_kind});
}

// The "./" prefix prevents a path that starts with a dash from being parsed as an option.
static char *format_replay_command(const char *finding_path) {
    g_autofree char *path = g_strconcat(*finding_path == '-' ? "./" : "", finding_path, nullptr);
    g_autofree char *argument = cc_quote_shell_argument(path);
    return g_strconcat("clipcheck replay ", argument, nullptr);
}

void cc_results_describe_findings(cc_results *results) {
    for (size_t i = 0; i < results->findings->len; i++) {
        cc_finding *finding = cc_results_get_finding(results, i);
        cc_replace_string(&finding->sentence, cc_format_finding_sentence(finding));
        cc_replace_string(&finding->command, finding->file ? format_replay_command(finding->file) : nullptr);
    }
}

char *cc_format_subject(const char *rule, const char *break_name, const char *cpu, const char *level) {
    GString *out = g_string_new(rule);
    if (break_name)
        g_string_append_printf(out, " --break %s", break_name);
    if (cpu)
        g_string_append_printf(out, " --cpu %s", cpu);
    if (level)
        g_string_append_printf(out, " on %s", level);
    return g_string_free(out, false);
}

char *cc_format_finding_subject(const cc_finding *finding) {
    const cc_finding_settings *settings = &finding->settings;
    return cc_format_subject(settings->name, settings->break_name, settings->cpu, settings->level);
}
