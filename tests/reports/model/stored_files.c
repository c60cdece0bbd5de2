// Files that clipcheck 0.1.1 wrote still load, with unchanged semantics.
#include "tests/support/cli.h"

#include "reports/model/results.h"
#include "sim/support/text.h"

static void copy_stored_files(void) {
    assert_exit(run_shell("cp -r $SRC/tests/data/release-0.1.1/. ."), 0);
}

static char *get_test_path(const char *name) {
    return g_build_filename(get_test_directory(), name, nullptr);
}

static json_t *load_json(const char *name) {
    json_t *json = json_loads(read_file(name), 0, nullptr);
    cr_assert_not_null(json, "%s is not JSON", name);
    return json;
}

static const json_t *require_signature(command_result result, const char *signature) {
    const json_t *findings = require_array(result.json, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (g_str_equal(require_string(json_array_get(findings, i), "signature"), signature))
            return json_array_get(findings, i);
    cr_assert_fail("no finding has the signature %s:\n%s", signature, result.out);
    return nullptr;
}

/// Numbers are compared by value, and the list of unchecked properties as a set.
static void assert_same_json(const json_t *actual, const json_t *expected, const char *path) {
    cr_assert_not_null(actual, "%s is missing", path);
    cr_assert_eq(json_object_size(actual), json_object_size(expected), "%s has other keys", path);
    cr_assert_eq(json_array_size(actual), json_array_size(expected), "%s has another length", path);
    const char *key = nullptr;
    const json_t *item = nullptr;
    size_t index = 0;
    if (json_is_object(expected)) {
        json_object_foreach ((json_t *)expected, key, item)
            assert_same_json(json_object_get(actual, key), item, g_strconcat(path, ".", key, nullptr));
    } else if (g_str_has_suffix(path, ".unjudged")) {
        json_array_foreach (expected, index, item)
            assert_contains(json_dumps(actual, 0), json_dumps(item, JSON_ENCODE_ANY));
    } else if (json_is_array(expected)) {
        json_array_foreach (expected, index, item)
            assert_same_json(json_array_get(actual, index), item, g_strdup_printf("%s[%zu]", path, index));
    } else if (json_is_number(expected)) {
        cr_assert(json_is_number(actual) && json_number_value(actual) == json_number_value(expected),
                  "%s differs", path);
    } else {
        cr_assert(json_equal(actual, expected), "%s differs", path);
    }
}

static const struct {
    const char *directory;
    cc_verdict verdict;
} stored_runs[] = {
    {"results/actors", CC_PASS},
    {"results/calibrate", CC_FAIL},
    {"results/check", CC_PASS},
    {"results/cost", CC_FAIL},
    {"results/cost-operations", CC_PASS},
    {"results/explore", CC_FAIL},
    {"results/inconclusive", CC_INCONCLUSIVE},
    {"results/mutate-1", CC_PASS},
    {"results/mutate-2", CC_PASS},
    {"results/operations", CC_FAIL},
    {"results/prove", CC_FAIL},
    {"results/queries", CC_FAIL},
};

Test(stored_files, results_keep_every_key_and_value) {
    copy_stored_files();
    for (size_t i = 0; i < G_N_ELEMENTS(stored_runs); i++) {
        const char *directory = stored_runs[i].directory;
        GError *error = nullptr;
        const cc_results *results = cc_results_load(get_test_path(directory), &error);
        cr_assert_not_null(results, "%s", error->message);
        const cc_results *copy = cc_value_copy(&cc_results_schema, results);
        assert_same_json(json_loads(cc_results_format_file(copy), 0, nullptr),
                         load_json(g_build_filename(directory, CC_RESULTS_FILE, nullptr)), directory);
    }
}

Test(stored_files, report_gives_the_stored_verdict) {
    copy_stored_files();
    for (size_t i = 0; i < G_N_ELEMENTS(stored_runs); i++)
        assert_exit(run_shell("clipcheck report %s", stored_runs[i].directory), (int)stored_runs[i].verdict);
}

Test(stored_files, shards_merge) {
    copy_stored_files();
    const command_result result = run_shell("clipcheck report results/mutate-{1,2} --out merged --json");
    assert_exit(result, 0);
    cr_assert_eq(require_int(require_object(result.json, "counts"), "killed"), 4);
}

Test(stored_files, findings_are_formatted_as_they_were_and_reproduce) {
    copy_stored_files();
    char **names = cc_directory_list(get_test_path("findings"), ".finding");
    cr_assert_eq(g_strv_length(names), 20);
    for (char **name = names; *name; name++) {
        const char *file = g_strdup_printf("findings/%s.finding", *name);
        const cc_finding *finding = cc_finding_read(get_test_path(file), nullptr);
        cr_assert_not_null(finding, "%s", file);
        cr_assert_str_eq(cc_finding_format(finding), read_file(file));
        const command_result result = run_shell("clipcheck replay %s --json", file);
        assert_exit(result, 1);
        const json_t *replayed = require_signature(result, finding->alarm.signature);
        cr_assert_str_eq(require_string(replayed, "property"), cc_property_get_name(finding->alarm.property));
        cr_assert_eq(require_int(replayed, "frames"), finding->alarm.frames, "%s", file);
        cr_assert_eq(require_int(replayed, "x"), finding->alarm.x, "%s", file);
        cr_assert_eq(require_int(replayed, "y"), finding->alarm.y, "%s", file);
    }
}

static void assert_known_signatures(command_result result, int expected_exit_code,
                                    const char *const *signatures) {
    assert_exit(result, expected_exit_code);
    for (const char *const *signature = signatures; *signature; signature++)
        cr_assert(require_bool(require_signature(result, *signature), "known"), "%s", *signature);
}

Test(stored_files, the_known_list_matches_crashes_hangs_bad_reads_and_assertions) {
    copy_stored_files();
    assert_known_signatures(run_shell("clipcheck check --json"), 0,
                            (const char *const[]){"it-touched-memory-that-is-not-its-own-sigsegv",
                                                  "it-divided-by-zero-sigfpe", "it-called-abort-sigabrt",
                                                  "it-called-exit", "it-did-not-return",
                                                  "it-read-column-of-row-and-the-level-is-by-cell",
                                                  "the-player-has-lives-ffd1", nullptr});
}

// One new run cannot find all of the expected signatures, so they come from the stored corpus.
Test(stored_files, the_corpus_resumes_and_the_known_list_matches_sanitizer_reports) {
    copy_stored_files();
    write_file("fuzz.ini", "[project]\nknown = known.txt\n[suite]\nrule = faulty.c\nfuzz-runs = 1\n");
    const command_result result =
        run_shell("mkdir -p out/fuzz/faulty && mv corpus/faulty out/fuzz/faulty/corpus && "
                  "clipcheck check fuzz.ini --jobs 1 --out out --json");
    // The run is inconclusive, because this rule's body never moves. A new finding would give exit 1.
    assert_known_signatures(
        result, 3,
        (const char *const[]){
            "asan-it-read-outside-table", "asan-it-wrote-freed-memory-or-outside-a-block-o",
            "ubsan-a-signed-overflowed-at-faulty-c", "ubsan-a-division-was-by-zero-or-overflowed-at-f",
            "it-touched-memory-that-is-not-its-own-sigsegv", "it-called-abort-sigabrt", "it-called-exit",
            "it-read-column-of-row-and-the-level-is-by-cell", "the-player-has-lives-ffd1", nullptr});
    cr_assert_eq(require_int(json_array_get(require_array(result.json, "checks"), 0), "resumed"), 22);
}
