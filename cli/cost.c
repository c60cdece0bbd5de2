// The `cost` command: validates its arguments, and measures a mover or a partitioner.
#include "cli/cli.h"

#include "benches/cost/mover_cost.h"
#include "benches/cost/partitioner_cost.h"
#include "search/replay/operations/actors.h"
#include "search/replay/operations/sequence_text.h"
#include "search/replay/replay.h"

#include <string.h>

static char *budget;
static gboolean exhaustive;

static const GOptionEntry options[] = {
    {"budget", 0, 0, G_OPTION_ARG_FILENAME, &budget, "Fail if a frame takes more than CYCLES", "CYCLES"},
    {"exhaustive", 0, 0, G_OPTION_ARG_NONE, &exhaustive, "Measure every reachable frame, or exit 3", nullptr},
    {0},
};

// Replays the sequence with the oracles first, since the cost of an incorrect partitioner is meaningless.
static bool measure_sequence(cc_cli *cli, cc_rule *rule, GError **error) {
    const char *path = cli->args[1];
    if (cli->arg_count != 2 || !cc_token_equals(strrchr(path, '.'), CC_SEQUENCE_SUFFIX))
        return cc_fail(error,
                       "%s is a partitioner: give it a SEQUENCE.ops, or write 'cost MOVER LEVEL SCRIPT "
                       "--partitioner %s'",
                       rule->spec->name, cli->args[0]);
    g_autoptr(cc_sequence) sequence = cc_sequence_read(path, rule, error);
    return sequence && cc_replay_sequence_file(&cli->run, rule, path, error) &&
           cc_measure_sequence_cost(&cli->run, rule, sequence, path, error);
}

static bool measure_actors(cc_cli *cli, const cc_actors *actors, GError **error) {
    g_autoptr(cc_rule) rule = cc_cli_open_partitioner(cli, error);
    g_autoptr(cc_sequence) sequence = rule ? cc_actors_make_sequence(actors, rule, error) : nullptr;
    return sequence && cc_replay_actors(&cli->run, rule, actors, error) &&
           cc_measure_sequence_cost(&cli->run, rule, sequence, actors->level->name, error);
}

static bool measure_cost(cc_cli *cli, GError **error) {
    int32_t cycles = 0;
    const char *script_name = cli->arg_count == 3 ? cli->args[2] : nullptr;
    if (budget && !cc_token_parse_int(budget, 1, INT32_MAX, &cycles))
        return cc_fail(error, "--budget must be a positive integer number of cycles, not '%s'", budget);
    if (exhaustive && script_name)
        return cc_fail(error, "--exhaustive tries every input, so it cannot be combined with a script");
    g_autoptr(cc_rule) rule = cc_cli_open_rule(cli, error);
    if (rule && (rule->partitioner || cli->partitioner) && (budget || exhaustive || cli->rule_options.cpu))
        return cc_fail(
            error,
            "a partitioner's cost is measured on the host, so --cpu, --budget and --exhaustive do not apply");
    if (rule && rule->partitioner)
        return measure_sequence(cli, rule, error);
    g_autoptr(cc_level) level = rule ? cc_cli_read_level(cli, rule, cli->args[1], error) : nullptr;
    if (!level || !cc_rule_check_level(rule, level, error))
        return false;
    g_autoptr(cc_script) script = script_name ? cc_script_read(script_name, &rule->names, error) : nullptr;
    if (script && cli->partitioner)
        return measure_actors(cli, &(cc_actors){rule, level, script, script_name, cli->actors}, error);
    return (script || !script_name) &&
           cc_measure_mover_cost(&cli->run, rule, level,
                                 &(cc_cost_options){script, script_name, (uint32_t)cycles, exhaustive},
                                 error);
}

static int32_t run_cost_command(cc_cli *cli, GError **error) {
    return measure_cost(cli, error) ? cc_cli_report_results(cli, error) : CC_EXIT_ERROR;
}

const cc_command cc_cost_command = {
    .name = "cost",
    .arguments = "RULE LEVEL [SCRIPT] | PARTITIONER SEQUENCE.ops",
    .summary = "Find the best and the worst frame, in 6502 or Z80 cycles",
    .min_args = 2,
    .max_args = 3,
    .option_groups = CC_OPTIONS_RESULTS | CC_OPTIONS_BUDGET | CC_OPTIONS_RULE | CC_OPTIONS_CPU |
                     CC_OPTIONS_ACTORS | CC_OPTIONS_LEVEL,
    .options = options,
    .run = run_cost_command,
};
