// The `prove` command.
#include "cli/cli.h"

#include "search/prove/prove.h"
#include "sim/loader/loader.h"

static char *size_option;

static const GOptionEntry options[] = {
    {"size", 0, 0, G_OPTION_ARG_FILENAME, &size_option, "Prove maps of this size, in cells", "COLSxROWS"},
    {},
};

static bool parse_size(const char *text, cc_cell *size, GError **error) {
    g_auto(GStrv) tokens = cc_split_tokens(text, "xX,");
    return (g_strv_length(tokens) == 2 && cc_token_parse_int(tokens[0], 1, CC_MAX_ROOM_SIDE, &size->col) &&
            cc_token_parse_int(tokens[1], 1, CC_MAX_ROOM_SIDE, &size->row)) ||
           cc_fail(error, "--size must be COLSxROWS with each from 1 to %d, not '%s'", CC_MAX_ROOM_SIDE,
                   text);
}

static int32_t run_prove(cc_cli *cli, GError **error) {
    cc_cell size = {};
    if (size_option && !parse_size(size_option, &size, error))
        return CC_EXIT_ERROR;
    g_autoptr(cc_rule) rule = cc_rule_open(cli->args[0], &cli->rule_options, error);
    return rule && cc_prove_rule(&cli->run, rule, size, error) ? cc_cli_report_results(cli, error)
                                                               : CC_EXIT_ERROR;
}

const cc_command cc_prove_command = {
    .name = "prove",
    .arguments = "RULE",
    .summary = "Check a mover on every map, start and input",
    .min_args = 1,
    .max_args = 1,
    .option_groups =
        CC_OPTIONS_RESULTS | CC_OPTIONS_BUDGET | CC_OPTIONS_RULE | CC_OPTIONS_CPU | CC_OPTIONS_SHARD,
    .options = options,
    .run = run_prove,
};
