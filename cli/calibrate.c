// The `calibrate` command.
#include "cli/cli.h"

#include "reports/views/calibration_view.h"
#include "search/explore/calibrate.h"
#include "search/replay/level_source.h"
#include "sim/loader/loader.h"

static int32_t run_calibrate(cc_cli *cli, GError **error) {
    g_autoptr(cc_rule) rule = cc_rule_open(cli->args[0], &cli->rule_options, error);
    g_autoptr(GPtrArray) levels = cc_levels_new();
    for (int32_t i = 1; rule && i < cli->arg_count; i++)
        if (!cc_rule_read_levels(rule, cli->args[i], &cli->level_options, levels, error))
            return CC_EXIT_ERROR;
    if (!rule || !cc_calibrate_rule(&cli->run, rule, levels, cli->min_reached_percent, error))
        return CC_EXIT_ERROR;
    cc_calibration_summary *calibration = cli->run.results->headline.calibration;
    cc_calibration_describe_runs(calibration, rule->spec->argument, rule->break_name);
    if (!cli->json) {
        g_autofree char *text = cc_calibration_format(calibration);
        cc_show_progress(nullptr);
        fprintf(cli->out, "%s\nExplored with the proposed contract:\n", text);
    }
    return cc_cli_report_results(cli, error);
}

const cc_command cc_calibrate_command = {
    .name = "calibrate",
    .arguments = "RULE LEVEL...",
    .summary = "Measure an engine's overlaps, and propose its contract",
    .min_args = 2,
    .max_args = INT32_MAX,
    .option_groups =
        CC_OPTIONS_COVERAGE | CC_OPTIONS_RESULTS | CC_OPTIONS_BUDGET | CC_OPTIONS_RULE | CC_OPTIONS_LEVEL,
    .run = run_calibrate,
};
