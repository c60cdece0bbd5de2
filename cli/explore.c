// The `explore` command.
#include "cli/cli.h"

#include "search/explore/explore.h"
#include "sim/loader/loader.h"

static gboolean is_exhaustive, is_archive_only, should_stop_at_first;

static const GOptionEntry options[] = {
    {"exhaustive", 0, 0, G_OPTION_ARG_NONE, &is_exhaustive, "Try every input, or exit 3", nullptr},
    {"archive", 0, 0, G_OPTION_ARG_NONE, &is_archive_only, "Only sample, with the archive search", nullptr},
    {"first", 0, 0, G_OPTION_ARG_NONE, &should_stop_at_first, "Stop at the first finding", nullptr},
    {},
};

static int32_t run_explore(cc_cli *cli, GError **error) {
    if (is_exhaustive && is_archive_only) {
        cc_fail(error, "--archive only samples, so it cannot be combined with --exhaustive");
        return CC_EXIT_ERROR;
    }
    const cc_explore_options explore_options = {.min_reached_percent = cli->min_reached_percent,
                                                .exhaustive = is_exhaustive,
                                                .archive_only = is_archive_only,
                                                .stop_at_first = should_stop_at_first};
    g_autoptr(cc_rule) rule = cc_rule_open(cli->args[0], &cli->rule_options, error);
    if (!rule ||
        !cc_explore_levels(&cli->run, rule, (const char *const *)cli->args + 1, (uint32_t)cli->arg_count - 1,
                           &cli->level_options, &explore_options, error))
        return CC_EXIT_ERROR;
    cc_explore_set_headline(cli->run.results);
    return cc_cli_report_results(cli, error);
}

const cc_command cc_explore_command = {
    .name = "explore",
    .arguments = "RULE LEVEL...",
    .summary = "Try every input on a level, or sample it if the budget is too small",
    .min_args = 2,
    .max_args = INT32_MAX,
    .option_groups = CC_OPTIONS_COVERAGE | CC_OPTIONS_RESULTS | CC_OPTIONS_BUDGET | CC_OPTIONS_RULE |
                     CC_OPTIONS_CPU | CC_OPTIONS_LEVEL,
    .options = options,
    .run = run_explore,
};
