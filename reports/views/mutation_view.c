// Presents the results of a `mutate` check.
#include "reports/views/mutation_view.h"

#include "reports/views/format.h"
#include "sim/support/output_file.h"
#include "sim/support/text.h"

#include <math.h>
#include <string.h>

// If the kill count exceeds MAX_LISTED_KILLS, the terminal shows only the counts by property.
constexpr uint32_t MAX_LISTED_KILLS = 30;
constexpr uint32_t MAX_LISTED_SURVIVORS = 60;
constexpr uint32_t MAX_NAME_WIDTH = 36;

void cc_mutation_append_counts(GString *out, const cc_check *check) {
    const cc_mutation_details *details = check->mutation;
    if (details->mutants.count < details->total_count)
        g_string_append_printf(out, "%zu of ", details->mutants.count);
    cc_append_count(out, details->total_count, "mutant");
    cc_append_count(g_string_append(out, ", "), (int64_t)details->tests.count, "test");
}

static void write_status_line(cc_console *console, const cc_mutant_record *record, int32_t name_width) {
    const cc_text_style style = record->is_unexpected                  ? CC_STYLE_ERROR
                                : record->status == CC_MUTANT_SURVIVED ? CC_STYLE_WARNING
                                                                       : CC_STYLE_SUCCESS;
    const char *expected = cc_mutant_expectation_get_name(record->expected);
    cc_console_write(console, CC_STYLE_BOLD, "  %-*s", name_width, record->name);
    cc_console_write(console, style, "  %s", cc_mutant_status_names[record->status]);
    if (record->killed_by.is_set && record->killed_in)
        cc_console_write(console, CC_STYLE_PLAIN, " by %s in %s",
                         cc_property_get_name(record->killed_by.value), record->killed_in);
    if (record->is_uncovered)
        cc_console_write(console, CC_STYLE_PLAIN, ": no test reaches it");
    if (record->is_unexpected && expected && cc_mutant_record_is_named(record))
        cc_console_write(console, CC_STYLE_ERROR, "; its patch expects %s", expected);
    else if (record->is_unexpected)
        cc_console_write(console, CC_STYLE_ERROR, "; it is not in survivors.txt");
    cc_console_end_line(console);
}

// Returns "survivors/NAME.map and .joy".
static char *format_suggested_files(const cc_string_map *test) {
    GString *text = g_string_new(CC_SURVIVORS_DIRECTORY "/");
    CC_FOR_EACH (file, test) {
        if (file == test->items)
            g_string_append(text, file->key);
        else
            g_string_append_printf(text, " and %s", file->key + strcspn(file->key, "."));
    }
    return g_string_free(text, false);
}

static void write_mutant(cc_console *console, const cc_mutant_record *record, int32_t name_width) {
    write_status_line(console, record, name_width);
    if (record->description)
        cc_console_write_line(console, CC_STYLE_PLAIN, "      %s", record->description);
    if (record->symptom)
        cc_console_write_line(console, CC_STYLE_PLAIN, "      %s", record->symptom);
    else if (record->note)
        cc_console_write_line(console, CC_STYLE_DIM, "      %s", record->note);
    if (record->remark && record->suggested_test.count) {
        g_autofree char *files = format_suggested_files(&record->suggested_test);
        cc_console_write_line(console, CC_STYLE_PLAIN, "      %s would kill it: %s.", files, record->remark);
    } else if (record->remark) {
        cc_console_write_line(console, CC_STYLE_DIM, "      %.*s", (int)strcspn(record->remark, "\n"),
                              record->remark);
    }
}

static void write_mutants(cc_console *console, const GPtrArray *records, uint32_t max_count) {
    const uint32_t count = MIN(records->len, max_count);
    size_t name_width = 0;
    for (uint32_t i = 0; i < count; i++)
        name_width = MAX(name_width, strlen(((const cc_mutant_record *)records->pdata[i])->name));
    if (count)
        cc_console_end_line(console);
    for (uint32_t i = 0; i < count; i++)
        write_mutant(console, records->pdata[i], (int32_t)MIN(name_width, MAX_NAME_WIDTH));
    if (records->len > count)
        cc_console_write_line(console, CC_STYLE_DIM, "  and %u more, in the report", records->len - count);
}

