// Builds the record of a mutant.
#include "suite/mutate/mutant_record.h"

#include "reports/views/finding_text.h"
#include "sim/rule/breaks.h"
#include "sim/support/text.h"

#include <string.h>

// Sets the file and end position of `record` from `source` and `end_offset`, and adds the text of `source` to
// `details`.
static void set_file(cc_mutation_details *details, cc_mutant_record *record, const cc_source *source,
                     uint32_t end_offset) {
    record->file = g_strdup(source->display_path);
    record->end_line = cc_source_get_line(source, end_offset, &record->end_column);
    if (!cc_string_map_get(&details->sources, record->file))
        cc_string_map_set(&details->sources, record->file, source->text);
}

static void set_change(cc_mutation_details *details, cc_mutant_record *record, const cc_mutant *mutant) {
    uint32_t column = 0;
    record->line = CC_OPTIONAL_INT(cc_source_get_line(mutant->source, mutant->start, &column));
    record->column = CC_OPTIONAL_INT(column);
    set_file(details, record, mutant->source, mutant->end);
    record->before = g_strndup(mutant->source->text + mutant->start, mutant->end - mutant->start);
    record->after = g_strdup(mutant->replacement);
    record->description = cc_mutant_describe(mutant);
}

static bool set_patch(cc_mutation_details *details, cc_mutant_record *record, const cc_rule_spec *spec,
                      GError **error) {
    g_autofree char *path = cc_break_find_patch(spec, record->name, error);
    g_autoptr(cc_source) patch = path ? cc_source_read(path, spec, error) : nullptr;
    if (patch)
        set_file(details, record, patch, (uint32_t)patch->size);
    return patch != nullptr;
}

static char *format_symptom(const cc_mutant_result *result) {
    GString *symptom = g_string_new(nullptr);
    for (uint32_t i = 0; i < result->alarm_count; i++) {
        const cc_alarm *alarm = &result->alarms[i];
        g_autofree char *sentence = alarm->property == CC_EXPECTATION && alarm->error_px != CC_NO_ERROR_PX
                                        ? g_strdup_printf("After frame %u %s: %s px off.", alarm->frames,
                                                          alarm->detail, cc_alarm_format_error_px(alarm).text)
                                        : cc_format_alarm_sentence(alarm, result->case_kind);
        g_string_append(g_string_append(symptom, i ? " " : ""), sentence);
    }
    return g_string_free(symptom, false);
}

static void set_kill(cc_mutant_record *record, const cc_mutation_context *context,
                     const cc_mutant_result *result) {
    const cc_alarm *alarm = &result->alarms[0];
    record->killed_by = (cc_optional_property){true, alarm->property};
    record->killed_in = g_strdup(result->test_index == CC_PROOF_TEST_INDEX
                                     ? CC_KILLED_IN_PROOF
                                     : cc_mutation_get_test(context, (uint32_t)result->test_index)->name);
    record->symptom = format_symptom(result);
    if (alarm->error_px != CC_NO_ERROR_PX)
        record->error_px = CC_OPTIONAL_INT(alarm->error_px);
}

// The level and the script have the same stem, which is how a suite pairs them.
static void set_suggested_test(cc_mutant_record *record, const cc_mutation_context *context,
                               const cc_mutant_result *result) {
    static const char *const suffixes[] = {".map", ".joy", ".finding"};
    g_autofree char *stem =
        g_strcanon(g_strdup(record->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-');
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *path = cc_mutation_get_suggestion_path(context, result, suffixes[i]);
        g_autofree char *text = cc_file_read(path, nullptr, nullptr);
        g_autofree char *name = g_strconcat(stem + strspn(stem, "-"), suffixes[i], nullptr);
        cc_string_map_set(&record->suggested_test, name, text);
    }
}

bool cc_record_mutant(cc_mutation_details *details, const cc_mutation_context *context,
                      const cc_mutant *mutant, uint32_t index, const cc_mutant_result *result,
                      GError **error) {
    const bool has_survived = result->status == CC_MUTANT_SURVIVED;
    const bool is_detected = result->status == CC_MUTANT_KILLED || result->status == CC_MUTANT_TIMEOUT;
    g_assert(result->status != CC_MUTANT_UNTRIED && is_detected == (result->alarm_count > 0));
    cc_list_append(&details->mutants,
                   (cc_mutant_record){.name = g_strdup(mutant->name),
                                      .kind = g_strdup(mutant->kind),
                                      .status = result->status,
                                      .index = index,
                                      .note = g_strdup(mutant->note),
                                      .is_uncovered = has_survived && !result->is_covered});
    cc_mutant_record *record = &details->mutants.items[details->mutants.count - 1];
    if (mutant->source)
        set_change(details, record, mutant);
    else if (!set_patch(details, record, context->original.rule->spec, error))
        return false;
    // An unlisted survivor is not unexpected until it has been analyzed, since it may be equivalent.
    if (!mutant->source || mutant->note || !has_survived || result->is_analyzed)
        record->expected = mutant->expected;
    if (is_detected)
        set_kill(record, context, result);
    if (*result->remark) {
        record->remark = g_strdup(result->remark);
        set_suggested_test(record, context, result);
    }
    return true;
}
