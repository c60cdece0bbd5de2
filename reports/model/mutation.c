// Computes the totals of a `mutate` check, and merges its shards.
#include "reports/model/mutation.h"

#include "sim/support/text.h"

#include <math.h>
#include <stdlib.h>

const char *const cc_mutant_status_names[] = {"untried",    "killed",  "timeout", "survived",
                                              "equivalent", "invalid", nullptr};

static_assert(G_N_ELEMENTS(cc_mutant_status_names) == CC_MUTANT_STATUS_COUNT + 1);

bool cc_mutant_record_is_named(const cc_mutant_record *record) {
    return g_str_equal(record->kind, CC_NAMED_MUTANT_KIND);
}

const char *cc_mutant_expectation_get_name(cc_mutant_expectation expectation) {
    if (expectation.property.is_set)
        return cc_property_get_name(expectation.property.value);
    return expectation.status == CC_MUTANT_UNTRIED ? nullptr : cc_mutant_status_names[expectation.status];
}

bool cc_mutant_expectation_parse(const char *name, cc_mutant_expectation *expectation) {
    const int32_t property = cc_property_find(name);
    const int32_t status = cc_token_find(cc_mutant_status_names, name);
    if (property >= 0)
        *expectation = (cc_mutant_expectation){CC_MUTANT_KILLED, {true, (cc_property)property}};
    else if (status > CC_MUTANT_UNTRIED && status < CC_MUTANT_INVALID)
        *expectation = (cc_mutant_expectation){.status = (cc_mutant_status)status};
    else
        return false;
    return true;
}

static bool is_killed_by(const cc_mutant_record *record, cc_property property) {
    return record->killed_by.is_set && record->killed_by.value == property;
}

static bool has_unexpected_status(const cc_mutant_record *record) {
    const cc_mutant_expectation expected = record->expected;
    if (expected.property.is_set)
        return !is_killed_by(record, expected.property.value);
    if (expected.status == CC_MUTANT_UNTRIED || expected.status == record->status)
        return false;
    // The list of expected survivors only permits survival: a listed mutant may also be killed.
    if (!cc_mutant_record_is_named(record))
        return record->status == CC_MUTANT_SURVIVED;
    return !(expected.status == CC_MUTANT_KILLED && record->status == CC_MUTANT_TIMEOUT) &&
           !(expected.status == CC_MUTANT_SURVIVED && record->status == CC_MUTANT_EQUIVALENT);
}

static cc_mutation_totals count_mutants(const cc_mutation_details *details) {
    cc_mutation_totals totals = {};
    CC_FOR_EACH (record, &details->mutants) {
        totals.status_counts[record->status]++;
        totals.killed_by_expectations += is_killed_by(record, CC_EXPECTATION);
        totals.killed_in_proof += g_strcmp0(record->killed_in, CC_KILLED_IN_PROOF) == 0;
    }
    totals.killed_by_oracles = totals.status_counts[CC_MUTANT_KILLED] - totals.killed_by_expectations;
    const int64_t detected_count =
        totals.status_counts[CC_MUTANT_KILLED] + totals.status_counts[CC_MUTANT_TIMEOUT];
    const int64_t scored_count = detected_count + totals.status_counts[CC_MUTANT_SURVIVED];
    if (scored_count)
        totals.score = CC_OPTIONAL_DOUBLE(100.0 * (double)detected_count / (double)scored_count);
    return totals;
}

static cc_mutation_summary *create_summary(const cc_mutation_details *details) {
    cc_mutation_summary *summary = g_new0(cc_mutation_summary, 1);
    summary->totals = details->totals;
    CC_FOR_EACH (record, &details->mutants)
        cc_list_append(&summary->mutants,
                       (cc_mutant_summary){g_strdup(record->name), record->status, record->killed_by,
                                           g_strdup(record->killed_in), g_strdup(record->symptom),
                                           g_strdup(record->note), record->is_unexpected});
    return summary;
}

static void update_failure(cc_check *check, uint32_t unexpected_count) {
    const cc_mutation_details *details = check->mutation;
    const cc_optional_double score = details->totals.score;
    g_autoptr(GString) reason = g_string_new(nullptr);
    if (unexpected_count)
        g_string_printf(reason, "%u mutant%s had an unexpected status", unexpected_count,
                        unexpected_count == 1 ? "" : "s");
    // The score of one shard is not that of the run, so the minimum applies only after the merge.
    if (details->mutants.count == details->total_count && score.is_set && score.value < details->min_score)
        g_string_append_printf(reason, "%sthe score is %.1f%%, and --min-score is %g%%",
                               unexpected_count ? "; " : "", floor(score.value * 10) / 10,
                               details->min_score);
    cc_reason_clear(&check->failed);
    if (reason->len)
        cc_check_set_failed(check, CC_REASON_MUTANTS_SURVIVED, "%s", reason->str);
}

void cc_mutation_compute_totals(cc_check *check, cc_headline *headline) {
    cc_mutation_details *details = check->mutation;
    g_assert(details);
    uint32_t unexpected_count = 0;
    CC_FOR_EACH (record, &details->mutants) {
        record->is_unexpected = has_unexpected_status(record);
        unexpected_count += record->is_unexpected;
    }
    details->totals = count_mutants(details);
    update_failure(check, unexpected_count);
    cc_value_free(&cc_mutation_summary_schema, headline->mutation);
    headline->mutation = create_summary(details);
}

static int compare_record_index(const void *first, const void *second) {
    const uint32_t a = ((const cc_mutant_record *)first)->index;
    const uint32_t b = ((const cc_mutant_record *)second)->index;
    return (a > b) - (a < b);
}

void cc_mutation_merge(cc_check *check, const cc_check *shard, cc_headline *headline) {
    cc_mutation_details *details = check->mutation;
    g_assert(details && shard->mutation);
    CC_FOR_EACH (record, &shard->mutation->mutants) {
        g_autofree cc_mutant_record *copy = cc_value_copy(&cc_mutant_record_schema, record);
        cc_list_append(&details->mutants, *copy);
    }
    if (details->mutants.count)
        qsort(details->mutants.items, details->mutants.count, sizeof(cc_mutant_record), compare_record_index);
    // As in an unsharded run, the sources are in the order of their first mutants.
    cc_string_map sources = {};
    CC_FOR_EACH (record, &details->mutants) {
        const char *text = cc_string_map_get(&details->sources, record->file);
        if (!cc_string_map_get(&sources, record->file))
            cc_string_map_set(&sources, record->file,
                              text ? text : cc_string_map_get(&shard->mutation->sources, record->file));
    }
    cc_string_map_clear(&details->sources);
    details->sources = sources;
    if (cc_check_is_inconclusive(shard))
        cc_check_set_inconclusive(check, shard->inconclusive.kind, "%s", shard->inconclusive.message);
    cc_mutation_compute_totals(check, headline);
}
