// clipcheck report: rebuilds the views of a saved run, or merges several runs.
#include "cli/cli.h"

#include "reports/model/merge.h"
#include "reports/views/output_directory.h"

static int32_t run_report(cc_cli *cli, GError **error) {
    cc_results *results = cli->run.results;
    g_autofree const char **directories = g_new0(const char *, (size_t)cli->arg_count + 2);
    for (int32_t i = 0; i < cli->arg_count; i++)
        directories[i] = cli->args[i];
    if (cli->arg_count == 1 && !cli->has_output_option)
        cc_replace_string(&results->output_directory, g_strdup(directories[0]));
    if (!cli->arg_count)
        directories[0] = results->output_directory;
    bool is_in_place = false;
    for (const char *const *directory = directories; *directory; directory++)
        is_in_place |= cc_path_is_same_file(*directory, results->output_directory);
    cc_output_directory_select(results->output_directory);
    if (!is_in_place && !cc_output_directory_begin_run(results->output_directory, error))
        return CC_EXIT_ERROR;
    if (!cc_merge_runs(results, directories, error))
        return CC_EXIT_ERROR;
    cli->should_save_pictures = true;
    return cc_cli_report_results(cli, error);
}

const cc_command cc_report_command = {
    .name = "report",
    .arguments = "[DIR...]",
    .summary = "Rebuild a run's report and draw its findings, or merge several runs",
    .max_args = INT32_MAX,
    .option_groups = CC_OPTIONS_RESULTS,
    .keeps_saved_results = cc_always_keep_saved_results, // the saved results may be the input
    .run = run_report,
};