static void write_kills_by_property(cc_console *console, const GPtrArray *kills) {
    cc_console_end_line(console);
    cc_console_write_line(console, CC_STYLE_DIM, "  %-16s %7s  %s", "killed by", "mutants", "first mutant");
    for (cc_property property = 0; property < CC_PROPERTY_COUNT; property++) {
        const cc_mutant_record *first = nullptr;
        uint32_t count = 0;
        for (uint32_t i = 0; i < kills->len; i++) {
            const cc_mutant_record *record = kills->pdata[i];
            if (record->killed_by.value == property && count++ == 0)
                first = record;
        }
        if (first)
            cc_console_write_line(console, CC_STYLE_PLAIN, "  %-16s %7u  %s  %s",
                                  cc_property_get_name(property), count, first->name,
                                  first->symptom ? first->symptom : "");
    }
}

static void write_score(cc_console *console, const cc_mutation_totals *totals, uint32_t listed_count) {
    cc_console_end_line(console);
    if (totals->score.is_set)
        cc_console_write(console, CC_STYLE_BOLD, "  Score %.1f%%:", floor(totals->score.value * 10) / 10);
    else
        cc_console_write(console, CC_STYLE_BOLD, "  No score:");
    cc_console_write(console, CC_STYLE_PLAIN, " %jd killed (%jd by oracles, %jd by stated expectations)",
                     (intmax_t)totals->status_counts[CC_MUTANT_KILLED], (intmax_t)totals->killed_by_oracles,
                     (intmax_t)totals->killed_by_expectations);
    if (totals->killed_in_proof)
        cc_console_write(console, CC_STYLE_WARNING, ", %jd of them only in the proof",
                         (intmax_t)totals->killed_in_proof);
    for (cc_mutant_status status = CC_MUTANT_TIMEOUT; status < CC_MUTANT_STATUS_COUNT; status++) {
        const intmax_t count = totals->status_counts[status];
        if (count || status == CC_MUTANT_SURVIVED)
            cc_console_write(console, CC_STYLE_PLAIN, ", %jd %s", count, cc_mutant_status_names[status]);
        if (status == CC_MUTANT_SURVIVED && listed_count)
            cc_console_write(console, CC_STYLE_PLAIN, " (%u listed in survivors.txt)", listed_count);
    }
    cc_console_end_line(console);
}

void cc_mutation_write_section(cc_console *console, const cc_check *check) {
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    g_autoptr(GPtrArray) kills = g_ptr_array_new();
    g_autoptr(GPtrArray) survivors = g_ptr_array_new(); // includes mutants that only the proof killed
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    uint32_t listed_count = 0;
    CC_FOR_EACH (record, &check->mutation->mutants) {
        const bool has_survived = record->status == CC_MUTANT_SURVIVED;
        if (cc_mutant_record_is_named(record)) {
            g_ptr_array_add(named, record);
        } else if (has_survived && record->note) {
            listed_count++;
            g_ptr_array_add(others, record);
        } else if (has_survived || record->suggested_test.count) {
            g_ptr_array_add(survivors, record);
        } else {
            g_ptr_array_add(record->killed_by.is_set ? kills : others, record);
        }
    }
    write_mutants(console, named, named->len);
    if (kills->len + others->len <= MAX_LISTED_KILLS) {
        write_mutants(console, kills, kills->len);
        write_mutants(console, others, others->len);
    } else if (kills->len) {
        write_kills_by_property(console, kills);
    }
    write_mutants(console, survivors, MAX_LISTED_SURVIVORS);
    write_score(console, &check->mutation->totals, listed_count);
}

bool cc_mutation_save_files(const cc_mutation_details *details, const char *directory, GError **error) {
    CC_FOR_EACH (record, &details->mutants) {
        CC_FOR_EACH (file, &record->suggested_test) {
            // The name may have been read from results.json, so use its basename to prevent path traversal.
            g_autofree char *name = g_path_get_basename(file->key);
            g_autofree char *path = g_build_filename(directory, CC_SURVIVORS_DIRECTORY, name, nullptr);
            if (!cc_output_write(path, file->value, -1, error))
                return false;
        }
    }
    g_autofree char *report = cc_mutation_format_stryker_report(details);
    g_autofree char *path = g_build_filename(directory, "mutation.json", nullptr);
    return cc_output_write(path, report, -1, error);
}
