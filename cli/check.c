// clipcheck check: runs the suites of a project file.
#include "cli/cli.h"

#include "suite/check/project_runner.h"

static gboolean should_accept;

static const GOptionEntry options[] = {
    {"accept", 0, 0, G_OPTION_ARG_NONE, &should_accept, "Add the new findings to the known list", nullptr},
    {},
};

static int32_t run_check(cc_cli *cli, GError **error) {
    if (!cli->arg_count && !g_file_test(CC_PROJECT_FILE, G_FILE_TEST_EXISTS)) {
        cc_fail(error, "there is no " CC_PROJECT_FILE
                       " here; name a project file, or write one with 'clipcheck init'");
        return CC_EXIT_ERROR;
    }
    g_autoptr(cc_project) project = cc_project_read(cli->arg_count ? cli->args[0] : CC_PROJECT_FILE, error);
    const cc_project_options project_options = {&cli->rule_options, &cli->level_options, should_accept,
                                                cli->min_reached_percent};
    if (!project || !cc_check_project(&cli->run, project, &project_options, error))
        return CC_EXIT_ERROR;
    return cc_cli_report_results(cli, error);
}

const cc_command cc_check_command = {
    .name = "check",
    .arguments = "[PROJECT.ini]",
    .summary = "Run the suites of a project file; only new findings fail",
    .max_args = 1,
    .option_groups =
        CC_OPTIONS_COVERAGE | CC_OPTIONS_RESULTS | CC_OPTIONS_BUDGET | CC_OPTIONS_RULE | CC_OPTIONS_SHARD,
    .options = options,
    .run = run_check,
};
