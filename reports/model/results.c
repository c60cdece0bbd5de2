// Collects a command's checks and findings, and derives their order and verdict.
#include "reports/model/results.h"

#include "sim/support/output_file.h"
#include "sim/support/text.h"

cc_results *cc_results_new(const char *output_directory) {
    cc_results *results = g_new(cc_results, 1);
    *results = (cc_results){.output_directory = g_strdup(output_directory),
                            .checks = g_ptr_array_new_with_free_func((GDestroyNotify)cc_check_free),
                            .findings = g_ptr_array_new_with_free_func((GDestroyNotify)cc_finding_free)};
    return results;
}

void cc_results_free(cc_results *results) {
    cc_value_free(&cc_results_schema, results);
}

static cc_optional_int get_item_index(const cc_results *results) {
    return results->shard ? CC_OPTIONAL_INT(results->item_index) : (cc_optional_int){};
}

cc_check *cc_results_add_check(cc_results *results, cc_search_kind search, const char *rule,
                               const char *level) {
    g_assert(search > CC_SEARCH_NONE && search < CC_SEARCH_KIND_COUNT);
    cc_check *check = cc_check_new(search, rule, level);
    check->item_index = get_item_index(results);
    g_ptr_array_add(results->checks, check);
    return check;
}

static bool has_same_level(const cc_finding *a, const cc_finding *b) {
    return g_strcmp0(a->settings.level, b->settings.level) == 0;
}

cc_finding *cc_results_find_group(const cc_results *results, const cc_finding *finding) {
    for (size_t i = 0; i < results->findings->len; i++) {
        cc_finding *other = cc_results_get_finding(results, i);
        if (cc_alarm_is_same_group(&other->alarm, &finding->alarm) &&
            cc_finding_has_same_rule(other, finding) && has_same_level(other, finding))
            return other;
    }
    return nullptr;
}

static bool has_other_contents(const char *path, const char *text) {
    g_autofree char *contents = nullptr;
    return g_file_get_contents(path, &contents, nullptr, nullptr) && *contents &&
           !g_str_equal(contents, text);
}

/// The file name ends in a checksum of the text, so that a different finding of an earlier run is not
/// overwritten.
static bool write_finding(const char *output_directory, cc_finding *finding, GError **error) {
    g_autofree char *text = cc_finding_format(finding);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
    g_autofree char *name = g_strdup_printf("%.40s-%s-%.8s", finding->settings.name,
                                            cc_property_get_name(finding->alarm.property), checksum);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.", '_');
    g_autofree char *stem = g_build_filename(output_directory, "findings", name, nullptr);
    g_autofree char *path = g_strconcat(stem, ".finding", nullptr);
    for (uint32_t number = 2; has_other_contents(path, text);
         number++) // the user has edited the file at `path`
        cc_replace_string(&path, g_strdup_printf("%s-%u.finding", stem, number));
    if (cc_output_write(path, text, -1, error))
        finding->file = g_steal_pointer(&path);
    return finding->file != nullptr;
}

bool cc_results_add_finding(cc_results *results, cc_finding *finding, GError **error) {
    g_assert(finding->alarm.property < CC_PROPERTY_COUNT && finding->settings.rule && finding->settings.name);
    cc_finding *first = cc_results_find_group(results, finding);
    if (first) {
        first->alarm.count += finding->alarm.count;
        cc_finding_free(finding);
        return true;
    }
    finding->is_known |= cc_known_list_contains(results->known_list, finding);
    finding->item_index = get_item_index(results);
    g_ptr_array_add(results->findings, finding);
    return finding->file || !results->output_directory ||
           write_finding(results->output_directory, finding, error);
}

static int32_t get_sort_key(const cc_finding *finding) {
    const int32_t group = finding->is_known * 2 + cc_finding_is_after_effect(finding);
    return (group * CC_PROPERTY_COUNT + (int32_t)finding->alarm.property) * 2 + finding->is_secondary;
}

static int compare_findings(const void *a, const void *b) {
    return get_sort_key(*(const cc_finding *const *)a) - get_sort_key(*(const cc_finding *const *)b);
}

void cc_results_sort_findings(cc_results *results) {
    g_ptr_array_sort(results->findings, compare_findings);
}

bool cc_results_is_leading_finding(const cc_results *results, size_t index) {
    const cc_finding *finding = cc_results_get_finding(results, index);
    if (cc_finding_is_after_effect(finding))
        return false;
    while (index--) {
        const cc_finding *other = cc_results_get_finding(results, index);
        if (other->alarm.property != finding->alarm.property || other->is_known != finding->is_known)
            break;
        if (cc_finding_has_same_rule(finding, other) && (finding->is_known || has_same_level(finding, other)))
            return false;
    }
    return true;
}

cc_verdict cc_results_get_verdict(const cc_results *results) {
    cc_verdict_evidence evidence = {.check_count = results->checks->len};
    for (size_t i = 0; i < results->checks->len; i++) {
        const cc_check *check = cc_results_get_check(results, i);
        evidence.failed_check_count += cc_check_has_failed(check);
        evidence.inconclusive_check_count += cc_check_is_inconclusive(check);
    }
    for (size_t i = 0; i < results->findings->len; i++)
        evidence.new_finding_count += !cc_results_get_finding(results, i)->is_known;
    return cc_compute_verdict(&evidence);
}
