// `clipcheck fuzz`: runs a fuzzing campaign, or exports a standalone fuzz target.
#include "cli/cli.h"

#include "fuzz/engine/export.h"
#include "sim/loader/loader.h"

static gboolean unsanitized;
static char *engine, *export_directory;

static const GOptionEntry options[] = {
    {"engine", 0, 0, G_OPTION_ARG_STRING, &engine, "libfuzzer (the default) or afl", "NAME"},
    {"no-sanitizers", 0, 0, G_OPTION_ARG_NONE, &unsanitized, "Disable ASan and UBSan, for speed", nullptr},
    {"export", 0, 0, G_OPTION_ARG_FILENAME, &export_directory,
     "Write a standalone fuzz target instead of fuzzing, and print its path", "DIR"},
    {0},
};

static void write_headline(cc_results *results, const cc_check *check) {
    results->headline.runs = check->runs;
    results->headline.maps = check->maps;
    results->headline.frames = check->frames;
    results->headline.operations = check->operations;
    results->headline.engine = g_strdup(check->fuzz->engine);
    results->headline.declined = check->fuzz->declined_count;
    results->headline.corpus = check->fuzz->corpus_count;
}

static int32_t export_target(const cc_cli *cli, cc_rule *rule, const cc_campaign_options *campaign_options,
                             GError **error) {
    g_autoptr(cc_exported_target) paths = cc_fuzz_export(rule, campaign_options, export_directory, error);
    if (!paths)
        return CC_EXIT_ERROR;
    if (cli->json)
        cc_cli_print_value(cli, &cc_exported_target_schema, paths);
    else
        fprintf(cli->out, "%s\n", paths->program);
    return CC_PASS;
}

static int32_t run_fuzz(cc_cli *cli, GError **error) {
    g_autofree char **inputs = g_new0(char *, (size_t)cli->arg_count);
    for (int32_t i = 1; i < cli->arg_count; i++)
        inputs[i - 1] = cli->args[i];
    const int32_t index = engine ? cc_token_find(cc_engine_names, engine) : CC_LIBFUZZER;
    if (index < 0) {
        cc_fail(error, "--engine must be libfuzzer or afl, not '%s'", engine);
        return CC_EXIT_ERROR;
    }
    const cc_campaign_options campaign_options = {(cc_engine)index, unsanitized, inputs};
    g_autoptr(cc_rule) rule = cc_rule_open(cli->args[0], &cli->rule_options, error);
    if (!rule)
        return CC_EXIT_ERROR;
    if (export_directory)
        return export_target(cli, rule, &campaign_options, error);
    const cc_check *check = cc_fuzz(&cli->run, rule, &campaign_options, error);
    if (!check)
        return CC_EXIT_ERROR;
    write_headline(cli->run.results, check);
    return cc_cli_report_results(cli, error);
}

static bool is_exporting(void) {
    return export_directory != nullptr;
}

const cc_command cc_fuzz_command = {
    .name = "fuzz",
    .arguments = "RULE [INPUT...]",
    .summary = "Fuzz levels and inputs, or a partitioner's operations, with libFuzzer or AFL++",
    .min_args = 1,
    .max_args = INT32_MAX,
    .option_groups = CC_OPTIONS_RESULTS | CC_OPTIONS_BUDGET | CC_OPTIONS_RULE | CC_OPTIONS_CPU,
    .options = options,
    .keeps_saved_results = is_exporting,
    .run = run_fuzz,
};
