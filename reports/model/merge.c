// Merges saved runs.
#include "reports/model/merge.h"

#include "reports/model/mutation.h"
#include "reports/model/proof.h"
#include "sim/support/text.h"

/// How the shards of one search combine. By default, each shard has separate checks and separate alarms.
typedef struct merge_policy {
    /// Non-null if every shard has a part of the same check. Adds `shard` to `check`, and updates `headline`.
    void (*merge_check)(cc_check *check, const cc_check *shard, cc_headline *headline);
    bool has_repeated_alarms; // every shard that reports a case counts all of its alarms
    bool is_placeholder;      // the check only represents an idle shard, so merged results omit it
} merge_policy;

static const merge_policy merge_policies[CC_SEARCH_KIND_COUNT] = {
    [CC_SEARCH_PROVE] = {.merge_check = cc_proof_merge, .has_repeated_alarms = true},
    [CC_SEARCH_MUTATE] = {.merge_check = cc_mutation_merge},
    [CC_SEARCH_SHARD] = {.is_placeholder = true},
};

typedef struct saved_run {
    const char *directory;
    cc_results *results;
    size_t group; // index of the first run that is a shard of the same command, or else of this run
} saved_run;

typedef CC_LIST(saved_run) saved_run_list;

static void clear_runs(saved_run_list *runs) {
    CC_FOR_EACH (run, runs)
        cc_results_free(run->results);
    g_free(runs->items);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(saved_run_list, clear_runs)

/// A check or a finding of a saved run.
typedef struct run_entry {
    const saved_run *run;
    int64_t item_index;
    const cc_check *check;
    const cc_finding *finding;
} run_entry;

static bool is_same_command(const cc_shard *a, const cc_shard *b) {
    return a && b && g_str_equal(a->command, b->command) && a->count == b->count;
}

/// Loads the run in `directory`, unless `runs` already has that directory.
static bool add_run(saved_run_list *runs, const char *directory, GError **error) {
    g_autoptr(cc_results) results = cc_results_load(directory, error);
    if (!results)
        return false;
    size_t group = runs->count;
    CC_FOR_EACH (other, runs) {
        if (cc_path_is_same_file(directory, other->directory))
            return true;
        if (!is_same_command(results->shard, other->results->shard))
            continue;
        if (results->shard->index == other->results->shard->index)
            return cc_fail(error, "%s and %s hold the same shard; name only one of them", other->directory,
                           directory);
        group = other->group;
    }
    cc_list_append(runs, (saved_run){directory, g_steal_pointer(&results), group});
    return true;
}

static int32_t get_shard_index(const saved_run *run) {
    return run->results->shard ? run->results->shard->index : 0;
}

/// Orders entries as the unsharded run would have added them. The sort is stable.
static int compare_entries(const void *first, const void *second) {
    const run_entry *a = first;
    const run_entry *b = second;
    if (a->run->group != b->run->group)
        return a->run->group < b->run->group ? -1 : 1;
    if (a->item_index != b->item_index)
        return a->item_index < b->item_index ? -1 : 1;
    return get_shard_index(a->run) - get_shard_index(b->run);
}

static GArray *sort_checks(const saved_run_list *runs) {
    GArray *entries = g_array_new(false, false, sizeof(run_entry));
    CC_FOR_EACH (run, runs) {
        for (size_t i = 0; i < run->results->checks->len; i++) {
            const cc_check *check = cc_results_get_check(run->results, i);
            g_array_append_vals(entries, &(run_entry){run, check->item_index.value, .check = check}, 1);
        }
    }
    g_array_sort(entries, compare_entries);
    return entries;
}

static GArray *sort_findings(const saved_run_list *runs) {
    GArray *entries = g_array_new(false, false, sizeof(run_entry));
    CC_FOR_EACH (run, runs) {
        for (size_t i = 0; i < run->results->findings->len; i++) {
            const cc_finding *finding = cc_results_get_finding(run->results, i);
            g_array_append_vals(entries, &(run_entry){run, finding->item_index.value, .finding = finding}, 1);
        }
    }
    g_array_sort(entries, compare_entries);
    return entries;
}

/// Returns the index of the first entry that is another shard's part of the check at `index`, or else
/// `index`.
static size_t find_first_part(const GArray *entries, size_t index) {
    const run_entry *entry = &g_array_index(entries, run_entry, index);
    size_t first = index;
    while (index--) {
        const run_entry *other = &g_array_index(entries, run_entry, index);
        if (other->run->group != entry->run->group || other->item_index != entry->item_index)
            break;
        if (other->run != entry->run && other->check->search == entry->check->search)
            first = index;
    }
    return first;
}

static void merge_checks(cc_results *results, const saved_run_list *runs) {
    g_autoptr(GArray) entries = sort_checks(runs);
    g_autofree cc_check **merged_checks = g_new0(cc_check *, entries->len); // indexed like `entries`
    for (size_t i = 0; i < entries->len; i++) {
        const run_entry *entry = &g_array_index(entries, run_entry, i);
        const merge_policy *policy = &merge_policies[entry->check->search];
        const size_t first = policy->merge_check ? find_first_part(entries, i) : i;
        if (first != i) {
            merged_checks[i] = merged_checks[first];
            policy->merge_check(merged_checks[i], entry->check, &results->headline);
        } else if (!policy->is_placeholder || !entry->run->results->shard || results->shard) {
            merged_checks[i] = cc_value_copy(&cc_check_schema, entry->check);
            g_ptr_array_add(results->checks, merged_checks[i]);
        }
    }
    for (size_t i = 0; !results->shard && i < results->checks->len; i++)
        cc_results_get_check(results, i)->item_index = (cc_optional_int){};
}

/// Returns whether `file` is a finding file that `run` only replayed. A file that `run` wrote is written
/// again, because the run's directory may have moved.
static bool is_stored_file(const saved_run *run, const char *file) {
    if (!file || !g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *written_path = g_build_filename(run->directory, "findings", name, nullptr);
    return !g_file_test(written_path, G_FILE_TEST_EXISTS);
}

static bool has_same_case(const cc_finding *a, const cc_finding *b) {
    return a->case_kind == b->case_kind && g_strcmp0(a->level.text, b->level.text) == 0 &&
           g_strcmp0(a->input.text, b->input.text) == 0;
}

static bool merge_findings(cc_results *results, const saved_run_list *runs, GError **error) {
    g_autoptr(GArray) entries = sort_findings(runs);
    for (size_t i = 0; i < entries->len; i++) {
        const run_entry *entry = &g_array_index(entries, run_entry, i);
        cc_finding *finding = cc_value_copy(&cc_finding_schema, entry->finding);
        if (!is_stored_file(entry->run, finding->file))
            g_clear_pointer(&finding->file, g_free);
        cc_finding *first = cc_results_find_group(results, finding);
        if (first) {
            first->is_known &= finding->is_known;
            if (entry->run->results->shard && merge_policies[finding->settings.search].has_repeated_alarms &&
                has_same_case(first, finding))
                finding->alarm.count = 0;
        }
        results->item_index = entry->item_index;
        if (!cc_results_add_finding(results, finding, error))
            return false;
    }
    return true;
}

static void report_missing_shards(cc_results *results, const saved_run_list *runs, size_t group) {
    const cc_shard *shard = runs->items[group].results->shard;
    if (!shard)
        return;
    g_autoptr(GHashTable) present_indices = g_hash_table_new(nullptr, nullptr);
    CC_FOR_EACH (run, runs)
        if (run->group == group)
            g_hash_table_add(present_indices, GINT_TO_POINTER(get_shard_index(run)));
    const int32_t missing_count = shard->count - (int32_t)g_hash_table_size(present_indices);
    g_assert(missing_count >= 0);
    if (!missing_count)
        return;
    int32_t first_missing = 1;
    while (g_hash_table_contains(present_indices, GINT_TO_POINTER(first_missing)))
        first_missing++;
    g_autofree char *others =
        g_strdup_printf(", with %d other%s", missing_count - 1, missing_count == 2 ? "" : "s");
    cc_check_set_inconclusive(cc_results_add_check(results, CC_SEARCH_MERGE, nullptr, nullptr),
                              CC_REASON_MISSING_SHARD, "shard %d/%d of '%s' is missing%s", first_missing,
                              shard->count, shard->command, missing_count > 1 ? others : "");
}

bool cc_merge_runs(cc_results *results, const char *const *directories, GError **error) {
    g_assert(*directories && !results->checks->len && !results->findings->len);
    g_auto(saved_run_list) runs = {};
    bool is_in_place = false;
    for (const char *const *directory = directories; *directory; directory++) {
        is_in_place |= cc_path_is_same_file(*directory, results->output_directory);
        if (!add_run(&runs, *directory, error))
            return false;
    }
    if (is_in_place && runs.count > 1)
        return cc_fail(error,
                       "the merged results would replace those in %s; name another directory with --out",
                       results->output_directory);
    cc_results *first = runs.items[0].results;
    if (is_in_place && first->shard) {
        results->shard = g_memdup2(first->shard, sizeof *first->shard);
        results->shard->command = g_strdup(first->shard->command);
    }
    cc_value_clear(&cc_headline_schema, &results->headline);
    results->headline = first->headline;
    first->headline = (cc_headline){};
    merge_checks(results, &runs);
    for (size_t i = 0; i < runs.count; i++) {
        if (runs.items[i].group != i)
            continue;
        if (i > 0) // a headline describes a single command
            cc_value_clear(&cc_headline_schema, &results->headline);
        if (!is_in_place)
            report_missing_shards(results, &runs, i);
    }
    return merge_findings(results, &runs, error);
}
